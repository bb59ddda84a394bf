#pragma once

#include "core/report/study.h"

#include <functional>

namespace midcourse {

/// "Median" and "95% interval", after these.
std::vector<std::string> summaryHeader(const Study& study, std::vector<std::string> first);
/// Adds the median and the interval to a row, or dashes where the distribution does not exist.
std::vector<Cell> withSummary(std::vector<Cell> row, const Study& study, const Wording& words,
                              const std::function<DistributionPtr()>& distribution);

} // namespace midcourse
