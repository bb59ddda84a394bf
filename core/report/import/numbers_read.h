#pragma once

#include "core/report/section.h"
#include "core/trial/data.h"

namespace midcourse {

/// The range and a small histogram of each number and date that imported data keep, all arms together. Nothing if they
/// keep none. `recordOf` must give their record.
std::optional<Section> numbersReadSection(const Data& data);

} // namespace midcourse
