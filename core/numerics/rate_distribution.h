#pragma once

#include "core/numerics/beta.h"
#include "core/numerics/distribution.h"

namespace midcourse {

/// A Beta mixture, read as a rate or as its odds divided by a constant (a rate ratio, where the rate is a share).
class RateDistribution final : public Distribution {
public:
    /// The weights must sum to 1.
    explicit RateDistribution(BetaMixture mixture, std::optional<double> oddsDivisor = std::nullopt);

    Range support() const override { return {0, oddsDivisor_ ? infinity : 1}; }
    Tails tails(double x) const override { return betaTails(mixture_, pointOf(x)); }
    double density(double x) const override;
    std::optional<double> mean() const override;
    NormalMixture sketch() const override;
    bool proper() const override { return isProper(mixture_); }
    std::vector<double> weights() const override;
    std::optional<double> mode() const override;

private:
    UnitPoint pointOf(double x) const;

    BetaMixture mixture_;
    std::optional<double> oddsDivisor_;
};

} // namespace midcourse
