#pragma once

#include "core/report/section.h"
#include "core/trial/trial.h"

namespace midcourse {

/// What became of every row of the file that an endpoint's data at a look were imported from.
Section accountingSection(const Trial& trial, const Endpoint& endpoint, const Data& data);

/// What is suspicious about imported data at `look`, beside the looks before it and the other endpoints of that look.
std::vector<std::string> cautionsAt(const Trial& trial, const Endpoint& endpoint, std::size_t look);

/// " (5 in “Drug”, 3 in “Placebo”)"; empty for one arm.
std::string byArmText(const Trial& trial, const PerArm<int>& counts);

/// Empty unless patients who are pending have already had the event.
std::string earlyEventsText(const Trial& trial, const ImportRecord& record);

} // namespace midcourse
