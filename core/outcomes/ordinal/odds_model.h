#pragma once

#include "core/outcomes/ordinal/level_odds.h"
#include "core/outcomes/ordinal/ordinal_model.h"
#include "core/outcomes/shared/regression/regression.h"

namespace midcourse {

/// Proportional odds: one odds ratio of a later level, wherever the scale is split.
class OddsModel final : public OrdinalModel {
public:
    using OrdinalModel::OrdinalModel;

    void checkPrior(const Prior& prior, bool forHarm, const Checker& check) const override;
    void checkTruth(const Truth& truth, const Checker& check) const override;

    DistributionPtr posterior(const Prior& prior, const Data& data) const override;
    Tails statement(const Prior& prior, const Data& data, double cut) const override;
    double pValue(const Claim& claim, const Data& data) const override;
    Chance predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const override;
    Classical classical(const Claim& claim, const Data& data, double level) const override;
    Normal estimateOf(const Data& data) const override;
    std::unique_ptr<SimulatedOutcomes> simulated() const override;
    ByLevel trueShares(double truth) const override { return shiftedShares(plannedShares(), std::log(truth)); }

    /// `statement` by a saddlepoint, as a simulated trial can afford it. The data are not empty.
    Tails roughStatement(const Prior& prior, const Data& data, double cut) const {
        return fitOf(data)->roughTails(prior.effect, cut);
    }
    /// The part of a patient's information that the design's covariates leave.
    double informationLeft() const;

    static constexpr Normal vague{0, 2};

private:
    double patientVariance(const ByLevel& shares) const override {
        return 1 / (oddsInformation(shares) * informationLeft());
    }
    RegressionPtr fitOf(const Data& data) const;
    /// The normal score of the test, which is high if the ratio is above the cut.
    double testScore(double cut, const Data& data) const;
};

} // namespace midcourse
