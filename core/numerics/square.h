#pragma once

namespace midcourse {

constexpr double square(double x) {
    return x * x;
}

} // namespace midcourse
