#include "core/files/json_keys.h"
#include "core/numerics/elicit.h"
#include "core/outcomes/binary/basket/basket_model.h"
#include "core/outcomes/binary/basket/basket_sections.h"
#include "core/outcomes/binary/binary_rows.h"
#include "core/outcomes/binary/binary_sections.h"
#include "core/outcomes/binary/logistic/logistic_model.h"
#include "core/outcomes/binary/named/phase_two.h"
#include "core/outcomes/binary/one_arm_model.h"
#include "core/outcomes/binary/play_the_winner_model.h"
#include "core/outcomes/shared/counts/count_sections.h"
#include "core/outcomes/shared/hierarchy/centres.h"
#include "core/outcomes/shared/hierarchy/hierarchy_sections.h"
#include "core/outcomes/shared/scores/score_sections.h"
#include "core/outcomes/shared/starters.h"
#include "core/outcomes/types.h"
#include "core/report/catalogue.h"
#include "core/trial/arms.h"

namespace midcourse {
namespace {

Endpoint oneArm(const Intent& intent) {
    const double cut = intent.reference;
    Endpoint endpoint = hopefulEndpoint(intent, typeNamed("binary"), Measure::Rate, {cut, intent.hoped}, {intent.size});
    endpoint.priors = {{.name = "Jeffreys", .parts = RatePriors{{jeffreysRate()}}, .note = vagueNote},
                       {.name = "Sceptical",
                        .parts = RatePriors{{{{1, betaFromWorth(cut, 10)}}}},
                        .note = "Centred on the rate to beat, worth 10 patients"},
                       {.name = "Enthusiastic",
                        .parts = RatePriors{{{{1, betaFromWorth(intent.hoped, 10)}}}},
                        .note = "Centred on the rate hoped for, worth 10 patients"}};
    return finished(std::move(endpoint), intent);
}

Endpoint twoArms(const Intent& intent) {
    Endpoint endpoint = plannedEndpoint(intent, Measure::Difference, 0,
                                        intent.playTheWinner ? Size{2 * intent.size} : Size{intent.size, intent.size});
    endpoint.type = typeNamed("binary");
    const double planned = logit(intent.hoped) - logit(intent.reference);
    endpoint.priors = {{.name = "Jeffreys", .parts = RatePriors{{jeffreysRate(), jeffreysRate()}}, .note = vagueNote},
                       {.name = "Sceptical",
                        .effect = {{1, normalFromTail(0, planned, 0.05)}},
                        .parts = RatePriors{.control = jeffreysRate()},
                        .note = scepticalNote},
                       {.name = "Enthusiastic",
                        .effect = {{1, normalFromTail(planned, 0, 0.05)}},
                        .parts = RatePriors{.control = jeffreysRate()},
                        .note = enthusiasticNote}};
    endpoint.scenarios = {{"No benefit", {intent.reference, intent.reference}},
                          {"As hoped", {intent.hoped, intent.reference}}};
    endpoint.regions = regionsBetween(0, std::round((intent.hoped - intent.reference) * 1e9) / 1e9);
    return finished(std::move(endpoint), intent);
}

std::unique_ptr<Model> rateModelOf(const Trial& trial, const Endpoint& endpoint) {
    return std::ranges::any_of(endpoint.priors, borrows) ? modelOf<BasketModel>(trial, endpoint)
                                                         : modelOf<OneArmModel>(trial, endpoint);
}

// Only the primary outcome steers play-the-winner; other endpoints take the arms' sizes as they come.
std::unique_ptr<Model> allocatedModel(const Trial& trial, const Endpoint& endpoint) {
    if (trial.allocation == Allocation::PlayTheWinner && endpoint.name == trial.endpoints.front().name)
        return std::make_unique<PlayTheWinnerModel>(trial, endpoint);
    return endpoint.adjusted() ? modelOf<LogisticModel>(trial, endpoint) : modelOf<TwoArmModel>(trial, endpoint);
}

/// A regression has no rate of an arm to put a prior on, and without one the control's rate needs its own.
void suitPriorsToAdjustment(Trial& trial, std::size_t index) {
    Endpoint& endpoint = trial.endpoints[index];
    for (Prior& prior : endpoint.priors) {
        if (prior.name == "Jeffreys" && !endpoint.findPrior("Vague"))
            renamePrior(trial, index, &prior - endpoint.priors.data(), "Vague");
        if (prior.effect.empty())
            prior = {.name = prior.name, .effect = {{1, LogisticModel::vague}}, .note = vagueNote};
        partOf<RatePriors>(prior) = {.control = endpoint.adjusted() ? BetaMixture() : jeffreysRate()};
    }
}

void makeControlHistorical(Endpoint& endpoint, double rate) {
    for (Size& size : endpoint.plan)
        size[1] = 0;
    endpoint.priors.resize(1);
    endpoint.priors.front().name = "Historical";
    partOf<RatePriors>(endpoint.priors.front()).arms[1] = {{1, {100 * rate, 100 - 100 * rate}}};
    endpoint.priors.front().note = "The control rate is known as well as from 100 earlier patients";
}

std::string describeRates(const Endpoint& /*endpoint*/, const Prior& prior) {
    if (borrows(prior))
        return describeBasket(*partOf<BasketPrior>(prior).exchangeable);
    if (!prior.effect.empty())
        return mixtureText(prior.effect) + " on the log odds ratio";
    const auto& arms = partOf<RatePriors>(prior).arms;
    if (std::ranges::count(arms, arms[0]) == std::ssize(arms))
        return mixtureText(arms[0]) + (arms.size() > 1 ? " in each arm" : "");
    std::vector<std::string> each(arms.size());
    std::ranges::transform(arms, each.begin(), mixtureText<Beta>);
    return arms.size() == 2 ? each[0] + " against " + each[1] : listText(each) + " in turn";
}

std::string describeCounts(const Model& model, const Data& data) {
    return armByArm(model, data,
                    [&](std::size_t arm) { return groupedText(data.events[arm]) + " of " + groupedText(data.n[arm]); });
}

std::string binaryMethod(const Model& model) {
    if (model.endpoint().adjusted())
        return std::string("Outcomes follow a logistic model, with the prior on the arm’s log odds ratio. ") +
               (model.endpoint().measure == Measure::OddsRatio
                    ? ""
                    : "The arms are compared by the mean risk that all the patients would have under each. ") +
               "Predictions take the estimate to be normal, and the patients to come to be like those so far.";
    if (std::ranges::any_of(model.endpoint().priors, borrows))
        return "Each cohort’s count is binomial. Where cohorts borrow, the posterior is found by numerical integration "
               "over their shared mean and spread, and predictions by simulating all their futures together.";
    return !hasControl(model.trial())
               ? "The count is binomial. A Beta prior, or a mixture of them, gives the posterior and the "
                 "beta-binomial prediction in closed form."
               : "Each arm’s count is binomial. The posterior of their comparison is found by numerical "
                 "integration, and predictions by summing over all future counts.";
}

constexpr SeveralArms severalRates{.describe = eventsAmongPatients, .borrows = borrows};

std::string logisticPredictionNote(const Study& /*study*/) {
    return "The patients to come are taken to have covariates like those so far.";
}

std::string logisticDesignNote(const Study& study) {
    return "The lines are drawn for a normal estimate with " + designErrorText(study) + ".";
}

std::string logisticScenariosNote(const Study& study) {
    const auto explained = study.endpoint().adjust.explained;
    return "The rates are means over all patients. The covariates are taken to explain " +
           (explained > 0 ? thresholdText(*explained) : "none") + " of the outcome’s variance.";
}

std::vector<Composer> logisticSections() {
    std::vector<Composer> all = scoreSections({logisticPredictionNote, logisticDesignNote, logisticScenariosNote});
    for (Composer& each : all)
        each.compose = [own = each.compose,
                        sceptics = each.id == "tipping" || each.id == "priors"](const Study& study) {
            // A sceptic's prior is on the odds ratio.
            const bool suits =
                study.endpoint().adjusted() && (!sceptics || study.endpoint().measure == Measure::OddsRatio);
            return suits ? own(study) : std::nullopt;
        };
    return all;
}

std::vector<Composer> countSections() {
    return {{"path", Topic::Overview, ownCohortSection},
            {"borrowing", Topic::Estimates, basketSection},
            {"path", Topic::Overview, countPathSection},
            {"path", Topic::Overview, adviceMapSection},
            {"predictive", Topic::Overview, countEndingSection},
            {"predictive", Topic::Overview, endingMapSection},
            {"arms", Topic::Estimates, armsSection},
            {"centres", Topic::Estimates, centresSection},
            {.id = "centre-table", .topic = Topic::Estimates, .compose = centreTableSection, .printed = true},
            {"boundaries", Topic::Rules, staircaseSection},
            {"stopping-prior", Topic::Evidence, stoppingPriorSection}};
}

std::vector<Composer> binarySections() {
    std::vector<Composer> all = countSections();
    for (Composer& each : all)
        each.compose = [own = each.compose](const Study& study) {
            return study.endpoint().adjusted() ? std::nullopt : own(study);
        };
    std::ranges::move(logisticSections(), std::back_inserter(all));
    return all;
}

} // namespace

OutcomeType binaryType() {
    constexpr const char* title = "Yes or no";
    constexpr const char* example = "such as a response or a complication";
    return {.name = "binary",
            .parts = {partForm<RatePriors>(), partForm<BasketPrior>(), partForm<ByCentre>()},
            .families = {{1,
                          {Measure::Rate},
                          rateModelOf,
                          {title, example, "Rate to beat", "Rate hoped for", "Patients", true, 0.3, 0.5, 50},
                          oneArm},
                         {2,
                          {Measure::Difference, Measure::Ratio, Measure::OddsRatio},
                          allocatedModel,
                          {title, example, "Rate expected on control", "Rate hoped for on treatment",
                           "Patients in each arm", true, 0.3, 0.45, 170},
                          twoArms}},
            .words = {describeRates, describeCounts, binaryMethod, "risk ratio"},
            .sections = binarySections,
            .rows = &binaryRows,
            .yesNo = true,
            .dropBreakdown = [](Data& data) { partOf<ByCentre>(data) = {}; },
            .makeControlHistorical = makeControlHistorical,
            .namedDesigns = phaseTwoDesigns,
            .severalArms = &severalRates,
            .followAdjustment = suitPriorsToAdjustment};
}

} // namespace midcourse
