#pragma once

#include "core/data/patient_table.h"

// The rows that data systems put around the patients. A row that could be a patient's, however faulty, is never taken
// for one of them: reading it then names the fault.
namespace midcourse {

/// Whether the first row gives the columns' labels or units.
bool beginsWithLabels(const PatientTable& table, const Source& source);
/// Whether the last row is an end mark, a count of rows, a note or a total.
bool closesTable(const PatientTable& table, const Source& source);
/// Throws a Refusal if one of the last rows seems to be a total, although it could be read as a patient.
void requireNoTotal(const PatientTable& table);

} // namespace midcourse
