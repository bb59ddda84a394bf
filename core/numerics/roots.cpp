#include "core/numerics/roots.h"

#include <boost/math/tools/minima.hpp>
#include <boost/math/tools/toms748_solve.hpp>

namespace midcourse {
namespace {

/// Far more than either of Boost's searches needs, since both fall back on bisection.
constexpr std::uintmax_t mostEvaluations = 500;

double definedValue(const RealFunction& f, double x) {
    const double value = f(x);
    if (std::isnan(value))
        throwNoConvergence();
    return value;
}

struct Evaluation {
    double x;
    double value;
};

std::optional<double> rootBetween(const RealFunction& f, Evaluation low, Evaluation high, double tolerance) {
    if (low.value == 0 || high.value == 0)
        return low.value == 0 ? low.x : high.x;
    if ((low.value < 0) == (high.value < 0) || !(low.x < high.x))
        return std::nullopt;
    const auto close = [=](double a, double b) { return std::abs(a - b) <= tolerance * std::max(1.0, std::abs(a)); };
    std::uintmax_t evaluations = mostEvaluations;
    const auto [below, above] = boost::math::tools::toms748_solve([&](double x) { return definedValue(f, x); }, low.x,
                                                                  high.x, low.value, high.value, close, evaluations);
    if (!close(below, above))
        throwNoConvergence();
    return (below + above) / 2;
}

double foundRoot(std::optional<double> root) {
    if (!root)
        throw NoConvergence("The value sought lies beyond the range that can be searched.");
    return *root;
}

} // namespace

std::optional<double> rootIfBracketed(const RealFunction& f, Range bracket, double tolerance) {
    const Evaluation low{bracket.low, definedValue(f, bracket.low)};
    return rootBetween(f, low, {bracket.high, definedValue(f, bracket.high)}, tolerance);
}

double findRoot(const RealFunction& f, Range bracket, double tolerance) {
    return foundRoot(rootIfBracketed(f, bracket, tolerance));
}

double risingRoot(const RealFunction& f, double guess, double step, double tolerance) {
    constexpr int mostDoublings = 50; // one step is then lost in rounding
    const RealFunction inSteps = [&](double steps) { return f(guess + steps * step); };
    Evaluation inner{0, definedValue(f, guess)};
    const double direction = inner.value < 0 ? 1 : -1;
    for (int doubling = 0; doubling < mostDoublings; ++doubling) {
        const double steps = std::ldexp(direction, doubling);
        const Evaluation outer{steps, definedValue(inSteps, steps)};
        if (direction * outer.value >= 0)
            return guess + step * foundRoot(direction > 0 ? rootBetween(inSteps, inner, outer, tolerance)
                                                          : rootBetween(inSteps, outer, inner, tolerance));
        inner = outer;
    }
    return direction * infinity;
}

std::vector<Range> positiveRanges(const RealFunction& f, Range scanned, int steps, double tolerance) {
    std::vector<Range> ranges;
    Evaluation previous{scanned.low, definedValue(f, scanned.low)};
    if (previous.value >= 0)
        ranges.push_back({-infinity, infinity});
    for (int i = 1; i <= steps; ++i) {
        const double x = scanned.low + i * (scanned.width() / steps);
        const Evaluation next{x, definedValue(f, x)};
        if (next.value >= 0 && previous.value < 0)
            ranges.push_back({foundRoot(rootBetween(f, previous, next, tolerance)), infinity});
        else if (next.value < 0 && previous.value >= 0)
            ranges.back().high = foundRoot(rootBetween(f, previous, next, tolerance));
        previous = next;
    }
    return ranges;
}

double findPeak(const RealFunction& f, Range bracket) {
    constexpr int bits = 24;
    std::uintmax_t evaluations = mostEvaluations;
    const auto depth = [&](double t) { return -definedValue(f, bracket.low + t * bracket.width()); };
    return bracket.low +
           bracket.width() * boost::math::tools::brent_find_minima(depth, 0.0, 1.0, bits, evaluations).first;
}

} // namespace midcourse
