#pragma once

#include "core/numerics/quadrature.h"

// Integrals over the whole line of an integrand whose width is known, so that no error need be estimated.
namespace midcourse {

/// The widest panel that the Gauss rule resolves, to about 1e-12, on a bell with this curvature of its log.
inline double bellPanel(double information) {
    constexpr double standardDeviations = 7.5;
    return standardDeviations / std::sqrt(information);
}

/// The same on a logit scale. Information fades as exp(−|logit|), so its logarithm gives the distance to the nearest
/// bend, of which a panel may cover most; expit's poles at ±iπ set the width near a bend.
inline double logitPanel(double information, double at) {
    constexpr double nearBend = 3;
    constexpr double shareOfDistance = 0.8;
    constexpr double farthestBend = 20; // from 0
    const double distance = std::min(-std::log(information), std::abs(at) + farthestBend);
    return std::min(bellPanel(information), std::max(nearBend, shareOfDistance * distance));
}

/// A panel beginning at `x` that also suits its own middle.
template <class Width>
double panelFrom(double x, int direction, const Width& width) {
    const double first = width(x);
    return std::min(first, width(x + direction * first / 2));
}

/// The share of an integral below which the rest of a tail is left out.
inline constexpr double negligibleTail = 1e-14;

/// Integrates outwards from `start`, which should be near the peak, until the integrand is negligible or `limits` end.
/// `visit(x, weight)` returns the integrand, or a bound on it, and the result is the integral of that. Unlike a fixed
/// rule, this cannot miss a spike or cut off a long tail. Absent if the integrand never fades.
template <class Width, class Visit>
std::optional<double> integralIfFinite(double start, const Width& width, const Visit& visit,
                                       Range limits = {-infinity, infinity}, double negligible = negligibleTail) {
    constexpr double farthest = 1e15; // where doubles no longer tell a panel's nodes apart
    start = std::clamp(start, limits.low, limits.high);
    double total = 0;
    for (const int direction : {1, -1}) {
        const double end = direction > 0 ? limits.high : limits.low;
        for (double x = start; x != end;) {
            const double room = std::abs(end - x);
            const double panel = std::min(panelFrom(x, direction, width), room);
            double greatest = 0;
            double last = 0;
            for (const auto& node : gaussRule()) {
                last = visit(x + direction * panel * node.position, panel * node.weight);
                greatest = std::max(greatest, last);
                total += panel * node.weight * last;
            }
            if (!std::isfinite(total))
                return std::nullopt;
            if (greatest == 0 || (last < greatest && last * panel <= negligible * total))
                break;
            x = panel == room ? end : x + direction * panel;
            if (!(std::abs(x) < farthest) || !(panel > 0))
                return std::nullopt;
        }
    }
    return total;
}

/// The same where the integral must be finite: throws NoResult otherwise.
template <class Width, class Visit>
double integrateOutwards(double start, const Width& width, const Visit& visit, Range limits = {-infinity, infinity},
                         double negligible = negligibleTail) {
    const std::optional<double> integral = integralIfFinite(start, width, visit, limits, negligible);
    if (!integral)
        throwNoConvergence();
    return *integral;
}

/// A start for `integrateOutwards`: near where a falling `slope` crosses zero, or `guess` if it never does.
template <class Slope, class Width>
double roughPeak(double guess, const Slope& slope, const Width& width) {
    constexpr double tolerance = 1e-2;
    const double peak = risingRoot([&](double x) { return -slope(x); }, guess, width(guess) / 4, tolerance);
    return std::isfinite(peak) ? peak : guess;
}

} // namespace midcourse
