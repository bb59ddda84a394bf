#pragma once

#include "core/numerics/special.h"

#include <vector>

// Roots and integrals of functions of one real number.
namespace midcourse {

/// The normal score of the upper tail: nearly straight in an estimate, and so quick to solve for.
inline double normalScoreAbove(Tails tails) {
    return tails.above < tails.below ? normalQuantile(shortOfCertain(tails.above))
                                     : -normalQuantile(shortOfCertain(tails.below));
}

/// Where a rising function crosses zero, searching outwards from `guess`. Infinite if it never does.
template <class Function>
double risingRoot(const Function& f, double guess, double step) {
    const auto inSteps = [&](double steps) { return f(guess + steps * step); };
    const double direction = f(guess) < 0 ? 1 : -1;
    double inner = 0;
    for (int doubling = 0; doubling < 50; ++doubling) {
        const double outer = std::ldexp(direction, doubling);
        if (direction * inSteps(outer) >= 0)
            return guess + step * findRoot(inSteps, {std::min(inner, outer), std::max(inner, outer)}, 1e-12);
        inner = outer;
    }
    return direction * infinity;
}

/// Where `f` is at least 0, from its signs at `steps` + 1 points across `scanned`. The outer signs stand for all
/// beyond.
template <class Function>
std::vector<Range> positiveRanges(const Function& f, Range scanned, int steps, double tolerance) {
    std::vector<Range> ranges;
    bool inside = f(scanned.low) >= 0;
    if (inside)
        ranges.push_back({-infinity, infinity});
    const double step = scanned.width() / steps;
    for (int i = 1; i <= steps; ++i) {
        const double x = scanned.low + i * step;
        if ((f(x) >= 0) == inside)
            continue;
        const double edge = findRoot(std::cref(f), {x - step, x}, tolerance);
        inside = !inside;
        if (inside)
            ranges.push_back({edge, infinity});
        else
            ranges.back().high = edge;
    }
    return ranges;
}

template <class Function>
double gaussIntegral(const Function& f, Range range) {
    double sum = 0;
    for (const auto& node : gaussRule())
        sum += node.weight * f(range.low + node.position * range.width());
    return sum * range.width();
}

/// Halves the range until the halves agree with the whole. It can miss a spike, so the range must fit the integrand.
template <class Function>
double halvingIntegral(const Function& f, Range range, double tolerance) {
    const auto refine = [&](const auto& self, Range part, double whole, int depth) -> double {
        const Range left{part.low, (part.low + part.high) / 2};
        const Range right{left.high, part.high};
        const double first = gaussIntegral(f, left);
        const double second = gaussIntegral(f, right);
        if (depth == 0 || !(std::abs(first + second - whole) > tolerance))
            return first + second;
        return self(self, left, first, depth - 1) + self(self, right, second, depth - 1);
    };
    return range.width() > 0 ? refine(refine, range, gaussIntegral(f, range), 20) : 0;
}

} // namespace midcourse
