#pragma once

#include "core/files/json_keys.h"

namespace midcourse {

struct EntryJson {
    Json value;
};

std::string sha256Of(std::string_view bytes);
/// The same whatever the layout and the order of keys, with numbers at the 15 digits that R keeps, and whether or not
/// R has put single values in lists.
std::string digestOf(const Json& json);

/// An entry's members alone, which are read and written like those of any other part.
template <class Entry>
struct Unsealed : Entry {};

inline Seal sealOf(const Json& json) {
    return {std::make_shared<const EntryJson>(EntryJson{json}), digestOf(json)};
}

template <RecordEntry Entry>
Entry sealed(Entry entry) {
    entry.seal = sealOf(toJson(Unsealed<Entry>{entry}));
    return entry;
}

} // namespace midcourse
