#pragma once

#include "core/report/section.h"
#include "core/trial/trial.h"

namespace midcourse {

/// What the committee saw and decided at each look; nothing until a look is locked or decided.
std::optional<Section> meetingsSection(const Trial& trial);
/// Amendments, corrections and changed decisions; nothing if there are none.
std::optional<Section> revisionsSection(const Trial& trial, bool latestFirst = false);
/// Those of the two that there are.
std::vector<Section> recordSections(const Trial& trial);
std::string decisionText(const Decision& decision);

} // namespace midcourse
