#include "core/model/pending.h"

namespace midcourse {

bool calendarGivesPending(const Model& model) {
    const Endpoint& endpoint = model.endpoint();
    const auto& timing = model.trial().timing;
    return endpoint.delay && timing && !timing->accrual.empty() && !endpoint.plan.empty() &&
           !model.traits().plansEvents && model.trial().allocation != Allocation::PlayTheWinner &&
           (endpoint.stopsFor(Stop::Enrolment) || anyAsks(endpoint.rules, Quantity::PredictiveEnrolled));
}

Size expectedPending(const Model& model, const Size& evaluated) {
    if (!calendarGivesPending(model))
        return model.endpoint().lag;
    const Accrual& accrual = model.trial().timing->accrual;
    const Size& end = model.endpoint().plan.back();
    const int known = evaluated.total();
    const double entered = accrual.patientsBy(accrual.timeOf(known) + *model.endpoint().delay);
    const double more = std::isfinite(entered) ? std::max(std::min(entered, 1.0 * end.total()) - known, 0.0) : 0;
    Size pending;
    for (const int planned : end)
        pending.push_back(static_cast<int>(std::lround(more * planned / std::max(end.total(), 1))));
    return pending;
}

} // namespace midcourse
