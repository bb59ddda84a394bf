#pragma once

#include "core/trial/data.h"

namespace midcourse {

struct SharePrior {
    using Owner = Prior;
    BetaMixture share; ///< the first arm's share of all events

    static void keys(auto& self, auto& key) { key("share", self.share); }
    bool operator==(const SharePrior&) const = default;
};

} // namespace midcourse
