#pragma once

#include "core/conduct/conduct.h"

namespace midcourse {

/// The order comes from a digest of the first look's data as they were locked. So nobody can tell it from the plan, it
/// stays from look to look, and nothing has to be saved. Arms that joined later come last. Throws a Refusal for a trial
/// with one arm or no look.
ArmOrder armLetters(const Trial& trial);

} // namespace midcourse
