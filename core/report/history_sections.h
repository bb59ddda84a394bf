#pragma once

#include "core/report/study.h"

namespace midcourse {

std::optional<Section> historySection(const Study& study);
std::optional<Section> forestSection(const Study& study);
std::optional<Section> looksSection(const Study& study);

} // namespace midcourse
