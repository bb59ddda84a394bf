#pragma once

#include "core/numerics/score_curve.h"
#include "core/outcomes/shared/regression/conditional.h"

namespace midcourse::regression {

/// A measure that, on the scale of `Unbounding`, is the coefficient times the exponential of `slope`. So
/// it lies on either side of no effect exactly when the coefficient does.
class StandardisedPosterior final : public Distribution {
public:
    StandardisedPosterior(const Conditional& slope, const Distribution& ratio, Range support);

    Range support() const override { return scale_.support; }
    Tails tails(double x) const override;
    double density(double x) const override;
    double quantile(double probability) const override;
    std::optional<double> mean() const override { return mean_; }
    NormalMixture sketch() const override { return sketch_; }
    std::vector<double> weights() const override { return weights_; }

private:
    double lineAt(double score) const { return unit_ * std::sinh(curve_->at(score)); }

    Unbounding scale_;
    /// With few events the measure crowds towards no effect over many powers of ten, so the curve is over asinh(z /
    /// unit).
    double unit_ = 1;
    std::optional<ScoreCurve> curve_;
    std::optional<double> mean_;
    NormalMixture sketch_;
    std::vector<double> weights_;
};

} // namespace midcourse::regression
