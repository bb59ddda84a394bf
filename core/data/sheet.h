#pragma once

#include "core/trial/source.h"

#include <cstdint>
#include <set>

// Tables past these are refused. docs/import.md states them.
namespace midcourse::tableLimits {
inline constexpr long long fileBytes = 1LL << 30;
inline constexpr long long textBytes = 1LL << 30;
inline constexpr long long unpackedBytes = 2LL << 30;
inline constexpr std::size_t rows = 2'000'000;
inline constexpr std::size_t columns = 16'384;
inline constexpr std::size_t cells = 100'000'000;
} // namespace midcourse::tableLimits

namespace midcourse {

/// What a statistics package says about a column besides its name.
struct ColumnNotes {
    std::string label;
    std::map<std::string, std::string, std::less<>> valueLabels;
    std::set<std::string, std::less<>> missingCodes;
    std::string undecoded; ///< the bytes of a cell that does not fit the encoding
    bool unread = false;   ///< the library gives blanks in place of its text
};

/// Cells that a workbook shows as one. Columns count from 0, and rows are numbered as the workbook numbers them.
struct MergedCells {
    std::size_t firstColumn = 0;
    std::size_t lastColumn = 0;
    std::size_t firstRow = 0;
    std::size_t lastRow = 0;
};

/// Stands in a cell whose formula has no result that can be trusted.
inline constexpr std::string_view uncalculated = "#NOT-CALCULATED!";

/// The rows of any table, as UTF-8 text. A format's own numbers are written with a point, and its dates as
/// year-month-day. Rows without a value are not kept.
class Sheet {
public:
    std::size_t rows() const { return rowEnds_.size(); }
    std::size_t width(std::size_t row) const { return rowEnds_[row] - rowStart(row); }
    /// Without surrounding spaces; empty past the row's end.
    std::string_view cell(std::size_t row, std::size_t column) const {
        if (column >= width(row))
            return {};
        const std::size_t at = rowStart(row) + column;
        return {text_.data() + bounds_[at], bounds_[at + 1] - bounds_[at]};
    }
    /// Whether the file holds a number here, and not text that spells one.
    bool isNumber(std::size_t row, std::size_t column) const {
        return column < width(row) && rowStart(row) + column < numbers_.size() && numbers_[rowStart(row) + column];
    }
    /// The number that the row has in the program that wrote the file.
    std::size_t rowNumber(std::size_t row) const { return rowNumbers_[row]; }
    std::size_t textBytes() const { return text_.size(); }
    std::size_t cells() const { return bounds_.size() - 1; }

    void reserve(std::size_t textBytes);
    // These throw BadTable past a limit.
    void addCell(std::string_view text);
    void addNumber(std::string_view text);
    void endRow(std::size_t number);
    /// The cells added since the last row ended.
    std::size_t openCells() const { return cells() - rowStart(rows()); }

    std::string name; ///< empty unless it is a workbook's
    bool hidden = false;
    bool delimited = false; ///< so every row must have as many cells as the header
    bool endsWithinLine = false;
    /// How to read the texts 1.234 and 1,234, as far as the format tells.
    std::optional<DecimalMark> decimalMark;
    /// One for each column if the format has its own column names, which are then the first row; else empty.
    std::vector<ColumnNotes> notes;
    std::vector<MergedCells> merged;

private:
    std::size_t rowStart(std::size_t row) const { return row == 0 ? 0 : rowEnds_[row - 1]; }

    std::string text_;
    std::vector<std::uint32_t> bounds_{0};
    std::vector<bool> numbers_; ///< up to the last cell that is one
    std::vector<std::uint32_t> rowEnds_;
    std::vector<std::uint32_t> rowNumbers_;
};

} // namespace midcourse
