#pragma once

#include "core/data/patient_table.h"
#include "core/data/question.h"

#include <unordered_map>

// A column read as text, codes or numbers. Each throws a Refusal that names the row, the column and the value.
namespace midcourse {

class Column {
public:
    /// `key` is the source's key that names it, and `missing` has further values that mean no result. It refers to the
    /// table.
    Column(const PatientTable& table, const std::string& key, const std::string& name,
           const std::optional<Codes>& missing = {});

    const PatientTable& table() const { return *table_; }
    std::string name() const { return std::string(table_->name(index_)); }
    std::size_t index() const { return index_; }
    std::string_view text(std::size_t row) const { return table_->cell(row, index_); }
    /// The label of a labelled code, or nothing.
    std::string_view label(std::string_view text) const;
    /// `key` is the `textKey` of `text`.
    bool isMissing(std::string_view text, std::string_view key) const;
    bool isMissing(std::size_t row) const;
    /// Whether the source itself lists the value as missing.
    bool isStatedMissing(std::string_view text) const;

    Problem problem(std::size_t row, const std::string& constraint) const;
    [[noreturn]] void refuse(std::size_t row, const std::string& constraint) const;
    /// Refuses a spreadsheet's error that the source does not list as missing.
    void requireNoError(std::size_t row) const;

private:
    const PatientTable* table_;
    std::size_t index_ = 0;
    std::set<std::string> statedMissing_;
};

/// Tells which of several lists of codes each cell is in.
class CodeColumn : public Column {
public:
    struct Reading {
        std::optional<std::size_t> list{};
        bool missing = false;
        bool spelledOut = false; ///< counted as a blank, although it has text such as NA
    };

    /// `holdsResults` lets #N/A mean that there is none yet.
    CodeColumn(const PatientTable& table, const std::string& key, const std::string& name,
               const std::vector<Codes>& lists, const std::optional<Codes>& missing = {}, bool holdsResults = false);
    Reading operator()(std::size_t row);
    /// The codes that no cell read so far has had.
    std::vector<std::string> unseen() const;
    /// For a column whose other values pass in silence: asks about a value read so far that is nearly a listed one.
    /// `list` finds those in a source.
    void requireNoNearMiss(const std::function<Codes&(Source&)>& list) const;

private:
    struct Listed {
        std::string text;
        std::size_t list;
        bool seen = false;
    };
    struct Known {
        Reading reading;
        std::size_t firstRow;
    };
    Reading read(std::size_t row);

    std::string key_;
    bool holdsResults_;
    std::map<std::string, Listed> listed_;
    std::unordered_map<std::string_view, Known> known_;
};

/// The decimal mark of its texts is the source's, or else the one that they all show.
class NumberColumn : public Column {
public:
    NumberColumn(const PatientTable& table, const std::string& key, const std::string& name, const Source& source);
    std::optional<double> operator()(std::size_t row) const;

private:
    [[noreturn]] void askForMark(std::size_t row, const std::string& doubt) const;

    std::optional<DecimalMark> mark_;
    bool groupsThousands_; ///< whether the source or a value shows that the other mark may do so
};

} // namespace midcourse
