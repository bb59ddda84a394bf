#pragma once

#include "core/trial/problem.h"
#include "core/trial/trial.h"

namespace midcourse {

/// Checks the trial's `timing` and `scenarios`. What they leave out is no problem until a design figure needs it.
void checkAssumptions(const Trial& trial, const Checker& check);

} // namespace midcourse
