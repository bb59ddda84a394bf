#pragma once

#include "core/data/table_file.h"

#include <QStringList>

#include <memory>
#include <mutex>

namespace midcourse {

/// The files of one data cut. Each is read when it is first asked for, by any thread.
class Tables {
public:
    /// A folder stands for the tables in it. Throws a Refusal if one has none.
    explicit Tables(const QStringList& paths);
    /// From names and bytes.
    explicit Tables(std::map<std::string, std::string> files);

    /// The files' names without their endings, as a source's `table` gives them.
    std::vector<std::string> names() const;
    bool has(const std::string& name) const;
    /// An empty name means the only table. Throws a Refusal unless exactly one file has the name and can be read. What
    /// it gives lasts as long as this does.
    const TableFile& open(const std::string& name, const std::string& encoding) const;

private:
    struct Entry {
        QString path;
        std::optional<std::string> bytes{};
    };
    std::vector<const Entry*> named(const std::string& name) const;

    std::vector<Entry> entries_;
    mutable std::mutex reading_;
    mutable std::map<std::pair<const Entry*, std::string>, TableFile> read_;
};

} // namespace midcourse
