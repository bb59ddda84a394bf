#pragma once

#include "core/conduct/conduct.h"

namespace midcourse {

/// Who entered when and where, in all arms together.
struct Enrolment {
    struct Site {
        std::string name;
        int patients = 0;
        int recent = 0; ///< in the last `recentDays`
        std::optional<Day> first{};
        std::optional<Day> latest{};

        bool operator==(const Site&) const = default;
    };
    static constexpr int recentDays = 90;

    int patients = 0;
    std::vector<Day> entries{}; ///< in increasing order; empty if they are not known
    Day end = 0;                ///< the cut-off, or else the last entry
    std::optional<int> target{};
    std::optional<Timing> timing{};
    std::vector<Site> sites{}; ///< in the order of the record's, after one for patients with none
    bool closed = false;       ///< by the committee

    /// How many the plan's accrual expects by a day, counting from the first entry. Absent if it gives none.
    std::optional<double> expectedBy(double day) const;
    bool operator==(const Enrolment&) const = default;
};

/// The patients that the whole plan is to enrol, if it says.
std::optional<int> enrolmentTarget(const Trial& trial);
Enrolment enrolmentOf(const Trial& trial, const ConductRecord& record);

} // namespace midcourse
