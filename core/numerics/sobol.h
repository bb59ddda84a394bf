#pragma once

#include <cstddef>
#include <vector>

namespace midcourse {

/// The first `count` of Sobol's points, one after another, each with `dimensions` numbers in [0, 1). `count` is a power
/// of two; each number is then a multiple of its reciprocal, and every coordinate takes each multiple once.
std::vector<double> sobolPoints(std::size_t dimensions, std::size_t count);

} // namespace midcourse
