#pragma once

#include "core/design/trial_design.h"

namespace midcourse {

/// What design figures assume beyond each endpoint's truth: the calendar, and whatever sets a scenario apart.
std::vector<std::string> assumptionSentences(const TrialDesign& design, std::span<const World> worlds);

} // namespace midcourse
