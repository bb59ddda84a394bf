#pragma once

#include "core/trial/days.h"
#include "core/trial/source.h"

namespace midcourse {

inline constexpr std::array allDateOrders{DateOrder::DayFirst, DateOrder::MonthFirst, DateOrder::YearFirst};

/// The date that a `textKey` spells. `order` matters only where the spelling leaves it open, as 03/04/2026 does. A time
/// of day after the date is ignored, and a year of two digits is one of 1969 to 2068.
std::optional<Day> dateOf(std::string_view key, DateOrder order);

/// The days that a date may stand for: one, unless part of it is unknown.
struct DayRange {
    Day first = 0;
    Day last = 0;

    bool whole() const { return first == last; }
    Day middle() const { return first + (last - first) / 2; }
    bool operator==(const DayRange&) const = default;
};

/// Of a `textKey` that gives only a month or a year, such as 2026-03, March 2026 or UNMAR2026.
std::optional<DayRange> partialDateOf(std::string_view key);

} // namespace midcourse
