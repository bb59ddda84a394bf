#include "core/model/arm_edits.h"

#include "core/model/keep_arms.h"
#include "core/model/outcome_type.h"
#include "core/trial/history.h"
#include "core/trial/scenarios.h"

#include <utility>

namespace midcourse {
namespace {

/// For truths, which have a value for each arm, or for each but the control.
void chooseTruth(Truth& truth, const ArmChoice& choice, bool control) {
    (truth.size() == choice.of || !control ? choice : choice.withoutLast()).apply(truth);
}

/// All of the plan but its sizes. A rule's truth that stands for every arm alike stays.
void chooseInPlan(Trial& trial, const ArmChoice& choice) {
    const bool control = hasControl(trial);
    const std::vector<std::string> names = std::exchange(trial.arms, {});
    for (const std::size_t arm : choice.kept)
        trial.arms.push_back(names[arm]);
    std::erase_if(trial.opens, [&](const auto& entry) { return std::ranges::count(trial.arms, entry.first) == 0; });
    if (trial.subjects)
        keepArms(trial.subjects->source, choice);
    for (TrialScenario& scenario : trial.scenarios) {
        choice.apply(scenario.both);
        for (auto& entry : scenario.at)
            chooseTruth(entry.second, choice, control);
    }
    for (Endpoint& endpoint : trial.endpoints) {
        keepArms(endpoint.parts, typeid(Endpoint), choice);
        for (Prior& prior : endpoint.priors)
            keepArms(prior, choice);
        for (Scenario& scenario : endpoint.scenarios)
            chooseTruth(scenario.at, choice, control);
        if (endpoint.source)
            keepArms(*endpoint.source, choice);
        for (Rule& rule : endpoint.rules)
            for (Rule* condition : choice.of > 2 ? rule.conditions() : std::vector<Rule*>()) {
                if (condition->at && condition->at->truth.size() > 1)
                    chooseTruth(condition->at->truth, choice, control);
                if (condition->spending && condition->spending->null.size() > 1)
                    chooseTruth(condition->spending->null, choice, control);
            }
    }
}

/// Totals keep their proportion to the number of arms.
void chooseSizes(Trial& trial, const ArmChoice& choice, bool totalsAreFixed) {
    const auto choose = [&](Size& size) {
        if (size.size() == 1 && choice.of > 1 && !totalsAreFixed)
            size[0] = static_cast<int>(
                std::lround(1.0 * size[0] * static_cast<double>(choice.kept.size()) / static_cast<double>(choice.of)));
        else
            choice.apply(size);
    };
    for (Endpoint& endpoint : trial.endpoints) {
        std::ranges::for_each(endpoint.plan, choose);
        choose(endpoint.lag);
    }
}

/// The looks that are locked keep the arms that they had.
void chooseInData(Trial& trial, const ArmChoice& choice) {
    for (Look& look : trial.looks)
        for (const Endpoint& endpoint : trial.endpoints) {
            if (look.locked || !look.find(endpoint.name))
                continue;
            Data& data = look.data.at(endpoint.name);
            if (data.patients && data.patients->arm.empty())
                data.patients->arm.assign(data.patients->time.size(), 1);
            keepArms(data, endpoint, choice);
        }
    for (Look& look : trial.looks)
        if (look.conduct && !look.locked)
            for (int& arm : look.conduct->patients.arm) {
                const auto* place = std::ranges::find(choice.kept, static_cast<std::size_t>(arm - 1));
                arm = place == choice.kept.end() ? 0 : static_cast<int>(place - choice.kept.begin()) + 1;
            }
    const auto placeOf = [&](const LoggedPatient& patient) {
        return std::ranges::find(choice.kept, static_cast<std::size_t>(patient.arm - 1));
    };
    std::erase_if(trial.log, [&](const LoggedPatient& patient) { return placeOf(patient) == choice.kept.end(); });
    for (LoggedPatient& patient : trial.log)
        patient.arm = static_cast<int>(placeOf(patient) - choice.kept.begin()) + 1;
}

Size spreadEvenly(int total, std::size_t arms) {
    return Size::filled(arms, static_cast<int>(std::lround(1.0 * total / static_cast<double>(arms))));
}

} // namespace

bool canAddArm(const Trial& trial) {
    return trial.arms.size() < limits::arms && trial.allocation.way != Allocation::PlayTheWinner &&
           std::ranges::all_of(
               trial.endpoints,
               [&](const Endpoint& endpoint) {
                   return typeOf(endpoint).severalArms && comparesArms(endpoint.measure) == hasControl(trial);
               });
}

void addArm(Trial& trial, const std::string& name, std::size_t looksPassed) {
    const std::size_t place = judgedArms(trial);
    const std::size_t count = trial.arms.size();
    const auto with = [&](std::size_t added) {
        ArmChoice choice{count, {}};
        for (std::size_t arm = 0; arm <= count; ++arm)
            choice.kept.push_back(arm == place ? added : arm - (arm > place ? 1 : 0));
        return choice;
    };
    chooseInData(trial, with(count));
    chooseSizes(trial, with(0), looksPassed > 0);
    chooseInPlan(trial, with(0));
    trial.arms[place] = name;
    const auto nameValue = [&](Source& source) {
        if (source.arm && source.arm->values.size() == trial.arms.size())
            source.arm->values[place] = {name};
    };
    if (trial.subjects)
        nameValue(trial.subjects->source);
    for (Endpoint& endpoint : trial.endpoints) {
        // A table of one arm had no column for it, so it must be mapped again.
        if (endpoint.source && count == 1 && !endpoint.source->arm)
            endpoint.source.reset();
        if (endpoint.source)
            nameValue(*endpoint.source);
        auto& plan = endpoint.plan;
        if (looksPassed == 0 || plan.size() < 2 || plan.front().size() == 1)
            continue;
        const int missed = plan[std::min(looksPassed, plan.size() - 1) - 1][0];
        for (Size& size : plan)
            size[place] = std::max(size[0] - missed, 0);
    }
}

bool canRemoveArm(const Trial& trial, std::size_t arm) {
    return judgedArms(trial) > 1 && arm < judgedArms(trial) && lockedLooks(trial) == 0;
}

void removeArm(Trial& trial, std::size_t arm) {
    ArmChoice choice{trial.arms.size(), {}};
    for (std::size_t other = 0; other < choice.of; ++other)
        if (other != arm)
            choice.kept.push_back(other);
    if (choice.kept.size() == 1)
        setAllocationWay(trial, Allocation::Fixed);
    for (Look& look : trial.looks) {
        std::erase(look.closed, trial.arms[arm]);
        if (judgedArms(trial) == 2)
            look.closed.clear();
    }
    chooseInData(trial, choice);
    chooseSizes(trial, choice, false);
    chooseInPlan(trial, choice);
    if (!isJudgedByArm(trial))
        trial.opens.clear();
}

void setAllocationWay(Trial& trial, Allocation::Way way) {
    if (trial.allocation.way == way)
        return;
    trial.allocation = way;
    for (Endpoint& endpoint : trial.endpoints) {
        const std::size_t width = makeModel(trial, endpoint)->traits().planWidth;
        for (Size& size : endpoint.plan)
            size = size.size() == width ? size : spreadEvenly(size.total(), width);
        if (!endpoint.lag.empty() && endpoint.lag.size() != width)
            endpoint.lag = spreadEvenly(endpoint.lag.total(), width);
    }
}

Trial firstComparison(const Trial& trial) {
    if (!isJudgedByArm(trial))
        return trial;
    Trial first{.arms = trial.arms,
                .allocation = trial.allocation,
                .seed = trial.seed,
                .timing = trial.timing,
                .endpoints = trial.endpoints,
                .scenarios = trial.scenarios};
    ArmChoice choice{trial.arms.size(), {0}};
    if (hasControl(trial))
        choice.kept.push_back(choice.of - 1);
    setAllocationWay(first, Allocation::Fixed);
    chooseSizes(first, choice, false);
    chooseInPlan(first, choice);
    for (Endpoint& endpoint : first.endpoints) {
        endpoint.source.reset();
        partOf<OfOneArm>(endpoint).made = true;
    }
    for (Endpoint& endpoint : first.endpoints) {
        const std::size_t width = makeModel(first, endpoint)->traits().planWidth;
        for (Size& size : endpoint.plan)
            size = size.size() == width ? size : Size{size.total()};
    }
    return first;
}

Trial withArms(Trial one, const std::vector<std::string>& names) {
    for (const std::string& name : std::span(names).subspan(1))
        addArm(one, name);
    const double factor = static_cast<double>(one.arms.size()) / (hasControl(one) ? 2 : 1);
    if (one.timing && one.timing->patients)
        one.timing->patients = static_cast<int>(std::lround(factor * *one.timing->patients));
    for (Endpoint& endpoint : one.endpoints)
        for (Rule& rule : endpoint.rules)
            if (rule.every)
                rule.every = static_cast<int>(std::lround(factor * *rule.every));
    if (const std::string& primary = one.endpoints.front().name; names.size() > 1 && one.scenarios.size() > 1) {
        TrialScenario alone = one.scenarios.front();
        alone.name = "One arm as hoped";
        alone.at.at(primary)[0] = one.scenarios[1].at.at(primary)[0];
        one.scenarios.insert(one.scenarios.begin() + 2, std::move(alone));
    }
    return one;
}

Trial withLastEndpointOf(Trial trial, const Trial& first) {
    Trial all{.arms = first.arms, .endpoints = {first.endpoints.back()}};
    while (all.arms.size() < trial.arms.size())
        addArm(all, std::to_string(all.arms.size()));
    setAllocationWay(all, trial.allocation.way);
    const std::string& name = trial.endpoints.emplace_back(all.endpoints.front()).name;
    trial.timing = first.timing;
    gatherScenarios(trial);
    for (const TrialScenario& scenario : first.scenarios) {
        const auto same = std::ranges::find(trial.scenarios, scenario.name, &TrialScenario::name);
        TrialScenario& own =
            same == trial.scenarios.end() ? trial.scenarios.emplace_back(TrialScenario{scenario.name, {}}) : *same;
        for (const auto& [endpoint, truth] : scenario.at)
            if (endpoint == name || !own.at.contains(endpoint))
                own.at[endpoint] = truthOfAll(trial, truth);
    }
    return trial;
}

Truth truthOfAll(const Trial& trial, const Truth& one) {
    if (!isJudgedByArm(trial))
        return one;
    Truth all = Truth::filled(judgedArms(trial), one[0]);
    if (one.size() == 2)
        all.push_back(one[1]);
    return all;
}

} // namespace midcourse
