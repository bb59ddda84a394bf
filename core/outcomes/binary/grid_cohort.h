#pragma once

#include "core/outcomes/binary/two_arm_model.h"

namespace midcourse {

/// Running trials with two binomial counts. As in LineCohort it holds, for each cell that some belief can reach, the
/// share of the orders of outcomes that have met no rule; it grows one arm at a time.
class GridCohort final : public Cohort {
public:
    GridCohort(const TwoArmModel& model, std::vector<Belief> beliefs);

    std::unique_ptr<Cohort> clone() const override { return std::make_unique<GridCohort>(*this); }
    void advance(const Size& size) override;
    void measure(const Boundary& region, std::span<double> sums) const override { sum(region, sums, false); }
    void remove(const Boundary& region) override;
    void measureEstimate(const Boundary& region, std::span<double> sums) const override { sum(region, sums, true); }

private:
    struct Row {
        int first = 0;
        int last = -1;
        std::ptrdiff_t origin = 0; ///< where column 0 would be in `running_`
    };
    /// Worked out once for a cohort and all its clones.
    struct Tables {
        std::vector<Belief> beliefs;
        std::map<std::array<int, 2>, std::vector<Forecast>> forecasts; ///< by size, then belief
        std::map<std::array<int, 3>, CountMass> earlier;               ///< by size before, size after and count after
    };

    const std::vector<Forecast>& forecasts(std::array<int, 2> size) const;
    const CountMass& earlier(int before, int after, int count) const;
    /// The cells that the beliefs reach at `size`, with no storage yet.
    std::vector<Row> reachable(std::array<int, 2> size) const;
    static std::vector<double> allocate(std::vector<Row>& rows);
    void growFirst(int size);
    void growSecond(int size);
    void sum(const Boundary& region, std::span<double> sums, bool timesEstimate) const;

    const TwoArmModel* model_;
    std::shared_ptr<Tables> tables_;
    std::array<int, 2> size_{};
    std::vector<Row> rows_; ///< empty while no trial has ended, when every share is 1
    std::vector<double> running_;
};

} // namespace midcourse
