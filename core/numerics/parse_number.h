#pragma once

#include <optional>
#include <string_view>

namespace midcourse {

/// The finite number that all of `text` spells, with a point for decimals whatever the locale: "-1.5", "+.5", "2e-3".
std::optional<double> parseNumber(std::string_view text);

} // namespace midcourse
