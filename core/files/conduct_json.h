#pragma once

#include "core/conduct/conduct.h"
#include "core/files/json_value.h"

namespace midcourse {

/// What the `conduct` command prints. Each count is a list with an entry for each arm.
Json conductJson(const Conduct& conduct);

} // namespace midcourse
