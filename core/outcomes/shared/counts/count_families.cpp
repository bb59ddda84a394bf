#include "core/model/family.h"
#include "core/numerics/elicit.h"
#include "core/outcomes/binary/play_the_winner_model.h"
#include "core/outcomes/shared/counts/rate_model.h"

namespace midcourse {
namespace {

const BetaMixture jeffreys{{1, {0.5, 0.5}}};

Endpoint oneArm(const Intent& intent) {
    const double cut = intent.reference;
    Endpoint endpoint = plannedEndpoint(intent, cut, {intent.size});
    endpoint.priors = {{.name = "Jeffreys", .arms = {jeffreys}, .note = "Lets the data speak"},
                       {.name = "Sceptical",
                        .arms = {{{1, betaFromWorth(cut, 10)}}},
                        .note = "Centred on the rate to beat, worth 10 patients"},
                       {.name = "Enthusiastic",
                        .arms = {{{1, betaFromWorth(intent.hoped, 10)}}},
                        .note = "Centred on the rate hoped for, worth 10 patients"}};
    endpoint.scenarios = {{"No benefit", {cut}}, {"As hoped", {intent.hoped}}};
    endpoint.regions = regionsBetween(cut, intent.hoped);
    return finished(std::move(endpoint), intent);
}

Endpoint twoArms(const Intent& intent) {
    Endpoint endpoint =
        plannedEndpoint(intent, 0, intent.playTheWinner ? Size{2 * intent.size} : Size{intent.size, intent.size});
    endpoint.measure = Measure::Difference;
    const double planned = logit(intent.hoped) - logit(intent.reference);
    endpoint.priors = {{.name = "Jeffreys", .arms = {jeffreys, jeffreys}, .note = "Lets the data speak"},
                       {.name = "Sceptical",
                        .effect = {{1, normalFromTail(0, planned, 0.05)}},
                        .control = jeffreys,
                        .note = scepticalNote},
                       {.name = "Enthusiastic",
                        .effect = {{1, normalFromTail(planned, 0, 0.05)}},
                        .control = jeffreys,
                        .note = enthusiasticNote}};
    endpoint.scenarios = {{"No benefit", {intent.reference, intent.reference}},
                          {"As hoped", {intent.hoped, intent.reference}}};
    endpoint.regions = regionsBetween(0, std::round((intent.hoped - intent.reference) * 1e9) / 1e9);
    return finished(std::move(endpoint), intent);
}

Endpoint events(const Intent& intent) {
    Endpoint endpoint = plannedEndpoint(intent, intent.reference, {intent.size});
    endpoint.type = EndpointType::Events;
    endpoint.measure = Measure::Ratio;
    endpoint.priors = {
        {.name = "Neutral", .share = {{1, shareFromRatio(1, 1, 1)}}, .note = "Centred on no effect, worth one event"},
        {.name = "Sceptical",
         .share = {{1, shareFromRatio(intent.reference, 20, 1)}},
         .note = "Centred on the ratio to beat, worth 20 events"}};
    endpoint.scenarios = {{"No benefit", {intent.reference}}, {"As hoped", {intent.hoped}}};
    endpoint.regions = regionsBetween(intent.reference, intent.hoped);
    return finished(std::move(endpoint), intent);
}

// Only the primary outcome steers play-the-winner; other endpoints take the arms' sizes as they come.
std::unique_ptr<Model> twoArmModel(const Trial& trial, const Endpoint& endpoint) {
    if (trial.allocation == Allocation::PlayTheWinner && endpoint.name == trial.endpoints.front().name)
        return std::make_unique<PlayTheWinnerModel>(trial, endpoint);
    return std::make_unique<TwoArmModel>(trial, endpoint);
}

} // namespace

std::vector<Family> countFamilies() {
    return {{EndpointType::Binary,
             1,
             {Measure::Rate},
             modelOf<RateModel>,
             {"Yes or no", "such as a response or a complication", "Rate to beat", "Rate hoped for", "Patients", true,
              0.3, 0.5, 50},
             oneArm},
            {EndpointType::Binary,
             2,
             {Measure::Difference, Measure::Ratio, Measure::OddsRatio},
             twoArmModel,
             {"Yes or no", "such as a response or a complication", "Rate expected on control",
              "Rate hoped for on treatment", "Patients in each arm", true, 0.3, 0.45, 170},
             twoArms},
            {EndpointType::Events,
             2,
             {Measure::Ratio},
             modelOf<RateModel>,
             {"Cases over time", "such as infections in a vaccine trial", "Rate ratio to beat", "Rate ratio hoped for",
              "Events in all", false, 1, 0.5, 90},
             events}};
}

} // namespace midcourse
