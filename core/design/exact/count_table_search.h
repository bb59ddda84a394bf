#pragma once

#include "core/design/exact/futility_search.h"

namespace midcourse {

/// For a design on one count, the table of futility stops that meets the goal with the least expected size, by branch
/// and bound. `boundaries` hold the other rules. For each interim look it gives how many counts stop, from the low end
/// or, if `upward`, from the high end. Absent if no table beats `sizeToBeat`, or the design is not of this kind.
std::optional<std::vector<int>> bestCountTable(const Protocol& protocol, const Boundaries& boundaries, bool upward,
                                               const DesignGoal& goal, double sizeToBeat);

} // namespace midcourse
