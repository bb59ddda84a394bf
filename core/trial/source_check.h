#pragma once

#include "core/trial/problem.h"
#include "core/trial/trial.h"

namespace midcourse {

/// The most days that a window, or the span of a trial's dates, may have.
inline constexpr int longestSpan = 73'000;

/// Whether the endpoint's data can come from a table with a row per patient.
bool readsTables(const Endpoint& endpoint);

/// `check` stands at the endpoint's `source`. An endpoint without one passes.
void checkSource(const Trial& trial, const Endpoint& endpoint, const Checker& check);
/// `check` stands at the data's `imported`.
void checkImportRecord(const ImportRecord& record, const Checker& check);
bool isSound(const ImportRecord& record);

} // namespace midcourse
