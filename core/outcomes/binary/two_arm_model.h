#pragma once

#include "core/numerics/count_mass.h"
#include "core/outcomes/binary/binary_keys.h"
#include "core/outcomes/binary/linked_contrast.h"
#include "core/outcomes/binary/linked_table.h"
#include "core/outcomes/shared/counts/contrast_walk.h"
#include "core/outcomes/shared/counts/lattice_model.h"

namespace midcourse {

/// Two arms with a yes/no outcome. A row is the second arm's events, and a column the first arm's.
class TwoArmModel : public LatticeModel {
public:
    TwoArmModel(const Trial& trial, const Endpoint& endpoint);

    Traits traits() const override;
    std::unique_ptr<SimulatedOutcomes> simulated() const override;
    void checkPrior(const Prior& prior, bool forHarm, const Checker& check) const override;
    void checkData(const Data& data, const Checker& check) const override;
    void checkTruth(const Truth& truth, const Checker& check) const override;

    Data noData() const override { return {.n = {0, 0}, .events = {0, 0}}; }

    DistributionPtr posterior(const Prior& prior, const Data& data) const override;
    Tails statement(const Prior& prior, const Data& data, double cut) const override;
    std::optional<double> pointBayesFactor(const Prior& prior, const Data& data, double value,
                                           const Distribution& before, const Distribution& after) const override;
    double pValue(const Claim& claim, const Data& data) const override;
    Chance predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const override;

    int rows(const Size& size) const override { return size[1] + 1; }
    Range extent(const Size& size, int /*row*/) const override { return {0, static_cast<double>(size[0])}; }
    void place(Data& data, const Size& size, int row, int column) const override;
    std::unique_ptr<Cohort> cohort(std::vector<Belief> beliefs) const override;
    std::size_t beliefsPerCohort(const Size& size) const override;
    Span position(const Data& data) const override {
        return {data.events[1], 1.0 * data.events[0], 1.0 * data.events[0]};
    }
    Truth truthWith(double value, const Truth& like) const override;
    double measureOf(const Truth& truth) const override;
    double spread(const Size& size, const Truth& truth) const override;

    Classical classical(const Claim& claim, const Data& data, double level) const override;
    Normal estimateOf(const Data& data) const override;
    std::pair<Prior, std::string> asDrawn(const Prior& prior) const override;
    PriorCheck priorCheck(const Prior& prior, const Data& data) const override;
    std::optional<Data> withOutcomesChanged(const Data& data, std::size_t arm, int change) const override;

    DistributionPtr armPosterior(const Prior& prior, const Data& data, int arm) const;

    Forecast forecast(const Data& data, const Belief& belief, std::array<int, 2> more) const override;
    /// The cells of a row at `size` that conclude `claim`; right at least within `columns`.
    std::span<const Span> concludingCells(const Claim& claim, const Size& size, int row, Range columns) const;
    /// The observed contrast; for a ratio its log, with a half added to each count.
    double plainEstimate(const Size& events, const Size& n) const;

protected:
    Boundary leafBoundary(const Size& size, const Criterion& criterion, const Boundary& near) const override;
    double nearby(const Criterion& criterion, const Data& data) const override;
    bool sideIsMonotone(const Criterion& criterion) const override;
    bool mayLackValue(const Criterion& criterion, const Data& cell) const override;
    /// The two rates that a belief without a prior stands for.
    Truth fixedRates(const Belief& belief, const Data& data) const;

private:
    struct Walk {
        const Prior* prior;
        double cut;
        std::vector<ContrastWalk> pairs;
        std::shared_ptr<LinkedTable> linked;
    };
    Walk& walkFor(const Claim& claim) const;
    struct Outlook {
        Criterion criterion{};
        Size size{};
        std::size_t asked = 0;
        std::optional<LinkedOutlook> chances{};
    };
    /// Null until so many cells of this size have been asked for that working out all of them is the quicker way.
    const LinkedOutlook* outlookFor(const Criterion& criterion, const Size& size) const;
    /// That of the first scenario, or else the mean of a prior on the odds ratio.
    double plannedControlRate(const Prior& prior) const;
    double noEffect() const { return contrast_ == Contrast::Difference ? 0 : 1; }

    Contrast contrast_;
};

} // namespace midcourse
