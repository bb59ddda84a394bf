#pragma once

#include "core/design/judge.h"

// Designs to hold beside the planned one.
namespace midcourse {

/// The trial with no interim look: only harm rules, at the end, and whatever error a rule would have spent.
Trial fixedDesign(Trial trial);

/// What harm rules that name no checks would do if they were checked all the time, as they may be in use.
struct ConstantWatch {
    int every = 1;              ///< the patients between checks: 1, unless that would take too long
    std::vector<Chance> harm{}; ///< by world
};
/// Absent if every harm rule names its checks.
std::optional<ConstantWatch> constantWatch(const Judge& judge, std::span<const World> worlds, int trials);

} // namespace midcourse
