#pragma once

#include "core/trial/problem.h"
#include "core/trial/trial.h"

namespace midcourse {

/// Every problem of the trial. Only a trial without any may be analysed or saved.
std::vector<Problem> validate(const Trial& trial);
/// Throws a Refusal with those problems, if there are any.
void requireValid(const Trial& trial);

} // namespace midcourse
