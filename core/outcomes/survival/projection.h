#pragma once

#include "core/outcomes/survival/risk_summary.h"
#include "core/outcomes/survival/score_outlook.h"
#include "core/trial/timing.h"

namespace midcourse {

/// How a trial goes on from now.
struct Prospects {
    Accrual accrual;         ///< from the trial's start: now is when it reaches the patients so far
    double entrants = 0;     ///< the most that are still to enter, which may be infinite
    double firstShare = 0.5; ///< of those
    double dropout = 0;
    /// The final analysis comes after so many more events, or when they can no longer be expected. Without them it
    /// comes after `time`.
    std::optional<int> events{};
    double time = 0;
    double controlHazard = 1; ///< while the data have no event to tell it
    double hazardFactor = 1;  ///< multiplies the hazard, to allow for its error
};

/// Follows the expected risk sets through calendar time under a true log hazard ratio `effect` (Lakatos, Biometrics
/// 1988), for the score at `at`. Where the score will be held against `z` times the root of its information, the
/// variance is that of their difference.
ScoreOutlook projectScore(const RiskSummary& summary, const Prospects& prospects, double effect, double at,
                          double z = 0);
/// The first arm's events to come, by the same projection.
double projectFirstArm(const RiskSummary& summary, const Prospects& prospects, double effect);

} // namespace midcourse
