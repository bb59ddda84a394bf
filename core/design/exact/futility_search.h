#pragma once

#include "core/design/exact/operating.h"
#include "core/design/goal.h"

namespace midcourse {

struct FutilityChoice {
    Thresholds thresholds;
    DesignScore score; ///< with futility stops counted
};

/// The thresholds of one futility rule, look by look, with the least expected size at the nulls and at least the goal's
/// power; where they bind, also within its alpha if any are. Absent if the power is out of reach even without the rule.
std::optional<FutilityChoice> chooseFutility(const Protocol& protocol, std::size_t rule, const DesignGoal& goal);

} // namespace midcourse
