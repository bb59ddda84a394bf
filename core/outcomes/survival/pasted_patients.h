#pragma once

#include "core/trial/patients.h"

#include <string>

namespace midcourse {

/// Rows from a spreadsheet: the arm (with two arms), the time, the event, and optionally whether the patient is still
/// observed, under an optional header. Throws a Refusal that names the row and the column.
Patients parsePatients(std::string_view text, const std::vector<std::string>& arms);
/// Text that `parsePatients` reads back.
std::string patientsText(const Patients& patients, const std::vector<std::string>& arms);

} // namespace midcourse
