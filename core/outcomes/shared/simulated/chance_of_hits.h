#pragma once

#include "core/model/criterion.h"

#include <algorithm>
#include <cmath>

namespace midcourse {

/// From so many of `count` simulated futures. Half a hit either way keeps it from claiming certainty, or no error.
inline Chance chanceOfHits(double hits, double count) {
    const double share = std::clamp(hits, 0.5, count - 0.5) / count;
    return {share, std::sqrt(share * (1 - share) / count)};
}

} // namespace midcourse
