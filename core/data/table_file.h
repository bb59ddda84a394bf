#pragma once

#include "core/data/sheet.h"

#include <QString>

namespace midcourse {

struct TableFile {
    std::string name; ///< without its folder
    std::string sha256{};
    std::vector<Sheet> sheets{};
};

// Each reads all of the file, or throws a Refusal that names it. `encoding` is that of `Source`, and may be empty.
TableFile readTable(const QString& path, const std::string& encoding = {});
TableFile parseTable(const std::string& name, std::string_view bytes, const std::string& encoding = {});

/// The usual endings of the files that can be read, such as "csv".
QStringList tableSuffixes();

} // namespace midcourse
