#include "core/trial/scenarios.h"

namespace midcourse {

std::vector<TrialScenario> scenariosOf(const Trial& trial) {
    std::vector<TrialScenario> all = trial.scenarios;
    for (const Endpoint& endpoint : trial.endpoints)
        for (const Scenario& own : endpoint.scenarios) {
            const auto same = std::ranges::find(all, own.name, &TrialScenario::name);
            if (same != all.end())
                same->at.try_emplace(endpoint.name, own.at);
            else if (&endpoint == &trial.endpoints.front())
                all.push_back({own.name, {{endpoint.name, own.at}}});
        }
    return all;
}

std::vector<Scenario> truthsOf(const Trial& trial, const Endpoint& endpoint) {
    std::vector<Scenario> truths;
    for (const TrialScenario& scenario : trial.scenarios)
        if (const auto own = scenario.at.find(endpoint.name); own != scenario.at.end())
            truths.push_back({scenario.name, own->second});
    for (const Scenario& own : endpoint.scenarios)
        if (std::ranges::count(truths, own.name, &Scenario::name) == 0)
            truths.push_back(own);
    return truths;
}

void gatherScenarios(Trial& trial) {
    trial.scenarios = scenariosOf(trial);
    for (Endpoint& endpoint : trial.endpoints)
        std::erase_if(endpoint.scenarios, [&](const Scenario& own) {
            return std::ranges::count(trial.scenarios, own.name, &TrialScenario::name) > 0;
        });
}

} // namespace midcourse
