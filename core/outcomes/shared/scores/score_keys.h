#pragma once

#include "core/trial/data.h"

namespace midcourse {

/// What a plan counts.
enum class CountedUnit { Patients, Events };
constexpr auto spellings(CountedUnit) {
    return std::array{"patients", "events"};
}

struct ScorePlan {
    using Owner = Endpoint;
    std::optional<double> unitSd; ///< the standard error times the root of the size

    static void keys(auto& self, auto& key) { key("unit_sd", self.unitSd); }
    bool operator==(const ScorePlan&) const = default;
};

} // namespace midcourse
