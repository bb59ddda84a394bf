#pragma once

#include "core/decision/protocol.h"
#include "core/report/section.h"

namespace midcourse {

/// Where a rule predicts two counts of one arm together, gives each look of the boundary table a row for each stretch
/// of the other endpoint's count, with this one's counts that then meet the rule.
void spellOutJointRules(Section& boundaryTable, const Protocol& protocol);

} // namespace midcourse
