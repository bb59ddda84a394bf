#pragma once

#include "core/trial/keys.h"
#include "core/trial/per_arm.h"

#include <vector>

// The keys that only the types `estimate`, `normal` and `survival` use.
namespace midcourse {

enum class Variances { Common, Separate };
constexpr auto spellings(Variances) {
    return std::array{"common", "separate"};
}

struct ContinuousPlan {
    std::optional<Variances> variances;
    std::optional<double> unitSd;
    std::optional<double> landmark;

    static void keys(auto& self, auto& key) {
        key("variances", self.variances);
        key("unit_sd", self.unitSd);
        key("landmark", self.landmark);
    }
    bool operator==(const ContinuousPlan&) const = default;
};

struct ContinuousPrior {
    static void keys(auto& /*self*/, auto& /*key*/) {}
    bool operator==(const ContinuousPrior&) const = default;
};

/// Lists of equal length, with an entry for each patient.
struct Patients {
    std::vector<int> arm;
    std::vector<double> time;
    std::vector<int> event;
    std::vector<int> ongoing;

    static void keys(auto& self, auto& key) {
        key("arm", self.arm);
        key("time", self.time, required);
        key("event", self.event, required);
        key("ongoing", self.ongoing);
    }
    bool operator==(const Patients&) const = default;
};

struct ContinuousData {
    PerArm<double> mean;
    PerArm<double> sd;
    std::optional<double> estimate;
    std::optional<double> se;
    std::optional<Patients> patients;

    static void keys(auto& self, auto& key) {
        key("mean", self.mean);
        key("sd", self.sd);
        key("estimate", self.estimate);
        key("se", self.se);
        key("patients", self.patients);
    }
    bool operator==(const ContinuousData&) const = default;
};

} // namespace midcourse
