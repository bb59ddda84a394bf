#include "core/numerics/beta.h"

#include "core/numerics/outward_integral.h"
#include "core/numerics/special.h"

namespace midcourse {
namespace {

/// The lower tail by the continued fraction of DiDonato and Morris (Algorithm 708, ACM TOMS 1992), which is quick below
/// the mean. Boost's ibeta cannot serve: it takes no logs, and a shape of 0.001 puts half of its mass below the
/// smallest double.
double lowerBetaTail(double a, double b, const UnitPoint& x, double logNormaliser) {
    const double front = std::exp(a * x.logP + b * x.logQ - logNormaliser);
    if (front == 0)
        return 0;
    const double lambda = a * x.q - b * x.p + 1;
    double fraction = a * lambda / (a + 1);
    double ratio = 0;
    double change = 0;
    constexpr int mostTerms = 100'000; // it needs about the root of the larger shape
    constexpr double lastDigit = 1e-15;
    for (int step = 1; step < mostTerms; ++step) {
        const double m = step;
        const double odd = a + (2 * m - 1);
        const double inverse = 1 / (odd * (odd + 2));
        const double scaled = x.p * (odd + 2) * inverse;
        const double shared = m * (b - m) * scaled;
        const double numerator = (a + (m - 1)) * (a + b + (m - 1)) * shared * scaled;
        const double denominator = m + shared + (a + m) * (lambda + m * (1 + x.q)) * odd * inverse;
        const double next = 1 / (denominator + numerator * ratio);
        change = step == 1 ? numerator * next : -numerator * ratio * next * change;
        ratio = next;
        fraction += change;
        if (std::abs(change) <= lastDigit * fraction)
            return std::min(1.0, front / fraction);
    }
    throwNoConvergence();
}

/// The log probability of one sequence with these counts, where a zero shape puts all mass on one end.
double logEvidence(Beta prior, int events, int n) {
    if (prior.proper())
        return logBeta(prior.a + events, prior.b + (n - events)) - logBeta(prior.a, prior.b);
    const int certainEvents = prior.a == 0 ? 0 : n;
    return events == certainEvents ? 0 : -infinity;
}

} // namespace

UnitPoint UnitPoint::at(double p) {
    p = std::clamp(p, 0.0, 1.0);
    return {p, 1 - p, std::log(p), std::log1p(-p)};
}

UnitPoint UnitPoint::fromLogit(double logit) {
    const double odds = std::exp(-std::abs(logit));
    const double larger = 1 / (1 + odds);
    const double logLarger = -std::log1p(odds);
    const UnitPoint upper{larger, odds * larger, logLarger, logLarger - std::abs(logit)};
    return logit < 0 ? upper.flipped() : upper;
}

Tails betaTails(Beta beta, const UnitPoint& point, double logNormaliser) {
    if (point.p * (beta.b + 1) < point.q * (beta.a + 1)) {
        const double below = lowerBetaTail(beta.a, beta.b, point, logNormaliser);
        return {below, 1 - below};
    }
    const double above = lowerBetaTail(beta.b, beta.a, point.flipped(), logNormaliser);
    return {1 - above, above};
}

Tails betaTails(Beta beta, const UnitPoint& point) {
    if (point.logP == -infinity || point.logQ == -infinity)
        return point.p == 0 ? Tails{0, 1} : Tails{1, 0};
    if (!beta.proper())
        return beta.a == 0 ? Tails{1, 0} : Tails{0, 1};
    return shortOfCertain(betaTails(beta, point, logBeta(beta.a, beta.b)));
}

Tails betaTails(const BetaMixture& mixture, const UnitPoint& point) {
    Tails sum;
    for (const auto& [weight, beta] : mixture)
        if (weight > 0)
            sum.add(weight, betaTails(beta, point));
    return sum.below > 0 && sum.above > 0 ? shortOfCertain(sum)
                                          : Tails{sum.below > 0 ? 1. : 0., sum.above > 0 ? 1. : 0.};
}

double betaDensity(const BetaMixture& mixture, const UnitPoint& point) {
    const auto power = [](double shape, double logBase) { return shape == 1 ? 0 : (shape - 1) * logBase; };
    double sum = 0;
    for (const auto& [weight, beta] : mixture)
        if (weight > 0 && beta.proper())
            sum += weight * std::exp(power(beta.a, point.logP) + power(beta.b, point.logQ) - logBeta(beta.a, beta.b));
    return sum;
}

Normal logitMoments(Beta beta) {
    return {digamma(beta.a) - digamma(beta.b), std::sqrt(trigamma(beta.a) + trigamma(beta.b))};
}

bool isProper(const BetaMixture& mixture) {
    return std::ranges::all_of(mixture, [](const auto& part) { return part.weight == 0 || part.shape.proper(); });
}

double mixtureMean(const BetaMixture& mixture) {
    double sum = 0;
    double total = 0;
    for (const auto& [weight, beta] : mixture) {
        sum += weight > 0 ? weight * beta.mean() : 0;
        total += weight;
    }
    return sum / total;
}

BetaMixture updated(const BetaMixture& prior, int events, int n) {
    const bool single = std::ranges::count_if(prior, [](const auto& part) { return part.weight > 0; }) == 1;
    BetaMixture posterior = prior;
    bool possible = false;
    for (auto& [weight, beta] : posterior) {
        if (weight > 0 && beta.a == 0 && beta.b == 0 && (n == 0 || (!single && events % n == 0)))
            throw NoResult("Beta(0, 0) has no limit until the data hold both kinds of outcome.");
        if (single)
            weight = weight > 0 ? 1 : 0;
        else
            weight = std::log(weight) + logEvidence(beta, events, n);
        possible = possible || weight > -infinity;
        beta = {beta.a + events, beta.b + (n - events)};
    }
    if (!possible)
        throw NoResult("The data rule out every part of this mixture, so its weights have no limit.");
    return single ? posterior : fromLogWeights(std::move(posterior));
}

std::optional<double> effectiveSize(const BetaMixture& prior) {
    BetaMixture parts = normalised(prior);
    std::erase_if(parts, [](const auto& part) { return part.weight == 0; });
    double size = 0;
    double strongest = 0;
    for (const auto& [weight, beta] : parts) {
        size += weight * (beta.a + beta.b);
        strongest = std::max(strongest, beta.a + beta.b);
    }
    if (parts.size() == 1)
        return size;
    if (!isProper(parts))
        return std::nullopt;

    // The expected local information ratio of Neuenschwander and others (Biometrics 2020). A mixture loses the variance
    // of its parts' scores, which is a sum over pairs.
    constexpr Range logits{-200, 200}; // where the product of two densities is still a double
    const auto width = [&](double s) { return logitPanel(4 * (strongest + 1) * expit(s) * expit(-s), s); };
    for (std::size_t i = 1; i < parts.size(); ++i) {
        const auto lost = [&](double s, double) {
            const UnitPoint x = UnitPoint::fromLogit(s);
            const auto score = [&](Beta beta) { return beta.a * x.q - beta.b * x.p; };
            double sum = 0;
            for (std::size_t j = 0; j < i; ++j)
                sum += betaDensity({parts[j]}, x) * square(score(parts[i].shape) - score(parts[j].shape));
            const double whole = betaDensity(parts, x);
            return whole > 0 ? sum * (betaDensity({parts[i]}, x) / whole) : 0;
        };
        size -= integrateOutwards(logit(parts[i].shape.mean()), width, lost, logits);
    }
    return size > 0 ? std::optional(size) : std::nullopt;
}

Tails binomialTails(int k, int n, double rate) {
    if (k <= 0 || k > n)
        return k <= 0 ? Tails{0, 1} : Tails{1, 0};
    return betaTails(Beta{static_cast<double>(k), n - k + 1.0}, UnitPoint::at(rate)).flipped();
}

} // namespace midcourse
