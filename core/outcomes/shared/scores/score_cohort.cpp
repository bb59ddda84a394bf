#include "core/outcomes/shared/scores/score_cohort.h"

namespace midcourse {

ScoreCohort::ScoreCohort(const ScoreModel& model, const std::vector<Belief>& beliefs) : model_(&model) {
    const auto& plan = model.endpoint().plan;
    const double finalError = plan.empty() ? 0 : model.designError(plan.back());
    std::vector<double> effects;
    effects.reserve(beliefs.size());
    for (const Belief& belief : beliefs)
        if (!belief.prior && !belief.truth.empty() && !model.edgesMove())
            effects.push_back(model.toLine(model.measureOf(belief.truth)));
    if (!effects.empty() && effects.size() == beliefs.size() &&
        std::ranges::max(effects) - std::ranges::min(effects) < ScoreWalk::widestSpan * finalError) {
        parts_.push_back({{std::move(effects), 0}, 0, 1, {}});
        return;
    }
    for (std::size_t i = 0; i < beliefs.size(); ++i)
        for (const auto& [weight, effect] : model.effectUnder(beliefs[i], {}))
            parts_.push_back({{{effect.mean}, effect.sd}, i, weight, effect});
}

Range ScoreCohort::onLine(const Span& span, const Part& part) const {
    return {model_->walkEdge(size_, span.low, span.lowDrift, part.effect),
            model_->walkEdge(size_, span.high, span.highDrift, part.effect)};
}

void ScoreCohort::advance(const Size& size) {
    size_ = size;
    const double information = 1 / square(model_->designError(size));
    for (Part& part : parts_)
        part.walk.advance(information);
}

void ScoreCohort::measure(const Boundary& region, std::span<double> sums) const {
    for (const Part& part : parts_)
        for (const Span& span : region)
            part.walk.measure(onLine(span, part), part.weight, sums.subspan(part.firstBelief));
}

void ScoreCohort::remove(const Boundary& region) {
    for (Part& part : parts_)
        for (const Span& span : region)
            part.walk.remove(onLine(span, part));
}

void ScoreCohort::measureEstimate(const Boundary& region, std::span<double> sums) const {
    for (const Part& part : parts_)
        for (const Span& span : region)
            part.walk.measureEstimate(onLine(span, part), part.weight, sums.subspan(part.firstBelief));
}

} // namespace midcourse
