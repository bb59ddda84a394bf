#pragma once

#include "core/outcomes/normal/normal_keys.h"
#include "core/outcomes/normal/normal_prediction.h"
#include "core/outcomes/shared/regression/regression.h"
#include "core/outcomes/shared/scores/cases.h"
#include "core/outcomes/shared/scores/score_model.h"

namespace midcourse {

/// The regression of a simulated look, in place of its patients. It is never saved.
struct SimulatedFit {
    using Owner = Data;
    std::optional<LinearFit> fit;
    bool operator==(const SimulatedFit&) const = default;
};

/// One mean or the difference of two, with the variances unknown.
class NormalModel final : public ScoreModel {
public:
    using ScoreModel::ScoreModel;

    Traits traits() const override;
    std::unique_ptr<SimulatedOutcomes> simulated() const override;
    void checkEndpoint(const Checker& check) const override;
    void checkData(const Data& data, const Checker& check) const override;

    Data noData() const override { return {.n = Size::filled(arms())}; }

    DistributionPtr posterior(const Prior& prior, const Data& data) const override;
    double pValue(const Claim& claim, const Data& data) const override;
    Chance predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const override;
    Chance predictCompound(const Claim& claim, const Data& data, const Belief& belief,
                           const Size& horizon) const override {
        return predict(claim, data, belief, horizon);
    }
    Classical classical(const Claim& claim, const Data& data, double level) const override;
    Span position(const Data& data) const override;

    Normal estimateOf(const Data& data) const override;
    NormalMixture finalEstimate(const Data& data, const Belief& belief, const Size& horizon) const override;
    double valueAtEdge(const Criterion& own, const Claim& test, const Size& size, const Data& like) const override;
    Endpoint asObserved(const Data& data) const override;
    bool needsSimulation() const override;
    double designError(const Size& size) const override;
    /// Each arm's standard deviation in the design: `planning_sd`, or else that of the data.
    PerArm<double> planningSd() const;
    /// Whether the first look is so small for its coefficients that a simulated trial must fit them.
    bool needsRefitting() const;
    /// The factor by which the covariates are expected to widen the estimate's variance. `planningSd` has the final
    /// one.
    double imbalanceAt(int patients) const;
    double finalImbalance() const;
    bool separate() const {
        return arms() == 2 && !endpoint().adjusted() && partOf<NormalPlan>(endpoint()).variances == Variances::Separate;
    }
    /// The data that have this estimate and `scale` times the planning standard deviations.
    Data plannedData(const Size& size, double estimate, double scale) const;

private:
    Boundary leafBoundary(const Size& size, const Criterion& criterion, const Boundary& near) const override;
    double usualUnitSd() const override { return planningSd()[0]; }
    StudentEstimate studentOf(const Data& data) const;
    const LinearFit& regressionOf(const Data& data) const;
    /// Those of the data, once they have grown to this size.
    VarianceSources sourcesAt(const Data& data, const Size& size) const;
    /// One standard deviation for each variance that is estimated.
    PerArm<double> observedSd(const Data& data) const;
    NormalPrediction predictionFrom(const Data& data, const Belief& belief, const Size& horizon) const;
    Boundary scan(const Size& size, const Criterion& criterion, double scale) const;
    double walkEdge(const Size& size, double edge, double drift, Normal effect) const override;
    bool edgesMove() const override { return true; }
};

/// Whether a criterion depends on the size of the standard deviation, and not only on the t statistic.
bool usesEffectPrior(const Criterion& criterion);

} // namespace midcourse
