#include "core/decision/companion.h"

#include "core/decision/timetable.h"
#include "core/model/family.h"

namespace midcourse {

Companion::Companion(const Trial& trial, const Endpoint& endpoint, std::size_t look)
    : endpoint_(endpoint), model_(makeModel(trial, endpoint_)), none_(model_->noData()) {
    endpoint_.plan = plannedSizes(*model_);
    for (std::size_t i = std::min(look + 1, trial.looks.size()); !data_ && i-- > 0;)
        data_ = trial.looks[look_ = i].find(endpoint.name);
}

bool Companion::unfinished() const {
    if (endpoint_.plan.empty())
        return !data_;
    return !data_ || model_->plannedBySize(*data_, look_) < endpoint_.plan.size();
}

Size plannedEnd(const Model& model, const Data& data) {
    if (model.endpoint().plan.empty())
        throw NoResult("“" + model.endpoint().name + "” has no planned size to predict to.");
    return model.finalSize(data);
}

Criterion fitted(Criterion condition, const Size& evaluated, const Size& enrolled, const Size& final) {
    if (condition.quantity == Quantity::Events)
        condition.threshold = carriedCount(condition.comparison == Comparison::AtLeast, condition.threshold,
                                           std::exchange(condition.horizon, {}).total(), evaluated.total());
    else if (condition.predicts())
        condition.horizon = condition.quantity == Quantity::PredictiveEnrolled ? enrolled : final;
    return condition;
}

} // namespace midcourse
