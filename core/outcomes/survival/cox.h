#pragma once

#include "core/outcomes/shared/scores/effect_posterior.h"

#include <array>

namespace midcourse {

/// The two arms at one time at which there were events.
struct RiskSet {
    double time = 0;
    std::array<int, 2> atRisk{};
    std::array<int, 2> events{};
};

/// Cox's partial likelihood of the first arm's log hazard ratio, with Efron's rule for ties.
class CoxLikelihood final : public EffectLikelihood {
public:
    explicit CoxLikelihood(const std::vector<RiskSet>& sets);

    /// Less its value at no effect.
    double logAt(double effect) const override;
    Score scoreAt(double effect) const override;
    /// The maximum and its standard error. Absent while the likelihood rises without end.
    std::optional<Normal> maximum() const;

private:
    std::vector<double> shares_; ///< the first arm's share of the risk at each event with both arms at risk
    double firstArmEvents_ = 0;  ///< among those
};

} // namespace midcourse
