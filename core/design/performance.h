#pragma once

#include "core/decision/protocol.h"

namespace midcourse {

/// How many trials a simulated figure gets.
inline constexpr int usualTrials = 50'000;
/// And how many a first answer gets, which is shown while the real one is worked out.
inline constexpr int roughTrials = 1'000;

/// A mean over trials, with the standard error that it has if it was simulated.
using Average = Chance;

/// What stopping early does to the plain estimate (for a ratio, its log) and to the analysis prior's interval.
struct Accuracy {
    Average bias;
    std::optional<Average> squaredError;
    Average coverage;
};

/// How one arm fares. A control has only sizes.
struct ArmPerformance {
    bool active = false; ///< the aim is true of it
    double success = 0;
    std::array<double, 4> stops{}; ///< by `Stop`: it closes for that reason, or meets a harm rule at the end
    double selected = 0;           ///< it has the best estimate among the arms that succeed, or else that last
    Average size{};
    Average patients{};
};

/// What a trial with several arms does as a whole.
struct FamilyPerformance {
    std::vector<ArmPerformance> arms{};
    double falseSuccess = 0; ///< some arm succeeds although the aim is not true of it
    double trueSuccess = 0;  ///< some arm succeeds of which it is
    double harm = 0;         ///< some arm meets a harm rule
    double noGo = 0;         ///< every arm's verdict is that
    double go = 0;           ///< some arm's is
    bool allActive = false;
    bool overridden = false;               ///< whether futility was overridden too, as it is where no arm is active
    std::optional<Average> selectedBias{}; ///< of the plain estimate; for a ratio, of its log
    std::optional<Average> winnerBias{};   ///< the same in the trials where that arm succeeds

    bool anyActive() const { return std::ranges::any_of(arms, &ArmPerformance::active); }
};

/// How a design behaves in one world. With several arms, a stop is the whole trial's, and success is any arm's.
struct Performance {
    /// By `Stop`, then by analysis of the leading endpoint. Empty for a reason that never stops the trial.
    std::array<std::vector<double>, 4> stops{};
    std::vector<double> final{}; ///< reaches a closing and draws each conclusion
    double harmAtClosing = 0;
    double goAtClosing = 0; ///< these two are for a plan with a no-go, and for trials that meet no harm rule
    double noGoAtClosing = 0;
    double success = 0; ///< stops for efficacy, or closes with the first conclusion and no harm rule met
    double successIfFutilityIgnored = 0;
    double expectedSize = 0; ///< in all, with those pending at a stop

    int trials = 0; ///< how many were simulated for the probabilities; 0 if those are exact
    double expectedSizeError = 0;
    // With a calendar.
    std::optional<Average> duration{};
    std::optional<Average> patients{};
    std::vector<double> lookTimes{}; ///< the mean time of each analysis, among the trials that held it; NaN if none did
    std::shared_ptr<const FamilyPerformance> family{}; ///< with several arms
    // On request.
    std::optional<Accuracy> accuracy{};
    std::optional<double> correct{}; ///< succeeds if the aim is true, and otherwise does not

    double stop(Stop reason, std::size_t look) const;
    double stop(Stop reason) const;
    double stopAt(std::size_t look) const;
    /// The chance that any harm rule is met.
    double harm() const { return family ? family->harm : stop(Stop::Harm) + harmAtClosing; }
    /// The chance of a success in a world that is given as a null: with several arms, of one that is not active.
    double error() const { return family && !family->allActive ? family->falseSuccess : success; }
    /// A stop for efficacy is a go, and one for futility or harm a no-go.
    double verdict(FinalVerdict verdict) const;
    /// One of these probabilities with its simulation error.
    Chance chance(double probability) const;
    void addVerdict(FinalVerdict verdict, double mass) {
        goAtClosing += verdict == FinalVerdict::Go ? mass : 0;
        noGoAtClosing += verdict == FinalVerdict::NoGo ? mass : 0;
    }
    /// Counts a stop at an analysis, or at the closing if `look` is the last.
    void addStop(Stop reason, std::size_t look, std::size_t interims, double mass) {
        auto& byLook = stops[static_cast<std::size_t>(reason)];
        if (look < interims && byLook.empty())
            byLook = std::vector<double>(interims);
        (look < interims ? byLook[look] : harmAtClosing) += mass;
    }
};

/// The planned interim looks among a protocol's analyses, by which stops are reported.
std::vector<std::size_t> plannedInterims(const Protocol& protocol);
/// Moves each stop at a mere check for harm to the planned look, or the end, that follows it.
void gatherAtPlannedLooks(const Protocol& protocol, Performance& performance);

} // namespace midcourse
