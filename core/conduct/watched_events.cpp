#include "core/conduct/watched_events.h"

#include "core/conduct/incidence.h"
#include "core/design/trial_edits.h"
#include "core/model/arm_edits.h"
#include "core/model/outcome_type.h"
#include "core/trial/arms.h"

namespace midcourse {
namespace {

/// With a control, its rate so far is the design's guess. Without one, the limit is the user's to set.
Intent intentToWatch(const Trial& trial, const EventChoice& choice, const std::string& name) {
    constexpr double usualLimit = 0.2;
    constexpr double fearedExcess = 0.15;
    const Conduct conduct = *conductAt(trial, std::nullopt);
    const std::size_t control = conduct.arms.size() - 1;
    const double rate =
        conduct.controlled
            ? std::clamp(std::round(100.0 * incidenceOf(conduct, choice).affected[control] / conduct.enrolled[control]),
                         1.0, 80.0) /
                  100
            : usualLimit;
    return {.name = unusedName(trial.endpoints, name),
            .higherIsBetter = false,
            .reference = rate,
            .hoped = std::round(100 * (rate + fearedExcess)) / 100,
            .size = 2,
            .safety = true};
}

bool countWatched(const Conduct& conduct, const Endpoint& endpoint, Look& look) {
    const Incidence incidence = incidenceOf(conduct, *endpoint.adverseEvent);
    look.data[endpoint.name] = {.n = conduct.enrolled, .events = incidence.affected};
    return !incidence.patients.empty();
}

} // namespace

std::vector<std::string> countWatchedEvents(Trial& trial, std::size_t look) {
    std::vector<std::string> cautions;
    for (const Endpoint& endpoint : trial.endpoints)
        if (endpoint.adverseEvent && trial.looks[look].conduct->adverseEvents &&
            !countWatched(*conductAt(trial, look), endpoint, trial.looks[look]))
            cautions.push_back("No row has the event that “" + endpoint.name +
                               "” counts. Check that the table still spells it so.");
    return cautions;
}

void watchEvent(Trial& trial, const EventChoice& choice, const std::string& name) {
    const auto& families = std::ranges::find(outcomeTypes(), true, &OutcomeType::yesNo)->families;
    Trial first = firstComparison(trial);
    addEndpoint(first, *std::ranges::find(families, hasControl(trial) ? 2U : 1U, &Family::arms),
                intentToWatch(trial, choice, name));
    trial = isJudgedByArm(trial) ? withLastEndpointOf(std::move(trial), first) : std::move(first);
    trial.endpoints.back().adverseEvent = choice;
    for (std::size_t look = 0; look < trial.looks.size(); ++look)
        if (Look& own = trial.looks[look]; !own.locked && own.conduct && own.conduct->adverseEvents)
            countWatched(*conductAt(trial, look), trial.endpoints.back(), own);
}

} // namespace midcourse
