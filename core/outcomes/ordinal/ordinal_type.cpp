#include "core/files/json_keys.h"
#include "core/outcomes/ordinal/mean_score_model.h"
#include "core/outcomes/ordinal/odds_model.h"
#include "core/outcomes/ordinal/ordinal_rows.h"
#include "core/outcomes/ordinal/ordinal_sections.h"
#include "core/outcomes/shared/plan_words.h"
#include "core/outcomes/shared/scores/score_sections.h"
#include "core/outcomes/shared/scores/score_starters.h"
#include "core/outcomes/types.h"
#include "core/trial/arms.h"

namespace midcourse {
namespace {

constexpr double usualLevels = 7;

/// Levels that are named, and scored, from 0, and expected to be equally common.
void setLevelCount(Endpoint& endpoint, double count) {
    if (count != std::round(count) || count < 2 || count > limits::levels)
        throw NoResult("A scale has from 2 to " + std::to_string(limits::levels) + " levels.");
    OrdinalPlan& plan = partOf<OrdinalPlan>(endpoint) = {};
    for (int level = 0; level < count; ++level) {
        plan.levels.push_back(std::to_string(level));
        plan.planningShares.push_back(1);
        if (!isRatio(endpoint.measure))
            plan.scores.push_back(level);
    }
}

constexpr FurtherQuestion levelsQuestion{FurtherQuestion::Positive, "Levels on the scale", usualLevels, setLevelCount};

Endpoint oddsStarter(const Intent& intent) {
    Endpoint endpoint = withEffectPriors(intent, typeNamed("ordinal"), Measure::OddsRatio, Size::filled(2, intent.size),
                                         {.name = "Vague", .effect = {{1, OddsModel::vague}}, .note = vagueNote});
    setLevelCount(endpoint, usualLevels);
    return finished(std::move(endpoint), intent);
}

template <std::size_t arms>
Endpoint meanScoreStarter(const Intent& intent) {
    Endpoint endpoint = scoreEndpoint(intent, typeNamed("ordinal"), arms == 1 ? Measure::Mean : Measure::Difference,
                                      {intent.reference, intent.hoped}, Size::filled(arms, intent.size));
    endpoint.priors = {
        {.name = "Vague", .parts = LevelPriors{std::vector(arms, Dirichlet{{0.25}})}, .note = vagueNote}};
    setLevelCount(endpoint, usualLevels);
    return finished(std::move(endpoint), intent);
}

std::string describeDirichlet(const Dirichlet& prior) {
    if (std::ranges::adjacent_find(prior.weights, std::not_equal_to()) == prior.weights.end() && !prior.weights.empty())
        return "Dirichlet(" + shortText(prior.weights.front(), 4) + " at each level)";
    std::vector<std::string> weights(prior.weights.size());
    std::ranges::transform(prior.weights, weights.begin(), [](double weight) { return shortText(weight, 4); });
    return "Dirichlet(" + listText(weights, ", ") + ")";
}

std::string describeLevelPrior(const Endpoint& endpoint, const Prior& prior) {
    if (isRatio(endpoint.measure))
        return describeEffectPrior(endpoint, prior);
    const auto& arms = partOf<LevelPriors>(prior).arms;
    std::vector<std::string> each(arms.size());
    std::ranges::transform(arms, each.begin(), describeDirichlet);
    if (std::ranges::adjacent_find(each, std::not_equal_to()) == each.end())
        each.resize(1);
    return listText(each, " against ", "; ");
}

std::string describeLevels(const Data& summary, std::size_t arm) {
    return countText(summary.n[arm], "patient");
}

void removeEarlierLevels(Data& now, const Data& then, std::size_t arm) {
    auto& counts = partOf<LevelCounts>(now).counts;
    for (std::size_t level = 0; arm < counts.size() && level < counts[arm].size(); ++level)
        counts[arm][level] -= partOf<LevelCounts>(then).at(arm, level);
}

constexpr SeveralArms severalScales{describeLevels, removeEarlierLevels};

std::string describeLevelCounts(const Model& model, const Data& data) {
    const Data summary = model.summary(data);
    return armByArm(model, data, [&](std::size_t arm) { return describeLevels(summary, arm); });
}

std::string ordinalMethod(const Model& model) {
    return isRatio(model.endpoint().measure)
               ? "The odds of a higher level are taken to differ between the arms by one ratio, wherever the scale is "
                 "split. The levels’ shares have a Dirichlet prior worth one patient, and are integrated out. "
                 "Predictions take the estimate to be normal."
               : "Each arm’s shares of the levels have a Dirichlet prior, from which the posterior of its mean score "
                 "follows exactly. Predictions use the first three moments of the final mean.";
}

std::string scaleDetail(const Endpoint& endpoint) {
    const auto& plan = partOf<OrdinalPlan>(endpoint);
    if (plan.levels.size() < 2)
        return "";
    const std::string scale =
        ", on a scale from " + inQuotes(plan.levels.front()) + " to " + inQuotes(plan.levels.back());
    if (isRatio(endpoint.measure))
        return " of a higher level" + scale;
    return (endpoint.measure == Measure::Mean ? " score" : " in mean score") + scale;
}

std::vector<std::string> ordinalAssumptions(const Model& model) {
    const auto& plan = partOf<OrdinalPlan>(model.endpoint());
    const auto& shares = plan.planningShares;
    const std::string whose = hasControl(model.trial()) ? " on the control" : "";
    std::vector<std::string> words{countText(std::ssize(plan.levels), "level")};
    if (!isRatio(model.endpoint().measure))
        words.push_back("scores of " + plannedNumbers(plan.scores));
    if (!shares.empty() && std::ranges::count(shares, shares.front()) == std::ssize(shares)) {
        words.push_back("equal shares at each level" + whose);
    } else {
        const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
        std::vector<double> percents(shares.size());
        std::ranges::transform(shares, percents.begin(),
                               [&](double share) { return total > 0 ? std::round(1000 * share / total) / 10 : 0; });
        words.push_back("shares" + whose + " of " + plannedNumbers(percents, 1, "%"));
    }
    return words;
}

std::string ordinalPredictionNote(const Study& study) {
    return isRatio(study.endpoint().measure)
               ? "The patients to come are taken to follow the same odds ratio, and to spread over the levels as those "
                 "so far."
               : "The chances allow for the shares of the levels being uncertain, so the edges shown are typical ones.";
}

std::string ordinalDesignNote(const Study& study) {
    return "The lines are drawn for a normal estimate with " + designErrorText(study) +
           ". The advice, and the simulated trials, use the counts at each level.";
}

std::string ordinalScenariosNote(const Study& study) {
    const bool planned = !partOf<OrdinalPlan>(study.endpoint()).planningShares.empty();
    return std::string(isRatio(study.endpoint().measure)
                           ? std::string("A true odds ratio") +
                                 (study.endpoint().adjusted() ? ", among patients with like covariates," : "") +
                                 " holds at every split of "
                           : "A true mean score is reached by tilting ") +
           (planned ? "the planned shares of the levels."
                    : "the first look’s shares of the levels, as the plan gives none.");
}

std::vector<Composer> ordinalSections() {
    std::vector<Composer> all = scoreSections({ordinalPredictionNote, ordinalDesignNote, ordinalScenariosNote});
    all.insert(
        all.end(),
        {{.id = "levels", .topic = Topic::Estimates, .compose = levelsSection, .showsData = true, .printed = true},
         {.id = "splits", .topic = Topic::Estimates, .compose = splitsSection, .showsData = true, .printed = true},
         {"level-counts", Topic::Estimates, levelCountsSection, true}});
    return all;
}

} // namespace

OutcomeType ordinalType() {
    constexpr const char* scored = "A mean score on a scale";
    constexpr const char* weighted = "such as a utility-weighted Rankin scale";
    return {.name = "ordinal",
            .parts = {partForm<OrdinalPlan>(), partForm<LevelPriors>(), partForm<LevelCounts>()},
            .families = {{2,
                          {Measure::OddsRatio},
                          modelOf<OddsModel>,
                          {"A level on a scale", "such as the Rankin scale, by the odds of a higher level",
                           "Odds ratio to beat", "Odds ratio hoped for", "Patients in each arm", false, 1, 1.7, 180},
                          oddsStarter,
                          levelsQuestion},
                         {1,
                          {Measure::Mean},
                          modelOf<MeanScoreModel>,
                          {scored, weighted, "Mean to beat", "Mean hoped for", "Patients", false, 3, 3.8, 50},
                          meanScoreStarter<1>,
                          levelsQuestion},
                         {2,
                          {Measure::Difference},
                          modelOf<MeanScoreModel>,
                          {scored, weighted, "Difference to beat", "Difference hoped for", "Patients in each arm",
                           false, 0, 0.6, 190},
                          meanScoreStarter<2>,
                          levelsQuestion}},
            .words = {.prior = describeLevelPrior,
                      .data = describeLevelCounts,
                      .method = ordinalMethod,
                      .measureDetail = scaleDetail,
                      .assumptions = ordinalAssumptions},
            .sections = ordinalSections,
            .rows = &ordinalRows,
            .severalArms = &severalScales,
            .badOutcomes = &worstLevels,
            .addResults = addLevelResults};
}

} // namespace midcourse
