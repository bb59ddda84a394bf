#pragma once

#include "core/design/charter.h"
#include "core/design/judge.h"
#include "core/report/section.h"

// The boundaries of the whole trial, across its endpoints.
namespace midcourse {

/// A row for each look and check, and a column for each condition and conclusion, in counts or estimates.
Section trialBoundaryTable(Judge& judge);
/// A row for each boundary at each look: information, z, nominal p and the error spent.
Section charterTable(const TrialDesign& design);
/// The results that meet one condition of a rule, by planned look.
std::vector<Cell> conditionCells(const Trial& trial, std::size_t endpoint, std::size_t rule, std::size_t condition);

} // namespace midcourse
