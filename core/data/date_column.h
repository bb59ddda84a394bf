#pragma once

#include "core/data/columns.h"
#include "core/data/date_text.h"

namespace midcourse {

/// The order of day, month and year is the source's, or else the only one that fits the whole column.
class DateColumn : public Column {
public:
    DateColumn(const PatientTable& table, const std::string& key, const std::string& name, const Source& source);
    /// Absent for a missing value. Throws a Refusal that names the row, the column and the value.
    std::optional<DayRange> operator()(std::size_t row) const;

private:
    struct Reading {
        bool missing = false;
        std::array<std::optional<Day>, 3> byOrder{};
        std::optional<DayRange> partial{};
    };
    void narrowOrders();
    [[noreturn]] void askForOrder(std::size_t row, const Reading& reading) const;

    std::vector<Reading> readings_;
    std::vector<std::size_t> firstRows_;   ///< of each reading
    std::vector<std::uint32_t> readingOf_; ///< by row
    std::vector<DateOrder> orders_;        ///< those that are still possible
};

} // namespace midcourse
