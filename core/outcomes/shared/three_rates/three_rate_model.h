#pragma once

#include "core/model/model.h"
#include "core/outcomes/shared/three_rates/futures.h"
#include "core/outcomes/shared/three_rates/rate_function_distribution.h"

namespace midcourse {

/// What tables and diagnoses share: in each arm the measure is a function of three rates, each with binomial counts.
/// Two arms are compared by their difference.
class ThreeRateModel : public Model {
public:
    using Model::Model;

    DistributionPtr posterior(const Prior& prior, const Data& data) const override;
    Chance predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const override;
    Chance predictCompound(const Claim& claim, const Data& data, const Belief& belief,
                           const Size& horizon) const override {
        return predict(claim, data, belief, horizon);
    }

    bool needsSimulation() const override { return true; }
    bool truthIsWhole() const override { return false; }
    std::unique_ptr<SimulatedOutcomes> simulated() const override;

    /// It rises with the third rate.
    virtual const RateFunction& function() const = 0;
    /// In the order that the function takes them.
    virtual Counts countsOf(const Data& data, std::size_t arm) const = 0;
    RateMixtures updatedRates(const Prior& prior, const Counts& counts, std::size_t arm) const;
    /// The function within one arm.
    RateFunctionDistribution armPosterior(const Prior& prior, const Counts& counts, std::size_t arm) const;
    /// The function at the observed rates, where it has a value.
    std::optional<double> observed(const Data& data, std::size_t arm) const;

protected:
    /// The three rates that the design expects, in the function's order; for two arms, the second's. Throws
    /// MissingAssumption.
    virtual RateTriple plannedRates() const = 0;
    /// The inverse of `countsOf`. `counted` has the patients by arm or sample.
    virtual Data dataWith(const std::vector<Counts>& counts, const Data& counted) const = 0;
    /// Where the function takes the rate of a sample, and back.
    virtual std::size_t rateOfSample(std::size_t sample) const { return sample; }
    virtual RateMixtures priorRates(const Prior& prior, std::size_t arm) const = 0;
    /// With `more` and `nested` filled in.
    virtual Future futureTo(const Size& horizon, const Data& data, std::size_t arm) const = 0;
    virtual RateFunctionDistribution::Remarks remarksOn(const RateMixtures& /*rates*/) const { return {}; }

private:
    friend class ThreeRateOutcomes;
    /// Each arm's rates: the planned ones, with the first arm's moved to this truth.
    std::vector<RateTriple> trueRates(const Truth& truth, bool orNearest) const;
    Mixture<RateFunctionLaw> lawsOf(const RateMixtures& rates) const;
    DistributionPtr posteriorAt(const Prior& prior, const std::vector<Counts>& counts) const;
    /// `share` is how much of a simulation's result depends on the answer.
    bool concludesAt(const Claim& claim, const std::vector<Counts>& counts, double share) const;
    void fixTruth(const Truth& truth, std::vector<Future>& futures) const;
};

} // namespace midcourse
