#pragma once

#include "core/numerics/line_density.h"

namespace midcourse {

/// What a study or a centre says about its own value: events among n about a logit, or a normal estimate.
struct GroupEvidence {
    int events = 0;
    int n = 0;
    double estimate = 0;
    double se = 0; ///< 0 for counts

    /// Up to a constant.
    double logLikelihood(double value) const;
    /// The peak of the likelihood times a normal, and the width there.
    Normal peakUnder(Normal population) const;
    /// The log of the likelihood's mean under a normal.
    double logMarginal(Normal population) const;
};

/// Groups whose values are normal about a common mean, with a normal prior on that mean and a half-normal one on their
/// standard deviation. The posterior of the two is held on a grid.
class Hierarchy {
public:
    Hierarchy(std::vector<GroupEvidence> groups, Normal meanPrior, double spreadScale);

    /// The value of a group not yet seen.
    LineDensity newGroup() const;
    /// One group's value, which the others draw towards their mean.
    LineDensity shrunken(std::size_t group) const;

private:
    /// The peak of the common mean's posterior at one standard deviation, and the width there.
    Normal likeliestMean(double spread) const;
    /// Adds the grid's points at one standard deviation and returns the greatest log weight among them.
    double addRow(double spread, double logWeight);

    std::vector<GroupEvidence> groups_;
    Normal meanPrior_;
    NormalMixture grid_;
    std::vector<double> logMarginals_; ///< for each point of the grid, of each group
};

} // namespace midcourse
