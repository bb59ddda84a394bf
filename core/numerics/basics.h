#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace midcourse {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// The input is valid but the quantity does not exist. The message says why, to a user.
class NoResult : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Range {
    double low = 0;
    double high = 0;

    double width() const { return high - low; }
    bool contains(double x) const { return low <= x && x <= high; }
    bool operator==(const Range&) const = default;
};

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

/// Keeps rounding from turning something merely very likely, or very unlikely, into a certainty.
inline double uncertain(double probability) {
    return std::clamp(probability, std::numeric_limits<double>::min(), 1 - std::numeric_limits<double>::epsilon() / 2);
}

inline Tails uncertain(Tails tails) {
    return {uncertain(tails.below), uncertain(tails.above)};
}

inline double square(double x) {
    return x * x;
}

inline double logit(double p) {
    return std::log(p / (1 - p));
}

inline double expit(double x) {
    return 1 / (1 + std::exp(-x));
}

} // namespace midcourse
