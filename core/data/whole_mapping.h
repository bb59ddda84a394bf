#pragma once

#include "core/data/patient_table.h"
#include "core/data/tables.h"
#include "core/trial/trial.h"

namespace midcourse {

/// The trial with `subjects`, if a table has a usual name for them, and a source for each endpoint that names no table
/// yet: a mapping for a person to confirm. What cannot be told is left empty.
Trial withSuggestedMapping(const Tables& tables, Trial trial);

/// A source for one of the tables. It leaves to the trial's subjects, if it has them, what they give.
Source suggestJoined(const PatientTable& table, const std::string& name, const Trial& trial, const Endpoint& endpoint);
Subjects suggestSubjects(const PatientTable& table, const std::string& name, const Trial& trial);

} // namespace midcourse
