#pragma once

#include "core/trial/trial.h"

// Writing to the record of a valid trial, and checking it. Dates are year-month-day.
namespace midcourse {

/// Locks this look and any before it. Throws a Refusal while changes are unrecorded.
void lockLooks(Trial& trial, std::size_t look, const std::string& date, const std::string& version);
/// Enters whatever differs from the record as an amendment or a correction.
void recordChanges(Trial& trial, const std::string& date, const std::string& reason);
void recordDecision(Look& look, Decision decision);

/// Recomputes each locked look, and says in a sentence each what has been changed outside the program or no longer
/// agrees.
std::vector<std::string> auditRecord(const Trial& trial);

std::string sha256Of(std::string_view bytes);

} // namespace midcourse
