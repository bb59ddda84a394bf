#pragma once

#include "core/design/goal.h"
#include "core/trial/trial.h"

namespace midcourse {

/// The endpoint with its aim's guarantee (or error spending) set to the goal's alpha and, given an alternative, its
/// futility thresholds to the goal's power; or with its harm rule set, if the goal says so or it is a safety endpoint.
/// The power is the whole trial's, and the error takes no credit for another endpoint's stops. Throws a Refusal that
/// names the part of the goal which is out of reach.
Calibration calibrate(const Trial& trial, std::size_t endpoint, const DesignGoal& goal);

/// What the endpoint does as it stands, measured as a calibration for this goal would be.
Calibration measured(const Trial& trial, std::size_t endpoint, const DesignGoal& goal, int trials);

/// Calibrations at powers from the greatest that the size allows downwards, the goal's among them if it is in reach.
std::vector<Calibration> powerSizeTrade(const Trial& trial, std::size_t endpoint, const DesignGoal& goal);

} // namespace midcourse
