#pragma once

#include <array>
#include <optional>
#include <string_view>

// Each part of a trial lists its keys once, in a static `keys(self, key)`. Reading, writing and the check for keys that
// do not apply all follow that list, and its order is the order in the file. The keys of `Parts` stand
// where the list names them, without a name of their own.
namespace midcourse {

enum class Presence { Optional, Required };
inline constexpr Presence required = Presence::Required;

/// An enum that stands in a file has a function `spellings(Enum)`, which gives its names in the enum's order.
template <class Enum>
std::string_view spell(Enum value) {
    return spellings(value)[static_cast<std::size_t>(value)];
}

template <class Enum>
std::optional<Enum> fromSpelling(std::string_view text) {
    const auto& names = spellings(Enum{});
    for (std::size_t i = 0; i < names.size(); ++i)
        if (text == names[i])
            return static_cast<Enum>(i);
    return std::nullopt;
}

} // namespace midcourse
