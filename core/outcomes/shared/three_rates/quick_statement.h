#pragma once

#include "core/outcomes/shared/three_rates/rate_function.h"

// A prediction judges thousands of ends of a trial. Small Gauss rules settle those that are far from the guarantee.
namespace midcourse {

struct QuickStatement {
    double above; ///< the probability that the measure is above the cut
    double error; ///< the most by which that is wrong, where the true value is near the guarantee
};

QuickStatement quickStatement(const Mixture<RateFunctionLaw>& laws, double cut, double guarantee);
/// For the difference between two arms.
QuickStatement quickDifferenceStatement(const std::array<RateFunctionLaw, 2>& arms, double cut, double guarantee);
/// Whether the difference is above the cut with this probability, where a normal approximation leaves no doubt.
std::optional<bool> clearlyAbove(const std::array<RateFunctionLaw, 2>& arms, double cut, double level);
/// As `quickDifferenceStatement`, but near the guarantee by a finer rule. That may err beyond its `error` by a
/// twentieth of the guarantee's tail, which a simulation can bear.
QuickStatement finerDifferenceStatement(const std::array<RateFunctionLaw, 2>& arms, double cut, double guarantee);

} // namespace midcourse
