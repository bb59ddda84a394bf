#include "core/data/patient_table.h"

#include "core/data/cell_text.h"
#include "core/data/margin_rows.h"
#include "core/data/question.h"
#include "core/report/numbers.h"
#include "core/trial/problem.h"

namespace midcourse {
namespace {

constexpr std::size_t mostTitleRows = 100;
constexpr std::size_t mostLabelRows = 2;
constexpr std::size_t mostClosingRows = 10;

std::vector<std::string> keysOf(const Sheet& sheet, std::size_t row) {
    std::vector<std::string> keys(sheet.width(row));
    for (std::size_t column = 0; column < sheet.width(row); ++column)
        keys[column] = textKey(sheet.cell(row, column));
    return keys;
}

} // namespace

NamedColumns columnsOf(const Source& source) {
    NamedColumns columns{{"id", source.id},
                         {"arm.column", source.arm ? source.arm->column : ""},
                         {"outcome.column", source.outcome.column},
                         {"lost.column", source.lost ? source.lost->column : ""},
                         {"entry", source.entry},
                         {"date", source.date},
                         {"time", source.time}};
    for (const auto& filter : source.where)
        columns.emplace_back("where", filter.first);
    std::erase_if(columns, [](const auto& column) { return column.second.empty(); });
    return columns;
}

NamedColumns columnsOf(const Subjects& subjects) {
    NamedColumns columns = columnsOf(subjects.source);
    columns.emplace_back("site", subjects.site);
    for (const std::string& name : subjects.numbers)
        columns.emplace_back("numbers", name);
    for (const std::string& name : subjects.groups)
        columns.emplace_back("groups", name);
    if (subjects.ended)
        columns.insert(columns.end(), {{"ended.date", subjects.ended->date}, {"ended.reason", subjects.ended->reason}});
    std::erase_if(columns, [](const auto& column) { return column.second.empty(); });
    return columns;
}

PatientTable::PatientTable(const Sheet& sheet, const Source& source) : sheet_(&sheet) {
    if (sheet.rows() == 0)
        return;
    findHeader(source);
    rows_.reserve(sheet.rows());
    for (std::size_t row = header_ + 1; row < sheet.rows(); ++row) {
        const bool comment =
            sheet.delimited && sheet.width(row) == 1 && columns() > 1 && sheet.cell(row, 0).starts_with("# ");
        if (!comment)
            rows_.push_back(static_cast<std::uint32_t>(row));
    }
    // A statistics package's file has nothing but rows of data.
    if (!sheet.notes.empty())
        return;
    while (closingRows_.size() < mostClosingRows && closesTable(*this, source)) {
        closingRows_.push_back(rows_.back());
        rows_.pop_back();
    }
    while (labelRows_.size() < mostLabelRows && beginsWithLabels(*this, source)) {
        labelRows_.push_back(rows_.front());
        rows_.erase(rows_.begin());
    }
}

void PatientTable::findHeader(const Source& source) {
    const Sheet& sheet = *sheet_;
    std::set<std::string> wanted;
    for (const auto& column : columnsOf(source))
        wanted.insert(textKey(column.second));
    std::pair<std::size_t, std::size_t> best;
    for (std::size_t row = 0; row < std::min(sheet.notes.empty() ? mostTitleRows : 1, sheet.rows()); ++row) {
        std::set<std::string> words;
        std::size_t matches = 0;
        std::size_t names = 0;
        for (const std::string& key : keysOf(sheet, row))
            if (!key.empty() && words.insert(key).second) {
                matches += wanted.count(key);
                names += key.front() > '9' || isBeyondAscii(key.front()) ? 1 : 0;
            }
        // Once every column is found, a later row with the same names is a fault in the data, and no better header.
        if ((wanted.empty() || best.first < wanted.size()) && std::pair(matches, names) > best) {
            best = {matches, names};
            header_ = row;
        }
    }
    matches_ = best.first;
    keys_ = keysOf(sheet, header_);
    while (!keys_.empty() && keys_.back().empty())
        keys_.pop_back();
}

const ColumnNotes& PatientTable::notes(std::size_t column) const {
    static const ColumnNotes none;
    return column < sheet_->notes.size() ? sheet_->notes[column] : none;
}

std::vector<std::size_t> PatientTable::find(std::string_view name) const {
    const std::string key = textKey(name);
    std::vector<std::size_t> found;
    for (std::size_t column = 0; column < columns() && !key.empty(); ++column)
        if (keys_[column] == key)
            found.push_back(column);
    return found;
}

std::optional<std::size_t> PatientTable::firstRowWithin(std::size_t first, std::size_t last) const {
    const auto found =
        std::ranges::lower_bound(rows_, first, {}, [&](std::size_t row) { return sheet_->rowNumber(row); });
    if (found == rows_.end() || sheet_->rowNumber(*found) > last)
        return std::nullopt;
    return found - rows_.begin();
}

std::vector<std::string> PatientTable::requireRegular(const std::string& file, const NamedColumns& read) const {
    if (rows() == 0)
        throw Refusal(file, "", "has no rows below its header");
    std::size_t needed = 0;
    for (const auto& column : read)
        for (const std::size_t index : find(column.second))
            needed = std::max(needed, index + 1);
    const std::size_t headerWidth = sheet_->width(header_);
    long long shortRows = 0;
    for (std::size_t row = 0; row < rows() && sheet_->delimited; ++row) {
        const std::size_t width = sheet_->width(rows_[row]);
        bool spills = false;
        for (std::size_t column = headerWidth; column < width; ++column)
            spills = spills || !cell(row, column).empty();
        // One separator too many pushes a blank last cell out unseen, so only a habit of all rows is harmless.
        spills = spills || (width > headerWidth &&
                            (width != sheet_->width(rows_.front()) || width != sheet_->width(rows_.back())));
        if (spills || width < needed)
            throw Refusal(rowName(row), "",
                          "has " + countText(static_cast<long long>(width), "cell") + ", starting " +
                              cited(cell(row, 0)) + ", but the header has " + std::to_string(headerWidth) +
                              (spills ? "; a value that holds the separator must be in quotes"
                                      : "; the row is incomplete, or is a note to remove, or the file is cut short"));
        shortRows += width < columns() ? 1 : 0;
    }
    requireNoTotal(*this);

    std::vector<std::string> notes;
    const auto quoted = [&](std::size_t row) {
        std::size_t column = 0;
        while (sheet_->cell(row, column).empty())
            ++column;
        return "Row " + std::to_string(sheet_->rowNumber(row)) + ", starting " + cited(sheet_->cell(row, column));
    };
    if (const std::size_t others = sheet_->rows() - 1 - rows() - labelRows_.size() - closingRows_.size())
        notes.push_back("Passed over " + countText(static_cast<long long>(others), "line") + " of titles or comments.");
    for (const std::size_t row : labelRows_)
        notes.push_back(quoted(row) + ", labels the columns and is no patient.");
    for (std::size_t i = closingRows_.size(); i > 0; --i)
        notes.push_back(quoted(closingRows_[i - 1]) + ", is a closing line and no patient.");
    if (shortRows > 0)
        notes.push_back(countText(shortRows, "row is", "rows are") + " short, but only in columns that are not read.");
    return notes;
}

PatientTable tableFor(const TableFile& file, const Source& source) {
    const bool named = !source.sheet.empty() && !file.sheets.front().name.empty();
    std::vector<std::string> names;
    std::vector<PatientTable> tables;
    for (const Sheet& sheet : file.sheets) {
        names.push_back(sheet.name);
        if (!named || textKey(sheet.name) == textKey(source.sheet))
            tables.emplace_back(sheet, source);
    }
    if (tables.empty())
        throw Refusal("source.sheet", cited(source.sheet), "the sheets of " + file.name + " are " + citedList(names));
    const auto fit = [](const PatientTable& table) {
        return std::tuple(table.matches(), !table.sheet().hidden, table.rows() > 0);
    };
    const auto best = std::ranges::max_element(tables, {}, fit);
    names.clear();
    for (const PatientTable& table : tables)
        if (fit(table) == fit(*best))
            names.push_back(table.sheet().name);
    if (names.size() > 1 && best->matches() > 0) {
        TableQuestion question{"Several sheets have the columns to read. Which one holds this cut?"};
        for (const std::string& name : names)
            question.answers.push_back(answer(name, &Source::sheet, name));
        throw OpenQuestion({"source.sheet", "", "is needed: " + citedList(names) + " each have the columns to read"},
                           std::move(question));
    }
    return std::move(*best);
}

std::string citedList(const std::vector<std::string>& items) {
    constexpr std::size_t most = 12;
    std::vector<std::string> shown;
    for (std::size_t i = 0; i < std::min(items.size(), most); ++i)
        shown.push_back(cited(items[i]));
    if (items.size() > most)
        shown.push_back(groupedText(std::ssize(items) - static_cast<long long>(most)) + " more");
    return listText(shown);
}

} // namespace midcourse
