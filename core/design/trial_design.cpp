#include "core/design/trial_design.h"

#include "core/design/arms/arm_plans.h"
#include "core/design/exact/boundaries.h"
#include "core/design/scenarios.h"
#include "core/design/simulation/recruitment.h"
#include "core/model/family.h"
#include "core/model/keep_arms.h"
#include "core/trial/scenarios.h"

namespace midcourse {
namespace {

TrialDesign::Part partFor(const Trial& trial, std::size_t endpoint, Looks looks) {
    std::shared_ptr<const Model> model = makeModel(trial, trial.endpoints[endpoint]);
    const bool outline = isJudgedByArm(trial);
    if (outline && looks == Looks::AsTheyFell)
        throw NoResult("A trial with several arms is judged only at its planned looks.");
    // The simulation of several arms places the checks for harm itself.
    Timetable timetable =
        outline || partOf<OfOneArm>(model->endpoint()).made ? plannedTimetable(*model) : designTimetable(*model, looks);
    Protocol protocol(*model, std::move(timetable), outline ? Spend::ByArm : Spend::OnTestWhereNeeded);
    return {endpoint, std::move(model), std::move(protocol)};
}

void silence(Protocol& protocol) {
    protocol.rules.clear();
    protocol.claims.clear();
    protocol.noGo.reset();
}

void addArms(TrialDesign& design) {
    design.opensAfter = looksBeforeOpening(*design.trial);
    design.plans = std::make_shared<ArmPlans>(*design.trial);
    for (const Trial& own : design.plans->own) {
        TrialDesign& arm = design.arms.emplace_back(TrialDesign{&own, {}, design.subject, design.isWhole});
        for (const TrialDesign::Part& part : design.parts) {
            Protocol& protocol = arm.parts.emplace_back(partFor(own, part.endpoint, Looks::AsPlanned)).protocol;
            if (part.protocol.rules.empty() && part.protocol.claims.empty())
                silence(protocol);
            // Checks count the patients of all arms.
            for (std::size_t rule = 0; rule < protocol.rules.size(); ++rule)
                protocol.rules[rule].every = part.protocol.rules[rule].every;
        }
    }
}

/// Adds, with no rules of their own, the endpoints that the parts name.
void addNamedParts(TrialDesign& design, Looks looks) {
    const Trial& trial = *design.trial;
    std::set<std::size_t> named;
    for (std::size_t part = design.subject; part < design.parts.size(); ++part)
        named.merge(endpointsBehind(trial, design.parts[part].model->endpoint()));
    if (const auto followed = followedEndpoint(trial))
        named.insert(*followed);
    for (const std::size_t endpoint : named)
        if (std::ranges::count(design.parts, endpoint, &TrialDesign::Part::endpoint) == 0)
            silence(design.parts.emplace_back(partFor(trial, endpoint, looks)).protocol);
    std::ranges::sort(design.parts.begin() + 1 + design.subject, design.parts.end(), {}, &TrialDesign::Part::endpoint);
    requirePlan(design.leader().timetable);
    if (isJudgedByArm(trial))
        addArms(design);
}

/// The truth of a part other than the subject. One that only keeps time may stand at its cut.
Truth otherTruth(const TrialDesign& design, std::size_t part, const TrialScenario* scenario) {
    const Model& model = *design.parts[part].model;
    const Endpoint& endpoint = model.endpoint();
    if (scenario && scenario->at.contains(endpoint.name))
        return scenario->at.at(endpoint.name);
    if (part < design.subject && !endpoint.conclusions.empty() && !design.interlocks())
        return nullTruth(model);
    throw MissingAssumption("scenarios", "Give the true value of “" + endpoint.name + "” in " +
                                             (scenario ? "the scenario “" + scenario->name + "”" : "a scenario") +
                                             ", since the trial’s course depends on it.");
}

World worldAround(const TrialDesign& design, const Belief& belief, const TrialScenario* scenario) {
    World world{.beliefs = std::vector(design.parts.size(), belief)};
    for (std::size_t part = 0; part < design.parts.size(); ++part)
        if (part != design.subject)
            world.beliefs[part] = {nullptr, otherTruth(design, part, scenario)};
    if (scenario && design.parts.size() > 1)
        world.correlation = scenario->correlation.value_or(0);
    return world;
}

/// Every judged arm at this value of the measure.
Truth truthIn(const TrialDesign& design, std::size_t part, double value, Truth like) {
    const Model& model = *design.parts[part].model;
    for (std::size_t arm = 0; arm < design.arms.size(); ++arm)
        like = withArmAt(like, arm, truthIn(design.arms[arm], part, value, truthOfArm(model, like, arm)));
    return design.byArm() ? like : model.truthWith(value, like);
}

const char* nullName(const TrialDesign& design) {
    if (!design.byArm())
        return "At the cut";
    return design.protocol().aim().best ? "All arms alike" : "Every arm at the cut";
}

/// The subject's aim, if it rests on other endpoints too.
const Claim* jointAim(const TrialDesign& design) {
    const auto& claims = design.protocol().claims;
    return !claims.empty() && reachesBeyond(claims.front(), design.model().endpoint()) ? claims.data() : nullptr;
}

/// The first scenario in which most of the aim's statements are true, as it wants them.
World hopefulWorld(const TrialDesign& design, const Claim& aim) {
    std::optional<World> best;
    std::ptrdiff_t most = 0;
    for (const TrialScenario& scenario : scenariosOf(*design.trial)) {
        World world = worldOf(design, scenario);
        const auto isTrue = [&](const Claim& statement) {
            const std::size_t part = design.partOf(statement, design.subject);
            return holdsAt(statement, design.parts[part].model->measureOf(world.beliefs[part].truth));
        };
        const auto hoped = std::ranges::count_if(
            statementsOf(aim), [&](const Behind& each) { return isTrue(*each.statement) != each.denied; });
        if (*judged(aim, isTrue) && hoped > most) {
            most = hoped;
            best = std::move(world);
        }
    }
    if (!best)
        throw MissingAssumption("scenarios", "Give a scenario in which every endpoint of “" +
                                                 design.model().endpoint().conclusions.front().name + "” is as hoped.");
    return *best;
}

/// The hopeful world with some parts at the cuts of their statements; a scenario that says the same takes its place.
World withPartsAtCut(const TrialDesign& design, World world, const std::map<std::size_t, const Claim*>& parts) {
    world.both = {};
    world.name.clear();
    for (const auto& [part, statement] : parts) {
        const Model& model = *design.parts[part].model;
        world.beliefs[part].truth = truthIn(design, part, statement->cut, world.beliefs[part].truth);
        world.name += (world.name.empty() ? "" : " and ") + model.endpoint().name;
    }
    world.name += parts.size() == 1 ? " at its cut" : " at their cuts";
    for (const TrialScenario& scenario : scenariosOf(*design.trial))
        if (World named = worldOf(design, scenario); named.beliefs == world.beliefs)
            return named;
    return world;
}

} // namespace

TrialDesign TrialDesign::whole(const Trial& trial, Looks looks) {
    TrialDesign design{.trial = &trial, .isWhole = true};
    for (std::size_t i = 0; i < trial.endpoints.size(); ++i)
        if (i == 0 || trial.endpoints[i].stopsFor(Stop::Harm))
            design.parts.push_back(partFor(trial, i, looks));
    addNamedParts(design, looks);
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
        silence(design.parts.front().protocol);
        design.subject = 1;
    }
    addNamedParts(design, looks);
    return design;
}

