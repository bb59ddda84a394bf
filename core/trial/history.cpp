#include "core/trial/history.h"

#include "core/trial/problem.h"

namespace midcourse {

Plan planOf(const Trial& trial) {
    Plan plan{trial.arms,      trial.allocation, trial.seed,     trial.openPooledEvents,
              trial.endpoints, trial.timing,     trial.scenarios};
    for (Endpoint& endpoint : plan.endpoints)
        endpoint.source.reset();
    return plan;
}

void adoptPlan(Trial& trial, const Plan& plan) {
    std::vector<Endpoint> endpoints = plan.endpoints;
    for (Endpoint& endpoint : endpoints)
        if (const auto same = std::ranges::find(trial.endpoints, endpoint.name, &Endpoint::name);
            same != trial.endpoints.end())
            endpoint.source = same->source;
    trial.arms = plan.arms;
    trial.allocation = plan.allocation;
    trial.seed = plan.seed;
    trial.timing = plan.timing;
    trial.scenarios = plan.scenarios;
    trial.openPooledEvents = plan.openPooledEvents;
    trial.endpoints = std::move(endpoints);
}

std::size_t lockedLooks(const Trial& trial) {
    return std::ranges::find_if(trial.looks, [](const Look& look) { return !look.locked; }) - trial.looks.begin();
}

bool hasLockedData(const Trial& trial, std::size_t endpoint) {
    return std::ranges::any_of(
        trial.looks, [&](const Look& look) { return look.locked && look.find(trial.endpoints[endpoint].name); });
}

const Plan& planOnRecord(const Trial& trial) {
    const std::size_t locks = lockedLooks(trial);
    const bool amendedSince = !trial.amendments.empty() && trial.amendments.back().locks >= static_cast<int>(locks);
    return amendedSince ? trial.amendments.back().after : trial.looks[locks - 1].locked->plan;
}

const LookData& dataOnRecord(const Look& look, int locks) {
    const LookData* data = &look.locked->data;
    for (const Correction& correction : look.corrections)
        data = correction.locks <= locks ? &correction.after : data;
    return *data;
}

Trial asLocked(const Trial& trial, std::size_t look) {
    Trial then{.title = trial.title, .note = trial.note};
    adoptPlan(then, trial.looks[look].locked->plan);
    for (std::size_t i = 0; i <= look; ++i) {
        const Look& own = trial.looks[i];
        then.looks.push_back({own.locked->label, own.locked->lookDate, dataOnRecord(own, static_cast<int>(look))});
    }
    return then;
}

Unrecorded unrecorded(const Trial& trial) {
    Unrecorded found;
    const std::size_t locks = lockedLooks(trial);
    found.plan = locks > 0 && planOf(trial) != planOnRecord(trial);
    for (std::size_t look = 0; look < locks; ++look)
        if (trial.looks[look].data != dataOnRecord(trial.looks[look]))
            found.looks.push_back(look);
    return found;
}

void requireRecorded(const Trial& trial) {
    const Unrecorded found = unrecorded(trial);
    if (found.plan)
        throw Refusal("amendments", "",
                      "needs an entry with a reason: a look is locked, and the plan differs from the one on record");
    if (!found.looks.empty())
        throw Refusal((FieldPath("looks")[found.looks.front()] / "corrections").text(), "",
                      "needs an entry with a reason: the look is locked, and its data differ from those on record");
}

void revertToRecord(Trial& trial) {
    const std::size_t locks = lockedLooks(trial);
    if (locks > 0)
        adoptPlan(trial, Plan(planOnRecord(trial)));
    for (std::size_t look = 0; look < trial.looks.size(); ++look) {
        LookData& data = trial.looks[look].data;
        if (look < locks)
            data = dataOnRecord(trial.looks[look]);
        std::erase_if(data, [&](const auto& entry) {
            return std::ranges::count(trial.endpoints, entry.first, &Endpoint::name) == 0;
        });
    }
}

std::optional<std::size_t> stoppedBefore(const Trial& trial, std::size_t look) {
    for (std::size_t i = 0; i < look; ++i)
        if (const auto& decision = trial.looks[i].decision; decision && decision->resolution == Resolution::Stop)
            return i;
    return std::nullopt;
}

} // namespace midcourse
