#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace midcourse {

/// A date, as days since 1 January 1970.
using Day = int;

/// Absent unless it is a real date, of the years 1 to 9999.
std::optional<Day> dayOf(int year, int month, int day);
/// Of a date written year-month-day.
std::optional<Day> dayOf(std::string_view date);
/// "2026-03-02". A day outside the years 1 to 9999 gives the nearest that is inside.
std::string isoDate(double day);

} // namespace midcourse
