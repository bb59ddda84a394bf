#pragma once

#include "core/report/study.h"

namespace midcourse {

std::optional<Section> scenariosSection(const Study& study);
std::optional<Section> powerSection(const Study& study);
std::optional<Section> expectedSizeSection(const Study& study);
std::optional<Section> assuranceSection(const Study& study);
std::optional<Section> worstErrorSection(const Study& study);
std::optional<Section> stoppingSection(const Study& study);
std::optional<Section> sizeDistributionSection(const Study& study);
std::optional<Section> stoppingTableSection(const Study& study);
std::optional<Section> coverageSection(const Study& study);
std::optional<Section> biasSection(const Study& study);

/// A column for each scenario.
Table performanceTable(const Protocol& protocol, const std::vector<std::string>& titles,
                       const std::vector<Performance>& performances);
/// The chance of each stop at each look, under one belief.
Table stopsTable(const Protocol& protocol, const std::vector<std::string>& titles,
                 const std::vector<Performance>& performances);
/// The type I error and the power in one line.
std::string designSummary(const Study& study, bool withWorstError);
/// A chance that sums leave at 0 or 1 only by rounding.
std::string designChance(double probability);

} // namespace midcourse
