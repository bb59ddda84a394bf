#pragma once

#include "core/design/exact/futility_search.h"

namespace midcourse {

struct Calibration {
    Endpoint endpoint;
    DesignScore score; ///< the error counts futility stops only where they bind; the power is 0 without an alternative
};

/// The endpoint with its aim's guarantee (or error spending) set to the goal's alpha and, given an alternative, its
/// futility thresholds to the goal's power. Throws a Refusal that names the part of the goal which is out of reach.
Calibration calibrate(const Trial& trial, std::size_t endpoint, const DesignGoal& goal);

/// Calibrations at powers from the greatest that the size allows downwards, the goal's among them if it is in reach.
std::vector<Calibration> powerSizeTrade(const Trial& trial, std::size_t endpoint, const DesignGoal& goal);

} // namespace midcourse
