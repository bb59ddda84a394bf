#pragma once

#include "core/outcomes/ordinal/ordinal_keys.h"
#include "core/outcomes/shared/scores/effect_posterior.h"

// Two arms' counts on one scale, compared without a prior. An odds ratio is the first arm's, of a later level.
namespace midcourse {

/// The shares whose odds of a later level are, at every split, these shares' times the exponential of `logOdds`.
ByLevel shiftedShares(const ByLevel& shares, double logOdds);
/// The information on the log odds ratio that arms of one patient each would give, times two (Whitehead, 1993).
double oddsInformation(const ByLevel& shares);

/// The part of that which is left for the odds ratio among like patients, where a normal covariate explains this share
/// of the variance of their ranks. With two levels it is the share that is not explained, and with many nearly all.
double informationAfterAdjusting(const ByLevel& shares, double explained, double shift = 0);

/// The Wilcoxon–Mann–Whitney statistic and its variance with ties, scaled as the score at no effect.
Score rankScore(const LevelTable& counts);

struct OddsFit {
    Normal logOdds;
    double logLikelihood = 0;
};
/// Proportional odds by maximum likelihood in about a microsecond, which simulated trials need. With `fixed`, only the
/// levels' shares are fitted. Absent while the likelihood has no maximum.
std::optional<OddsFit> fitOdds(const LevelTable& counts, std::optional<double> fixed = std::nullopt);

/// The likelihood-ratio test of one odds ratio against one for each split, with neighbouring levels joined until each
/// has ten patients. Absent if that leaves a single split.
std::optional<double> proportionalOddsP(const LevelTable& counts);

/// Of the levels after `level` against the rest. Where a cell is empty, each has a half added.
Normal splitLogOdds(const LevelTable& counts, std::size_t level);

/// Of all pairs of one patient from each arm.
struct PatientPairs {
    double later = 0; ///< the share in which the first arm's patient is at the later level
    double tied = 0;
    double earlier = 0;
    double error = 0; ///< DeLong's, of `index`

    double index() const { return later + tied / 2; }
    /// Symmetric on the logit scale. Absent if the pairs do not vary.
    std::optional<Range> interval(double level) const;
};
PatientPairs pairsOf(const LevelTable& counts);

} // namespace midcourse
