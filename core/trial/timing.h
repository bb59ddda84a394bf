#pragma once

#include "core/trial/keys.h"

#include <vector>

namespace midcourse {

enum class TimeUnit { Days, Weeks, Months, Years };
constexpr auto spellings(TimeUnit) {
    return std::array{"days", "weeks", "months", "years"};
}
constexpr double daysIn(TimeUnit unit) {
    return std::array{1.0, 7.0, 365.25 / 12, 365.25}[static_cast<std::size_t>(unit)];
}

/// Patients arrive as a Poisson process, whose rate may change in steps.
struct Accrual {
    struct Step {
        double from = 0;
        double rate = 0;

        static void keys(auto& self, auto& key) {
            key("from", self.from, required);
            key("rate", self.rate, required);
        }
        bool operator==(const Step&) const = default;
    };
    std::vector<Step> steps; ///< in order of time; nobody arrives before the first

    bool empty() const { return steps.empty(); }
    /// The time by which so many patients are expected. Infinite if they never are.
    double timeOf(double patients) const;
    /// How many are expected by then.
    double patientsBy(double time) const;
    bool operator==(const Accrual&) const = default;
};

/// How a trial runs in calendar time. Every time of its endpoints is in this unit.
struct Timing {
    TimeUnit unit = TimeUnit::Days;
    Accrual accrual{};
    std::optional<int> patients{}; ///< the most that enter, where the plan counts events
    double dropout = 0;            ///< the hazard of being lost

    static void keys(auto& self, auto& key) {
        key("unit", self.unit, required);
        key("accrual", self.accrual);
        key("patients", self.patients);
        key("dropout", self.dropout);
    }
    bool operator==(const Timing&) const = default;
};

} // namespace midcourse
