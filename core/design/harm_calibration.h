#pragma once

#include "core/design/goal.h"
#include "core/trial/trial.h"

namespace midcourse {

/// Whether an endpoint is only watched: it has a harm rule, and no aim of benefit.
bool isSafetyEndpoint(const Endpoint& endpoint);

/// The endpoint with one threshold for its first harm rule: the most watchful whose false alarms, at every check of the
/// plan, are within the goal's alpha. No other stop is counted on to hide an alarm.
Calibration calibrateHarm(const Trial& trial, std::size_t endpoint, const DesignGoal& goal);

} // namespace midcourse
