#pragma once

#include "core/design/exact/operating.h"
#include "core/design/trial_design.h"

// Several endpoints, summed exactly. Every part must be looked at in the leader's patients, and no rule stop enrolment.
namespace midcourse {

/// Independent endpoints: the leader's own trial, thinned by each other's chance of having met no harm rule so far.
std::vector<Performance> operateIndependent(const TrialDesign& design, std::span<const Boundaries> boundaries,
                                            std::span<const World> worlds);

/// The most patients for which `operateJointly` is quicker than a simulation, by the two counts alone.
inline constexpr int mostJointPatients = 400;
/// Fewer will do where a rule asks for the number with both events.
bool fewEnoughToSumJointly(const TrialDesign& design);
/// Two yes/no endpoints of one arm, over the table of both counts, and of the number with both events if a rule asks
/// that. With `overriding` it also follows the trials that ignore futility.
std::vector<Performance> operateJointly(const TrialDesign& design, std::span<const World> worlds, bool overriding);

} // namespace midcourse
