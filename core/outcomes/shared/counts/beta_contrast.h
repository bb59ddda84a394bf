#pragma once

#include "core/numerics/distribution.h"
#include "core/outcomes/shared/counts/contrast.h"

namespace midcourse {

/// The probability that the contrast of two independent Betas lies below, and above, `value`.
Tails contrastTails(Contrast contrast, double value, Beta first, Beta second);

/// A rough normal, on the scale of `Unbounding`, for the contrast of two rates whose logits have these moments.
Normal contrastSketch(Contrast contrast, Normal first, Normal second, double covariance = 0);

/// The contrast of two rates with independent Beta mixtures, whose weights sum to 1.
class BetaContrast final : public Distribution {
public:
    BetaContrast(Contrast contrast, BetaMixture first, BetaMixture second);

    Range support() const override { return contrastSupport(contrast_); }
    Tails tails(double x) const override;
    double density(double x) const override;
    std::optional<double> mean() const override;
    NormalMixture sketch() const override;
    double quantile(double probability) const override;
    bool proper() const override { return isProper(first_) && isProper(second_); }

private:
    Contrast contrast_;
    BetaMixture first_;
    BetaMixture second_;
    Mixture<std::array<Beta, 2>> pairs_;
};

} // namespace midcourse
