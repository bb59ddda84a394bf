#pragma once

#include "core/trial/keys.h"
#include "core/trial/per_arm.h"

#include <map>
#include <string>

namespace midcourse {

/// A state of the world in which the whole trial's design is judged.
struct TrialScenario {
    std::string name;
    std::map<std::string, Truth> at;     ///< by the endpoint's name
    PerArm<double> both{};               ///< the chance of the event in both of the first two endpoints
    std::optional<double> correlation{}; ///< between any two endpoints of a patient, in a Gaussian copula
    double drift = 0;                    ///< from the first patient to the last, on the scale of the link
    double onset = 0;                    ///< the time after entry until a hazard ratio takes effect

    static void keys(auto& self, auto& key) {
        key("name", self.name, required);
        key("at", self.at, required);
        key("both", self.both);
        key("correlation", self.correlation);
        key("drift", self.drift);
        key("onset", self.onset);
    }
    bool operator==(const TrialScenario&) const = default;
};

} // namespace midcourse
