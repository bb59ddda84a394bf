#include "core/data/tables.h"

#include "core/data/cell_text.h"
#include "core/data/patient_table.h"
#include "core/trial/problem.h"

#include <QDir>

namespace midcourse {

Tables::Tables(const QStringList& paths) {
    std::set<QString> seen;
    for (const QString& path : paths) {
        QFileInfoList files{QFileInfo(path)};
        if (files.front().isDir()) {
            files = QDir(path).entryInfoList(QDir::Files, QDir::Name | QDir::IgnoreCase);
            // A spreadsheet program keeps a small file of that name beside a workbook that is open.
            files.removeIf([](const QFileInfo& file) {
                return !tableSuffixes().contains(file.suffix().toLower()) || file.fileName().startsWith("~$");
            });
            if (files.isEmpty())
                throw Refusal(path.toStdString(), "", "holds no table of a kind that can be read");
        }
        for (const QFileInfo& file : files)
            if (seen.insert(file.absoluteFilePath()).second)
                entries_.push_back({file.filePath()});
    }
}

Tables::Tables(std::map<std::string, std::string> files) {
    for (auto& [name, bytes] : files)
        entries_.push_back({QString::fromStdString(name), std::move(bytes)});
}

std::vector<std::string> Tables::names() const {
    std::vector<std::string> names;
    names.reserve(entries_.size());
    for (const Entry& entry : entries_)
        names.push_back(QFileInfo(entry.path).completeBaseName().toStdString());
    return names;
}

std::vector<const Tables::Entry*> Tables::named(const std::string& name) const {
    std::vector<const Entry*> found;
    for (const Entry& entry : entries_) {
        const QFileInfo file(entry.path);
        if (name.empty() || textKey(file.completeBaseName().toStdString()) == textKey(name) ||
            textKey(file.fileName().toStdString()) == textKey(name))
            found.push_back(&entry);
    }
    return found;
}

bool Tables::has(const std::string& name) const {
    return !named(name).empty();
}

const TableFile& Tables::open(const std::string& name, const std::string& encoding) const {
    const std::vector<const Entry*> found = named(name);
    if (found.size() != 1) {
        std::vector<std::string> files;
        for (const Entry* entry : found.empty() ? named("") : found)
            files.push_back(QFileInfo(entry->path).fileName().toStdString());
        if (name.empty())
            throw Refusal("source.table", "", "is needed, to choose among " + citedList(files));
        throw Refusal("source.table", cited(name),
                      found.empty() ? "no table given has that name; there " +
                                          std::string(files.size() == 1 ? "is " : "are ") + citedList(files)
                                    : citedList(files) + " each have that name; give only one of them");
    }
    const Entry* entry = found.front();
    const std::lock_guard lock(reading_);
    const auto key = std::pair(entry, encoding);
    if (!read_.contains(key))
        read_.emplace(key, entry->bytes ? parseTable(entry->path.toStdString(), *entry->bytes, encoding)
                                        : readTable(entry->path, encoding));
    return read_.at(key);
}

} // namespace midcourse
