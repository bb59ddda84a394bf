#pragma once

#include "core/decision/results.h"
#include "core/design/scenarios.h"
#include "core/report/wording.h"

#include <set>

namespace midcourse {

/// What a reader has chosen to see. None of it changes a result.
struct ViewOptions {
    std::set<std::string> hiddenPriors;
    bool showPrior = false;
    bool showLikelihood = false;
    bool odds = false;        ///< a one-arm rate's estimates as odds
    bool actualLooks = false; ///< the design at the sizes that the looks really had
    bool operator==(const ViewOptions&) const = default;
};

/// One endpoint as sections see it: its results, its words, and what several sections share, worked out once.
class Study {
public:
    Study(const EndpointResults& results, ViewOptions view = {});

    const EndpointResults& results() const { return results_; }
    const Model& model() const { return results_.model(); }
    const Endpoint& endpoint() const { return results_.endpoint(); }
    const Data& data() const { return results_.data(); }
    const Wording& words() const { return words_; }
    const ViewOptions& view() const { return view_; }
    /// The analysis prior, and the others that are not hidden.
    std::vector<std::size_t> shownPriors() const;
    /// Whether the trial has a plan and has not reached its end.
    bool hasFuture() const;
    /// Whether there is a plan and an aim, and so a design to judge.
    bool hasDesign() const { return !endpoint().plan.empty() && !endpoint().conclusions.empty(); }

    // These may throw NoResult or a Refusal.
    const Protocol& design() const;
    const Boundaries& boundaries() const;
    /// The design for the figure of the path: on the actual timetable, with today's pending patients if it has no lag.
    const Protocol& course() const;
    const Boundaries& courseBoundaries() const;

    struct Judged {
        std::vector<Truth> truths;
        std::vector<Performance> performances;
    };
    const Judged& atScenarios() const;
    const Judged& acrossTruths() const;
    const std::optional<WorstError>& worstError() const;

private:
    const EndpointResults& results_;
    ViewOptions view_;
    Wording words_;
    mutable std::optional<Protocol> design_;
    mutable std::optional<Boundaries> boundaries_;
    mutable std::optional<Protocol> course_;
    mutable std::optional<Boundaries> courseBoundaries_;
    mutable std::optional<Judged> atScenarios_;
    mutable std::optional<Judged> acrossTruths_;
    mutable std::optional<std::optional<WorstError>> worstError_;
};

} // namespace midcourse
