#pragma once

#include "core/numerics/distribution.h"
#include "core/outcomes/binary/linked_rates.h"

namespace midcourse {

/// The contrast of two linked rates.
class LinkedContrast final : public Distribution {
public:
    LinkedContrast(Contrast contrast, LinkedRates rates);

    Range support() const override { return contrastSupport(contrast_); }
    Tails tails(double x) const override;
    double density(double x) const override;
    std::optional<double> mean() const override { return mean_; }
    NormalMixture sketch() const override;

private:
    Contrast contrast_;
    LinkedRates rates_;
    double total_ = 0;
    std::optional<double> mean_;
};

/// One of two linked rates alone, as the Beta with its mean and variance: for drawing, not for deciding.
DistributionPtr linkedRate(const LinkedRates& rates, int arm);

} // namespace midcourse
