#include "core/design/trial_edits.h"

#include "core/design/scenarios.h"
#include "core/trial/scenarios.h"

namespace midcourse {
namespace {

/// The scenario in which the primary endpoint meets its aim, or else the last. A trial with none is given two.
std::optional<std::size_t> hopefulScenario(Trial& trial) {
    const Endpoint& primary = trial.endpoints.front();
    const auto model = makeModel(trial, primary);
    const auto hoped = primary.conclusions.empty() ? std::nullopt : ifDefined([&] { return hopedTruth(*model); });
    if (trial.scenarios.empty() && hoped)
        trial.scenarios = {{"No benefit", {{primary.name, nullTruth(*model)}}}, {"As hoped", {{primary.name, *hoped}}}};
    if (trial.scenarios.empty())
        return std::nullopt;
    const auto hopes = [&](const TrialScenario& each) {
        return each.at.contains(primary.name) && each.at.at(primary.name) == hoped;
    };
    return std::find_if(trial.scenarios.begin(), trial.scenarios.end() - 1, hopes) - trial.scenarios.begin();
}

/// A result on the wrong side of no effect, or of a margin beyond that, is harm and not a mere lack of benefit.
void watchForHarm(Endpoint& endpoint) {
    const bool higher = endpoint.favourableSide() == Side::Above;
    const double aim = endpoint.conclusions.front().cut();
    const double noEffect = noEffectOf(endpoint.measure);
    const double cut = higher ? std::min(aim, noEffect) : std::max(aim, noEffect);
    Conclusion harmful{.name = "Harmful", .guarantee = 0.975};
    (higher ? harmful.below : harmful.above) = cut;
    endpoint.conclusions.push_back(harmful);
    endpoint.rules.push_back(
        {.stop = Stop::Harm, .when = Quantity::Posterior, .of = harmful.name, .atLeast = {{0.99}}});
    auto& [cuts, labels] = endpoint.regions;
    (higher ? labels.front() : labels.back()) = cut == aim ? "Harm" : "Too little benefit";
    if (cut != aim) {
        cuts.insert(higher ? cuts.begin() : cuts.end(), cut);
        labels.insert(higher ? labels.begin() : labels.end(), "Harm");
    }
}

} // namespace

int usualPatientsBetweenChecks(const Trial& trial) {
    constexpr double mostChecks = 10;
    const Endpoint& primary = trial.endpoints.front();
    if (primary.plan.empty())
        return 0;
    const int patients = makeModel(trial, primary)->traits().plansEvents
                             ? trial.timing.value_or(Timing()).patients.value_or(0)
                             : primary.plan.back().total();
    for (int decade = 1; patients > 0; decade *= 10)
        for (const int step : {decade, 2 * decade, 5 * decade})
            if (step * mostChecks > patients)
                return step;
    return 0;
}

void addEndpoint(Trial& trial, const Family& family, const Intent& intent) {
    Endpoint endpoint = family.starter(intent);
    if (intent.answer)
        family.question.apply(endpoint, *intent.answer);
    if (intent.allocationRatio != 1 &&
        std::ranges::count(family.model(trial, endpoint)->traits().endpointKeys, "allocation_ratio") > 0)
        endpoint.allocationRatio = intent.allocationRatio;
    if (trial.endpoints.empty() && family.arms > 1 && !intent.safety)
        watchForHarm(endpoint);
    for (Rule& rule : endpoint.rules)
        rule.every = rule.stop == Stop::Harm ? intent.checkEvery : std::nullopt;
    gatherScenarios(trial);
    if (const auto hopeful = trial.endpoints.empty() ? std::nullopt : hopefulScenario(trial)) {
        const std::vector<Scenario> own = std::exchange(endpoint.scenarios, {});
        for (TrialScenario& scenario : trial.scenarios) {
            scenario.at[endpoint.name] = own.front().at;
            // More endpoints cannot all be as strongly opposed to each other.
            if (scenario.correlation)
                scenario.correlation = std::max(*scenario.correlation, -1.0 / trial.endpoints.size());
        }
        if (intent.safety) {
            const TrialScenario like = trial.scenarios[*hopeful];
            trial.scenarios.push_back({unusedName(trial.scenarios, "Harm in " + endpoint.name), like.at});
        }
        (intent.safety ? trial.scenarios.back() : trial.scenarios[*hopeful]).at[endpoint.name] = own.back().at;
    }
    trial.endpoints.push_back(std::move(endpoint));
    gatherScenarios(trial);
}

void removeEndpoint(Trial& trial, std::size_t endpoint) {
    const std::string name = trial.endpoints[endpoint].name;
    trial.endpoints.erase(trial.endpoints.begin() + endpoint);
    for (Endpoint& other : trial.endpoints)
        other.includesPrimary = other.includesPrimary && endpoint > 1;
    // What still names the endpoint is left for the user to settle: validation points to it.
    for (Look& look : trial.looks)
        look.data.erase(name);
    for (TrialScenario& scenario : trial.scenarios) {
        scenario.at.erase(name);
        if (endpoint == 1)
            scenario.both = {};
        if (trial.endpoints.size() == 1)
            scenario.correlation.reset();
    }
    std::erase_if(trial.scenarios, [&](const TrialScenario& scenario) {
        return scenario.at.empty() || scenario.name == "Harm in " + name;
    });
}

} // namespace midcourse
