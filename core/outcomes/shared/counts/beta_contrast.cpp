#include "core/outcomes/shared/counts/beta_contrast.h"

#include "core/numerics/outward_integral.h"
#include "core/numerics/special.h"

namespace midcourse {
namespace {

double logKernel(Beta beta, const UnitPoint& x) {
    return (beta.a - 1) * x.logP + (beta.b - 1) * x.logQ;
}

std::array<double, 2> strengthsOf(const std::array<Beta, 2>& arms) {
    return {arms[0].a + arms[0].b, arms[1].a + arms[1].b};
}

/// Where at least one arm is a point mass at 0 or 1.
Tails limitTails(Contrast contrast, double value, Beta first, Beta second) {
    if (first.proper()) {
        const double edge = firstRateFor(contrast, value, second.mean());
        return betaTails(first, UnitPoint::at(edge));
    }
    if (second.proper()) {
        const double mirrored = contrast == Contrast::Difference ? -value : 1 / value;
        return betaTails(second, UnitPoint::at(firstRateFor(contrast, mirrored, first.mean()))).flipped();
    }
    const double point = contrastOf(contrast, first.mean(), second.mean());
    if (std::isnan(point) || point == value)
        throw NoResult("Zero prior shapes leave both rates at the same end, where their comparison has no limit.");
    return point < value ? Tails{1, 0} : Tails{0, 1};
}

/// Integrates the narrower arm's density against the other arm's tail.
double sideOfCurve(const ContrastCurve& curve, const std::array<Beta, 2>& arms, double start, bool above) {
    const auto strengths = strengthsOf(arms);
    const auto middle = curve.at(start);
    const int outer = middle[0].information(strengths[0]) > middle[1].information(strengths[1]) ? 0 : 1;
    const int inner = 1 - outer;
    const bool innerAbove = above == (inner == 0);
    const std::array normalisers{logBeta(arms[0].a, arms[0].b), logBeta(arms[1].a, arms[1].b)};

    const auto integrand = [&](double s, double) {
        const auto point = curve.at(s);
        const double logDensity =
            logKernel(arms[outer], point[outer].rate) + point[outer].logSpeed - normalisers[outer];
        const Tails tails = betaTails(arms[inner], point[inner].rate, normalisers[inner]);
        return std::exp(logDensity) * (innerAbove ? tails.above : tails.below);
    };
    const Stretch& reach = curve.arms[outer];
    const double beyondCurve = innerAbove ? betaTails(arms[outer], UnitPoint::at(reach.before)).below
                                          : betaTails(arms[outer], UnitPoint::at(reach.after).flipped()).above;
    return beyondCurve + integrateOutwards(start, [&](double s) { return curve.panel(s, strengths); }, integrand);
}

double pairDensity(const ContrastCurve& curve, const std::array<Beta, 2>& arms) {
    const double normaliser = logBeta(arms[0].a, arms[0].b) + logBeta(arms[1].a, arms[1].b);
    const auto integrand = [&](double s, double) {
        const auto point = curve.at(s);
        return std::exp(logKernel(arms[0], point[0].rate) + logKernel(arms[1], point[1].rate) + point[1].logSpeed +
                        curve.logSensitivity(point) - normaliser);
    };
    // Small shapes give the density a pole.
    return integralIfFinite(
               curve.peak(arms), [&](double s) { return curve.panel(s, strengthsOf(arms)); }, integrand)
        .value_or(infinity);
}

/// The mean of p^i (1 - p)^j, which is infinite where a negative power outweighs its shape.
double betaMoment(const BetaMixture& mixture, int i, int j) {
    double sum = 0;
    for (const auto& [weight, beta] : mixture) {
        if (weight == 0)
            continue;
        if (!beta.proper()) {
            sum += weight * std::pow(beta.mean(), i) * std::pow(1 - beta.mean(), j);
            continue;
        }
        if (beta.a + i <= 0 || beta.b + j <= 0)
            return infinity;
        sum += weight * std::exp(logBeta(beta.a + i, beta.b + j) - logBeta(beta.a, beta.b));
    }
    return sum;
}

} // namespace

Tails contrastTails(Contrast contrast, double value, Beta first, Beta second) {
    const Range support = contrastSupport(contrast);
    if (value <= support.low || value >= support.high)
        return value <= support.low ? Tails{0, 1} : Tails{1, 0};
    if (!first.proper() || !second.proper())
        return limitTails(contrast, value, first, second);
    const ContrastCurve curve(contrast, value);
    const double start = curve.peak({first, second});
    // The smaller side is integrated, so that it keeps its digits.
    bool above = contrastOf(contrast, first.mean(), second.mean()) < value;
    double side = sideOfCurve(curve, {first, second}, start, above);
    if (side > 0.99) {
        above = !above;
        side = sideOfCurve(curve, {first, second}, start, above);
    }
    return shortOfCertain(above ? Tails{1 - side, side} : Tails{side, 1 - side});
}

Normal contrastSketch(Contrast contrast, Normal first, Normal second, double covariance) {
    const auto spread = [&](double firstSlope, double secondSlope) {
        const double variance =
            square(firstSlope * first.sd) + square(secondSlope * second.sd) - 2 * firstSlope * secondSlope * covariance;
        return std::sqrt(std::max(variance, 1e-18));
    };
    if (contrast == Contrast::OddsRatio)
        return {first.mean - second.mean, spread(1, 1)};
    const UnitPoint p = UnitPoint::fromLogit(first.mean);
    const UnitPoint r = UnitPoint::fromLogit(second.mean);
    if (contrast == Contrast::Ratio)
        return {p.logP - r.logP, spread(p.q, r.q)};
    const double room = std::max((p.p + r.q) * (p.q + r.p), 1e-9);
    return {std::clamp(std::log((p.p + r.q) / (p.q + r.p)), -20.0, 20.0),
            std::min(2 * spread(p.p * p.q, r.p * r.q) / room, 4.0)};
}

BetaContrast::BetaContrast(Contrast contrast, BetaMixture first, BetaMixture second)
    : contrast_(contrast), first_(std::move(first)), second_(std::move(second)) {
    for (const auto& one : first_)
        for (const auto& other : second_)
            if (one.weight * other.weight > 0)
                pairs_.push_back({one.weight * other.weight, {one.shape, other.shape}});
    std::ranges::sort(pairs_, std::greater(), &Weighted<std::array<Beta, 2>>::weight);
}

Tails BetaContrast::tails(double x) const {
    Tails sum;
    for (const auto& [weight, arms] : pairs_) {
        if (weight < 1e-14 * std::min(sum.below, sum.above))
            break;
        sum.add(weight, contrastTails(contrast_, x, arms[0], arms[1]));
    }
    return sum.below > 0 && sum.above > 0 ? shortOfCertain(sum) : sum;
}

double BetaContrast::density(double x) const {
    if (x <= support().low || x >= support().high)
        return 0;
    const ContrastCurve curve(contrast_, x);
    double sum = 0;
    for (const auto& [weight, arms] : pairs_)
        if (weight > 1e-14 && arms[0].proper() && arms[1].proper())
            sum += weight * pairDensity(curve, arms);
    return sum;
}

std::optional<double> BetaContrast::mean() const {
    if (contrast_ == Contrast::Difference)
        return mixtureMean(first_) - mixtureMean(second_);
    const int odds = contrast_ == Contrast::OddsRatio ? 1 : 0;
    const double product = betaMoment(first_, 1, -odds) * betaMoment(second_, -1, odds);
    return std::isfinite(product) ? std::optional(product) : std::nullopt;
}

double BetaContrast::quantile(double probability) const {
    const auto [first, second] = pairs_.front().shape;
    const double point = contrastOf(contrast_, first.mean(), second.mean());
    return pairs_.size() == 1 && !first.proper() && !second.proper() && !std::isnan(point)
               ? point
               : Distribution::quantile(probability);
}

NormalMixture BetaContrast::sketch() const {
    // A difference follows the bulk of each rate; a ratio also follows the long tail of its logit.
    const auto rough = [&](Beta beta) {
        if (contrast_ != Contrast::Difference && beta.proper())
            return logitMoments(beta);
        const Beta padded{beta.a + 0.1, beta.b + 0.1};
        const double spread = padded.mean() * (1 - padded.mean());
        return Normal{logit(padded.mean()), std::sqrt(padded.variance()) / spread};
    };
    NormalMixture parts;
    for (const auto& [weight, arms] : pairs_)
        parts.push_back({weight, contrastSketch(contrast_, rough(arms[0]), rough(arms[1]))});
    return parts;
}

} // namespace midcourse
