#include "core/data/columns.h"

#include "core/data/cell_text.h"
#include "core/data/date_text.h"
#include "core/numerics/job.h"
#include "core/trial/problem.h"

namespace midcourse {

Column::Column(const PatientTable& table, const std::string& key, const std::string& name) : table_(&table) {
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
    const auto merged = table.sheet().mergedRows.find(index_);
    if (merged != table.sheet().mergedRows.end() && table.rows() > 0 && merged->second >= table.rowNumber(0))
        throw Refusal("column " + cited(name), "",
                      "has merged cells at row " + std::to_string(merged->second) + "; give each row its own value");
}

std::string_view Column::label(std::string_view text) const {
    const auto& labels = table_->notes(index_).valueLabels;
    const auto found = labels.find(text);
    return found == labels.end() ? std::string_view() : found->second;
}

bool Column::isMissing(std::string_view text, std::string_view key) const {
    return spellsMissing(key) || table_->notes(index_).missingCodes.contains(text);
}

void Column::refuse(std::size_t row, const std::string& constraint) const {
    const std::string_view labelled = label(text(row));
    const bool maybeGarbled = table_->sheet().name.empty() && std::ranges::any_of(text(row), isBeyondAscii);
    throw Refusal(table_->rowName(row) + ", column " + cited(name()),
                  cited(text(row)) + (labelled.empty() ? "" : " (" + cited(labelled) + ")"),
                  constraint + (maybeGarbled ? ". If its letters look wrong, give source.encoding" : ""));
}

CodeColumn::CodeColumn(const PatientTable& table, const std::string& key, const std::string& name,
                       const std::vector<Codes>& lists)
    : Column(table, key, name) {
    for (std::size_t list = 0; list < lists.size(); ++list)
        for (const Code& code : lists[list])
            if (listed_.try_emplace(codeKey(code.text), Listed{code.text, list}).first->second.list != list)
                throw Refusal("source." + key.substr(0, key.find('.')), "",
                              "lists " + cited(code.text) + " with two different meanings");
}

CodeColumn::Reading CodeColumn::operator()(std::size_t row) {
    const auto found = known_.find(text(row));
    return found != known_.end() ? found->second : known_[text(row)] = read(row);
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
    // NA is a blank only where it is not itself a listed code.
    reading.spelledOut = !reading.list && reading.missing && !key.empty();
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

NumberColumn::NumberColumn(const PatientTable& table, const std::string& key, const std::string& name,
                           const Source& source)
    : Column(table, key, name), mark_(source.decimal) {
    // The first value that only one mark can read settles it.
    for (std::size_t row = 0; row < table.rows() && !mark_; ++row) {
        if (std::ranges::none_of(text(row), [](char byte) { return byte == '.' || byte == ','; }))
            continue;
        const std::string spelled = textKey(text(row));
        const bool point = numberOf(spelled, DecimalMark::Point).has_value();
        if (point != numberOf(spelled, DecimalMark::Comma).has_value())
            mark_ = point ? DecimalMark::Point : DecimalMark::Comma;
    }
}

std::optional<double> NumberColumn::operator()(std::size_t row) const {
    const std::string key = textKey(text(row));
    if (isMissing(text(row), key))
        return std::nullopt;
    const bool hasComma = key.find(',') != std::string::npos;
    const DecimalMark written = hasComma ? DecimalMark::Comma : DecimalMark::Point;
    const auto value = numberOf(key, mark_.value_or(written));
    if (!value)
        refuse(row, !looksNumeric(key) ? "must be a number, or blank"
                                       : "the column’s decimal mark is the " + std::string(spell(*mark_)));
    if (!mark_ && (hasComma || key.find('.') != std::string::npos) && table().sheet().decimalMark != written)
        refuse(row, "that mark could be for decimals or for thousands; give source.decimal as “point” or “comma”");
    if (std::abs(*value) > 1e100)
        refuse(row, "must be below 1e100");
    return value;
}

DateColumn::DateColumn(const PatientTable& table, const std::string& key, const std::string& name, const Source& source)
    : Column(table, key, name), order_(source.dateOrder) {
    std::optional<std::size_t> onlyDayFirst;
    std::optional<std::size_t> onlyMonthFirst;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const auto [entry, isNew] = known_.try_emplace(text(row));
        if (!isNew)
            continue;
        checkpoint();
        Reading& reading = entry->second;
        const std::string spelled = textKey(text(row));
        reading.missing = isMissing(text(row), spelled);
        reading.usual = dateOf(spelled, order_.value_or(DateOrder::DayFirst));
        reading.monthFirst = order_ ? reading.usual : dateOf(spelled, DateOrder::MonthFirst);
        auto& proof = reading.usual ? onlyDayFirst : onlyMonthFirst;
        if (reading.usual.has_value() != reading.monthFirst.has_value() && !proof)
            proof = row;
    }
    if (onlyDayFirst && onlyMonthFirst)
        refuse(*onlyMonthFirst, table.rowName(*onlyDayFirst) + " has " + cited(text(*onlyDayFirst)) +
                                    ", so neither order of day and month fits the whole column");
    if (onlyDayFirst || onlyMonthFirst)
        order_ = onlyDayFirst ? DateOrder::DayFirst : DateOrder::MonthFirst;
}

std::optional<Day> DateColumn::operator()(std::size_t row) const {
    const Reading& reading = known_.at(text(row));
    if (reading.missing)
        return std::nullopt;
    if (!order_ && reading.usual != reading.monthFirst)
        refuse(row, "every date in the column fits both orders of day and month; give source.date_order as “dmy” or "
                    "“mdy”");
    const auto day = order_ == DateOrder::MonthFirst ? reading.monthFirst : reading.usual;
    if (!day)
        refuse(row, looksNumeric(text(row))
                        ? "must be a date; a serial number counts from a day that differs between programs, so format "
                          "the column as dates"
                        : "must be a whole, real date, such as 2026-03-02" +
                              (order_ ? ", or one in the order " + std::string(spell(*order_)) : ""));
    static const Range plausible{static_cast<double>(*dayOf(1901, 1, 1)), static_cast<double>(*dayOf(2099, 12, 31))};
    if (!plausible.contains(*day))
        refuse(row, "must be a date from 1901 to 2099");
    return day;
}

} // namespace midcourse
