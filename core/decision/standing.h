#pragma once

#include "core/decision/results.h"

namespace midcourse {

/// What a lock of this look keeps, for each endpoint that has data at it.
std::map<std::string, Standing> standingOf(const Results& results);
/// The same for the last look of a trial without locks, by the rules of release 0.1.0, whose locks did not keep it.
std::map<std::string, Standing> standingInFormat1(const Trial& trial);

} // namespace midcourse
