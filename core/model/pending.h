#pragma once

#include "core/model/model.h"

namespace midcourse {

/// Whether the pace of enrolment and the wait for an outcome say how many are pending, in place of the plan's `lag`.
bool calendarGivesPending(const Model& model);
/// How many more patients the plan expects to have entered when so many have been evaluated. Empty if it does not say.
Size expectedPending(const Model& model, const Size& evaluated);

} // namespace midcourse
