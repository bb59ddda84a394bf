#include "core/trial/days.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>

namespace midcourse {

std::optional<Day> dayOf(int year, int month, int day) {
    if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31)
        return std::nullopt;
    const auto date = std::chrono::year(year) / month / day;
    if (!date.ok())
        return std::nullopt;
    return static_cast<Day>(std::chrono::sys_days(date).time_since_epoch().count());
}

std::optional<Day> dayOf(std::string_view date) {
    if (date.size() != 10 || date[4] != '-' || date[7] != '-')
        return std::nullopt;
    const auto number = [&](std::size_t from, std::size_t length) {
        int value = 0;
        const char* end = date.data() + from + length;
        return std::from_chars(date.data() + from, end, value).ptr == end ? value : 0;
    };
    return dayOf(number(0, 4), number(5, 2), number(8, 2));
}

std::string isoDate(double day) {
    const auto inside = static_cast<int>(std::clamp<double>(std::floor(day), *dayOf(1, 1, 1), *dayOf(9999, 12, 31)));
    const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(inside))};
    // The leading 1 keeps the zeros.
    const std::string digits = std::to_string(100'000'000 + 10'000 * static_cast<int>(date.year()) +
                                              100 * unsigned(date.month()) + unsigned(date.day()));
    return digits.substr(1, 4) + "-" + digits.substr(5, 2) + "-" + digits.substr(7);
}

} // namespace midcourse
