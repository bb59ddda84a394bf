#pragma once

#include "core/model/model.h"

namespace midcourse {

struct SizeGoal {
    double target = 0.8;
    std::string prior; ///< predict with this prior, or else at `truth`
    Truth truth;
    std::optional<int> greatest; ///< for the first arm
};

struct SizeCurve {
    std::vector<Size> sizes; ///< the arms keep the plan's proportion
    std::vector<double> chances;
    std::optional<std::size_t> first; ///< the first entry that reaches the target
    std::optional<std::size_t> stays; ///< the first from which every entry does
};

/// How far a search goes unless it is told: well past the plan, but within the limits.
int usualGreatestSize(const Model& model);

/// The probability, before any data, of the first conclusion in a trial of each size with no interim stops.
SizeCurve sampleSize(const Trial& trial, std::size_t endpoint, const SizeGoal& goal);

/// The plan with its final size changed and its interim looks at the same fractions, as far as they stay distinct.
std::vector<Size> rescaledPlan(const std::vector<Size>& plan, const Size& final);

} // namespace midcourse
