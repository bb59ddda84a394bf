#pragma once

#include "core/numerics/range.h"

namespace midcourse {

struct Proportion {
    int affected = 0;
    int of = 0; ///< above 0

    double value() const { return 1.0 * affected / of; }
};

/// Wilson's 95% score interval.
Range scoreInterval(Proportion proportion);
/// The 95% interval of the first less the second, from their score intervals: method 10 of Newcombe (1998).
Range differenceInterval(Proportion first, Proportion second);

} // namespace midcourse
