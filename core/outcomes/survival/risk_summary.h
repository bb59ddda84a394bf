#pragma once

#include "core/trial/patients.h"
#include <array>

namespace midcourse {

/// What both arms have seen during one stretch of time since entry.
struct TimeBand {
    double end = 0; ///< it begins where the band before it ends
    std::array<double, 2> events{};
    std::array<double, 2> exposure{};
    std::array<double, 2> observed{};     ///< the patients still under observation whose time lies here
    std::array<double, 2> observedTime{}; ///< their mean time
};

/// All that a projection needs of the patients so far. Its size hardly grows with theirs.
struct RiskSummary {
    std::vector<TimeBand> bands; ///< the last ends at the longest time
    std::array<double, 2> entered{};
    double events = 0;
    double observed = 0;
    double lost = 0;
    double exposure = 0;
    /// The time of a patient under observation is the time since entry, so the shortest tell how entry is going.
    double sinceLastEntry = 0;
    std::optional<double> recentPace{}; ///< absent where they show that it has stopped
};

enum class Banding {
    Fine,
    None ///< one band, so that the hazard is constant: enough for counting events
};
RiskSummary summariseRisk(const Patients& patients, Banding banding = Banding::Fine);

} // namespace midcourse
