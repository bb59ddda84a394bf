#pragma once

#include "core/design/goal.h"
#include "core/trial/trial.h"

namespace midcourse {

struct SummedCalibration {
    Endpoint endpoint;
    double power = 0; ///< of its own rules, if it has futility thresholds that keep the goal's; otherwise 0
};

/// Calibrates one endpoint by itself, with its cohort. Throws a Refusal if the alpha is out of reach.
SummedCalibration calibrateBySums(Trial trial, std::size_t endpoint, const DesignGoal& goal);

} // namespace midcourse
