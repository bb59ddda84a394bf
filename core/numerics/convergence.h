#pragma once

#include "core/numerics/no_result.h"

namespace midcourse {

/// How every iteration and integral fails: never with its last value.
[[noreturn]] inline void throwNoConvergence() {
    throw NoResult("The computation does not converge: the prior or the data are too extreme for it.");
}

} // namespace midcourse
