#pragma once

#include "core/numerics/no_result.h"

namespace midcourse {

/// The quantity exists, but could not be computed. This is how every iteration and integral fails: never with its last
/// value.
class NoConvergence : public NoResult {
public:
    using NoResult::NoResult;
};

[[noreturn]] inline void throwNoConvergence() {
    throw NoConvergence("The computation does not converge: the prior or the data are too extreme for it.");
}

} // namespace midcourse
