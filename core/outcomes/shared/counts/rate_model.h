#pragma once

#include "core/model/lattice_model.h"
#include "core/numerics/count_mass.h"
#include "core/outcomes/shared/counts/contrast_walk.h"

namespace midcourse {

/// One binomial count: a one-arm yes/no outcome, or for the type `events` the first arm's share of all events.
class RateModel final : public LatticeModel {
public:
    RateModel(const Trial& trial, const Endpoint& endpoint);

    Traits traits() const override;
    void checkEndpoint(const Checker& check) const override;
    void checkPrior(const Prior& prior, bool forHarm, const Checker& check) const override;
    void checkData(const Data& data, const Checker& check) const override;
    void checkTruth(const Truth& truth, const Checker& check) const override;

    Data noData() const override;
    Size evaluated(const Data& data) const override { return {shares_ ? data.events.total() : data.n[0]}; }

    DistributionPtr posterior(const Prior& prior, const Data& data) const override;
    Tails statement(const Prior& prior, const Data& data, double cut) const override;
    double pValue(const Claim& claim, const Data& data) const override;
    Chance predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const override;

    Range extent(const Size& size, int /*row*/) const override { return {0, static_cast<double>(size[0])}; }
    void place(Data& data, const Size& size, int row, int column) const override;
    std::unique_ptr<Cohort> cohort(std::vector<Belief> beliefs) const override;
    Span position(const Data& data) const override { return {0, 1.0 * data.events[0], 1.0 * data.events[0]}; }
    double spread(const Size& size, const Truth& truth) const override;

    Classical classical(const Claim& claim, const Data& data, double level) const override;
    PriorCheck priorCheck(const Prior& prior, const Data& data) const override;
    std::optional<Data> withOutcomesChanged(const Data& data, std::size_t arm, int change) const override;

    const BetaMixture& mixtureOf(const Prior& prior) const { return shares_ ? prior.share : prior.arms.front(); }
    BetaMixture updatedMixture(const Prior& prior, const Data& data) const;
    /// The binomial rate at a value of the measure, and back.
    double rateAt(double value, const Data& data) const;
    double valueAt(double rate, const Data& data) const;
    /// The distribution of the count once `size` is reached.
    CountMass finalCount(const Data& data, const Belief& belief, int size, double negligible = negligibleMass) const;
    /// The counts at `size` that conclude `claim`, if any do.
    std::optional<Range> concludingCounts(const Claim& claim, const Data& data, const Size& size) const;

protected:
    double nearby(const Criterion& criterion, const Data& data) const override;

private:
    double exposureRatio(const Data& data) const;

    bool shares_;
    mutable std::vector<ContrastWalk> walks_; ///< one for each part of the predicting prior
};

/// Checks `n`, `events`, `pending` and `lost` of a yes/no outcome.
bool checkBinaryData(const Data& data, std::size_t arms, const Checker& check);
/// Checks a distribution on a rate, which a harm rule needs to be proper.
void checkRatePrior(const BetaMixture& prior, bool forHarm, const Checker& check);
std::vector<DataField> binaryFields(const Endpoint& endpoint, std::size_t arms);
/// The prior probability of a count at most as likely as the one observed (Box's check).
double surpriseOf(const BetaMixture& prior, int events, int n);

} // namespace midcourse
