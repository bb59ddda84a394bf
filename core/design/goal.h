#pragma once

#include "core/design/performance.h"
#include "core/model/criterion.h"
#include "core/trial/trial.h"

namespace midcourse {

/// What a design must achieve. For a harm rule, the error is its false alarms and the power its chance of detection.
struct DesignGoal {
    std::vector<Truth> nulls;
    double alpha = 0.025;
    bool binding = false; ///< whether futility stops count towards the error
    std::optional<Truth> alternative{};
    double power = 0.8;
    std::optional<SpendingFunction> spending{};
    bool harm = false;                 ///< set the first harm rule, and not the aim
    std::optional<double> falseNoGo{}; ///< the greatest chance of a no-go at the alternative; `power` may then be 0
    bool everyPartAtCut = false; ///< across endpoints, limit only the error with every part at its cut, as BOP2 does
    bool oneFutility = false;    ///< the same futility threshold at every look, as a protocol usually has
    bool rough = false;          ///< a quick answer will do

    int trials() const { return rough ? roughTrials : usualTrials; }
};

struct DesignScore {
    double error = 0; ///< the greatest over the nulls
    double power = 0;
    double expectedSize = 0; ///< the mean over the nulls
    double falseNoGo = 0;
};

struct Calibration {
    Endpoint endpoint;
    DesignScore
        score{}; ///< the error counts futility stops only where they bind; the power is 0 without an alternative
    /// Above 0 if the figure was simulated, on other random numbers than those that set the thresholds.
    double errorError = 0;
    double powerError = 0;
    std::map<std::size_t, Endpoint> others{}; ///< by place in the trial, those that the aim names

    void applyTo(Trial& trial, std::size_t index) const {
        trial.endpoints[index] = endpoint;
        for (const auto& [place, other] : others)
            trial.endpoints[place] = other;
    }
};

} // namespace midcourse
