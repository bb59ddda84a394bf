#pragma once

#include "core/trial/trial.h"

namespace midcourse {

/// How an endpoint's source reads its tables, for someone who has never seen a trial file. `unit` and `firstDay` are
/// those of its column of times, as the import settled them.
std::vector<std::string> mappingSentences(const Trial& trial, const Endpoint& endpoint, std::optional<TimeUnit> unit,
                                          int firstDay);

/// The choices that reverse a result if they are wrong, as clauses.
std::string outcomeClause(const Source& source, OutcomeKind kind);
std::string armsClause(const CodedColumn& arm, const std::vector<std::string>& arms);

} // namespace midcourse
