#pragma once

#include "core/numerics/mixture.h"
#include "core/trial/keys.h"
#include "core/trial/per_arm.h"

#include <vector>

// The keys that only the types `estimate`, `normal` and `survival` use.
namespace midcourse {

enum class Variances { Common, Separate };
constexpr auto spellings(Variances) {
    return std::array{"common", "separate"};
}

/// What the `n` and the plan of an `estimate` count.
enum class CountedUnit { Patients, Events };
constexpr auto spellings(CountedUnit) {
    return std::array{"patients", "events"};
}

struct ContinuousPlan {
    std::optional<Variances> variances;
    PerArm<double> planningSd; ///< one number, or one for each arm
    CountedUnit unit = CountedUnit::Patients;
    std::optional<double> unitSd;
    std::optional<double> landmark;
    std::optional<double> followUp; ///< the longest that a patient is followed; the landmark if absent
    std::optional<int> imputations;
    std::optional<double> controlMedian;
    PerArm<double> planningShape; ///< the true Weibull shape: one number, or one for each arm

    static void keys(auto& self, auto& key) {
        key("variances", self.variances);
        key("planning_sd", self.planningSd);
        key("unit", self.unit);
        key("unit_sd", self.unitSd);
        key("landmark", self.landmark);
        key("follow_up", self.followUp);
        key("imputations", self.imputations);
        key("control_median", self.controlMedian);
        key("planning_shape", self.planningShape);
    }
    bool operator==(const ContinuousPlan&) const = default;
};

/// One arm's prior. The defaults make survival at the landmark uniform.
struct WeibullPrior {
    double survival = 0.5; ///< the mean of survival at the landmark
    double events = 1;     ///< what that is worth
    NormalMixture shape;   ///< one normal on the log of the shape, or empty for `usualShape`

    static constexpr Normal usualShape{0, 0.5};
    Normal logShape() const { return shape.empty() ? usualShape : shape.front().shape; }

    static void keys(auto& self, auto& key) {
        key("survival", self.survival, required);
        key("events", self.events, required);
        key("shape", self.shape);
    }
    bool operator==(const WeibullPrior&) const = default;
};

struct ContinuousPrior {
    std::vector<WeibullPrior> weibull; ///< one for each arm, or none for the defaults

    WeibullPrior weibullOf(std::size_t arm) const { return arm < weibull.size() ? weibull[arm] : WeibullPrior{}; }

    static void keys(auto& self, auto& key) { key("weibull", self.weibull); }
    bool operator==(const ContinuousPrior&) const = default;
};

/// Lists of equal length, with an entry for each patient.
struct Patients {
    std::vector<int> arm;
    std::vector<double> time;
    std::vector<int> event;
    std::vector<int> ongoing;

    /// From 0. One arm needs no `arm`.
    std::size_t armOf(std::size_t patient) const { return arm.empty() ? 0 : arm[patient] - 1; }
    /// Without `ongoing`, everyone who has had no event is still observed.
    bool observed(std::size_t patient) const {
        return event[patient] == 0 && (ongoing.empty() || ongoing[patient] == 1);
    }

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
