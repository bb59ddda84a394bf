#include "core/decision/threshold_search.h"

#include "core/numerics/job.h"
#include "core/numerics/special.h"

namespace midcourse {
namespace {

/// Beyond these a probability threshold rounds to 0 or 1.
constexpr Range usableStrictness{-7, 8};

/// Without the digits that make no difference.
double midway(Range gap) {
    const double middle = (gap.low + gap.high) / 2;
    const double scale = std::pow(10, std::ceil(4 - std::log10(gap.width())));
    return scale < 1e14 ? std::round(middle * scale) / scale : middle;
}

} // namespace

double strictness(const Criterion& criterion, double threshold) {
    return (criterion.comparison == Comparison::AtLeast ? 1 : -1) * normalQuantile(threshold);
}

double thresholdAt(const Criterion& criterion, double strictness) {
    const Tails tails = normalTails(strictness);
    return criterion.comparison == Comparison::AtLeast ? tails.below : tails.above;
}

Range strictnessBeside(const Criterion& criterion, const Level& level) {
    const double one = strictness(criterion, level.beside.low);
    const double other = strictness(criterion, level.beside.high);
    return {std::min(one, other), std::max(one, other)};
}

Level levelOf(const Model& model, const Size& size, const Criterion& criterion, const Boundary& near) {
    Level level{criterion.threshold, {}, model.boundary(size, criterion, near)};
    level.beside = model.attainable(size, criterion, level.region);
    if (criterion.quantity == Quantity::Events) {
        level.threshold = std::min(level.beside.high, size.total() + 1.0);
    } else if (level.beside.width() > 1e-9 * criterion.threshold) {
        const Range gap{std::max(level.beside.low, 0.0), std::min(level.beside.high, 1.0)};
        level.threshold = gap.width() > 0 ? midway(gap) : criterion.threshold;
    }
    return level;
}

std::optional<Level> mostLenient(const Model& model, const Size& size, Criterion criterion,
                                 const std::function<double(const Level&)>& error, double budget) {
    if (!(budget > 0))
        return std::nullopt;
    const bool discrete = model.traits().discrete;
    // Quadrature on other nodes must find the error within budget too.
    budget *= discrete ? 1 + 1e-12 : 1 - 1e-7;
    std::optional<Level> best;
    Range bracket{-infinity, infinity};
    // Tries one strictness, and says by how many standard deviations the error is over budget.
    const auto attempt = [&](double at) {
        checkpoint();
        criterion.threshold = thresholdAt(criterion, at);
        Level level = levelOf(model, size, criterion, best ? best->region : Boundary{});
        const double found = error(level);
        const Range beside = discrete ? strictnessBeside(criterion, level) : Range{at, at};
        const double excess = normalQuantile(shortOfCertain(found)) - normalQuantile(budget);
        if (found > budget) {
            bracket.low = std::max({bracket.low, at, beside.high});
            return std::max(excess, 1e-300);
        }
        if (at < bracket.high)
            best = std::move(level);
        bracket.high = std::min({bracket.high, at, beside.low});
        return std::min(excess, -1e-300);
    };

    double at = std::clamp(-normalQuantile(budget), usableStrictness.low, usableStrictness.high);
    for (double reach = 0.01; bracket.low < usableStrictness.high && bracket.high > usableStrictness.low; reach *= 3) {
        const double excess = attempt(at);
        if (bracket.low > -infinity && bracket.high < infinity)
            break;
        const double step = std::clamp(1.2 * std::abs(excess), reach, 100 * reach);
        at = std::clamp(excess > 0 ? bracket.low + step : bracket.high - step, usableStrictness.low,
                        usableStrictness.high);
    }
    if (std::isfinite(bracket.width()) && !discrete)
        rootIfBracketed(attempt, bracket, 1e-10); // each attempt narrows the bracket
    while (std::isfinite(bracket.width()) && bracket.width() > 1e-7)
        attempt((bracket.low + bracket.high) / 2);
    return best && !best->region.empty() ? best : std::nullopt;
}

} // namespace midcourse
