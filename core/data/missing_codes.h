#pragma once

#include "core/data/columns.h"

#include <span>

namespace midcourse {

/// The numbers that look like a code for a missing value, such as -99 or 9999, and lie far from the other values.
std::vector<double> suspectedCodes(std::span<const double> values);

/// Asks whether `suspects`, found in a column, are real, unless the source has said which values are missing; it then
/// gives a caution about any that the source does not list.
void requireRealValues(const Column& column, const std::vector<double>& suspects, const Source& source,
                       std::vector<std::string>& cautions);

} // namespace midcourse
