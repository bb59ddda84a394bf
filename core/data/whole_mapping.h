#pragma once

#include "core/data/patient_table.h"
#include "core/data/tables.h"
#include "core/trial/trial.h"

namespace midcourse {

/// The trial with `subjects` and `adverse_events`, if tables have usual names for them, and a source for each endpoint
/// that names no table yet: a mapping for a person to confirm. What cannot be told is left empty.
Trial withSuggestedMapping(const Tables& tables, Trial trial);

/// The same with only its `adverse_events`.
Trial withSuggestedAdverseEvents(const Tables& tables, Trial trial);
/// A source for one of the tables. It leaves to the trial's subjects, if it has them, what they give.
Source suggestJoined(const PatientTable& table, const std::string& name, const Trial& trial, const Endpoint& endpoint);
Subjects suggestSubjects(const PatientTable& table, const std::string& name, const Trial& trial);
AdverseEvents suggestAdverseEvents(const PatientTable& table, const std::string& name, const Trial& trial);
/// A column's values, mildest first as far as their words or numbers tell.
Codes suggestSeverities(const PatientTable& table, std::size_t column);

} // namespace midcourse
