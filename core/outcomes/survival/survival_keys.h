#pragma once

#include "core/outcomes/shared/scores/score_keys.h"
#include "core/outcomes/shared/simulated/event_time_keys.h"

namespace midcourse {

struct SurvivalPlan {
    using Owner = Endpoint;
    std::optional<CountedUnit> unit; ///< what a hazard ratio's plan counts; events if absent
    std::optional<double> landmark{};
    /// For a landmark, the longest that a patient is followed; for a hazard ratio, the wait after the last has entered.
    std::optional<double> followUp;
    std::optional<int> imputations{};
    std::vector<double> milestones{}; ///< the times at which survival is reported

    static void keys(auto& self, auto& key) {
        key("unit", self.unit);
        key("landmark", self.landmark);
        key("follow_up", self.followUp);
        key("imputations", self.imputations);
        key("milestones", self.milestones);
    }
    bool operator==(const SurvivalPlan&) const = default;
};

/// One arm's prior. The defaults make survival at the landmark uniform.
struct WeibullPrior {
    double survival = 0.5; ///< the mean of survival at the landmark
    double events = 1;     ///< what that is worth
    NormalMixture shape{}; ///< one normal on the log of the shape, or empty for `usualShape`

    static constexpr bool forEachArm = true;
    static constexpr Normal usualShape{0, 0.5};
    Normal logShape() const { return shape.empty() ? usualShape : shape.front().shape; }

    static void keys(auto& self, auto& key) {
        key("survival", self.survival, required);
        key("events", self.events, required);
        key("shape", self.shape);
    }
    bool operator==(const WeibullPrior&) const = default;
};

struct WeibullPriors {
    using Owner = Prior;
    std::vector<WeibullPrior> weibull; ///< one for each arm, one for all, or none for the defaults

    WeibullPrior weibullOf(std::size_t arm) const {
        return weibull.empty() ? WeibullPrior{} : weibull[std::min(arm, weibull.size() - 1)];
    }

    static void keys(auto& self, auto& key) { key("weibull", self.weibull); }
    bool operator==(const WeibullPriors&) const = default;
};

} // namespace midcourse
