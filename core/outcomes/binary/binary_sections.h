#pragma once

#include "core/report/study.h"

namespace midcourse {

std::optional<Section> stoppingPriorSection(const Study& study);
std::optional<Section> armsSection(const Study& study);
std::optional<Section> adviceMapSection(const Study& study);
std::optional<Section> endingMapSection(const Study& study);
std::optional<Section> staircaseSection(const Study& study);

} // namespace midcourse
