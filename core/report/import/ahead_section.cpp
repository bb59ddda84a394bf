#include "core/report/import/ahead_section.h"

#include "core/data/kept_rows.h"
#include "core/report/import/forecast.h"
#include "core/trial/history.h"

#include <numeric>

namespace midcourse {
namespace {

Section eventsAhead(const Model& model, const Data& data, const std::vector<Day>& entries,
                    const std::vector<Milestone>& milestones, bool closed) {
    const Headcount count(data, model.arms());
    const auto& times = data.patients->time;
    // Counting patients who have finished would promise events that can never come.
    if (data.imported->unsure > 0)
        return {
            .title = "When the events will have occurred",
            .sentences = {"There is no forecast, since it is not known how many patients are still followed. Importing "
                          "the table again asks about that."}};
    PooledFollowUp followUp{endOfFollowUp(data), count.events.total(), count.pending.total(), count.lost.total(),
                            std::accumulate(times.begin(), times.end(), 0.0) * daysIn(data.imported->timeUnit)};
    if (const auto& timing = model.trial().timing; timing && timing->patients)
        followUp.entrants = std::max(*timing->patients - static_cast<int>(times.size()), 0);
    if (closed)
        followUp.entrants = 0;
    if (const auto pace = ifDefined([&] { return recentPace(entries, followUp.cutOff); });
        pace && pace->patients > 0 && followUp.entrants != 0)
        followUp.enrolment = pace;
    return eventForecast(eventDays(data), entries.front(), followUp, milestones);
}

} // namespace

std::optional<Section> aheadSection(const Model& model, const Stage& stage) {
    const Endpoint& endpoint = model.endpoint();
    const ImportRecord* record = stage.data ? recordOf(model.trial(), endpoint, *stage.data) : nullptr;
    const auto& plan = endpoint.plan;
    if (!record || record->entry.empty() || record->unitUnknown || plan.empty() || stage.ended())
        return std::nullopt;
    std::vector<Milestone> milestones{{"final analysis", plan.back().total()}};
    const bool closed = enrolmentEndedBefore(model.trial(), stage.look + 1).has_value();
    if (closed && !model.traits().plansEvents)
        return std::nullopt;
    if (const std::size_t next = stage.reached; next + 1 < plan.size() && !closed)
        milestones.insert(milestones.begin(), {"next look", plan[next].total()});
    const std::vector<Day> entries = entryDays(*stage.data);
    if (model.traits().plansEvents)
        return eventsAhead(model, *stage.data, entries, milestones, closed);
    const auto& source = endpoint.source;
    const auto landmark = model.finalFollowUp();
    const double wait = landmark ? *landmark * daysIn(record->timeUnit) : source.value_or(Source()).window.value_or(0);
    return enrolmentForecast(entries, dayOf(record->cutOff).value_or(entries.back()), milestones, wait);
}

} // namespace midcourse
