#pragma once

#include "core/design/trial_design.h"
#include "core/model/simulated_outcomes.h"

// How a patient's endpoints hang together.
namespace midcourse {

/// Throws a Refusal if the world's `both` is impossible at its rates, or its first two endpoints are not yes/no.
void checkBoth(const TrialDesign& design, const World& world);

/// A uniform number for each part and patient, tied as the world says; all empty if nothing ties them.
void drawTies(const World& world, const Roster& roster, Random random, std::vector<std::vector<double>>& ties);

/// The chance of both events in one arm, under the world's `both` or its copula.
double chanceOfBoth(const World& world, std::size_t arm);

} // namespace midcourse
