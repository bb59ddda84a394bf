#include "core/files/json_keys.h"
#include "core/outcomes/shared/plan_words.h"
#include "core/outcomes/shared/scores/score_sections.h"
#include "core/outcomes/shared/scores/score_starters.h"
#include "core/outcomes/survival/hazard_ratio_model.h"
#include "core/outcomes/survival/landmark_model.h"
#include "core/outcomes/survival/more_events.h"
#include "core/outcomes/survival/survival_rows.h"
#include "core/outcomes/survival/survival_sections.h"
#include "core/outcomes/survival/survival_summary.h"
#include "core/outcomes/types.h"
#include "core/report/design_tables.h"
#include "core/report/plan/setting_sentences.h"

namespace midcourse {
namespace {

Endpoint hazardRatioStarter(const Intent& intent) {
    return finished(withEffectPriors(intent, typeNamed("survival"), Measure::HazardRatio, {intent.size},
                                     {.name = "Vague",
                                      .effect = {{1, HazardRatioModel::vague}},
                                      .note = "Centred on no effect, worth one event"}),
                    intent);
}

template <std::size_t arms>
Endpoint landmarkStarter(const Intent& intent) {
    const Range hopes = arms == 1 ? Range{intent.reference, intent.hoped}
                                  : Range{0, std::round((intent.hoped - intent.reference) * 1e9) / 1e9};
    if (!Range{0.001, 0.999}.contains(intent.reference) || !Range{0.001, 0.999}.contains(intent.hoped))
        throw NoResult("Survival must be from 0.1% to 99.9%.");
    Endpoint endpoint =
        scoreEndpoint(intent, typeNamed("survival"), arms == 1 ? Measure::Survival : Measure::SurvivalDifference, hopes,
                      Size::filled(arms, intent.size));
    partOf<SurvivalPlan>(endpoint).landmark = 365;
    if (arms == 2)
        endpoint.scenarios = {{"No benefit", {intent.reference, intent.reference}},
                              {"As hoped", {intent.hoped, intent.reference}}};
    endpoint.priors = {{.name = "Vague", .note = "Every survival rate is equally likely"},
                       {.name = "Sceptical",
                        .parts = WeibullPriors{std::vector<WeibullPrior>(arms, {intent.reference, 5})},
                        .note = "Centred on no benefit, worth 5 events in an arm"}};
    return finished(std::move(endpoint), intent);
}

constexpr FurtherQuestion landmarkQuestion{
    FurtherQuestion::Time, "Survival is judged at", 12,
    [](Endpoint& endpoint, double time) { partOf<SurvivalPlan>(endpoint).landmark = time; }};

std::string describeWeibull(const WeibullPrior& prior) {
    return "survival " + shortText(100 * prior.survival) + "% worth " + shortText(prior.events) +
           (prior.events == 1 ? " event" : " events");
}

std::string describeSurvivalPrior(const Endpoint& endpoint, const Prior& prior) {
    if (endpoint.measure == Measure::HazardRatio)
        return describeEffectPrior(endpoint, prior);
    const auto& arms = partOf<WeibullPriors>(prior).weibull;
    if (arms.empty())
        return "Weibull, uniform survival";
    if (arms.size() > 2 && std::ranges::count(arms, arms.front()) < std::ssize(arms)) {
        std::vector<std::string> each(arms.size());
        std::ranges::transform(arms, each.begin(), describeWeibull);
        return "Weibull, in turn: " + listText(each, "; ", "; ");
    }
    return "Weibull, " + describeWeibull(arms.front()) +
           (arms.front() == arms.back() ? "" : " against " + describeWeibull(arms.back()));
}

constexpr SeveralArms severalSurvivals{.describe =
                                           [](const Data& totals, std::size_t arm) {
                                               return countText(totals.events[arm], "event") + " in " +
                                                      groupedText(totals.n[arm]);
                                           },
                                       .picture = everyArmsCurves};

std::string describePatients(const Model& model, const Data& data) {
    const Data totals = model.summary(data);
    return armByArm(model, data, [&](std::size_t arm) { return severalSurvivals.describe(totals, arm); });
}

std::string survivalMethod(const Model& model) {
    return model.endpoint().measure == Measure::HazardRatio
               ? "The posterior of the hazard ratio is the prior times Cox’s partial likelihood, with Efron’s "
                 "handling of ties. Predictions follow the expected numbers at risk through calendar time."
               : "Times follow a Weibull distribution in each arm. Predictions impute the patients who are still "
                 "under observation or yet to enter, by seeded simulation whose standard error is shown.";
}

std::string atLandmark(const Endpoint& endpoint) {
    const auto landmark = partOf<SurvivalPlan>(endpoint).landmark;
    return landmark ? " at time " + shortText(*landmark, 6) : "";
}

std::vector<std::string> survivalAssumptions(const Model& model) {
    const auto& plan = partOf<SurvivalPlan>(model.endpoint());
    const bool ratio = model.endpoint().measure == Measure::HazardRatio;
    std::vector<std::string> words = eventTimeAssumptions(model, ratio);
    if (!ratio)
        words.insert(words.begin(),
                     "a landmark of " + (plan.landmark ? spanText(*plan.landmark, model.trial()) : notGiven));
    if (!ratio && plan.followUp)
        words.push_back("follow-up for at most " + spanText(*plan.followUp, model.trial()));
    if (!plan.milestones.empty())
        words.push_back("readings of survival at " + plannedNumbers(plan.milestones) + " " + timeUnit(model.trial()));
    return words;
}

std::string survivalDetail(const Endpoint& endpoint) {
    const auto& plan = partOf<SurvivalPlan>(endpoint);
    if (plan.unit != CountedUnit::Patients || !plan.followUp)
        return atLandmark(endpoint);
    return ", with follow-up for a time of " + shortText(*plan.followUp, 6) + " after the last patient has entered";
}

std::optional<Caveat> extrapolation(const Model& model, const Data& data) {
    const auto* landmark = dynamic_cast<const LandmarkModel*>(&model);
    const auto arms = landmark ? landmark->extrapolatedArms(data) : std::vector<std::size_t>();
    if (arms.empty())
        return std::nullopt;
    const auto only = arms.size() < model.arms() ? std::optional(arms.front()) : std::nullopt;
    return Caveat{"extrapolated",
                  "Survival" + atLandmark(model.endpoint()) + " is extrapolated by the Weibull model: no patient" +
                      (only ? " on " + model.trial().arms[*only] : "") + " has been followed beyond time " +
                      shortText(longestTime(patientsOf(data), only), 4) + "."};
}

std::string projectionNote(const Study& study) {
    const auto& model = dynamic_cast<const HazardRatioModel&>(study.model());
    if (model.isEmpty(study.data()) && !model.countsPatients())
        return "Before any event, the final estimate is taken as normal.";
    const RiskSummary risk = summariseRisk(patientsOf(study.data()));
    const Prospects ahead =
        model.prospects(risk, model.finalSize(study.data()), model.cameAfterEnrolment(study.data()));
    const double effect = model.isEmpty(study.data()) ? 0 : model.estimateOf(study.data()).mean;
    const ScoreOutlook outlook = projectScore(risk, ahead, effect, effect);
    const auto& timing = model.trial().timing;
    std::string note = "It follows the " + countText(std::llround(risk.observed), "patient") + " at risk";
    if (ahead.entrants == 0)
        note += ", with no more entering,";
    else
        note += timing && !timing->accrual.empty() ? ", and those to enter at the planned pace,"
                                                   : ", and those to enter at the pace so far,";
    note += " under proportional hazards.";
    const std::string events = countText(std::llround(risk.events + outlook.events), "event");
    if (!ahead.events)
        return note + " About " + events + " are expected by the end.";
    if (std::llround(outlook.events) < *ahead.events)
        return note + " They can give only about " + events + " in all, so the chances are for an analysis of those.";
    return note;
}

std::string survivalPredictionNote(const Study& study) {
    if (const auto* landmark = dynamic_cast<const LandmarkModel*>(&study.model()))
        return landmark->isEmpty(study.data())
                   ? "Before any patient has entered, the final estimate is taken as normal."
                   : "From " + groupedText(landmark->imputations()) +
                         " simulated completions, with follow-up to time " + shortText(landmark->followUp(), 5) +
                         ". Patients who are lost stay censored; ± is the simulation’s standard error.";
    return projectionNote(study);
}

std::string survivalDesignNote(const Study& study) {
    return "The lines are drawn for a normal estimate with " + designErrorText(study) +
           ". The advice, and the simulated trials, use " +
           (study.endpoint().measure == Measure::HazardRatio ? "Cox’s likelihood." : "the Weibull model.");
}

std::string survivalScenariosNote(const Study& study) {
    const EventTimePlan& plan = partOf<EventTimePlan>(study.endpoint());
    std::vector<std::string> shapes;
    std::ranges::transform(plan.planningShape, std::back_inserter(shapes),
                           [](double shape) { return shortText(shape); });
    return "True times are " + (shapes.empty() ? "exponential" : "Weibull with the shape " + listText(shapes)) +
           (plan.controlMedian ? ", with a median of " + shortText(*plan.controlMedian, 4) + " " +
                                     timeUnit(study.model().trial()) + " on the control."
                               : ".");
}

std::vector<Composer> survivalSections() {
    std::vector<Composer> all = scoreSections({survivalPredictionNote, survivalDesignNote, survivalScenariosNote});
    all.insert(
        all.end(),
        {{"survival", Topic::Estimates, survivalSection, true},
         {.id = "survival-table",
          .topic = Topic::Estimates,
          .compose = survivalTableSection,
          .showsData = true,
          .printed = true},
         {"conditional", Topic::Prediction, landmarkConditionalSection},
         {.id = "hazards", .topic = Topic::Estimates, .compose = hazardsSection, .showsData = true, .printed = true}});
    return all;
}

} // namespace

OutcomeType survivalType() {
    return {.name = "survival",
            .parts = {partForm<ScorePlan>(), partForm<SurvivalPlan>(), partForm<EventTimePlan>(),
                      partForm<WeibullPriors>()},
            .families = {{2,
                          {Measure::HazardRatio},
                          modelOf<HazardRatioModel>,
                          {"Time to an event", "such as death or relapse, by the hazard ratio", "Hazard ratio to beat",
                           "Hazard ratio hoped for", "Events in all", false, 1, 0.7, 330},
                          hazardRatioStarter,
                          {FurtherQuestion::Time, "Control’s median time", 12, setControlMedian}},
                         {1,
                          {Measure::Survival},
                          modelOf<LandmarkModel>,
                          {"Survival at a fixed time", "such as being alive at one year", "Survival to beat",
                           "Survival hoped for", "Patients", true, 0.5, 0.7, 50},
                          landmarkStarter<1>,
                          landmarkQuestion},
                         {2,
                          {Measure::SurvivalDifference},
                          modelOf<LandmarkModel>,
                          {"Survival at a fixed time", "such as being alive at one year, where curves may cross",
                           "Survival expected on control", "Survival hoped for on treatment", "Patients in each arm",
                           true, 0.5, 0.65, 170},
                          landmarkStarter<2>,
                          landmarkQuestion}},
            .words = {.prior = describeSurvivalPrior,
                      .data = describePatients,
                      .method = survivalMethod,
                      .measureDetail = survivalDetail,
                      .caveat = extrapolation,
                      .assumptions = survivalAssumptions},
            .sections = survivalSections,
            .rows = &survivalRows,
            .severalArms = &severalSurvivals,
            .badOutcomes = &eventsWhenLastSeen,
            .addResults = addSurvivalResults};
}

} // namespace midcourse
