#pragma once

#include "core/trial/problem.h"
#include "core/trial/trial.h"

namespace midcourse {

/// The most days that a window, or the span of a trial's dates, may have.
inline constexpr int longestSpan = 73'000;

/// The subjects that a source joins, or null.
const Subjects* subjectsOf(const Trial& trial, const Source& source);

/// `check` stands at the trial's `subjects`. A trial without them passes.
void checkSubjects(const Trial& trial, const Checker& check);
/// The same at its `adverse_events`.
void checkAdverseEvents(const Trial& trial, const Checker& check);
void checkConductRecord(const ConductRecord& record, std::size_t arms, const Checker& check);
/// `check` stands at the endpoint's `source`. An endpoint without one passes. `kind` is absent for a type that no table
/// can give, and `levels` is how many its scale has.
void checkSource(const Trial& trial, const Endpoint& endpoint, std::optional<OutcomeKind> kind, std::size_t levels,
                 const Checker& check);
/// `check` stands at the data's `imported`.
void checkImportRecord(const ImportRecord& record, std::size_t arms, const Checker& check);
bool isSound(const ImportRecord& record, std::size_t arms);

} // namespace midcourse
