#include "core/decision/timetable.h"

#include "core/decision/locked_rules.h"
#include "core/model/family.h"
#include "core/trial/history.h"

#include <set>

namespace midcourse {
namespace {

/// The stages at which the endpoint had new data, up to its final analysis.
std::vector<Stage> ownStages(std::span<const Stage> stages) {
    std::vector<Stage> own;
    for (const Stage& stage : stages)
        if (stage.data && (own.empty() || (own.back().look != stage.look && !own.back().ended())))
            own.push_back(stage);
    return own;
}

/// A trial cannot shrink between looks, so planned sizes give way to real ones.
void keepGrowing(Timetable& timetable) {
    const Size end = timetable.back().size;
    for (std::size_t arm = 0; arm < end.size(); ++arm) {
        int floor = 0;
        for (Analysis& analysis : timetable) {
            if (!analysis.skipped)
                floor = std::max(floor, std::min(analysis.size[arm], end[arm]));
            analysis.size[arm] = floor;
        }
    }
}

/// An early end of enrolment keeps the final threshold of the whole plan, on which its prediction counted. Spending all
/// that is left at a size which good results chose would raise the error.
bool keepsPlannedThreshold(const Model& model, const Stage& stage) {
    const Endpoint& endpoint = model.endpoint();
    return endpoint.spender() && !endpoint.plan.empty() && model.progress(*stage.data) < endpoint.plan.back().total() &&
           (enrolmentEndedBefore(model.trial(), stage.look) || (stage.ended() && endpoint.stopsFor(Stop::Enrolment)));
}

Timetable asTheyFell(const Model& model, std::span<const Stage> stages, Timetable planned, bool withExtraLooks) {
    std::vector<Stage> own = ownStages(stages);
    while (!own.empty() && keepsPlannedThreshold(model, own.back()))
        own.pop_back();
    if (planned.empty() || own.empty())
        return planned;
    Timetable timetable;
    auto next = planned.begin();
    for (const Stage& stage : own) {
        for (; !next->final && (next->planned <= stage.planned || stage.ended()); ++next)
            if (next->planned < stage.planned || stage.ended()) {
                timetable.push_back(*next);
                timetable.back().skipped = true;
            }
        if (stage.planned > 0 || (withExtraLooks && !model.isEmpty(*stage.data)))
            timetable.push_back(analysisOf(model, stage));
    }
    if (!own.back().ended()) {
        const int sofar = model.evaluated(*own.back().data).total();
        // Planned looks that an endpoint borrows are the primary one's, which its own looks have followed.
        std::copy_if(next, planned.end(), std::back_inserter(timetable), [&](const Analysis& analysis) {
            return analysis.final || !model.endpoint().plan.empty() || analysis.size.total() > sofar;
        });
        if (model.cameAfterEnrolment(*own.back().data))
            for (Analysis& analysis : timetable)
                analysis.skipped = !analysis.stage && !analysis.final;
        if (!model.endpoint().plan.empty())
            timetable.back().size = model.finalSize(*own.back().data);
    }
    keepGrowing(timetable);
    return timetable;
}

/// The size with this total on the way between two others.
Size sizeBetween(const Size& from, const Size& to, int total) {
    const double entered = total - from.total();
    Size size = to;
    int left = total;
    for (std::size_t arm = 0; arm < to.size(); ++arm) {
        // Dividing last keeps a half exact, so that the odd patient always goes to the same arm.
        const double more = entered * (to[arm] - from[arm]) / (to.total() - from.total());
        size[arm] = arm + 1 == to.size() ? left : from[arm] + static_cast<int>(std::lround(more));
        left -= size[arm];
    }
    return size;
}

Timetable withHarmChecks(const Endpoint& endpoint, Timetable looks, int alreadySeen) {
    std::set<int> totals;
    for (const Rule& rule : endpoint.rules)
        for (int total = rule.every.value_or(0); rule.every && total < looks.back().size.total(); total += *rule.every)
            if (total > alreadySeen)
                totals.insert(total);
    if (totals.empty())
        return looks;
    Timetable timetable;
    Analysis before;
    for (const Analysis& look : looks) {
        for (auto total = totals.upper_bound(before.size.total()); total != totals.end() && *total < look.size.total();
             ++total)
            timetable.push_back(
                {.size = sizeBetween(before.size, look.size, *total), .check = *total, .reached = before.reached});
        timetable.push_back(before = look);
    }
    return timetable;
}

/// Whether the locked looks are not those that today's plan describes.
bool departsFromPlan(const Model& model, std::span<const Stage> stages) {
    std::size_t reached = 0;
    return std::ranges::any_of(ownStages(stages), [&](const Stage& stage) {
        const bool repeated = stage.planned > 0 && stage.planned <= std::exchange(reached, stage.reached);
        return repeated || (stage.asLocked && !sameDesign(*stage.asLocked, model.endpoint()));
    });
}

} // namespace

Analysis analysisOf(const Model& model, const Stage& stage) {
    return {.size = stage.data ? model.evaluated(*stage.data) : model.evaluated(model.noData()),
            .planned = stage.planned,
            .reached = stage.reached,
            .final = stage.kind == Stage::Kind::Final,
            .stage = std::make_shared<Stage>(stage)};
}

std::vector<Size> plannedSizes(const Model& model) {
    const Endpoint& primary = model.trial().endpoints.front();
    if (!model.endpoint().plan.empty() || primary.plan.empty() || model.traits().plansEvents ||
        makeModel(model.trial(), primary)->traits().plansEvents)
        return model.endpoint().plan;
    const std::size_t width = model.traits().planWidth;
    std::vector<Size> sizes;
    for (const Size& size : primary.plan)
        if (size.size() == width || width == 1)
            sizes.push_back(size.size() == width ? size : Size{size.total()});
    return sizes;
}

Timetable plannedTimetable(const Model& model) {
    Timetable timetable;
    const std::vector<Size>& own = model.endpoint().plan;
    const std::vector<Size> borrowed = own.empty() ? plannedSizes(model) : std::vector<Size>();
    const std::vector<Size>& sizes = own.empty() ? borrowed : own;
    timetable.reserve(sizes.size());
    for (const Size& size : sizes)
        timetable.push_back({.size = size, .planned = timetable.size() + 1, .reached = timetable.size() + 1});
    if (!timetable.empty())
        timetable.back().final = true;
    return timetable;
}

Timetable actualTimetable(const Model& model, std::span<const Stage> stages) {
    return asTheyFell(model, stages, plannedTimetable(model), false);
}

Timetable designTimetable(const Model& model, Looks looks) {
    const Endpoint& endpoint = model.endpoint();
    const std::vector<Stage> stages = stagesOf(model);
    const bool everyLook = looks == Looks::AsTheyFell;
    Timetable timetable = plannedTimetable(model);
    if (timetable.empty())
        return timetable;
    if (everyLook || spendsError(endpoint) || departsFromPlan(model, stages))
        timetable = asTheyFell(model, stages, std::move(timetable), everyLook && endpoint.stopsFor(Stop::Harm));
    // Checks count patients, whom a plan of events that come in calendar time does not place.
    if (model.traits().plansEvents && model.needsSimulation())
        return timetable;
    const bool begun = everyLook && !stages.empty() && stages.back().data;
    return withHarmChecks(endpoint, std::move(timetable), begun ? model.evaluated(*stages.back().data).total() : 0);
}

bool spendsError(const Endpoint& endpoint) {
    return endpoint.spender() != nullptr;
}

} // namespace midcourse
