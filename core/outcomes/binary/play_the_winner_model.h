#pragma once

#include "core/outcomes/binary/two_arm_model.h"

namespace midcourse {

/// Two arms where a success keeps the next patient on the same arm and a failure switches. The failures then alternate,
/// so a row is twice their number plus the first patient's arm (0 or 1), and a column is the first arm's successes.
class PlayTheWinnerModel final : public TwoArmModel {
public:
    using TwoArmModel::TwoArmModel;

    Traits traits() const override;
    std::unique_ptr<SimulatedOutcomes> simulated() const override;
    void checkEndpoint(const Checker& check) const override;
    void checkData(const Data& data, const Checker& check) const override;

    Size evaluated(const Data& data) const override { return {data.n.total()}; }
    Data summary(const Data& data) const override;
    Chance predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const override;

    int rows(const Size& size) const override { return 2 * (size[0] + 1); }
    Range extent(const Size& size, int row) const override;
    void place(Data& data, const Size& size, int row, int column) const override;
    std::unique_ptr<Cohort> cohort(std::vector<Belief> beliefs) const override;
    std::size_t beliefsPerCohort(const Size& size) const override { return size[0] > 300 ? 16 : 1000; }
    Span position(const Data& data) const override;
    std::optional<Data> withOutcomesChanged(const Data& /*data*/, std::size_t /*arm*/, int /*change*/) const override {
        return std::nullopt;
    }

    /// Calls `visit(row, column, probability)` for the results at `size` that can follow `data`, some of them
    /// repeatedly.
    void visitFutures(const Data& data, const Belief& belief, int size,
                      const std::function<void(int, int, double)>& visit) const;

protected:
    double nearby(const Criterion& criterion, const Data& data) const override;
    // A better first arm also starves the second of patients, so neither a prediction nor a test need be monotone.
    bool sideIsMonotone(const Criterion& criterion) const override {
        return criterion.quantity == Quantity::Posterior && TwoArmModel::sideIsMonotone(criterion);
    }

private:
    /// The chance of a claim from every result at one size, by backward induction.
    struct Induction {
        Claim claim;
        Belief belief;
        int horizon = -1;
        int size = 0;
        std::vector<std::vector<double>> chances;
        std::array<std::vector<std::vector<double>>, 2>
            rates; ///< by arm, failures and successes; the second arm's from the most

        void stepBackTo(int patients, int row);
    };
    Induction startInduction(const Criterion& criterion) const;
};

/// The next patient's arm, from 1, if the data decide it.
std::optional<int> nextArm(const Data& data);
/// The data after these outcomes (true for a success), beginning on `firstArm`, from 1.
Data dataFromSequence(int firstArm, const std::vector<bool>& outcomes);

} // namespace midcourse
