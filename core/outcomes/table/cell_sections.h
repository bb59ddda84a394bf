#pragma once

#include "core/report/study.h"

// The sections of a 2×2 table.
namespace midcourse {

std::optional<Section> cellsSection(const Study& study);
/// The index in each of two arms, or the rate of the columns' attribute in each row of one.
std::optional<Section> groupsSection(const Study& study);
/// Every index of one arm's table, or the chosen index in each of two arms.
std::optional<Section> indexesSection(const Study& study);
std::optional<Section> ignoranceSection(const Study& study);

} // namespace midcourse
