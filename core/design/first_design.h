#pragma once

#include "core/trial/trial.h"

// What turns a new trial's starters into a calibrated design.
namespace midcourse {

struct FirstGoal {
    double alpha = 0.05; ///< one-sided, even if futility stops are overridden
    double power = 0.8;
    std::size_t arms = 1;          ///< how many will have this design, each with that error
    bool stopsForEfficacy = false; ///< at O’Brien and Fleming’s boundary
};
/// The false alarms that each safety endpoint's rule is allowed, over the whole trial.
inline constexpr double usualFalseAlarms = 0.05;

/// Holds them to that, if the endpoint is watched only for harm. Throws as `calibrate` does.
void limitFalseAlarms(Trial& trial, std::size_t endpoint);

struct FirstDesign {
    Trial trial;
    bool reachesPower = false; ///< if not, only the errors are calibrated
};
/// Throws as `calibrate` does.
FirstDesign firstDesign(Trial trial, const FirstGoal& goal);
/// The final size in all that the power needs, which is above the design's. Throws NoResult if none is in reach.
int sizeForPower(const Trial& calibrated, const FirstGoal& goal);

} // namespace midcourse
