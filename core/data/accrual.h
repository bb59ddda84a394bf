#pragma once

#include "core/trial/days.h"

#include <span>

// When a number of patients or events will be reached. Everything here is pooled over the arms, so it unblinds nobody.
namespace midcourse {

inline constexpr double forecastLevel = 0.9;
/// Forecasts look no further ahead than this many days.
inline constexpr double forecastHorizon = 36'500;

/// The median and the interval at `forecastLevel`, as days like `Day`. Each is infinite if it lies past the horizon.
struct Arrival {
    double early = 0;
    double median = 0;
    double late = 0;
    bool possible = true; ///< false if too few patients are left for so many events
};

/// So many patients entered in so many days.
struct Pace {
    int patients = 0;
    double days = 0;
};

/// Over the later half of the time since the first entry, since centres open gradually, or over a later part of that
/// which clearly has another pace; over all of it while there are under 20 patients. `entries` are in increasing order,
/// up to the cut-off. Throws NoResult if they tell nothing.
Pace recentPace(std::span<const Day> entries, Day cutOff);

/// When patient number `target` enters, if entries are a Poisson process at their recent pace; or the day they did.
Arrival forecastEnrolment(std::span<const Day> entries, Day cutOff, int target);

struct PooledFollowUp {
    Day cutOff = 0;
    int events = 0;
    int atRisk = 0;
    int lost = 0;
    double exposure = 0;             ///< in days
    std::optional<Pace> enrolment{}; ///< absent if no more patients enter
    std::optional<int> entrants{};   ///< the most that are still to enter
};

/// When event number `target`, which is still to come, occurs at constant hazards of an event and of loss. Throws
/// NoResult before the first event.
Arrival forecastEvents(const PooledFollowUp& followUp, int target);

} // namespace midcourse
