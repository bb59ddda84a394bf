#pragma once

#include "core/outcomes/shared/scores/score_model.h"
#include "core/outcomes/shared/scores/score_walk.h"

namespace midcourse {

/// Fixed truths that lie close together share one walk. Otherwise each part of each belief has its own.
class ScoreCohort final : public Cohort {
public:
    ScoreCohort(const ScoreModel& model, const std::vector<Belief>& beliefs);

    std::unique_ptr<Cohort> clone() const override { return std::make_unique<ScoreCohort>(*this); }
    void advance(const Size& size) override;
    void measure(const Boundary& region, std::span<double> sums) const override;
    void remove(const Boundary& region) override;
    void measureEstimate(const Boundary& region, std::span<double> sums) const override;

private:
    struct Part {
        ScoreWalk walk;
        std::size_t firstBelief;
        double weight;
        Normal effect;
    };

    Range onLine(const Span& span, const Part& part) const;

    const ScoreModel* model_;
    Size size_;
    std::vector<Part> parts_;
};

} // namespace midcourse
