#pragma once

#include "core/report/advice_words.h"

namespace midcourse {

/// What was reported, and a decision to stop, stay in view beside anything that came later.
void addRecord(const Trial& trial, std::size_t look, TrialVerdict& verdict);

} // namespace midcourse
