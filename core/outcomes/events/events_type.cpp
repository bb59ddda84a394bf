#include "core/files/json_keys.h"
#include "core/numerics/elicit.h"
#include "core/outcomes/events/events_model.h"
#include "core/outcomes/shared/counts/count_sections.h"
#include "core/outcomes/shared/plan_words.h"
#include "core/outcomes/shared/simulated/event_time_keys.h"
#include "core/outcomes/shared/starters.h"
#include "core/outcomes/types.h"
#include "core/report/catalogue.h"

namespace midcourse {
namespace {

Endpoint eventsStarter(const Intent& intent) {
    Endpoint endpoint =
        hopefulEndpoint(intent, typeNamed("events"), Measure::Ratio, {intent.reference, intent.hoped}, {intent.size});
    endpoint.priors = {{.name = "Neutral",
                        .parts = SharePrior{{{1, shareFromRatio(1, 1, intent.allocationRatio)}}},
                        .note = "Centred on no effect, worth one event"},
                       {.name = "Sceptical",
                        .parts = SharePrior{{{1, shareFromRatio(intent.reference, 20, intent.allocationRatio)}}},
                        .note = "Centred on the ratio to beat, worth 20 events"}};
    return finished(std::move(endpoint), intent);
}

std::vector<std::string> eventsAssumptions(const Model& model) {
    return eventTimeAssumptions(model, model.trial().timing && model.trial().endpoints.size() > 1);
}

std::string describeShare(const Endpoint& /*endpoint*/, const Prior& prior) {
    return mixtureText(partOf<SharePrior>(prior).share) + " on the share";
}

constexpr SeveralArms severalEventCounts{
    [](const Data& summary, std::size_t arm) { return countText(summary.events[arm], "event"); }};

std::string describeEvents(const Model& model, const Data& data) {
    if (model.arms() > 2)
        return armByArm(model, data, [&](std::size_t arm) { return groupedText(data.events[arm]); }) + " events";
    return groupedText(data.events[0]) + " against " + countText(data.events[1], "event");
}

std::string eventsMethod(const Model& /*model*/) {
    return "Given the total number of events, those on the first arm are binomial, with a share set by the rate "
           "ratio and the arms’ exposure. A Beta prior on that share gives the posterior and the prediction in "
           "closed form.";
}

std::vector<Composer> eventsSections() {
    return {{"path", Topic::Overview, countPathSection}, {"predictive", Topic::Overview, countEndingSection}};
}

} // namespace

OutcomeType eventsType() {
    return {
        .name = "events",
        .parts = {partForm<EventTimePlan>(), partForm<SharePrior>()},
        .families = {{2,
                      {Measure::Ratio},
                      modelOf<EventsModel>,
                      {"Cases over time", "such as infections in a vaccine trial", "Rate ratio to beat",
                       "Rate ratio hoped for", "Events in all", false, 1, 0.5, 90},
                      eventsStarter,
                      {FurtherQuestion::TimeBesideOthers, "Control’s median time to a case", 24, setControlMedian}}},
        .words = {.prior = describeShare,
                  .data = describeEvents,
                  .method = eventsMethod,
                  .ratio = "rate ratio",
                  .assumptions = eventsAssumptions},
        .sections = eventsSections,
        .severalArms = &severalEventCounts};
}

} // namespace midcourse
