#pragma once

#include "core/decision/companion.h"
#include "core/design/simulation/recruitment.h"

#include <functional>

// What the simulated trials of one comparison and of several arms share.
namespace midcourse {

/// How one of several arms ended. A control has only sizes.
struct ArmEnd {
    std::optional<Guidance> guidance{}; ///< at its last open look
    FinalVerdict verdict = FinalVerdict::Consider;
    bool active = false;
    int size = 0;
    int patients = 0;

    bool success() const { return guidance == Guidance::StopEfficacy || guidance == Guidance::FinalMet; }
};

/// How one simulated trial ended, if its committee followed the advice.
struct TrialEnd {
    std::optional<Guidance> guidance{};
    std::size_t look = 0; ///< the leader's analysis at which, or before which, it ended
    std::optional<std::size_t> enrolmentStop{};
    bool closed = false;         ///< it reached a final analysis
    std::uint64_t concluded = 0; ///< a bit for each conclusion drawn there
    bool successIfFutilityIgnored = false;
    int size = 0; ///< in the plan's unit, with those pending
    int patients = 0;
    double duration = 0;
    std::vector<double> lookTimes; ///< by the leader's analysis; NaN where it was not held

    double truth = 0;              ///< of the leader's measure
    std::optional<double> error{}; ///< of the plain estimate; for a ratio, of its log
    bool covered = false;          ///< by the analysis prior's interval

    // With several arms. The error and the coverage are then those of the one that is selected.
    std::vector<ArmEnd> arms{};
    std::size_t judged = 0; ///< the first so many of them
    std::size_t selected = 0;
    bool overridden = false; ///< whether `successIfFutilityIgnored` was looked into

    bool success() const { return guidance == Guidance::StopEfficacy || guidance == Guidance::FinalMet; }
};

/// Runs simulated trials one at a time, on one thread. The design must outlive it.
class SimulatedRun {
public:
    virtual ~SimulatedRun() = default;

    struct Wanted {
        bool overriding = true;      ///< go on past a stop for futility, to see what would have come
        std::optional<double> level; ///< judge the estimate, and the credible interval of this probability
        std::function<void(double, Look)> onLook{}; ///< is given each look's time and data
    };
    /// Throws if trials cannot be run in this world.
    virtual void check(const World& world) const = 0;
    /// Comes before the first trial in a world, and after any change of the design's thresholds.
    virtual void prepare(const World& /*world*/) {}
    /// The seed and the number alone decide the trial's patients, whatever the world and the thresholds.
    virtual const TrialEnd& run(const World& world, std::uint64_t seed, std::uint64_t number, const Wanted& wanted) = 0;
    virtual const Recruitment& recruitment() const = 0;
};

/// A part's planned looks, or the checks that one of its harm rules names.
struct Cue {
    std::size_t part;
    int every = 0;
    std::size_t next = 0; ///< the analysis, or how many checks have passed
    double time = 0;
};

/// Each has a stream of random numbers of its own, so that changing one leaves the others' numbers as they were.
struct Purpose {
    enum : std::uint64_t { Arrivals, Losses, Ties, Truths, FirstEndpoint, Lots = 1000 };
};

/// For each part. Throws NoResult if the design cannot be simulated.
std::vector<std::unique_ptr<SimulatedOutcomes>> outcomesOf(const TrialDesign& design);
/// The parts for which the final analysis waits.
std::vector<std::size_t> awaitedParts(const TrialDesign& design);

/// What a condition on another endpoint comes to, when that has come so far.
std::optional<bool> answerOfOther(const Protocol& other, SimulatedOutcomes& outcomes, const Headway& headway,
                                  const Criterion& leaf);
/// The plain estimate less the truth; for a ratio, of their logs.
std::optional<double> errorOf(SimulatedOutcomes& outcomes, double truth);
/// Whether the analysis prior's interval of this probability holds the truth.
bool covers(SimulatedOutcomes& outcomes, double truth, double level);

} // namespace midcourse
