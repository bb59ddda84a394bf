#pragma once

#include "core/outcomes/shared/scores/score_keys.h"

namespace midcourse {

struct EstimatePlan {
    using Owner = Endpoint;
    CountedUnit unit = CountedUnit::Patients; ///< of the plan, and of `n`

    static void keys(auto& self, auto& key) { key("unit", self.unit); }
    bool operator==(const EstimatePlan&) const = default;
};

struct ReportedEstimate {
    using Owner = Data;
    std::optional<double> estimate;
    std::optional<double> se;

    static void keys(auto& self, auto& key) {
        key("estimate", self.estimate);
        key("se", self.se);
    }
    bool operator==(const ReportedEstimate&) const = default;
};

} // namespace midcourse
