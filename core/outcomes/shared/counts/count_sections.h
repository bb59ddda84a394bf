#pragma once

#include "core/report/study.h"

namespace midcourse {

// One count: a one-arm rate, or a share of events.
std::optional<Section> countPathSection(const Study& study);
std::optional<Section> countEndingSection(const Study& study);
std::optional<Section> stoppingPriorSection(const Study& study);

// Two binary arms.
std::optional<Section> armsSection(const Study& study);
std::optional<Section> adviceMapSection(const Study& study);
std::optional<Section> endingMapSection(const Study& study);
std::optional<Section> staircaseSection(const Study& study);

} // namespace midcourse
