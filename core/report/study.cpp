#include "core/report/study.h"

namespace midcourse {

Study::Study(const EndpointResults& results, ViewOptions view)
    : results_(results), view_(std::move(view)), words_(results.model()) {}

std::vector<std::size_t> Study::shownPriors() const {
    std::vector<std::size_t> shown;
    for (std::size_t i = 0; i < endpoint().priors.size(); ++i)
        if (i == 0 || !view_.hiddenPriors.contains(endpoint().priors[i].name))
            shown.push_back(i);
    return shown;
}

bool Study::hasFuture() const {
    return !endpoint().plan.empty() && !results_.stage().ended();
}

const Protocol& Study::design() const {
    if (!design_)
        design_.emplace(model(), designTimetable(model(), view_.actualLooks ? Looks::AsTheyFell : Looks::AsPlanned));
    return *design_;
}

const Boundaries& Study::boundaries() const {
    if (!boundaries_)
        boundaries_.emplace(design());
    return *boundaries_;
}

const Protocol& Study::course() const {
    if (!course_) {
        course_ = results_.protocol();
        if (course_->lag.empty())
            course_->lag = data().pending.empty() ? Size{0} : Size(data().pending);
    }
    return *course_;
}

const Boundaries& Study::courseBoundaries() const {
    if (!courseBoundaries_)
        courseBoundaries_.emplace(course());
    return *courseBoundaries_;
}

const Study::Judged& Study::atScenarios() const {
    if (!atScenarios_) {
        std::vector<Truth> truths;
        for (const Scenario& scenario : scenariosOf(model()))
            truths.push_back(scenario.at);
        atScenarios_ = {truths, operate(design(), boundaries(), beliefsAt(truths))};
    }
    return *atScenarios_;
}

const Study::Judged& Study::acrossTruths() const {
    if (!acrossTruths_) {
        const auto truths = truthsAround(model(), model().rows(endpoint().plan.back()) == 1 ? 61 : 31);
        acrossTruths_ = {truths, operate(design(), boundaries(), beliefsAt(truths))};
    }
    return *acrossTruths_;
}

const std::optional<WorstError>& Study::worstError() const {
    if (!worstError_)
        worstError_ = midcourse::worstError(design(), boundaries(), Futility::Ignored);
    return *worstError_;
}

} // namespace midcourse
