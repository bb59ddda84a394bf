#pragma once

#include "core/trial/trial.h"

namespace midcourse {

/// The trial's plan with the looks of one simulated trial in place of its own, and no record. `scenario` is among
/// `scenariosOf`, and `number` counts from 0. Its title and every look say that it is simulated.
Trial simulatedTrial(const Trial& real, std::size_t scenario, int number);

} // namespace midcourse
