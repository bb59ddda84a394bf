#pragma once

#include "core/trial/endpoint.h"

namespace midcourse {

/// What a design assumes of the times to an event.
struct EventTimePlan {
    using Owner = Endpoint;
    std::optional<double> controlMedian;
    PerArm<double> planningShape; ///< the true Weibull shape: one number, or one for each arm

    double shapeOf(std::size_t arm) const {
        return planningShape.empty() ? 1 : planningShape[std::min(arm, planningShape.size() - 1)];
    }

    static void keys(auto& self, auto& key) {
        key("control_median", self.controlMedian);
        key("planning_shape", self.planningShape);
    }
    bool operator==(const EventTimePlan&) const = default;
};

inline void setControlMedian(Endpoint& endpoint, double median) {
    partOf<EventTimePlan>(endpoint).controlMedian = median;
}

class Checker;
void checkEventTimePlan(const Endpoint& endpoint, std::size_t arms, const Checker& check);

} // namespace midcourse
