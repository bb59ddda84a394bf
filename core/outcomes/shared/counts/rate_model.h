#pragma once

#include "core/numerics/count_mass.h"
#include "core/outcomes/shared/counts/lattice_model.h"

namespace midcourse {

/// One binomial count, the first arm's `events` among those evaluated, with a Beta mixture on its rate.
class RateModel : public LatticeModel {
public:
    using LatticeModel::LatticeModel;

    Data noData() const override;

    Tails statement(const Prior& prior, const Data& data, double cut) const override;
    double pValue(const Claim& claim, const Data& data) const override;
    Chance predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const override;

    Range extent(const Size& size, int /*row*/) const override { return {0, static_cast<double>(size[0])}; }

    std::unique_ptr<Cohort> cohort(std::vector<Belief> beliefs) const override;
    Span position(const Data& data) const override { return {0, 1.0 * data.events[0], 1.0 * data.events[0]}; }
    std::optional<double> binomialRate(const Truth& truth) const override { return rateAt(truth[0], {}); }
    double spread(const Size& size, const Truth& truth) const override;

    Classical classical(const Claim& claim, const Data& data, double level) const override;
    PriorCheck priorCheck(const Prior& prior, const Data& data) const override;
    std::optional<Data> withOutcomesChanged(const Data& data, std::size_t arm, int change) const override;

    virtual const BetaMixture& mixtureOf(const Prior& prior) const = 0;
    BetaMixture updatedMixture(const Prior& prior, const Data& data) const;
    /// The binomial rate at a value of the measure, and back.
    virtual double rateAt(double value, const Data& data) const = 0;
    virtual double valueAt(double rate, const Data& data) const = 0;
    /// The distribution of the count once `size` is reached.
    CountMass finalCount(const Data& data, const Belief& belief, int size, double negligible = negligibleMass) const;
    /// The counts at `size` that conclude `claim`. They are valid until the next call.
    std::span<const Span> concludingCounts(const Claim& claim, const Data& data, const Size& size) const;

protected:
    Boundary leafBoundary(const Size& size, const Criterion& criterion, const Boundary& near) const override;
    double nearby(const Criterion& criterion, const Data& data) const override;
    bool sideIsMonotone(const Criterion& criterion) const override;
    bool mayLackValue(const Criterion& criterion, const Data& cell) const override;

    /// The observed measure; for a ratio its log.
    virtual double plainEstimate(int events, int n) const = 0;

private:
    struct QuickPrediction;
    /// For data of this size, whatever their count. Absent where the criterion has no such shortcut.
    std::optional<QuickPrediction> quickPrediction(const Criterion& criterion, const Data& data) const;
};

/// Checks `n`, `events`, `pending` and `lost` of a yes/no outcome.
bool checkBinaryData(const Data& data, std::size_t arms, const Checker& check);
/// Checks a distribution on a rate, which a harm rule needs to be proper.
void checkRatePrior(const BetaMixture& prior, bool forHarm, const Checker& check);

/// Whether a prior favours any rate enough for data to surprise it. A reference prior, with no shape above 1, makes the
/// middle counts the least likely, but only because it is flat on another scale.
bool canConflict(const BetaMixture& prior);
/// The prior probability of a count at most as likely as the one observed (Box's check).
double surpriseOf(const BetaMixture& prior, int events, int n);

} // namespace midcourse
