#include "core/design/calibration.h"
#include "core/design/exact/boundaries.h"
#include "core/design/scenarios.h"
#include "core/model/outcome_type.h"
#include "core/outcomes/binary/named/phase_two.h"

namespace midcourse {
namespace {

/// By size, the count of toxicities that raises the alarm then or at any size before.
using AlarmCounts = std::map<int, int>;

/// Stopping soon for toxicity is stopping soon for futility in a trial that aims to show tolerability, with the rate to
/// detect as its null: a missed harm is that trial's error, and no false alarm its power. So its search serves.
AlarmCounts earliestAlarms(const Trial& trial, const DesignGoal& goal) {
    const int end = trial.endpoints.front().plan.back().total();
    // The search grows with both the looks and the size, and a count holds between its looks all the same.
    const int mostLooks = std::clamp(5000 / end, 15, 50);
    const double feared = (*goal.alternative)[0];
    Trial mirror{.arms = trial.arms, .endpoints = {{.name = trial.endpoints[1].name, .type = trial.endpoints[1].type}}};
    Endpoint& tolerance = mirror.endpoints.front();
    leadWithPrior(tolerance, "Vague", feared, 1);
    // No guarantee is set below an even chance, so a cut at the feared rate would bar the next final count.
    const double cut = std::min(feared + 1.5 / end, (1 + feared) / 2);
    tolerance.conclusions = {statementOn("Tolerable", Side::Below, cut, 0.9)};
    tolerance.rules = {{.when = Quantity::Posterior, .of = "Tolerable", .below = {{0.05}}}};
    const int step = (end + mostLooks - 1) / mostLooks;
    for (int size = 1 + (end - 1) % step; size <= end; size += step)
        tolerance.plan.push_back({size});
    constexpr double rounding = 1e-13;
    calibrate(mirror, 0, {{{feared}}, 1 - goal.power + rounding, true, goal.nulls.front(), 1 - goal.alpha})
        .applyTo(mirror, 0);

    const TrialDesign design = TrialDesign::alone(mirror, 0);
    const Boundaries found(design.leader());
    int least = static_cast<int>(found.final.conclusions.front().back().high) + 1;
    AlarmCounts counts{{end, least}};
    for (std::size_t look = design.leader().interims(); look-- > 0;)
        if (const Boundary& stops = found.rules.front()[look]; !stops.empty() && stops.front().low < least) {
            least = static_cast<int>(stops.front().low);
            counts[design.leader().size(look)[0]] = least;
        }
    return counts;
}

/// Counts by look end before the final analysis, so the last has a rule of its own.
Trial withAlarmCounts(Trial trial, const AlarmCounts& counts) {
    std::set<int> sizes;
    for (const auto& entry : counts)
        sizes.insert(entry.first);
    // The whole trial is summed only if each of its looks is one of every endpoint's.
    for (const Size& size : trial.endpoints.front().plan)
        sizes.insert(size.total());
    // A list of one count would hold to the end.
    if (sizes.size() == 2)
        sizes.insert(*sizes.rbegin() - 1);
    Endpoint& toxicity = trial.endpoints[1];
    const int last = counts.rbegin()->second;
    const Rule closing{.stop = Stop::Harm, .when = Quantity::Events, .atLeast = {{1.0 * last}}, .every = 1};
    Rule early = closing;
    early.atLeast = {};
    for (const int size : sizes) {
        toxicity.plan.push_back({size});
        if (size < *sizes.rbegin())
            early.atLeast.byLook.emplace_back(counts.lower_bound(size)->second);
    }
    toxicity.rules = counts.size() > 1 ? std::vector{early, closing} : std::vector{closing};
    concludeFrom(trial, 1, last);
    return trial;
}

std::vector<DesignQuestion> toxicityQuestions(const Trial& /*trial*/) {
    return {{"null", "Acceptable rate of toxicity", DesignQuestion::Kind::Chance, 0.2},
            {"hoped", "Rate to detect", DesignQuestion::Kind::Chance, 0.4},
            {"alpha", "False alarms at most", DesignQuestion::Kind::Chance, 0.05}};
}

bool hasOneArmPlan(const Trial& trial) {
    const Endpoint& primary = trial.endpoints.front();
    return trial.arms.size() == 1 && !primary.plan.empty() && !primary.conclusions.empty() &&
           !makeModel(trial, primary)->traits().plansEvents;
}

FoundDesign findToxicity(Trial trial, const DesignAnswers& answers) {
    if (answers["hoped"] < answers["null"])
        throw Refusal("hoped", exactText(answers["hoped"]), "must be above the acceptable rate");
    const auto model = makeModel(trial, trial.endpoints.front());
    const Truth hoped = hopedTruth(*model);
    setTruths(trial, nullTruth(*model), hoped);
    Endpoint& toxicity = secondRate(trial, "Toxicity");
    const std::string name = toxicity.name;
    toxicity.conclusions = {statementOn("Too toxic", Side::Above, answers["null"], 0.95)};
    toxicity.rules = {
        {.stop = Stop::Harm, .when = Quantity::Posterior, .of = "Too toxic", .atLeast = {{0.95}}, .every = 1}};
    leadWithPrior(toxicity, "Vague", answers["null"], 1);
    std::erase_if(trial.scenarios, [&](const TrialScenario& each) { return each.name == "Harm in " + name; });
    for (TrialScenario& scenario : trial.scenarios) {
        scenario.at[name] = {answers["null"]};
        scenario.both = {};
    }
    TrialScenario harmful{"Harm in " + name, trial.scenarios.front().at};
    harmful.at[trial.endpoints.front().name] = hoped;
    harmful.at[name] = {answers["hoped"]};
    trial.scenarios.push_back(std::move(harmful));
    DesignGoal goal{.nulls = {{answers["null"]}},
                    .alpha = answers["alpha"],
                    .alternative = Truth{answers["hoped"]},
                    .power = 0,
                    .harm = true};
    const Calibration rule = calibrate(trial, 1, goal);
    rule.applyTo(trial, 1);
    goal.power = rule.score.power;
    return {trial,
            goal,
            {"As named, one threshold serves after every patient. The primary endpoint’s plan stays as it is."},
            [trial, goal] { return withAlarmCounts(trial, earliestAlarms(trial, goal)); },
            1};
}

} // namespace

NamedDesign toxicityDesign() {
    return {"toxicity",
            "Continuous toxicity monitoring",
            "Adds a rule that is checked after every patient, with a limit on false alarms.",
            hasOneArmPlan,
            blankRate,
            toxicityQuestions,
            findToxicity};
}

} // namespace midcourse
