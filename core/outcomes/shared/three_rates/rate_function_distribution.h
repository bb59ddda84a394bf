#pragma once

#include "core/numerics/distribution.h"
#include "core/outcomes/shared/three_rates/rate_function.h"

namespace midcourse {

/// A function of three rates under a mixture of independent Betas.
class RateFunctionDistribution final : public Distribution {
public:
    struct Remarks {
        bool improper = false;   ///< it stands for a prior with a zero shape
        bool poleAtZero = false; ///< the density is infinite at 0
        bool meanDiverges = false;
    };

    /// The weights must be positive and sum to 1.
    RateFunctionDistribution(Mixture<RateFunctionLaw> parts, Remarks remarks);

    Range support() const override { return function().support; }
    Tails tails(double x) const override;
    double density(double x) const override;
    std::optional<double> mean() const override;
    NormalMixture sketch() const override;
    bool proper() const override;
    double quantile(double probability) const override;
    std::optional<double> mode() const override;

    const RateFunction& function() const { return parts_.front().shape.function(); }
    /// The only possible value, where zero shapes leave just one.
    std::optional<double> point() const;
    /// A rough normal on the scale of the function's `toLine`.
    Normal rough() const;
    double leastShape() const;
    bool sameShapes(const RateFunctionDistribution& other) const;

private:
    Mixture<RateFunctionLaw> parts_;
    Remarks remarks_;
};

} // namespace midcourse