void TrialDesign::edit(std::size_t part, const std::function<void(Protocol&)>& change) {
    change(parts[part].protocol);
    for (TrialDesign& arm : arms)
        arm.edit(part, change);
}

bool TrialDesign::stopsFor(Stop reason) const {
    return std::ranges::any_of(std::span(parts).first(reason == Stop::Harm ? parts.size() : 1), [&](const Part& part) {
        return std::ranges::count(part.protocol.rules, reason, &Rule::stop) > 0;
    });
}

bool TrialDesign::interlocks() const {
    return parts.size() > 1 && std::ranges::any_of(parts, [&](const Part& part) {
               const Protocol& protocol = part.protocol;
               return protocol.reachesBeyond() ||
                      (&part == parts.data() && std::ranges::any_of(protocol.claims, [&](const Claim& claim) {
                          return reachesBeyond(claim, part.model->endpoint());
                      }));
           });
}

std::size_t TrialDesign::partOf(const Claim& statement, std::size_t owner) const {
    const auto named = [&](const Part& part) { return part.model->endpoint().name == statement.other->name; };
    if (!statement.other)
        return owner;
    const auto found = std::ranges::find_if(parts, named);
    if (found == parts.end())
        throw NoResult("A locked look used “" + statement.other->name + "”, which the plan no longer names.");
    return found - parts.begin();
}

