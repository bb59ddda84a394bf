#include "core/model/family.h"
#include "core/numerics/elicit.h"
#include "core/outcomes/estimate/estimate_model.h"
#include "core/outcomes/normal/normal_model.h"
#include "core/outcomes/survival/hazard_ratio_model.h"
#include "core/outcomes/survival/landmark_model.h"

namespace midcourse {
namespace {

Endpoint planned(const Intent& intent, EndpointType type, Measure measure, Range hopes, const Size& size) {
    const auto [cut, hoped] = hopes;
    if (cut == hoped)
        throw NoResult("The value hoped for must differ from the one to beat.");
    if (isRatio(measure) && std::min(cut, hoped) <= 0)
        throw NoResult("A ratio must be above 0.");
    Endpoint endpoint = plannedEndpoint(intent, cut, size);
    endpoint.type = type;
    endpoint.measure = measure;
    endpoint.scenarios = {{"No benefit", {cut}}, {"As hoped", {hoped}}};
    endpoint.regions = regionsBetween(cut, hoped);
    return endpoint;
}

/// With `vague` first, then a sceptic and an enthusiast.
Endpoint withEffectPriors(const Intent& intent, EndpointType type, Measure measure, const Size& size, Prior vague) {
    Endpoint endpoint = planned(intent, type, measure, {intent.reference, intent.hoped}, size);
    const double cut = isRatio(measure) ? std::log(intent.reference) : intent.reference;
    const double hoped = isRatio(measure) ? std::log(intent.hoped) : intent.hoped;
    endpoint.priors = {
        std::move(vague),
        {.name = "Sceptical", .effect = {{1, normalFromTail(cut, hoped, 0.05)}}, .note = scepticalNote},
        {.name = "Enthusiastic", .effect = {{1, normalFromTail(hoped, cut, 0.05)}}, .note = enthusiasticNote}};
    return endpoint;
}

template <std::size_t arms>
Endpoint means(const Intent& intent) {
    Endpoint endpoint =
        withEffectPriors(intent, EndpointType::Normal, arms == 1 ? Measure::Mean : Measure::Difference,
                         Size::filled(arms, intent.size), {.name = "Reference", .note = "Lets the data speak"});
    if (arms == 2)
        endpoint.continuous.variances = Variances::Separate;
    return finished(std::move(endpoint), intent);
}

template <Measure measure>
Endpoint estimate(const Intent& intent) {
    Endpoint endpoint = withEffectPriors(intent, EndpointType::Estimate, measure, {intent.size},
                                         {.name = "Flat", .note = "Lets the data speak"});
    if (isRatio(measure))
        endpoint.continuous = {.unit = CountedUnit::Events, .unitSd = 2};
    return finished(std::move(endpoint), intent);
}

Endpoint hazardRatio(const Intent& intent) {
    return finished(withEffectPriors(intent, EndpointType::Survival, Measure::HazardRatio, {intent.size},
                                     {.name = "Vague",
                                      .effect = {{1, HazardRatioModel::vague}},
                                      .note = "Centred on no effect, worth one event"}),
                    intent);
}

template <std::size_t arms>
Endpoint landmark(const Intent& intent) {
    const Range hopes = arms == 1 ? Range{intent.reference, intent.hoped}
                                  : Range{0, std::round((intent.hoped - intent.reference) * 1e9) / 1e9};
    if (!Range{0.001, 0.999}.contains(intent.reference) || !Range{0.001, 0.999}.contains(intent.hoped))
        throw NoResult("Survival must be from 0.1% to 99.9%.");
    Endpoint endpoint =
        planned(intent, EndpointType::Survival, arms == 1 ? Measure::Survival : Measure::SurvivalDifference, hopes,
                Size::filled(arms, intent.size));
    endpoint.continuous.landmark = 365;
    endpoint.priors = {{.name = "Vague", .note = "Every survival rate is equally likely"},
                       {.name = "Sceptical",
                        .continuous = {std::vector<WeibullPrior>(arms, {intent.reference, 5})},
                        .note = "Centred on no benefit, worth 5 events in an arm"}};
    return finished(std::move(endpoint), intent);
}

} // namespace

std::vector<Family> continuousFamilies() {
    constexpr const char* measurement = "such as blood pressure or a score";
    std::vector<Family> all{
        {EndpointType::Normal,
         1,
         {Measure::Mean},
         modelOf<NormalModel>,
         {"A measurement", measurement, "Mean to beat", "Mean hoped for", "Patients", false, 0, 5, 40},
         means<1>},
        {EndpointType::Normal,
         2,
         {Measure::Difference},
         modelOf<NormalModel>,
         {"A measurement", measurement, "Difference to beat", "Difference hoped for", "Patients in each arm", false, 0,
          5, 80},
         means<2>},
        {EndpointType::Survival,
         2,
         {Measure::HazardRatio},
         modelOf<HazardRatioModel>,
         {"Time to an event", "such as death or relapse, by the hazard ratio", "Hazard ratio to beat",
          "Hazard ratio hoped for", "Events in all", false, 1, 0.7, 330},
         hazardRatio},
        {EndpointType::Survival,
         1,
         {Measure::Survival},
         modelOf<LandmarkModel>,
         {"Survival at a fixed time", "such as being alive at one year", "Survival to beat", "Survival hoped for",
          "Patients", true, 0.5, 0.7, 50},
         landmark<1>},
        {EndpointType::Survival,
         2,
         {Measure::SurvivalDifference},
         modelOf<LandmarkModel>,
         {"Survival at a fixed time", "such as being alive at one year, where curves may cross",
          "Survival expected on control", "Survival hoped for on treatment", "Patients in each arm", true, 0.5, 0.65,
          170},
         landmark<2>}};
    for (const std::size_t arms : {1, 2}) {
        all.push_back({EndpointType::Estimate,
                       arms,
                       {Measure::Difference},
                       modelOf<EstimateModel>,
                       {"A difference from your own model", "such as an adjusted mean difference", "Difference to beat",
                        "Difference hoped for", "Patients in all", false, 0, 5, 200},
                       estimate<Measure::Difference>});
        all.push_back({EndpointType::Estimate,
                       arms,
                       {Measure::Ratio},
                       modelOf<EstimateModel>,
                       {"A ratio from your own model", "such as an adjusted hazard ratio", "Ratio to beat",
                        "Ratio hoped for", "Events in all", false, 1, 0.7, 330},
                       estimate<Measure::Ratio>});
    }
    return all;
}

} // namespace midcourse
