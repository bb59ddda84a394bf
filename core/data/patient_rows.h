#pragma once

#include "core/data/patient_table.h"
#include "core/trial/days.h"
#include "core/trial/endpoint.h"

namespace midcourse {

/// What one kept row says, before any cut-off.
struct PatientRow {
    std::size_t row = 0;
    std::size_t arm = 0;
    std::optional<double> outcome; ///< the measurement, or 1 for an event and 0 for none
    bool lost = false;
    std::optional<Day> entry;
    std::optional<Day> date;
    std::optional<double> time;
};

struct PatientRows {
    std::vector<PatientRow> patients;
    std::size_t filteredOut = 0;
    std::vector<std::string> notes;    ///< how the table was read
    std::vector<std::string> cautions; ///< what may be a mistake
};

/// Reads the rows that the endpoint's source keeps; of two of entry, date and time, the third follows. With
/// `needsDates`, a row that a cut-off cannot be applied to is refused too.
PatientRows readPatients(const PatientTable& table, const Endpoint& endpoint, bool needsDates);

} // namespace midcourse
