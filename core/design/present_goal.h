#pragma once

#include "core/design/goal.h"

namespace midcourse {

/// The round limits that an endpoint keeps as it stands, such as 10% and 90% for an error of 8.7% and a power of 90.2%.
/// Each is absent where the design cannot have been made for such a limit, or its figure cannot be found.
struct PresentLimits {
    std::optional<double> alpha{};
    std::optional<double> power{};
    std::optional<double> falseNoGo{};
};
/// At the goal's truths, for the aim or the harm rule as it says.
PresentLimits presentLimits(const Trial& trial, std::size_t endpoint, const DesignGoal& goal);

} // namespace midcourse
