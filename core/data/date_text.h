#pragma once

#include "core/trial/days.h"
#include "core/trial/source.h"

namespace midcourse {

/// The date that a `textKey` spells. `order` matters only where the spelling leaves it open, as 03/04/2026 does. A time
/// of day after the date is ignored, and a year of two digits is one of 1969 to 2068.
std::optional<Day> dateOf(std::string_view key, DateOrder order);

} // namespace midcourse
