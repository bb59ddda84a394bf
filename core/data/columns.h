#pragma once

#include "core/data/patient_table.h"
#include "core/trial/days.h"

#include <unordered_map>

// A column read as codes, numbers or dates. Each throws a Refusal that names the row, the column and the value.
namespace midcourse {

class Column {
public:
    /// `key` is the source's key that names it. It refers to the table.
    Column(const PatientTable& table, const std::string& key, const std::string& name);

    const PatientTable& table() const { return *table_; }
    std::string name() const { return std::string(table_->name(index_)); }
    std::size_t index() const { return index_; }
    std::string_view text(std::size_t row) const { return table_->cell(row, index_); }
    /// The label of a labelled code, or nothing.
    std::string_view label(std::string_view text) const;
    /// `key` is the `textKey` of `text`.
    bool isMissing(std::string_view text, std::string_view key) const;
    [[noreturn]] void refuse(std::size_t row, const std::string& constraint) const;

private:
    const PatientTable* table_;
    std::size_t index_ = 0;
};

/// Tells which of several lists of codes each cell is in.
class CodeColumn : public Column {
public:
    struct Reading {
        std::optional<std::size_t> list;
        bool missing = false;
        bool spelledOut = false; ///< counted as a blank, although it has text such as NA
    };

    CodeColumn(const PatientTable& table, const std::string& key, const std::string& name,
               const std::vector<Codes>& lists);
    Reading operator()(std::size_t row);
    /// The codes that no cell read so far has had.
    std::vector<std::string> unseen() const;

private:
    struct Listed {
        std::string text;
        std::size_t list;
        bool seen = false;
    };
    Reading read(std::size_t row);

    std::map<std::string, Listed> listed_;
    std::unordered_map<std::string_view, Reading> known_;
};

/// The decimal mark is the source's, or else the one that the whole column shows.
class NumberColumn : public Column {
public:
    NumberColumn(const PatientTable& table, const std::string& key, const std::string& name, const Source& source);
    std::optional<double> operator()(std::size_t row) const;

private:
    std::optional<DecimalMark> mark_;
};

/// The order of day and month is the source's, or else the one that fits the whole column.
class DateColumn : public Column {
public:
    DateColumn(const PatientTable& table, const std::string& key, const std::string& name, const Source& source);
    std::optional<Day> operator()(std::size_t row) const;

private:
    struct Reading {
        bool missing = false;
        std::optional<Day> usual; ///< in the source's order, or else with the day first
        std::optional<Day> monthFirst;
    };

    std::unordered_map<std::string_view, Reading> known_;
    std::optional<DateOrder> order_;
};

} // namespace midcourse
