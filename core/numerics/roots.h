#pragma once

#include "core/numerics/convergence.h"
#include "core/numerics/range.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <vector>

// Roots and peaks of functions of one number. A search that meets a NaN, or does not converge, throws NoResult.
namespace midcourse {

using RealFunction = std::function<double(double)>;

/// A tolerance is absolute for a root within 1 of zero, and relative beyond. This one is a few hundred roundings.
inline constexpr double fullRootTolerance = 1e-13;

/// The root of `f` in `bracket`, by Algorithm 748 of Alefeld, Potra and Shi. Absent if the ends have the same sign.
std::optional<double> rootIfBracketed(const RealFunction& f, Range bracket, double tolerance = fullRootTolerance);
/// The same where there must be a root: throws NoResult if the ends have the same sign.
double findRoot(const RealFunction& f, Range bracket, double tolerance = fullRootTolerance);
/// Where a rising function crosses zero, searching outwards from `guess`. Infinite if it never does. The tolerance
/// counts in steps.
double risingRoot(const RealFunction& f, double guess, double step, double tolerance = 10 * fullRootTolerance);
/// Where `f` is at least 0, from its signs at `steps` + 1 points across `scanned`. The outer signs stand for all
/// beyond.
std::vector<Range> positiveRanges(const RealFunction& f, Range scanned, int steps, double tolerance);
/// Where `f` is greatest in `bracket`, by Brent's method, to the half of a double's digits that heights can tell.
double findPeak(const RealFunction& f, Range bracket);

struct NewtonStep {
    double length; ///< −value / slope; its sign must point to the root
    bool last;     ///< it comes close enough
};

/// For inner loops that have a slope: Newton's method, which bisects when a step would leave the bracket that the
/// signs have shown. No step is longer than `reach`, which doubles each time that it binds. Boost's version needs a
/// bracket to begin with, and can stop only on relative digits.
template <class StepAt>
double newtonRoot(const StepAt& stepAt, double x, double reach) {
    constexpr int trustedRounds = 10; // after these, every other round bisects, so that a jump is found too
    constexpr int mostRounds = 400;
    const double scale = reach;
    Range bracket{-infinity, infinity};
    for (int round = 0; round < mostRounds; ++round) {
        const NewtonStep step = stepAt(x);
        if (std::isnan(step.length))
            break;
        double next = x + std::clamp(step.length, -reach, reach);
        if (step.last || next == x)
            return std::clamp(next, bracket.low, bracket.high);
        (step.length > 0 ? bracket.low : bracket.high) = x;
        if (bracket.width() <= std::numeric_limits<double>::epsilon() * std::max(std::abs(x), scale))
            return x;
        const bool trusted = bracket.low < next && next < bracket.high && (round < trustedRounds || round % 2 == 0);
        if (!trusted && std::isfinite(bracket.width()))
            next = (bracket.low + bracket.high) / 2;
        else if (std::abs(step.length) > reach)
            reach *= 2;
        x = next;
    }
    throwNoConvergence();
}

} // namespace midcourse
