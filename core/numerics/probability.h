#pragma once

#include "core/numerics/convergence.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace midcourse {

/// The probability on each side of a point. Both are kept so that the smaller one keeps its digits.
struct Tails {
    double below = 0;
    double above = 0;

    Tails flipped() const { return {above, below}; }
    void add(double weight, Tails other) {
        below += weight * other.below;
        above += weight * other.above;
    }
};

/// Keeps rounding from turning something merely very likely, or very unlikely, into a certainty. A NaN
/// throws NoResult, since it would pass for a threshold that is not met.
inline double shortOfCertain(double probability) {
    if (std::isnan(probability))
        throwNoConvergence();
    return std::clamp(probability, std::numeric_limits<double>::min(), 1 - std::numeric_limits<double>::epsilon() / 2);
}

inline Tails shortOfCertain(Tails tails) {
    return {shortOfCertain(tails.below), shortOfCertain(tails.above)};
}

inline double logit(double p) {
    return std::log(p / (1 - p));
}

inline double expit(double x) {
    return 1 / (1 + std::exp(-x));
}

} // namespace midcourse
