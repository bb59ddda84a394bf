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

/// P(contrast > value) under linked rates for one result after another. One more event multiplies each node's weight by
/// its odds, so a set of nodes serves every result near the one that it was laid for.
class LinkedWalk {
public:
    LinkedWalk(Contrast contrast, double value, NormalMixture effect, BetaMixture control);

    double above(std::array<int, 2> events, std::array<int, 2> n);

private:
    void restart(std::array<int, 2> events, std::array<int, 2> n);

    ContrastCurve curve_;
    NormalMixture effect_;
    BetaMixture control_;
    std::array<int, 2> n_{-1, -1};
    std::array<int, 2> origin_{};
    std::array<int, 2> events_{};
    std::array<double, 2> reach_{};
    std::vector<double> weights_; ///< the nodes above the curve come first
    std::size_t aboveCount_ = 0;
    std::array<std::vector<double>, 2> odds_;
};

} // namespace midcourse
