#pragma once

#include "core/outcomes/shared/three_rates/rate_function.h"
#include "core/trial/endpoint.h"

// Each measure of a table or a diagnosis is a function of three independent rates, and rises with the third.
namespace midcourse {

/// The rates are the share of the rare cell's row, and the share of its column within that row and within the other.
const RateFunction& tableFunction(TableIndex index);
/// The rates are the prevalence, the positives among the well, and the positives among the ill.
const RateFunction& diagnosisFunction(Measure measure);

} // namespace midcourse
