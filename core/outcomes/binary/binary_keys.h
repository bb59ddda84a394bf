#pragma once

#include "core/trial/data.h"

namespace midcourse {

struct RatePriors {
    using Owner = Prior;
    std::vector<BetaMixture> arms{}; ///< independent, one for each arm
    BetaMixture control{};           ///< the second arm's, beside an `effect` on the log odds ratio

    static void keys(auto& self, auto& key) {
        key("arms", self.arms);
        key("control", self.control);
    }
    bool operator==(const RatePriors&) const = default;
};

inline BetaMixture jeffreysRate() {
    return {{1, {0.5, 0.5}}};
}

} // namespace midcourse
