#pragma once

#include "core/model/model.h"

namespace midcourse {

struct SizeGoal {
    double target = 0.8;
    std::string prior{}; ///< predict with this prior, or else at `truth`
    Truth truth{};
    std::optional<int> greatest{}; ///< for the first arm
    bool rough = false;            ///< a quick answer will do
};

struct SizeCurve {
    std::vector<Size> sizes{};          ///< the arms keep the plan's proportion
    std::vector<double> chances;        ///< NaN at a size that was not tried
    std::optional<std::size_t> first{}; ///< the first entry that reaches the target
    std::optional<std::size_t> stays{}; ///< the first from which every entry that was tried does
    bool withStops = false;
    int trials = 0; ///< simulated at each size near the answer; 0 if the chances are exact
};

/// How far a search goes unless it is told: well past the plan, but within the limits.
int usualGreatestSize(const Model& model);
/// The chance of success of the trial that `resize` gives at each size, with every rule of every endpoint counted.
SizeCurve sampleSize(const Trial& trial, std::size_t endpoint, const SizeGoal& goal);

/// Gives an endpoint this final size. The looks still to come keep their places in between, and the other endpoints'
/// plans and the limit on patients grow alike. False, with nothing changed, if the looks would not stay distinct.
bool resize(Trial& trial, std::size_t endpoint, const Size& final);

} // namespace midcourse
