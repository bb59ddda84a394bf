#pragma once

#include "core/data/table_file.h"

namespace midcourse {

/// Names of columns, each after the key that gives it, such as "arm.column".
using NamedColumns = std::vector<std::pair<std::string, std::string>>;
NamedColumns columnsOf(const Source& source);
NamedColumns columnsOf(const Subjects& subjects);

/// A sheet as a header and the rows below it. It refers to the sheet.
class PatientTable {
public:
    /// The header is the row with the most of the source's columns, and else the one that looks most like a header.
    /// Rows of labels below it, and lines that close the table, are no patients.
    PatientTable(const Sheet& sheet, const Source& source);

    const Sheet& sheet() const { return *sheet_; }
    std::size_t columns() const { return keys_.size(); }
    std::string_view name(std::size_t column) const { return sheet_->cell(header_, column); }
    const ColumnNotes& notes(std::size_t column) const;
    /// Every column of that name, whatever its case and spacing.
    std::vector<std::size_t> find(std::string_view name) const;
    /// How many of the source's columns are here.
    std::size_t matches() const { return matches_; }

    std::size_t rows() const { return rows_.size(); }
    std::string_view cell(std::size_t row, std::size_t column) const { return sheet_->cell(rows_[row], column); }
    bool isNumber(std::size_t row, std::size_t column) const { return sheet_->isNumber(rows_[row], column); }
    std::size_t rowNumber(std::size_t row) const { return sheet_->rowNumber(rows_[row]); }
    /// "row 12"
    std::string rowName(std::size_t row) const { return "row " + std::to_string(rowNumber(row)); }
    /// The first of its rows that lies in a range of the sheet's row numbers.
    std::optional<std::size_t> firstRowWithin(std::size_t first, std::size_t last) const;

    /// Throws a Refusal if there are no rows, or a row does not line up with the header, or lacks a column that is
    /// read. Gives a note on each thing that was passed over.
    std::vector<std::string> requireRegular(const std::string& file, const NamedColumns& read) const;

private:
    void findHeader(const Source& source);

    const Sheet* sheet_;
    std::size_t header_ = 0;
    std::size_t matches_ = 0;
    std::vector<std::string> keys_;
    std::vector<std::uint32_t> rows_;
    std::vector<std::uint32_t> labelRows_;
    std::vector<std::uint32_t> closingRows_;
};

/// The sheet that the source names, or else the one with its columns. Throws a Refusal if that leaves a choice.
PatientTable tableFor(const TableFile& file, const Source& source);

/// The items in quotes, for a message; only the first few of many.
std::string citedList(const std::vector<std::string>& items);

} // namespace midcourse
