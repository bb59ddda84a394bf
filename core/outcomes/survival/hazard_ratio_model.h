#pragma once

#include "core/outcomes/survival/patients.h"

namespace midcourse {

/// The prior times Cox's partial likelihood. Events still to come count as one normal estimate of the log ratio.
class HazardRatioModel final : public PatientsModel {
public:
    using PatientsModel::PatientsModel;

    Traits traits() const override;
    void checkEndpoint(const Checker& check) const override;
    void checkPrior(const Prior& prior, bool forHarm, const Checker& check) const override;

    Size evaluated(const Data& data) const override;

    DistributionPtr posterior(const Prior& prior, const Data& data) const override;
    double pValue(const Claim& claim, const Data& data) const override;
    Chance predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const override;
    Classical classical(const Claim& claim, const Data& data, double level) const override;
    /// Cox's estimate, or while that is infinite the peak under the vague prior.
    Normal estimateOf(const Data& data) const override;

    static constexpr Normal vague{0, 2};

private:
    /// What has been worked out from the patients last asked about.
    struct Fit {
        Patients patients;
        std::shared_ptr<const CoxLikelihood> likelihood;
        Score logRank;
        Normal estimate;
        struct Needed {
            Claim claim;
            int events;
            double estimate;
        };
        std::vector<Needed> needed;
    };

    Fit& fitOf(const Data& data) const;
    double usualUnitSd() const override;
    Score testScore(const Fit& fit, double cut) const;
    /// The estimate from the events to come alone at which the claim is just concluded.
    double neededEstimate(Fit& fit, const Claim& claim, int events, double error) const;
};

} // namespace midcourse
