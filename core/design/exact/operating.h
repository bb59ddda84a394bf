#pragma once

#include "core/design/exact/boundaries.h"

namespace midcourse {

/// How a design behaves under one belief.
struct Performance {
    /// By `Stop`, then by interim look. Empty for a reason that never stops the trial.
    std::array<std::vector<double>, 4> stops;
    std::vector<double> final; ///< reaches a closing and draws each conclusion
    double harmAtClosing = 0;
    double success = 0; ///< stops for efficacy, or closes with the first conclusion and no harm rule met
    double successIfFutilityIgnored = 0;
    double expectedSize = 0; ///< in all, with those pending at a stop

    double stop(Stop reason, std::size_t look) const;
    double stop(Stop reason) const;
    double stopAt(std::size_t look) const;
};

enum class Futility { Counted, Ignored, Both };

/// With `Futility::Ignored`, every figure is that of a trial which never stops for futility.
std::vector<Performance> operate(const Protocol& protocol, const Boundaries& boundaries,
                                 const std::vector<Belief>& beliefs, Futility futility = Futility::Both);
/// One pass of `running`, a cohort with so many beliefs, from the analysis `from` on.
std::vector<Performance> performanceOf(const Protocol& protocol, const Boundaries& boundaries, Cohort& running,
                                       std::size_t beliefs, bool ignoreFutility, std::size_t from = 0);
std::vector<Belief> beliefsAt(const std::vector<Truth>& truths);

/// What stopping early does to the estimate and to the analysis prior's credible interval.
struct Accuracy {
    double bias = 0; ///< of the plain estimate; of its log for a ratio
    double coverage = 0;
};
Accuracy accuracyAt(const Protocol& protocol, const Boundaries& boundaries, const Truth& truth, double level);

} // namespace midcourse
