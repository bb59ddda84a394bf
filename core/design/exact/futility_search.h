#pragma once

#include "core/design/exact/operating.h"

namespace midcourse {

/// What a design must achieve.
struct DesignGoal {
    std::vector<Truth> nulls;
    double alpha = 0.025;
    bool binding = false; ///< whether futility stops count towards the error
    std::optional<Truth> alternative;
    double power = 0.8;
    std::optional<SpendingFunction> spending;
};

struct DesignScore {
    double error = 0; ///< the greatest over the nulls
    double power = 0;
    double expectedSize = 0; ///< the mean over the nulls
};

struct FutilityChoice {
    Thresholds thresholds;
    DesignScore score; ///< with futility stops counted
};

/// The thresholds of one futility rule, look by look, with the least expected size at the nulls and at least the goal's
/// power; where they bind, also within its alpha if any are. Absent if the power is out of reach even without the rule.
std::optional<FutilityChoice> chooseFutility(const Protocol& protocol, std::size_t rule, const DesignGoal& goal);

} // namespace midcourse
