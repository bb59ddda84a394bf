#pragma once

#include "core/numerics/special.h"

namespace midcourse {

/// The widest panel that the Gauss rule resolves, to about 1e-12, on a bell with this curvature of its log.
inline double bellPanel(double information) {
    return 7.5 / std::sqrt(information);
}

/// The same on a logit scale, where tails are exponential and panels can grow geometrically once information fades.
inline double logitPanel(double information, double at) {
    return std::min(bellPanel(information), std::max(3.0, 0.8 * std::min(-std::log(information), std::abs(at) + 20)));
}

/// A panel beginning at `x` that also suits its own middle.
template <class Width>
double panelFrom(double x, int direction, const Width& width) {
    const double first = width(x);
    return std::min(first, width(x + direction * first / 2));
}

/// Integrates outwards from `start`, which should be near the peak, until the integrand is negligible or `limits` end.
/// `visit(x, weight)` returns the integrand, or a bound on it, and the result is the integral of that. Unlike a fixed
/// rule, this cannot miss a spike or cut off a long tail. Gives infinity if the integrand never fades.
template <class Width, class Visit>
double integrateOutwards(double start, const Width& width, const Visit& visit, Range limits = {-infinity, infinity},
                         double negligible = 1e-14) {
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
            if (greatest == 0 || (last < greatest && last * panel <= negligible * total))
                break;
            x = panel == room ? end : x + direction * panel;
            if (!(std::abs(x) < 1e15) || !(panel > 0) || !std::isfinite(total))
                return infinity;
        }
    }
    return total;
}

/// Where a falling `slope` crosses zero, to a fraction of `width` there: a start for `integrateOutwards`.
template <class Slope, class Width>
double roughPeak(double guess, const Slope& slope, const Width& width) {
    const double direction = slope(guess) > 0 ? 1 : -1;
    double inner = guess;
    double reach = width(guess) / 4;
    for (; direction * slope(inner + direction * reach) > 0; reach *= 2) {
        inner += direction * reach;
        if (reach > 1e12)
            return guess;
    }
    while (reach > width(inner) / 16) {
        reach /= 2;
        if (direction * slope(inner + direction * reach) > 0)
            inner += direction * reach;
    }
    return inner + direction * reach / 2;
}

} // namespace midcourse
