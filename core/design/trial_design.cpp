#include "core/design/trial_design.h"

#include "core/design/exact/boundaries.h"
#include "core/design/scenarios.h"
#include "core/design/simulation/recruitment.h"
#include "core/model/family.h"
#include "core/trial/scenarios.h"

namespace midcourse {
namespace {

TrialDesign::Part partFor(const Trial& trial, std::size_t endpoint, Looks looks) {
    std::shared_ptr<const Model> model = makeModel(trial, trial.endpoints[endpoint]);
    Protocol protocol(*model, designTimetable(*model, looks));
    return {endpoint, std::move(model), std::move(protocol)};
}

void requirePlan(const TrialDesign& design) {
    if (design.leader().timetable.empty())
        throw Refusal("plan", "", "is needed: boundaries and operating characteristics follow the planned looks");
    requireSomebody(design.leader().timetable);
}

/// The truth of a part other than the subject. One that only keeps time may stand at its cut.
Truth otherTruth(const TrialDesign::Part& part, const TrialScenario* scenario) {
    const Endpoint& endpoint = part.model->endpoint();
    if (scenario && scenario->at.contains(endpoint.name))
        return scenario->at.at(endpoint.name);
    if (part.protocol.rules.empty() && !endpoint.conclusions.empty())
        return nullTruth(*part.model);
    throw MissingAssumption("scenarios", "Give the true value of “" + endpoint.name + "” in " +
                                             (scenario ? "the scenario “" + scenario->name + "”" : "a scenario") +
                                             ", since its rules can stop the trial.");
}

World worldAround(const TrialDesign& design, const Belief& belief, const TrialScenario* scenario) {
    World world;
    for (std::size_t part = 0; part < design.parts.size(); ++part)
        world.beliefs.push_back(part == design.subject ? belief
                                                       : Belief{nullptr, otherTruth(design.parts[part], scenario)});
    if (scenario && design.parts.size() > 1)
        world.correlation = scenario->correlation.value_or(0);
    return world;
}

} // namespace

TrialDesign TrialDesign::whole(const Trial& trial, Looks looks) {
    TrialDesign design{.trial = &trial, .isWhole = true};
    for (std::size_t i = 0; i < trial.endpoints.size(); ++i)
        if (i == 0 || std::ranges::count(trial.endpoints[i].rules, Stop::Harm, &Rule::stop) > 0)
            design.parts.push_back(partFor(trial, i, looks));
    requirePlan(design);
    return design;
}

TrialDesign TrialDesign::alone(const Trial& trial, std::size_t endpoint, Looks looks) {
    TrialDesign design{&trial};
    design.parts.push_back(partFor(trial, endpoint, looks));
    const Endpoint& own = trial.endpoints[endpoint];
    const bool outOfStep =
        own.plan.empty() && hasCalendar(trial) &&
        ((own.delay && own.delay != trial.endpoints.front().delay) || design.model().followsInTime());
    if ((design.leader().timetable.empty() || outOfStep) && endpoint > 0) {
        design.parts.insert(design.parts.begin(), partFor(trial, 0, looks));
        design.parts.front().protocol.rules.clear();
        design.parts.front().protocol.claims.clear();
        design.subject = 1;
    }
    requirePlan(design);
    return design;
}

bool TrialDesign::stopsFor(Stop reason) const {
    return std::ranges::any_of(std::span(parts).first(reason == Stop::Harm ? parts.size() : 1), [&](const Part& part) {
        return std::ranges::count(part.protocol.rules, reason, &Rule::stop) > 0;
    });
}

World worldOf(const TrialDesign& design, const TrialScenario& scenario) {
    const std::string& name = design.model().endpoint().name;
    if (!scenario.at.contains(name))
        throw MissingAssumption("scenarios",
                                "Give the true value of “" + name + "” in the scenario “" + scenario.name + "”.");
    World world = worldAround(design, {nullptr, scenario.at.at(name)}, &scenario);
    world.name = scenario.name;
    world.drift = scenario.drift;
    world.onset = scenario.onset;
    if (design.parts.size() > 1 && design.parts[1].endpoint == 1)
        world.both = scenario.both;
    return world;
}

World worldAt(const TrialDesign& design, const Belief& belief) {
    if (design.parts.size() == 1)
        return worldAround(design, belief, nullptr);
    const std::vector<TrialScenario> scenarios = scenariosOf(*design.trial);
    return worldAround(design, belief, scenarios.empty() ? nullptr : &scenarios.front());
}

World worldWith(const TrialDesign& design, const Belief& belief) {
    const Model& model = design.model();
    const std::string& name = model.endpoint().name;
    const std::vector<TrialScenario> scenarios = scenariosOf(*design.trial);
    const auto withTruth = [&](const Truth& truth) {
        return std::ranges::find_if(
            scenarios, [&](const TrialScenario& each) { return each.at.contains(name) && each.at.at(name) == truth; });
    };
    if (const auto same = withTruth(belief.truth); same != scenarios.end())
        return worldOf(design, *same);
    const bool hopes = design.parts.size() > 1 && design.subject == 0 && !model.endpoint().conclusions.empty();
    const auto hoped = hopes ? withTruth(hopedTruth(model)) : scenarios.end();
    return hoped != scenarios.end() ? worldAround(design, belief, &*hoped) : worldAt(design, belief);
}

std::vector<World> worldsOf(const TrialDesign& design) {
    const Endpoint& subject = design.model().endpoint();
    const bool whole = design.isWhole;
    std::vector<World> worlds;
    for (const TrialScenario& scenario : scenariosOf(*design.trial))
        if (whole || scenario.at.contains(subject.name))
            worlds.push_back(worldOf(design, scenario));
    for (const Scenario& own : whole ? std::span<const Scenario>() : subject.scenarios)
        if (std::ranges::count(worlds, own.name, &World::name) == 0) {
            worlds.push_back(worldWith(design, {nullptr, own.at}));
            worlds.back().name = own.name;
        }
    return worlds;
}

} // namespace midcourse
