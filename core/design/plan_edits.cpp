#include "core/design/plan_edits.h"

#include "core/design/scenarios.h"
#include "core/model/arm_edits.h"
#include "core/model/family.h"
#include "core/trial/scenarios.h"

namespace midcourse {
namespace {

Conclusion statedBeyond(const Endpoint& endpoint, const std::string& name, Side side, double cut, double guarantee) {
    return statementOn(unusedName(endpoint.conclusions, name), side, cut, guarantee);
}

bool hasCut(const Endpoint& endpoint) {
    return !endpoint.conclusions.empty() && !endpoint.aim().best;
}

double plausibleCut(const Trial& trial, std::size_t index) {
    const Trial one = firstComparison(trial);
    return makeModel(one, one.endpoints[index])->measureOf(plausibleTruth(one, index));
}

/// A round value so far along the way from the aim's cut to the hope. It may be a negative part of the way.
double towardsHope(const Trial& trial, std::size_t index, double part) {
    if (isJudgedByArm(trial))
        return towardsHope(firstComparison(trial), index, part);
    const auto model = makeModel(trial, trial.endpoints[index]);
    const Unbounding scale{model->traits().support};
    const double cut = plausibleCut(trial, index);
    const auto hoped = !hasCut(trial.endpoints[index])
                           ? std::nullopt
                           : ifDefined([&] { return model->measureOf(hopedTruth(*model)); });
    const double step = hoped ? scale.toLine(*hoped) - scale.toLine(cut) : 1;
    const Range support = model->traits().support;
    double value = scale.fromLine(scale.toLine(cut) + part * step);
    if (hoped && !isRatio(trial.endpoints[index].measure))
        if (const double even = std::lerp(cut, *hoped, part); support.low < even && even < support.high)
            value = even;
    const double room = std::min({std::abs(value - cut), value - support.low, support.high - value});
    return std::isfinite(room) && room > 0 ? roundValue(value, room / 2) : cut;
}

/// The plain conclusion that lies on the side which is bad for patients, or null.
const Conclusion* fearedConclusion(const Endpoint& endpoint) {
    const auto found = std::ranges::find_if(endpoint.conclusions, [&](const Conclusion& each) {
        return !each.compound() && !each.between() && !each.best && each.side() != endpoint.favourableSide();
    });
    return found == endpoint.conclusions.end() ? nullptr : &*found;
}

double usualThreshold(Stop stop, Quantity when, bool wantsEvidence) {
    if (!wantsEvidence)
        return when == Quantity::PValue ? 0.5 : 0.05;
    if (when == Quantity::PValue)
        return stop == Stop::Efficacy ? 0.001 : 0.01;
    return stop == Stop::Efficacy ? 0.995 : 0.95;
}

/// Erases a condition, and says whether the rule is left with none.
bool erasesAll(Rule& rule, const Rule* condition) {
    auto& parts = rule.all.empty() ? rule.any : rule.all;
    std::erase_if(parts,
                  [&](Rule& part) { return &part == condition || (part.compound() && erasesAll(part, condition)); });
    return parts.empty();
}

} // namespace

Truth plausibleTruth(const Trial& trial, std::size_t index) {
    if (isJudgedByArm(trial))
        return truthOfAll(trial, plausibleTruth(firstComparison(trial), index));
    const Endpoint& endpoint = trial.endpoints[index];
    const auto model = makeModel(trial, endpoint);
    return !hasCut(endpoint) ? model->truthWith(Unbounding{model->traits().support}.fromLine(0), {})
                             : nullTruth(*model);
}

void setPlan(Endpoint& endpoint, std::vector<Size> plan) {
    const std::vector<Size> old = std::exchange(endpoint.plan, std::move(plan));
    if (old.size() == endpoint.plan.size() || old.size() < 3)
        return;
    const auto interims = std::span(old).first(old.size() - 1);
    const std::size_t looks = std::max<std::size_t>(endpoint.plan.size(), 2) - 1;
    for (Rule& rule : endpoint.rules)
        for (Rule* condition : rule.conditions()) {
            auto& byLook = (condition->wantsHigh() ? condition->atLeast : condition->below).byLook;
            if (byLook.size() != interims.size())
                continue;
            const auto before = std::exchange(byLook, {});
            for (std::size_t look = 0; look < looks; ++look) {
                const int size = endpoint.plan.empty() ? old.front().total() : endpoint.plan[look].total();
                const auto nearest = std::ranges::min_element(
                    interims, {}, [&](const Size& each) { return std::abs(each.total() - size); });
                auto& threshold = byLook.emplace_back(before[nearest - interims.begin()]);
                if (threshold && condition->when == Quantity::Events)
                    threshold = std::round(*threshold * size / std::max(nearest->total(), 1));
            }
        }
}

void changeMeasure(Trial& trial, std::size_t index, Measure measure) {
    Endpoint& endpoint = trial.endpoints[index];
    const Trial one = firstComparison(trial);
    const Endpoint& before = one.endpoints[index];
    endpoint.measure = measure;
    const auto from = makeModel(one, before);
    const auto to = makeModel(one, endpoint);
    const auto whole = makeModel(trial, endpoint);
    const bool toRatio = isRatio(measure) && !isRatio(before.measure);
    const bool fromRatio = !isRatio(measure) && isRatio(before.measure);
    const std::vector<Scenario> truths = truthsOf(one, before);
    const auto convert = [&](double& value) {
        if (from->traits().truthWidth == 2)
            value = to->measureOf(from->truthWith(value, truths.empty() ? Truth{} : truths.front().at));
        else if (toRatio || fromRatio)
            value = toRatio ? std::exp(value) : std::log(value);
        value = std::isfinite(value) ? std::round(value * 1000) / 1000 : 1;
    };
    std::ranges::for_each(endpoint.regions.cuts, convert);
    for (Conclusion& conclusion : endpoint.conclusions)
        for (std::optional<double>* cut : {&conclusion.above, &conclusion.below})
            if (*cut)
                convert(**cut);
    // A true value that the new measure cannot take is asked for again.
    const auto carries = [&](Truth& truth) {
        for (std::size_t i = 0; truth.size() == judgedArms(trial) && i < truth.size(); ++i)
            convert(truth[i]);
        std::vector<Problem> problems;
        whole->checkTruth(truth, Checker(problems));
        return problems.empty();
    };
    for (Scenario& scenario : std::exchange(endpoint.scenarios, {}))
        if (carries(scenario.at))
            endpoint.scenarios.push_back(scenario);
    for (TrialScenario& scenario : trial.scenarios)
        if (scenario.at.contains(endpoint.name) && !carries(scenario.at[endpoint.name]))
            scenario.at.erase(endpoint.name);
    for (Endpoint& owner : trial.endpoints)
        for (Rule& rule : owner.rules)
            for (Rule* condition : rule.conditions()) {
                if (endpointNamed(trial, owner, condition->endpoint) != &endpoint)
                    continue;
                if (condition->at && condition->at->truth.size() == 1)
                    convert(condition->at->truth[0]);
                if (condition->spending && condition->spending->null.size() == 1)
                    convert(condition->spending->null[0]);
            }
}

void makeAnalysisPrior(Endpoint& endpoint, std::size_t prior) {
    for (Rule& rule : endpoint.rules)
        for (Rule* each : rule.conditions())
            if (rule.stop == Stop::Harm && each->usesPrior() && endpoint.isNamed(each->endpoint) &&
                endpoint.priorOf(*each) == endpoint.priors.data())
                each->prior = endpoint.priors.front().name;
    const auto chosen = endpoint.priors.begin() + static_cast<std::ptrdiff_t>(prior);
    std::rotate(endpoint.priors.begin(), chosen, chosen + 1);
}

void addPlainConclusion(Trial& trial, std::size_t index) {
    Endpoint& endpoint = trial.endpoints[index];
    const bool first = endpoint.conclusions.empty();
    const Side side = first ? endpoint.favourableSide() : opposite(endpoint.favourableSide());
    const double cut = plausibleCut(trial, index);
    const bool noEffect = trial.arms.size() > 1 && cut == noEffectOf(endpoint.measure);
    const char* contrary = noEffect ? "Harmful" : "Ineffective";
    endpoint.conclusions.push_back(statedBeyond(endpoint, first ? "Effective" : contrary, side, cut, 0.95));
}

void addEquivalence(Trial& trial, std::size_t index) {
    Endpoint& endpoint = trial.endpoints[index];
    const auto [low, high] = std::minmax({towardsHope(trial, index, -1), towardsHope(trial, index, 1)});
    endpoint.conclusions.push_back(
        {.name = unusedName(endpoint.conclusions, "Equivalent"), .above = low, .below = high, .guarantee = 0.9});
}

void addBestConclusion(Trial& trial, std::size_t index) {
    constexpr double usualGuarantee = 0.95;
    Endpoint& endpoint = trial.endpoints[index];
    endpoint.conclusions.push_back({.name = unusedName(endpoint.conclusions, "Best"),
                                    .guarantee = usualGuarantee,
                                    .best = endpoint.favourableSide() == Side::Above ? Best::Highest : Best::Lowest});
}

void addCombination(Trial& trial, std::size_t index) {
    Endpoint& endpoint = trial.endpoints[index];
    Conclusion both{.name = unusedName(endpoint.conclusions, "Both")};
    for (const Endpoint& each : trial.endpoints)
        if (!each.conclusions.empty() && each.sideOf(each.conclusions.front()) == each.favourableSide())
            both.all.push_back({each.conclusions.front().name, &each == &endpoint ? "" : each.name});
    if (both.all.size() < 2 && endpoint.conclusions.size() > 1)
        both.all.push_back({endpoint.conclusions.back().name});
    if (both.all.empty())
        both.all.push_back({endpoint.conclusions.front().name});
    endpoint.conclusions.push_back(std::move(both));
}

void addGoNoGo(Trial& trial, std::size_t index) {
    Endpoint& endpoint = trial.endpoints[index];
    auto& conclusions = endpoint.conclusions;
    const Conclusion aim = conclusions.front();
    if (aim.name == "Effective")
        renameConclusion(trial, index, 0, unusedName(conclusions, "Significant"));
    Conclusion relevant = statedBeyond(endpoint, "Relevant", aim.side(), towardsHope(trial, index, 0.5), 0.5);
    relevant.prior = aim.prior;
    const std::vector<ConclusionName> parts{{conclusions.front().name}, {relevant.name}};
    conclusions.insert(conclusions.begin() + 1, relevant);
    endpoint.noGo = unusedName(conclusions, "No-go");
    conclusions.insert(conclusions.begin(),
                       {{.name = unusedName(conclusions, "Go"), .all = parts}, {.name = endpoint.noGo, .none = parts}});
}

void makeAim(Endpoint& endpoint, std::size_t conclusion) {
    const auto chosen = endpoint.conclusions.begin() + static_cast<std::ptrdiff_t>(conclusion);
    std::rotate(endpoint.conclusions.begin(), chosen, chosen + 1);
    if (endpoint.noGo == endpoint.conclusions.front().name)
        endpoint.noGo.clear();
}

void removeConclusion(Endpoint& endpoint, std::size_t conclusion) {
    if (endpoint.noGo == endpoint.conclusions[conclusion].name)
        endpoint.noGo.clear();
    endpoint.conclusions.erase(endpoint.conclusions.begin() + static_cast<std::ptrdiff_t>(conclusion));
    if (!endpoint.conclusions.empty())
        makeAim(endpoint, 0);
}

Rule usualRule(const Trial& trial, std::size_t index, Stop stop, Quantity when) {
    const Endpoint& endpoint = trial.endpoints[index];
    const Trial one = firstComparison(trial);
    Rule rule{.stop = stop, .when = when};
    const bool forBenefit = stop == Stop::Efficacy || stop == Stop::Enrolment;
    if (when == Quantity::Events) {
        const std::vector<Size>& plan = one.endpoints[endpoint.plan.empty() ? 0 : index].plan;
        const double size = plan.empty() ? 10 : plan.front().total();
        (forBenefit == (endpoint.favourableSide() == Side::Above) ? rule.atLeast : rule.below) =
            Thresholds{{std::optional(std::round(size * plausibleTruth(trial, index)[0]))}};
        return rule;
    }
    if (when == Quantity::Conditional)
        rule.at = Assumption{};
    bool wantsEvidence = forBenefit;
    if (!endpoint.conclusions.empty()) {
        const auto countsPatients = [&](const Endpoint& each) { return !makeModel(one, each)->traits().plansEvents; };
        const bool jointly = when != Quantity::Conditional && !isJudgedByArm(trial) &&
                             std::ranges::all_of(one.endpoints, countsPatients);
        const bool predicts = when != Quantity::Posterior && when != Quantity::PValue &&
                              (jointly || endpointsBehind(trial, endpoint, endpoint.conclusions.front()).empty());
        const Conclusion* feared = stop == Stop::Harm ? fearedConclusion(endpoint) : nullptr;
        const Conclusion& aim = predicts ? endpoint.conclusions.front() : endpoint.aim();
        const Conclusion& of = feared ? *feared : aim;
        rule.of = of.name;
        wantsEvidence = forBenefit == (endpoint.sideOf(of) == endpoint.favourableSide());
        // A sceptic centred on no effect would hide harm, so a harm rule starts from the vaguest proper prior.
        if (const std::string vaguest = stop == Stop::Harm ? vaguestPrior(*makeModel(one, one.endpoints[index])) : "";
            !vaguest.empty() && endpoint.findPrior(vaguest) != endpoint.priorOf(rule))
            rule.prior = vaguest;
    }
    (wantsEvidence == (when == Quantity::PValue) ? rule.below
                                                 : rule.atLeast) = {{usualThreshold(stop, when, wantsEvidence)}};
    return rule;
}

void addRule(Trial& trial, std::size_t index, Stop stop) {
    Endpoint& endpoint = trial.endpoints[index];
    if (endpoint.conclusions.empty())
        addPlainConclusion(trial, index);
    if (stop == Stop::Harm && !fearedConclusion(endpoint))
        endpoint.conclusions.push_back(
            statedBeyond(endpoint, "Harmful", opposite(endpoint.favourableSide()), plausibleCut(trial, index), 0.975));
    constexpr std::array usual{Quantity::Posterior, Quantity::Predictive, Quantity::Posterior,
                               Quantity::PredictiveEnrolled};
    endpoint.rules.push_back(
        usualRule(trial, index, stop, endpoint.plan.empty() ? Quantity::Posterior : usual[static_cast<int>(stop)]));
}

void addCondition(Trial& trial, std::size_t index, std::size_t place, Junction junction) {
    Rule& rule = trial.endpoints[index].rules[place];
    const auto other = std::ranges::find_if(trial.endpoints, [&](const Endpoint& each) {
        return &each != &trial.endpoints[index] && !each.conclusions.empty();
    });
    const bool elsewhere = other != trial.endpoints.end();
    Rule added = usualRule(trial, elsewhere ? other - trial.endpoints.begin() : index, rule.stop, Quantity::Posterior);
    added.endpoint = elsewhere ? other->name : "";
    added.stop = Rule().stop;
    if (!rule.compound() || rule.junction() != junction) {
        Rule whole{.stop = std::exchange(rule.stop, added.stop),
                   .every = std::exchange(rule.every, std::nullopt),
                   .ends = std::exchange(rule.ends, Ends::Arm)};
        (junction == Junction::All ? whole.all : whole.any).push_back(rule);
        rule = std::move(whole);
    }
    (junction == Junction::All ? rule.all : rule.any).push_back(std::move(added));
}

void removeCondition(Rule& rule, std::size_t part) {
    erasesAll(rule, rule.conditions()[part]);
    if (rule.parts().size() != 1 || !rule.parts().front().endpoint.empty())
        return;
    Rule only = rule.parts().front();
    only.stop = rule.stop;
    only.every = rule.every;
    only.ends = rule.ends;
    rule = std::move(only);
}

} // namespace midcourse
