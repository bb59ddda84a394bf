#include "core/data/columns.h"

#include "core/data/cell_text.h"
#include "core/numerics/parse_number.h"
#include "core/report/numbers.h"

namespace midcourse {

Column::Column(const PatientTable& table, const std::string& key, const std::string& name,
               const std::optional<Codes>& missing)
    : table_(&table) {
    const auto found = table.find(name);
    if (found.empty()) {
        std::vector<std::string> names(table.columns());
        for (std::size_t column = 0; column < table.columns(); ++column)
            names[column] = table.name(column);
        throw Refusal("source." + key, cited(name), "the table has no such column; it has " + citedList(names));
    }
    if (found.size() > 1)
        throw Refusal("source." + key, cited(name), "the table has several columns of that name");
    index_ = found.front();
    for (const MergedCells& cells : table.sheet().merged)
        if (cells.firstColumn <= index_ && index_ <= cells.lastColumn)
            if (const auto row = table.firstRowWithin(cells.firstRow, cells.lastRow))
                throw Refusal("column " + cited(name), "",
                              "has merged cells at " + table.rowName(*row) + "; give each cell its own value");
    if (!table.notes(index_).undecoded.empty())
        throw encodingQuestion("column " + cited(name), "has text that does not fit the encoding",
                               table.notes(index_).undecoded);
    if (table.notes(index_).unread)
        throw Refusal(
            "column " + cited(name), "",
            "holds long strings (strL), which cannot be read from this Stata format; recast it, or export it");
    for (const Code& code : missing.value_or(Codes()))
        statedMissing_.insert(codeKey(code.text));
}

std::string_view Column::label(std::string_view text) const {
    const auto& labels = table_->notes(index_).valueLabels;
    const auto found = labels.find(text);
    return found == labels.end() ? std::string_view() : found->second;
}

bool Column::isStatedMissing(std::string_view text) const {
    return !statedMissing_.empty() && (statedMissing_.contains(codeKey(text)) ||
                                       (!label(text).empty() && statedMissing_.contains(codeKey(label(text)))));
}

bool Column::isMissing(std::string_view text, std::string_view key) const {
    return spellsMissing(key) || table_->notes(index_).missingCodes.contains(text) || isStatedMissing(text);
}

bool Column::isMissing(std::size_t row) const {
    return isMissing(text(row), textKey(text(row)));
}

Problem Column::problem(std::size_t row, const std::string& constraint) const {
    const std::string_view labelled = label(text(row));
    const bool maybeGarbled = table_->sheet().name.empty() && std::ranges::any_of(text(row), isBeyondAscii);
    return {table_->rowName(row) + ", column " + cited(name()),
            cited(text(row)) + (labelled.empty() ? "" : " (" + cited(labelled) + ")"),
            constraint + (maybeGarbled ? ". If its letters look wrong, give source.encoding" : "")};
}

void Column::refuse(std::size_t row, const std::string& constraint) const {
    throw Refusal({problem(row, constraint)});
}

void Column::requireNoError(std::size_t row) const {
    if (text(row) == uncalculated)
        throw Refusal(table_->rowName(row) + ", column " + cited(name()), "",
                      "has a formula that was never calculated; open the workbook in a spreadsheet program, "
                      "recalculate it and save it");
    if (spellsError(text(row)) && !isStatedMissing(text(row)))
        refuse(row, "that is a spreadsheet’s error, which says nothing of the patient; put the cell right");
}

CodeColumn::CodeColumn(const PatientTable& table, const std::string& key, const std::string& name,
                       const std::vector<Codes>& lists, const std::optional<Codes>& missing, bool holdsResults)
    : Column(table, key, name, missing), key_("source." + key.substr(0, key.find('.'))), holdsResults_(holdsResults) {
    for (std::size_t list = 0; list < lists.size(); ++list)
        for (const Code& code : lists[list])
            if (listed_.try_emplace(codeKey(code.text), Listed{code.text, list}).first->second.list != list ||
                isStatedMissing(code.text))
                throw Refusal(
                    key_, "",
                    "lists " + cited(code.text) +
                        (isStatedMissing(code.text) ? ", and so does source.missing" : " with two different meanings"));
}

CodeColumn::Reading CodeColumn::operator()(std::size_t row) {
    const auto found = known_.find(text(row));
    return (found != known_.end() ? found : known_.emplace(text(row), Known{read(row), row}).first)->second.reading;
}

CodeColumn::Reading CodeColumn::read(std::size_t row) {
    const std::string key = codeKey(text(row));
    Reading reading{.missing = isMissing(text(row), key)};
    const auto match = [&](const std::string& candidate) {
        const auto found = listed_.find(candidate);
        if (found == listed_.end())
            return;
        if (reading.list.value_or(found->second.list) != found->second.list)
            refuse(row, "its code and its label are listed with different meanings");
        reading.list = found->second.list;
        found->second.seen = true;
    };
    match(key);
    if (const std::string_view labelled = label(text(row)); !labelled.empty())
        match(codeKey(labelled));
    // A failed look-up may be a result that is still to come, but never the blank that means "no".
    if (text(row) == uncalculated || (!reading.list && !(holdsResults_ && reading.missing && !listed_.contains(""))))
        requireNoError(row);
    // NA is a blank only where it is not itself a listed code.
    reading.spelledOut = !reading.list && reading.missing && !key.empty() && !isStatedMissing(text(row));
    if (reading.spelledOut)
        match("");
    return reading;
}

std::vector<std::string> CodeColumn::unseen() const {
    std::vector<std::string> codes;
    for (const auto& entry : listed_)
        if (!entry.second.seen)
            codes.push_back(entry.second.text);
    return codes;
}

void CodeColumn::requireNoNearMiss(const std::function<Codes&(Source&)>& list) const {
    // More values than this are identifiers or free text, which resemble each other by chance.
    constexpr std::size_t mostCompared = 20'000;
    if (known_.size() * listed_.size() > mostCompared)
        return;
    std::set<std::size_t> rows;
    for (const auto& [text, known] : known_)
        if (!known.reading.list && !known.reading.missing)
            rows.insert(known.firstRow);
    for (const std::size_t row : rows)
        for (const auto& [key, code] : listed_) {
            const std::string found(label(text(row)).empty() ? text(row) : label(text(row)));
            const Likeness likeness = likenessOf(key, textKey(found));
            if (likeness == Likeness::None || (likeness == Likeness::Near && code.seen))
                continue;
            const std::string doubt = cited(code.text) + (code.seen ? "" : ", which no row has");
            throw OpenQuestion(
                problem(row, key_ + " lists " + doubt + "; if the two mean the same, list both"),
                {"The mapping looks for " + doubt + ", but " + table().rowName(row) + " has " + cited(found) + " in " +
                     cited(name()) + ". Do the two mean the same? If not, take the first out of the mapping.",
                 {{"They mean the same", [list, found](Source& source) { list(source).push_back({found}); }}}});
        }
}

NumberColumn::NumberColumn(const PatientTable& table, const std::string& key, const std::string& name,
                           const Source& source)
    : Column(table, key, name, source.missing), mark_(source.decimal), groupsThousands_(mark_.has_value()) {
    // The first text that only one mark can read settles it.
    for (std::size_t row = 0; row < table.rows() && !groupsThousands_; ++row) {
        const auto marks = std::ranges::count_if(text(row), [](char byte) { return byte == '.' || byte == ','; });
        if (marks == 0 || (mark_ && marks == 1) || table.isNumber(row, index()))
            continue;
        const std::string spelled = textKey(text(row));
        const bool point = numberOf(spelled, DecimalMark::Point).has_value();
        if (point != numberOf(spelled, DecimalMark::Comma).has_value()) {
            mark_ = mark_.value_or(point ? DecimalMark::Point : DecimalMark::Comma);
            groupsThousands_ = marks > 1;
        }
    }
}

void NumberColumn::askForMark(std::size_t row, const std::string& doubt) const {
    throw OpenQuestion(problem(row, doubt + "; give source.decimal as “point” or “comma”"),
                       {capitalised(table().rowName(row)) + " has " + cited(text(row)) + " in " + cited(name()) +
                            ", but " + doubt + ". Which is the decimal mark?",
                        {answer("The point; commas group thousands", &Source::decimal, DecimalMark::Point),
                         answer("The comma; points group thousands", &Source::decimal, DecimalMark::Comma)}});
}

std::optional<double> NumberColumn::operator()(std::size_t row) const {
    const std::string_view cell = text(row);
    std::optional<double> value;
    if (table().isNumber(row, index()) || mark_ == DecimalMark::Point || cell.find('.') == std::string_view::npos)
        value = parseNumber(cell);
    if (isMissing(cell, value ? std::string(cell) : textKey(cell)) && cell != uncalculated)
        return std::nullopt;
    if (!value) {
        requireNoError(row);
        const std::string key = textKey(cell);
        const bool hasComma = key.find(',') != std::string::npos;
        const bool hasMark = hasComma || key.find('.') != std::string::npos;
        const DecimalMark written = hasComma ? DecimalMark::Comma : DecimalMark::Point;
        value = numberOf(key, mark_.value_or(written));
        if (!value && looksNumeric(key) && mark_)
            refuse(row, "the column’s decimal mark is the " + std::string(spell(*mark_)));
        if (!value)
            throw OpenQuestion(
                problem(row, "must be a number, or blank; if it means no result, list it in source.missing"),
                missingQuestion(capitalised(table().rowName(row)) + " has " + cited(cell) + " in " + cited(name()) +
                                    ", which is no number.",
                                cell));
        if (hasMark && !mark_ && table().sheet().decimalMark != written)
            askForMark(row, "that mark could be for decimals or for thousands");
        if (hasMark && mark_ && mark_ != written && !groupsThousands_)
            askForMark(row, "other rows have the " + std::string(spell(*mark_)) + " for decimals");
    }
    constexpr double largest = 1e100;
    if (std::abs(*value) > largest)
        refuse(row, "must be below 1e100");
    return value;
}

} // namespace midcourse
