#include "core/model/assumption_check.h"

#include "core/model/family.h"
#include "core/trial/limits.h"

namespace midcourse {
namespace {

void checkTiming(const Timing& timing, const Checker& check) {
    const auto& steps = timing.accrual.steps;
    const Checker accrual = check / "accrual";
    accrual.atMost(steps.size(), limits::listItems);
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const auto [from, rate] = steps[i];
        const bool last = i + 1 == steps.size();
        (accrual[i] / "from")
            .that(from < 1e9 && (i == 0 ? from >= 0 : from > steps[i - 1].from),
                  i == 0 ? "must be a time of 0 or more" : "must be later than the step before it", exactText(from));
        (steps.size() == 1 ? accrual : accrual[i] / "rate")
            .that(Range{last ? 1e-9 : 0, 1e9}.contains(rate), last ? "must be above 0" : "must be 0 or more",
                  exactText(rate));
    }
    if (timing.patients)
        (check / "patients")
            .that(*timing.patients >= 1 && *timing.patients <= limits::patients,
                  "must be from 1 to " + groupedText(limits::patients), std::to_string(*timing.patients));
    (check / "dropout")
        .that(Range{0, 1e3}.contains(timing.dropout), "must be a hazard from 0 to 1,000", exactText(timing.dropout));
}

void checkScenario(const Trial& trial, const TrialScenario& scenario, const Checker& check) {
    for (const auto& [name, truth] : scenario.at) {
        const auto endpoint = std::ranges::find(trial.endpoints, name, &Endpoint::name);
        if ((check / "at" / name).that(endpoint != trial.endpoints.end(), "is not the name of an endpoint") &&
            familyOf(trial, *endpoint))
            makeModel(trial, *endpoint)->checkTruth(truth, check / "at" / name);
    }
    if (!scenario.both.empty()) {
        (check / "both").that(!scenario.correlation, "cannot stand beside correlation: give one of them");
        (check / "both").that(scenario.both.size() == trial.arms.size(), "must have one number for each arm");
        for (const double chance : scenario.both)
            (check / "both").that(Range{0, 1}.contains(chance), "must be from 0 to 1", exactText(chance));
    }
    // Several variables cannot all be strongly opposed to each other.
    const double least = -1.0 / std::max<double>(trial.endpoints.size() - 1, 1);
    if (scenario.correlation)
        (check / "correlation")
            .that(Range{least, 1}.contains(*scenario.correlation), "must be from " + exactText(least) + " to 1",
                  exactText(*scenario.correlation));
    (check / "drift").inside(scenario.drift, {-1e50, 1e50});
    (check / "onset")
        .that(Range{0, 1e9}.contains(scenario.onset), "must be a time of 0 or more", exactText(scenario.onset));
}

} // namespace

void checkAssumptions(const Trial& trial, const Checker& check) {
    if (trial.timing)
        checkTiming(*trial.timing, check / "timing");
    const auto& scenarios = trial.scenarios;
    if (!(check / "scenarios").atMost(scenarios.size(), limits::listItems))
        return;
    for (std::size_t i = 0; i < scenarios.size(); ++i) {
        const Checker at = (check / "scenarios")[i];
        if ((at / "name").that(!scenarios[i].name.empty(), "is needed"))
            (at / "name")
                .that(std::ranges::find(scenarios, scenarios[i].name, &TrialScenario::name) == scenarios.begin() + i,
                      "another one already has that name", inQuotes(scenarios[i].name));
        checkScenario(trial, scenarios[i], at);
    }
}

} // namespace midcourse
