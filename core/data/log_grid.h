#pragma once

#include "core/trial/days.h"
#include "core/trial/trial.h"

#include <functional>

namespace midcourse {

/// The patient log as a person types it: a row of cells for each patient. It refers to the trial.
class LogGrid {
public:
    using Row = std::vector<std::string>;
    enum FirstColumns : std::size_t { PatientColumn, EnteredColumn };

    /// A cell that cannot be read, and why, as a sentence.
    struct Fault {
        std::size_t row;
        std::size_t column;
        std::string why;
    };
    struct Reading {
        std::vector<LoggedPatient> log;
        std::vector<Fault> faults;
    };

    LogGrid(const Trial& trial, Day today);

    std::size_t columns() const { return columns_.size(); }
    const std::string& heading(std::size_t column) const { return columns_[column].heading; }
    /// What may be typed there.
    const std::string& hint(std::size_t column) const { return columns_[column].hint; }
    /// For dates such as 02/03/2026, which are faults without it.
    std::optional<DateOrder> dateOrder;

    std::vector<Row> rowsOf(const std::vector<LoggedPatient>& log) const;
    /// "Yes" for "y". A text that cannot be read stays as it is.
    std::string tidied(std::size_t column, const std::string& text) const;
    /// Rows with nothing in them are no patients.
    Reading read(const std::vector<Row>& rows) const;
    /// What a spreadsheet has put on the clipboard, without any row of these headings. Throws a Refusal.
    std::vector<Row> pasted(const std::string& text) const;

private:
    struct Field {
        std::string heading;
        std::string hint;
        /// Throws NoResult.
        std::function<void(const std::string& key, LoggedPatient&)> read;
        std::function<std::string(const LoggedPatient&)> write;
    };
    void addOutcome(const Endpoint& endpoint);
    Day entryOf(const std::string& key) const;

    const Trial& trial_;
    Day today_;
    std::vector<Field> columns_;
};

} // namespace midcourse
