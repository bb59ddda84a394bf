#pragma once

#include "core/trial/trial.h"

namespace midcourse {

/// The trial's scenarios, joined by name with those that its endpoints list for themselves.
std::vector<TrialScenario> scenariosOf(const Trial& trial);
/// Every scenario's truth of one endpoint.
std::vector<Scenario> truthsOf(const Trial& trial, const Endpoint& endpoint);
/// Moves the endpoints' own scenarios to the trial, as far as the primary endpoint has one of the same name.
void gatherScenarios(Trial& trial);

} // namespace midcourse
