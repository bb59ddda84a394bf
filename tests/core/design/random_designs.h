#pragma once

#include "core/design/judge.h"
#include "core/model/outcome_type.h"
#include "core/model/validation.h"
#include "core/numerics/random.h"
#include "core/outcomes/diagnosis/diagnosis_keys.h"
#include "core/outcomes/normal/normal_keys.h"
#include "core/outcomes/shared/scores/score_keys.h"
#include "core/outcomes/shared/simulated/event_time_keys.h"
#include "core/outcomes/table/table_keys.h"
#include "core/trial/scenarios.h"
#include "tests/core/support.h"

namespace midcourse {

inline std::vector<const Family*> everyFamily() {
    std::vector<const Family*> all;
    for (const OutcomeType& type : outcomeTypes())
        for (const Family& family : type.families)
            all.push_back(&family);
    return all;
}

/// A family's starter with a size, looks and rules drawn by lot, and all that its simulation must be told.
struct RandomDesign {
    Trial trial;
    std::vector<Truth> truths; ///< at the cut, and as hoped

    RandomDesign(const Family& family, int seed, bool predictive) {
        Random random(seed, 0, 0);
        const auto between = [&](double low, double high) { return std::lerp(low, high, random.uniform()); };
        const Guide& guide = family.guide;
        const int size = static_cast<int>(guide.size * between(0.8, 1.2));
        trial.arms = {"A", "B"};
        trial.arms.resize(family.arms);
        trial.endpoints = {
            family.starter({"Outcome", guide.hoped > guide.reference, guide.reference, guide.hoped, size})};
        Endpoint& endpoint = trial.endpoints[0];
        const Size end = endpoint.plan.back();
        endpoint.plan = {end, end, end};
        for (std::size_t look = 0; look < 2; ++look) {
            const double share = between(0.4, 0.5) + 0.3 * look;
            for (std::size_t arm = 0; arm < end.size(); ++arm)
                endpoint.plan[look][arm] = static_cast<int>(end[arm] * share);
        }
        const std::string aim = endpoint.conclusions.front().name;
        endpoint.conclusions.front().guarantee = between(0.9, 0.98);
        endpoint.rules = {
            {.stop = Stop::Efficacy, .when = Quantity::Posterior, .of = aim, .atLeast = {{between(0.98, 0.998)}}},
            {.stop = Stop::Futility,
             .when = predictive ? Quantity::Predictive : Quantity::Posterior,
             .of = aim,
             .below = {{predictive ? between(0.03, 0.2) : between(0.2, 0.6)}}},
            {.stop = Stop::Harm,
             .when = Quantity::Posterior,
             .of = endpoint.conclusions.back().name,
             .atLeast = {{between(0.9, 0.97)}}}};
        const auto model = makeModel(trial, endpoint);
        const auto takes = [&](std::string_view key) {
            return std::ranges::count(model->traits().endpointKeys, key) > 0;
        };
        if (takes("planning_sd"))
            partOf<NormalPlan>(endpoint).planningSd = {std::abs(guide.hoped - guide.reference) * std::sqrt(size) / 4};
        else if (takes("unit_sd") && !model->followsInTime())
            partOf<ScorePlan>(endpoint).unitSd = 2;
        if (takes("planning_cells"))
            partOf<TablePlan>(endpoint).planningCells = {0.2, 0.2, 0.2, 0.4};
        if (takes("planning_rates"))
            partOf<DiagnosisPlan>(endpoint).planningRates = {0.3, 0.8, 0.2};
        if (model->traits().plansEvents && model->followsInTime())
            partOf<EventTimePlan>(endpoint).controlMedian = 300;
        if (model->followsInTime())
            trial.timing = {TimeUnit::Days, {{{0, end.total() / 1500.0}}}, 2 * end.total()};
        for (const Scenario& scenario : truthsOf(trial, endpoint))
            truths.push_back(scenario.at);
        if (truths.empty())
            truths = {{guide.reference}, {guide.hoped}};
        requireValid(trial);
    }
};

/// The advice that the program gives at each look of a simulated trial, as if it were real.
inline std::vector<std::optional<Guidance>> adviceOn(Trial trial, const std::vector<Look>& looks) {
    trial.looks = looks;
    requireValid(trial);
    std::vector<std::optional<Guidance>> advice;
    advice.reserve(looks.size());
    for (std::size_t look = 0; look < looks.size(); ++look)
        advice.push_back(Results(trial, {.look = look}).guidance);
    return advice;
}

/// What a design's figures ask for, or a text that says there was nothing.
template <class Action>
std::string questionOf(const Action& action) {
    try {
        action();
    } catch (const MissingAssumption& missing) {
        return missing.what();
    }
    return "(nothing)";
}

/// Four standard errors of a share of so many trials.
inline double simulationMargin(double chance, int trials) {
    return 4 * std::sqrt(chance * (1 - chance) / trials) + 2.0 / trials;
}

} // namespace midcourse
