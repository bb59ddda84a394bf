#pragma once

#include "core/decision/results.h"
#include "core/design/arms/family_checks.h"
#include "core/design/scenarios.h"
#include "core/design/variants.h"
#include "core/report/wording.h"

#include <set>

namespace midcourse {

/// What a reader has chosen to see. None of it changes a result.
struct ViewOptions {
    std::set<std::string> hiddenPriors{};
    bool showPrior = false;
    bool showLikelihood = false;
    bool odds = false;                ///< a one-arm rate's estimates as odds
    bool actualLooks = false;         ///< the design at the sizes that the looks really had
    bool boundariesAsAdvised = false; ///< those that the advice uses, and the result beside them
    int trials = usualTrials;         ///< simulated for each scenario
    bool operator==(const ViewOptions&) const = default;
};

/// Whether there is an aim, and looks to judge it at: the endpoint's own or the primary one's.
bool canBeJudged(const Trial& trial, const Endpoint& endpoint);

/// One endpoint as sections see it: its results, its words, and what several sections share, worked out once.
class Study {
public:
    Study(const EndpointResults& results, ViewOptions view = {});

    /// For the design of any trial, which must outlive it. With several arms it is of all together, and has no results.
    Study(const Trial& trial, std::size_t endpoint, ViewOptions view = {});

    /// Throws NoResult for all of several arms together.
    const EndpointResults& results() const;
    bool byArm() const { return results_ == nullptr; }
    const Model& model() const { return model_; }
    const Endpoint& endpoint() const { return model_.endpoint(); }
    const Data& data() const { return results().data(); }
    /// Of credible intervals.
    double level() const { return byArm() ? AnalysisOptions().level : results_->options().level; }
    const Wording& words() const { return words_; }
    const ViewOptions& view() const { return view_; }
    /// The analysis prior, and the others that are not hidden.
    std::vector<std::size_t> shownPriors() const;
    /// Whether the trial has a plan and has not reached its end.
    bool hasFuture() const;
    /// "difference", or "adjusted difference".
    std::string analysedMeasure() const;
    /// Whether there is a plan and an aim, and so a design to judge.
    bool hasDesign() const { return !endpoint().plan.empty() && !endpoint().conclusions.empty(); }

    /// Whether the advice asks which arm is the best, so that no region of this comparison's results decides it.
    bool turnsOnOtherArms() const;
    bool canBeJudged() const { return midcourse::canBeJudged(model().trial(), endpoint()); }

    // These may throw NoResult or a Refusal.
    const Protocol& design() const;
    const Boundaries& boundaries() const;
    /// The design for the figure of the path: on the actual timetable, with today's pending patients if it has no lag.
    const Protocol& course() const;
    const Boundaries& courseBoundaries() const;
    /// The design or its course, as the view asks.
    const Protocol& shown() const { return showsCourse() ? course() : design(); }
    const Boundaries& shownBoundaries() const { return showsCourse() ? courseBoundaries() : boundaries(); }
    bool showsCourse() const;

    /// For the primary endpoint the whole trial's design, and for any other its own.
    Judge& judge() const;
    /// How to judge, with this share of the trials that a simulated figure gets.
    JudgeOptions judgeOptions(int share = 1) const;
    /// Whether anything has been simulated so far, and would gain from more trials.
    bool hasSimulated() const { return judge_ && judge_->hasSimulated(); }

    /// Calls `show` with few simulated trials, for figures at once, and again with more, up to the view's number. What
    /// was summed is kept from one call to the next.
    void sharpen(const std::function<void()>& show);

    struct Judged {
        std::vector<World> worlds;
        std::vector<Performance> performances{};
    };
    /// The scenarios, with a truth at the aim's cut and one well beyond it added if none is.
    struct Scenarios : Judged {
        std::size_t null = 0;
        std::size_t nullIfOverridden = 0; ///< where the error is greatest if futility stops are overridden
        std::size_t hoped = 0;
        std::optional<std::size_t> everyCut{}; ///< where the error across endpoints is greater with one part at its cut
    };
    const Scenarios& atScenarios() const;
    const Judged& acrossTruths() const;
    const std::optional<ConstantWatch>& constantWatch() const;
    const std::optional<WorstError>& worstError() const;
    const std::optional<AdaptationCheck>& adaptation() const;
    /// The subject's truth in a world of `judge`.
    const Truth& truthIn(const World& world) const { return world.beliefs[judge().design().subject].truth; }

private:
    std::unique_ptr<const Model> allArms_;
    std::unique_ptr<const EndpointResults> ownResults_;
    const EndpointResults* results_;
    const Model& model_;
    ViewOptions view_;
    Wording words_;
    mutable std::optional<Protocol> design_;
    mutable std::optional<Boundaries> boundaries_;
    mutable std::optional<Protocol> course_;
    mutable std::optional<Boundaries> courseBoundaries_;
    mutable std::optional<TrialDesign> trialDesign_;
    mutable std::optional<Judge> judge_;
    mutable std::optional<Scenarios> atScenarios_;
    mutable std::optional<std::optional<ConstantWatch>> constantWatch_;
    mutable std::optional<Judged> acrossTruths_;
    mutable std::optional<std::optional<AdaptationCheck>> adaptation_;
    mutable std::optional<std::optional<WorstError>> worstError_;
};

} // namespace midcourse
