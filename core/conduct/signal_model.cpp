#include "core/conduct/signal_model.h"

#include "core/numerics/probability.h"
#include "core/numerics/quadrature.h"
#include "core/numerics/special.h"
#include "core/numerics/square.h"

#include <numeric>

namespace midcourse {
namespace {

/// The log of the chance that `own` of the patients with a term are in the arm, given how many have it in all, at a log
/// odds ratio. This is Fisher's noncentral hypergeometric, which is free of the term's own rate.
double logConditional(SignalModel::Counts counts, SignalModel::Counts patients, double effect) {
    constexpr double negligible = 1e-12;
    const double total = counts.first + counts.second;
    const double arm = patients.first;
    const double others = patients.second;
    const double odds = std::exp(effect);
    const auto rise = [&](double k) { return odds * (arm - k) * (total - k) / ((k + 1) * (others - total + k + 1)); };
    double sum = 1;
    double logScale = 0;
    for (const int direction : {1, -1}) {
        double term = std::exp(-logScale);
        for (double k = counts.first; term > negligible * sum; k += direction) {
            if (direction > 0 ? k >= std::min(arm, total) : k <= std::max(total - others, 0.0))
                break;
            sum += term *= direction > 0 ? rise(k) : 1 / rise(k - 1);
            if (sum > 1 / square(negligible)) {
                logScale += std::log(sum);
                term /= std::exchange(sum, 1);
            }
        }
    }
    return -logScale - std::log(sum);
}

template <std::size_t Size>
double normaliseLogs(std::array<double, Size>& values) {
    const double top = std::ranges::max(values);
    double sum = 0;
    for (double& value : values)
        sum += value = std::exp(value - top);
    for (double& value : values)
        value /= sum;
    return top + std::log(sum);
}

} // namespace

const SignalModel::Evidence& SignalModel::evidenceOf(Counts counts) {
    const auto [entry, isNew] = known_.try_emplace(counts);
    Evidence& evidence = entry->second;
    if (!isNew)
        return evidence;
    // The likelihood is negligible seven standard errors from the estimate, and the prior beyond this.
    constexpr double errors = 7;
    constexpr double widest = classMeans.back() + 6 * sdWithinClass;
    const std::array cells{counts.first + 0.5, patients_.first - counts.first + 0.5, counts.second + 0.5,
                           patients_.second - counts.second + 0.5};
    const double estimate = std::clamp(std::log(cells[0] * cells[3] / (cells[1] * cells[2])), -widest, widest);
    const double reach = errors * std::sqrt(1 / cells[0] + 1 / cells[1] + 1 / cells[2] + 1 / cells[3]);
    const Range range{std::max(estimate - reach, -widest), std::min(estimate + reach, widest)};
    const double split = std::clamp(0.0, range.low, range.high);
    const double top = logConditional(counts, patients_, estimate);
    evidence.logNone = logConditional(counts, patients_, 0) - top;
    evidence.none = std::exp(evidence.logNone);
    for (const Range part : {Range{range.low, split}, Range{split, range.high}})
        for (const QuadratureNode& node : part.width() > 0 ? gaussRule() : std::span<const QuadratureNode>()) {
            const double effect = part.low + node.position * part.width();
            const double mass = node.weight * part.width() * std::exp(logConditional(counts, patients_, effect) - top);
            for (std::size_t mean = 0; mean < means; ++mean) {
                const double share = mass * normalDensity((effect - classMeans[mean]) / sdWithinClass) / sdWithinClass;
                evidence.effect[mean] += share;
                evidence.raised[mean] += effect > 0 ? share : 0;
            }
        }
    return evidence;
}

SignalModel::ClassFit SignalModel::fitClass(std::span<const Evidence* const> terms) {
    // Few enough factors that their product cannot underflow.
    constexpr std::size_t together = 5;
    ClassFit fit;
    auto prior = fit.weights;
    for (std::size_t i = 0; i < prior.size(); ++i)
        prior[i] = -square(classMeans[i % means] / sdOfMeans) / 2;
    fit.weights = prior;
    double logNone = normaliseLogs(prior);
    auto products = prior;
    products.fill(1);
    for (std::size_t t = 0; t < terms.size(); ++t) {
        logNone += terms[t]->logNone;
        for (std::size_t i = 0; i < products.size(); ++i)
            products[i] *= (1 - sharesOfTerms[i / means]) * terms[t]->none +
                           sharesOfTerms[i / means] * terms[t]->effect[i % means];
        if (t + 1 == terms.size() || (t % together == 0 && std::ranges::min(products) < 1e-30))
            for (std::size_t i = 0; i < products.size(); ++i)
                fit.weights[i] += std::log(std::exchange(products[i], 1));
    }
    fit.affected = expit(normaliseLogs(fit.weights) - logNone);
    return fit;
}

std::vector<double> SignalModel::chancesRaised(std::span<const Counts> terms, std::span<const std::size_t> classSizes,
                                               double least) {
    std::vector<const Evidence*> evidence(terms.size());
    std::ranges::transform(terms, evidence.begin(), [this](Counts counts) { return &evidenceOf(counts); });
    std::vector<ClassFit> fits;
    fits.reserve(classSizes.size());
    std::array<double, sharesOfClasses.size()> weights{};
    const auto marginal = [](double share, const ClassFit& fit) {
        return std::lerp(1 - fit.affected, fit.affected, share);
    };
    std::size_t first = 0;
    for (const std::size_t size : classSizes) {
        fits.push_back(fitClass(std::span(evidence).subspan(std::exchange(first, first + size), size)));
        for (std::size_t i = 0; i < weights.size(); ++i)
            weights[i] += std::log(marginal(sharesOfClasses[i], fits.back()));
    }
    normaliseLogs(weights);

    std::vector<double> chances(terms.size());
    first = 0;
    for (std::size_t c = 0; c < fits.size(); first += classSizes[c++]) {
        double affected = 0;
        for (std::size_t i = 0; i < weights.size(); ++i)
            affected += weights[i] * sharesOfClasses[i] * fits[c].affected / marginal(sharesOfClasses[i], fits[c]);
        for (std::size_t t = first; affected >= least && t < first + classSizes[c]; ++t)
            for (std::size_t i = 0; i < fits[c].weights.size(); ++i) {
                const double share = sharesOfTerms[i / means];
                chances[t] += affected * fits[c].weights[i] * share * evidence[t]->raised[i % means] /
                              ((1 - share) * evidence[t]->none + share * evidence[t]->effect[i % means]);
            }
    }
    return chances;
}

} // namespace midcourse
