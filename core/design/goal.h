#pragma once

#include "core/model/criterion.h"

namespace midcourse {

/// What a design must achieve. For a harm rule, the error is its false alarms and the power its chance of detection.
struct DesignGoal {
    std::vector<Truth> nulls;
    double alpha = 0.025;
    bool binding = false; ///< whether futility stops count towards the error
    std::optional<Truth> alternative{};
    double power = 0.8;
    std::optional<SpendingFunction> spending{};
    bool harm = false; ///< set the first harm rule, and not the aim
};

struct DesignScore {
    double error = 0; ///< the greatest over the nulls
    double power = 0;
    double expectedSize = 0; ///< the mean over the nulls
};

struct Calibration {
    Endpoint endpoint;
    DesignScore
        score{}; ///< the error counts futility stops only where they bind; the power is 0 without an alternative
    /// Above 0 if the figure was simulated, on other random numbers than those that set the thresholds.
    double errorError = 0;
    double powerError = 0;
};

} // namespace midcourse
