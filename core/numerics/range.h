#pragma once

#include <limits>

namespace midcourse {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

struct Range {
    double low = 0;
    double high = 0;

    double width() const { return high - low; }
    bool contains(double x) const { return low <= x && x <= high; }
    bool operator==(const Range&) const = default;
};

} // namespace midcourse
