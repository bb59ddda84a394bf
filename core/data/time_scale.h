#pragma once

#include "core/data/patient_rows.h"

namespace midcourse {

/// What the numbers in a column of times mean.
struct TimeScale {
    std::optional<TimeUnit> unit = TimeUnit::Days; ///< absent if nothing tells
    int firstDay = 0;

    /// The days from entry to the day on which this time falls. It needs a unit.
    int daysAfterEntry(double time) const;
};

/// From the source, the table's dates, a column of units or the column's name. Refuses any of these that the dates
/// contradict.
TimeScale timeScaleOf(const PatientRows& rows, Remarks& remarks);

/// What the table's names and its column of units say of a column of times, without a look at any date.
std::optional<TimeUnit> statedUnit(const PatientTable& table, std::size_t column);

/// `reason` follows "is needed": "with a cut-off".
OpenQuestion unitQuestion(const Column& time, const std::string& reason);

} // namespace midcourse