World withNesting(const TrialDesign& design, World world) {
    if (!isNested(*design.trial) || design.parts.size() < 2 || design.parts[0].endpoint != 0 ||
        design.parts[1].endpoint != 1 || world.beliefs[0].prior || world.beliefs[1].prior)
        return world;
    world.correlation = 0;
    world.both = {};
    for (std::size_t arm = 0; arm < design.trial->arms.size(); ++arm)
        world.both.push_back(std::min(world.beliefs[0].truth[arm], world.beliefs[1].truth[arm]));
    return world;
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
    return withNesting(design, std::move(world));
}

World worldAt(const TrialDesign& design, const Belief& belief) {
    if (design.parts.size() == 1)
        return worldAround(design, belief, nullptr);
    const std::vector<TrialScenario> scenarios = scenariosOf(*design.trial);
    return worldAround(design, belief, scenarios.empty() ? nullptr : &scenarios.front());
}

World worldWith(const TrialDesign& design, const Belief& belief) {
    if (const Claim* aim = jointAim(design)) {
        World world = hopefulWorld(design, *aim);
        if (std::exchange(world.beliefs[design.subject], belief) != belief)
            world = {.beliefs = world.beliefs, .correlation = world.correlation};
        return world;
    }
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

World hopefulWorld(const TrialDesign& design) {
    const Claim* aim = jointAim(design);
    return aim ? hopefulWorld(design, *aim) : worldWith(design, {nullptr, hopedTruth(design.model())});
}

std::vector<World> errorWorlds(const TrialDesign& design) {
    const Model& model = design.model();
    const Claim* aim = jointAim(design);
    if (!aim) {
        const Truth null = nullTruth(model);
        std::vector<World> worlds{worldWith(design, {nullptr, null})};
        if (const auto upper = design.protocol().aim().upTo)
            worlds.push_back(worldWith(design, {nullptr, truthIn(design, design.subject, *upper, null)}));
        for (World& world : worlds)
            if (world.name.empty())
                world.name = &world == worlds.data() ? nullName(design) : "At the upper cut";
        return worlds;
    }
    const World hopeful = hopefulWorld(design, *aim);
    const std::vector<Behind> statements = statementsOf(*aim);
    std::map<std::size_t, const Claim*> leads;
    for (const Behind& each : statements)
        leads.try_emplace(design.partOf(*each.statement, design.subject), each.statement);
    const auto atCut = [&](unsigned chosen) {
        std::map<std::size_t, const Claim*> some;
        std::ranges::copy_if(leads, std::inserter(some, some.end()),
                             [&, bit = 0U](const auto&) mutable { return (chosen >> bit++) & 1U; });
        return some;
    };
    const auto fails = [&](unsigned chosen) {
        const auto some = atCut(chosen);
        return !*judged(*aim, [&](const Claim& statement) {
            return some.contains(design.partOf(statement, design.subject)) ==
                   std::ranges::find(statements, &statement, &Behind::statement)->denied;
        });
    };
    const unsigned every = (1U << leads.size()) - 1;
    std::vector<World> worlds{withPartsAtCut(design, hopeful, leads)};
    for (unsigned chosen = 1; chosen < every; ++chosen) {
        bool needsAll = fails(chosen);
        for (unsigned bit = 1; needsAll && bit <= chosen; bit <<= 1)
            needsAll = (chosen & bit) == 0 || !fails(chosen ^ bit);
        if (needsAll)
            worlds.push_back(withPartsAtCut(design, hopeful, atCut(chosen)));
    }
    return worlds;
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
