#pragma once

#include "core/data/accrual.h"
#include "core/report/section.h"

// These see nothing of the arms, so they may be shown to people who are blinded. Each may throw NoResult.
namespace midcourse {

/// A number of patients or events to reach, such as that of the "final analysis".
struct Milestone {
    std::string name;
    int count = 0;
};

/// From the days of entry alone, in increasing order. The milestones are in increasing order too, and not empty.
/// `outcomeDays` is the follow-up that the plan gives every patient before the outcome counts.
Section enrolmentForecast(std::span<const Day> entries, Day cutOff, const std::vector<Milestone>& milestones,
                          double outcomeDays = 0);
/// The same figure with no forecast.
Figure enrolmentSoFar(std::span<const Day> entries, Day cutOff);

/// `events` are the days of the events so far, in increasing order, and `start` is the first day of entry. If
/// `followUp` has enrolment going on, the table also says what happens if it ends.
Section eventForecast(std::span<const Day> events, Day start, const PooledFollowUp& followUp,
                      const std::vector<Milestone>& milestones);

} // namespace midcourse
