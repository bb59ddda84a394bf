#include "core/outcomes/shared/regression/conditional.h"

#include "core/numerics/special.h"

#include <numeric>

namespace midcourse::regression {
namespace {

/// At `Conditional::scores`. They run straight from one value's normal score to the next, and beyond the last few
/// values go on as they do over the last standard deviation.
Array quantilesOf(const Array& values, const Array& weights) {
    const Index beyond = std::min<Index>(values.size() / 16, 12);
    std::vector<Index> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](Index i) { return values[i]; });
    std::vector<double> ranks;
    ranks.reserve(order.size());
    const double total = weights.sum();
    double below = 0;
    for (const Index i : order) {
        ranks.push_back((below + weights[i] / 2) / total);
        below += weights[i];
    }
    const auto scoreOf = [&](Index place) { return normalQuantile(shortOfCertain(ranks[place])); };
    const auto valueAt = [&](double score) {
        const Index high =
            std::upper_bound(ranks.begin() + 1, ranks.end() - 1, normalTails(score).below) - ranks.begin();
        const double share = (score - scoreOf(high - 1)) / (scoreOf(high) - scoreOf(high - 1));
        return std::lerp(values[order[high - 1]], values[order[high]], share > 0 ? std::min(share, 1.0) : 0);
    };
    const Range trusted{scoreOf(beyond), scoreOf(values.size() - 1 - beyond)};
    return Conditional::scores().unaryExpr([&](double score) {
        const double within = std::clamp(score, trusted.low, trusted.high);
        const double value = valueAt(within);
        return score == within
                   ? value
                   : value + std::abs(score - within) * (value - valueAt(within - std::copysign(1.0, score - within)));
    });
}

/// The standard error of a probability about the values plus a normal with this spread, from how it differs among
/// eighths of the pairs: the greatest at three cuts.
double errorOfProbability(const Array& values, const Array& weights, double otherSpread) {
    constexpr Index blocks = 8;
    const Index pairs = values.size() / 2;
    const Array centred = values - (weights * values).mean();
    const double spread = std::sqrt((weights * centred.square()).mean());
    double greatest = 0;
    for (const double cut : {-spread, 0.0, spread}) {
        const Array below =
            centred.unaryExpr([&](double value) { return normalTails((cut - value) / otherSpread).below; });
        const Array deviations = weights * (below - (weights * below).mean());
        const Array paired = (deviations.head(pairs) + deviations.tail(pairs)) / 2;
        double squares = 0;
        for (Index block = 0; block < blocks; ++block)
            squares += square(paired.segment(block * pairs / blocks, pairs / blocks).mean());
        greatest = std::max(greatest, squares);
    }
    return std::sqrt(greatest / (blocks * (blocks - 1)));
}

} // namespace

Array Conditional::scores() {
    return Array::LinSpaced(2 * scoresEachWay + 1, -scoresEachWay * scoreStep, scoresEachWay * scoreStep);
}

void Conditional::chooseDraws() const {
    constexpr double wantedError = 0.001;
    constexpr std::array<Index, 2> normalPairs{8, 64};
    constexpr Index fewestPairs = 256; // of shaped draws
    const Ridge& centre = marginal_->centre();
    // How far a standard deviation of the coefficient moves the product's log, on the far side from zero.
    const auto logProductAt = [&](double spreads) {
        const double further = std::copysign(spreads * marginal_->spread(), centre.effect());
        return std::log(std::abs(centre.effect() + further)) + function_(centre.peak + further * centre.tangent);
    };
    constexpr double leastSpread = 1e-6;
    const double ownSpread = std::max(std::abs(logProductAt(2) - logProductAt(1)), leastSpread);
    Draws draws = marginal_->draws();
    Array values;
    Array weights;
    const auto errorWith = [&](Index pairs) {
        draws.draw(pairs);
        values = draws.valuesOn(centre, function_);
        weights = relativeWeights(draws.logWeightsOn(centre));
        return errorOfProbability(values, weights, ownSpread);
    };
    draws.stratifyFor(centre, function_);
    // So few normal draws tell their own error poorly, and must pass with room to spare.
    const auto serve = [&](Index pairs) { return errorWith(pairs) < wantedError / 2; };
    if (draws.followsShape() || std::ranges::none_of(normalPairs, serve)) {
        draws.followShape(centre);
        draws.stratifyFor(centre, function_);
        const Index most = mostPairsFor(marginal_->likelihood());
        Index pairs = std::min(most, fewestPairs);
        // An error that more than halves as the draws double has only been lucky.
        for (double error = errorWith(pairs); !(error < wantedError) && pairs < most;) {
            pairs *= 2;
            error = std::max(errorWith(pairs), error / 2);
        }
    }
    quantiles_[0] = quantilesOf(values, weights);
    draws_.emplace(std::move(draws));
}

Array Conditional::quantilesAt(double effect) const {
    const std::scoped_lock lock(mutex_);
    if (!draws_)
        chooseDraws();
    Array sum = Array::Zero(2 * scoresEachWay + 1);
    for (const auto& [node, ridge, share] : marginal_->ridgesAround(effect)) {
        if (!quantiles_.contains(node)) {
            Array own = quantilesOf(draws_->valuesOn(*ridge, function_), relativeWeights(draws_->logWeightsOn(*ridge)));
            quantiles_[node] = std::move(own);
        }
        sum += share * quantiles_[node];
    }
    if (!sum.allFinite())
        throwNoConvergence();
    return sum;
}

} // namespace midcourse::regression
