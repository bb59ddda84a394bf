#pragma once

#include "core/trial/keys.h"

#include <string>

namespace midcourse {

/// How to read an endpoint's data from a table with one row per patient.
struct Source {
    std::string sheet;

    static void keys(auto& self, auto& key) { key("sheet", self.sheet); }
    bool operator==(const Source&) const = default;
};

/// What a look keeps of the file that its data came from.
struct ImportRecord {
    std::string file;

    static void keys(auto& self, auto& key) { key("file", self.file, required); }
    bool operator==(const ImportRecord&) const = default;
};

} // namespace midcourse
