#pragma once

#include "core/outcomes/shared/regression/regression.h"
#include "core/outcomes/survival/patients.h"
#include "core/outcomes/survival/projection.h"
#include <map>

namespace midcourse {

/// The prior times Cox's partial likelihood. Prediction projects the patients at risk through calendar time.
class HazardRatioModel final : public PatientsModel {
public:
    using PatientsModel::PatientsModel;

    Traits traits() const override;
    void checkEndpoint(const Checker& check) const override;
    void checkPrior(const Prior& prior, bool forHarm, const Checker& check) const override;

    Size evaluated(const Data& data) const override;
    bool isEmpty(const Data& data) const override { return eventsOf(patientsOf(data)) == 0; }
    bool awaitsOutcomes(const Data& data) const override;
    bool outlastsEnrolment() const override { return !countsPatients() && !endpoint().plan.empty(); }
    std::optional<double> finalFollowUp() const override;
    int eventsOnceClosed(const Data& data, std::size_t arm, int total) const override;
    Endpoint asObserved(const Data& data) const override;

    DistributionPtr posterior(const Prior& prior, const Data& data) const override;
    Tails statement(const Prior& prior, const Data& data, double cut) const override;
    double pValue(const Claim& claim, const Data& data) const override;
    Chance predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const override;
    Classical classical(const Claim& claim, const Data& data, double level) const override;
    /// Cox's estimate, or while that is infinite the peak under the vague prior.
    Normal estimateOf(const Data& data) const override;
    NormalMixture finalEstimate(const Data& data, const Belief& belief, const Size& horizon) const override;
    double designError(const Size& size) const override;
    bool sizeFixesError() const override { return !countsPatients(); }
    std::unique_ptr<SimulatedOutcomes> simulated() const override;

    /// Whether the plan counts patients entered, and the final analysis comes `follow_up` after the last of them.
    bool countsPatients() const { return partOf<SurvivalPlan>(endpoint()).unit == CountedUnit::Patients; }
    /// How the trial is taken to go on to `horizon`. Throws NoResult if neither the plan nor the data say.
    Prospects prospects(const RiskSummary& risk, const Size& horizon, bool nobodyEnters = false) const;

    /// What the test of this cut rests on.
    Score testScore(const Data& data, double cut) const { return testScore(fitOf(data), cut); }

    static constexpr Normal vague{0, 2};

private:
    /// What the final score must do for a claim, and how likely that is under each true ratio.
    struct Target {
        Claim claim;
        int horizon;
        Prospects prospects;
        double at = 0;                   ///< the log ratio at which the score is taken
        double z = 0;                    ///< for a test, the score's critical value in standard errors
        Score now{};                     ///< at `at`
        double correction = 0;           ///< from the normal approximation of a posterior to the exact one
        std::map<int, double> probits{}; ///< of the chance, on a grid of true log ratios
    };
    struct Fit {
        Patients patients;
        std::shared_ptr<const EffectLikelihood> likelihood;
        Score atNoEffect;
        Normal estimate;
        bool bounded;             ///< whether the likelihood has a maximum
        RegressionPtr adjusted{}; ///< the likelihood again, if it has covariates or strata
        std::optional<RiskSummary> risk{};
        std::vector<Target> targets{};
    };

    Fit& fitOf(const Data& data) const;
    static const RiskSummary& riskOf(Fit& fit);
    double usualUnitSd() const override;
    double completedError(const Size& size) const override;
    Score testScore(const Fit& fit, double cut) const;
    /// The standard error at `horizon`, if the estimate so far is the truth.
    double finalError(const Data& data, const Size& horizon) const;
    Target& targetOf(Fit& fit, const Claim& claim, const Size& horizon, const Prospects& ahead) const;
    /// The change in the score at which the claim is just concluded, if the information grows by so much.
    double neededChange(const Target& target, double information) const;
    /// The tails of the score's change at that point, under a true log ratio.
    Tails tailsUnder(Fit& fit, const Target& target, double effect) const;
};

} // namespace midcourse
