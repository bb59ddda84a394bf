#pragma once

#include "core/trial/record.h"

namespace midcourse {

/// What an amendment does, as sentences that go and sentences that come.
std::vector<std::string> planChanges(const Plan& before, const Plan& after);

} // namespace midcourse
