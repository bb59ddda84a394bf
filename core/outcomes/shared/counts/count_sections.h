#pragma once

#include "core/report/study.h"

namespace midcourse {

// One count: a one-arm rate, or a share of events.
std::optional<Section> countPathSection(const Study& study);
std::optional<Section> countEndingSection(const Study& study);

} // namespace midcourse
