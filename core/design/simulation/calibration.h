#pragma once

#include "core/design/goal.h"
#include "core/trial/trial.h"

namespace midcourse {

/// Sets the aim's threshold, or the error spent, and one futility threshold for all looks, each by a search over the
/// same simulated trials. It falls short of the goal's power if that is out of reach.
Endpoint calibratedBySimulation(Trial trial, std::size_t endpoint, const DesignGoal& goal, int trials);
/// Only the futility threshold, for an endpoint whose error is already set without it.
Endpoint withSimulatedFutility(Trial trial, std::size_t endpoint, const DesignGoal& goal, int trials);

} // namespace midcourse
