#pragma once

#include "core/trial/data.h"

namespace midcourse {

enum class Variances { Common, Separate };
constexpr auto spellings(Variances) {
    return std::array{"common", "separate"};
}

struct NormalPlan {
    using Owner = Endpoint;
    std::optional<Variances> variances;
    PerArm<double> planningSd; ///< one number, or one for each arm

    static void keys(auto& self, auto& key) {
        key("variances", self.variances);
        key("planning_sd", self.planningSd);
    }
    bool operator==(const NormalPlan&) const = default;
};

struct Means {
    using Owner = Data;
    PerArm<double> mean;
    PerArm<double> sd{};

    static void keys(auto& self, auto& key) {
        key("mean", self.mean);
        key("sd", self.sd);
    }
    bool operator==(const Means&) const = default;
};

} // namespace midcourse
