#pragma once

#include "core/numerics/matched_rule.h"
#include "core/numerics/score_curve.h"
#include "core/outcomes/shared/three_rates/rate_function_distribution.h"

namespace midcourse {

Range differenceSupport(const RateFunction& function);

/// One function of three rates in a first group, less the same in an independent second group.
class RateFunctionDifference final : public Distribution {
public:
    /// Throws NoResult if both are point masses.
    explicit RateFunctionDifference(std::array<RateFunctionDistribution, 2> groups);

    Range support() const override { return differenceSupport(groups_[0].function()); }
    Tails tails(double x) const override;
    double density(double x) const override;
    std::optional<double> mean() const override;
    NormalMixture sketch() const override { return {{1, rough_}}; }
    bool proper() const override;

private:
    std::array<RateFunctionDistribution, 2> groups_;
    std::size_t wide_;                ///< the group whose tails are read; the other is averaged over
    std::optional<ScoreCurve> curve_; ///< the wide group's
    WeightedPoints points_;           ///< the other group's values
    Normal rough_;
};

/// By the delta method.
Normal roughDifference(const std::array<RateFunctionLaw, 2>& groups);
/// The chance that the difference is above `x`, by small Gauss rules: quick, and good to about 0.001. Each
/// rule can be given more points.
double quickDifferenceAbove(const std::array<RateFunctionLaw, 2>& groups, double x, int morePoints = 0);

} // namespace midcourse
