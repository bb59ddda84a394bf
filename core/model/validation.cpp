#include "core/model/validation.h"

#include "core/model/adjustment_check.h"
#include "core/model/arms_check.h"
#include "core/model/assumption_check.h"
#include "core/model/outcome_type.h"
#include "core/model/rule_check.h"
#include "core/trial/days.h"
#include "core/trial/limits.h"
#include "core/trial/source_check.h"

#include <set>

namespace midcourse {
namespace {

template <class Items>
void checkNames(const Items& items, const Checker& check) {
    check.atMost(items.size(), limits::listItems);
    std::set<std::string_view> seen;
    for (std::size_t i = 0; i < items.size(); ++i)
        if ((check[i] / "name").that(!items[i].name.empty(), "is needed"))
            (check[i] / "name")
                .that(seen.insert(items[i].name).second, "another one already has that name", inQuotes(items[i].name));
}

/// Refuses the keys that hold a value although neither list names them.
template <class Part>
void checkKeys(const Part& part, std::initializer_list<std::string_view> common,
               const std::vector<std::string_view>& own, const Checker& check) {
    const auto held = [&](std::string_view key) {
        if (std::ranges::count(common, key) + std::ranges::count(own, key) == 0)
            (check / key).that(false, "does not apply to this type of endpoint");
    };
    const auto visit = [&]<class Value>(std::string_view key, const Value& value, Presence = {}) {
        if (value == Value{})
            return;
        if constexpr (std::is_same_v<Value, Parts>) {
            for (const PartForm* form : partForms(typeid(Part)))
                std::ranges::for_each(form->held(value), held);
        } else {
            held(key);
        }
    };
    Part::keys(part, visit);
}

class EndpointCheck {
public:
    EndpointCheck(const Model& model, Checker check)
        : model_(model), endpoint_(model.endpoint()), traits_(model.traits()), check_(std::move(check)) {}

    void run() const {
        checkKeys(endpoint_,
                  {"name", "type", "measure", "plan", "priors", "regions", "conclusions", "no_go", "rules", "scenarios",
                   "source", "adverse_event", "delay", "includes_primary", "subgroups"},
                  traits_.endpointKeys, check_);
        plan(check_ / "plan");
        (check_ / "lag").counts(endpoint_.lag, traits_.planWidth, true);
        (check_ / "delay")
            .that(Range{0, 1e9}.contains(endpoint_.delay.value_or(0)), "must be a time of 0 or more",
                  exactText(endpoint_.delay.value_or(0)));
        model_.checkEndpoint(check_);
        checkAdjustment(model_, check_);
        checkSource(model_.trial(), endpoint_, kindOf(endpoint_), levelsOf(endpoint_).size(), check_ / "source");
        if (endpoint_.adverseEvent)
            (check_ / "adverse_event")
                .that(typeOf(endpoint_).yesNo && !endpoint_.source && !endpoint_.adjusted(),
                      "belongs only in a binary endpoint that has no source and no covariates");
        priors(check_ / "priors");
        regions(check_ / "regions");
        checkNames(endpoint_.conclusions, check_ / "conclusions");
        checkConclusionsAndRules(model_, check_);
        checkNames(endpoint_.scenarios, check_ / "scenarios");
        for (std::size_t i = 0; i < endpoint_.scenarios.size(); ++i)
            model_.checkTruth(endpoint_.scenarios[i].at, (check_ / "scenarios")[i] / "at");
    }

    void data(const Data& data, const Checker& check) const {
        std::vector<std::string_view> keys;
        std::ranges::transform(traits_.dataFields, std::back_inserter(keys), &DataField::key);
        checkKeys(data, {"planned", "imported"}, keys, check);
        model_.checkData(data, check);
        if (data.imported)
            checkImportRecord(*data.imported, model_.arms(), check / "imported");
        if (data.planned)
            (check / "planned")
                .that(*data.planned >= 0 && *data.planned <= std::ssize(endpoint_.plan),
                      endpoint_.plan.empty() ? "the endpoint has no plan"
                                             : "must be from 0, for none, to " + std::to_string(endpoint_.plan.size()),
                      std::to_string(*data.planned));
    }

private:
    void plan(const Checker& check) const {
        const auto& plan = endpoint_.plan;
        if (!check.atMost(plan.size(), limits::looks))
            return;
        for (std::size_t i = 0; i < plan.size(); ++i) {
            if (!check[i].counts(plan[i], traits_.planWidth))
                return;
            const Size before = i > 0 ? plan[i - 1] : Size{};
            const bool grows = plan[i].total() > before.total() &&
                               std::ranges::equal(before, std::span(plan[i].begin(), before.size()), std::less_equal());
            if (!grows)
                check[i].that(false, i == 0 ? "must be above 0" : "must be larger than the look before it",
                              plan[i].size() == 1 ? std::to_string(plan[i][0]) : "");
        }
    }

    void priors(const Checker& check) const {
        check.that(!endpoint_.priors.empty(), "needs at least one prior");
        checkNames(endpoint_.priors, check);
        for (std::size_t i = 0; i < endpoint_.priors.size(); ++i) {
            const Prior& prior = endpoint_.priors[i];
            const bool forHarm = judgesHarm(model_.trial(), endpoint_, prior);
            checkKeys(prior, {"name", "note"}, traits_.priorKeys, check[i]);
            model_.checkPrior(prior, forHarm, check[i]);
        }
    }

    void regions(const Checker& check) const {
        const auto& [cuts, labels] = endpoint_.regions;
        (check / "cuts").atMost(cuts.size(), limits::listItems);
        for (std::size_t i = 0; i < cuts.size(); ++i)
            if ((check / "cuts")[i].inside(cuts[i], traits_.support) && i > 0)
                (check / "cuts")[i].that(cuts[i] > cuts[i - 1], "must be above the cut before it", exactText(cuts[i]));
        (check / "labels")
            .that(labels.empty() || labels.size() == cuts.size() + 1, "must have one more entry than cuts");
    }

    const Model& model_;
    const Endpoint& endpoint_;
    Traits traits_;
    Checker check_;
};

void checkDates(const Look& look, const Checker& check) {
    (check / "date").date(look.date);
    if (look.locked) {
        (check / "locked" / "date").date(look.locked->date);
        (check / "locked" / "look_date").date(look.locked->lookDate);
    }
    if (look.decision)
        (check / "decision" / "date").date(look.decision->date);
    for (std::size_t i = 0; i < look.earlierDecisions.size(); ++i)
        ((check / "earlier_decisions")[i] / "date").date(look.earlierDecisions[i].date);
    for (std::size_t i = 0; i < look.corrections.size(); ++i)
        ((check / "corrections")[i] / "date").date(look.corrections[i].date);
}

void checkBothCounts(const Trial& trial, const Look& look, const Checker& check) {
    const Endpoint& primary = trial.endpoints.front();
    const Data* first = typeOf(primary).yesNo ? look.find(primary.name) : nullptr;
    for (const auto& [name, data] : look.data) {
        const Checker at = check / name / "both";
        if (data.both.empty() || !at.counts(data.both, data.n.size()) ||
            !at.that(typeOf(primary).yesNo && name != primary.name,
                     "belongs to a further endpoint, beside a yes/no primary one") ||
            !first || first->n != data.n)
            continue;
        for (std::size_t arm = 0; arm < data.both.size(); ++arm) {
            const int least = std::max(first->events[arm] + data.events[arm] - data.n[arm], 0);
            const int most = std::min(first->events[arm], data.events[arm]);
            at.that(least <= data.both[arm] && data.both[arm] <= most,
                    "with these counts it must be from " + groupedText(least) + " to " + groupedText(most),
                    std::to_string(data.both[arm]));
        }
    }
}

void checkNesting(const Trial& trial, const Checker& check) {
    for (std::size_t i = 0; i < trial.endpoints.size(); ++i)
        if (trial.endpoints[i].includesPrimary &&
            !((check / "endpoints")[i] / "includes_primary")
                 .that(i == 1 && mayShareEvents(trial),
                       "belongs to the second of two yes/no endpoints, under a fixed allocation"))
            return;
    for (std::size_t i = 0; isNested(trial) && i < trial.looks.size(); ++i) {
        const Data* inner = trial.looks[i].find(trial.endpoints[0].name);
        const Data* outer = trial.looks[i].find(trial.endpoints[1].name);
        if (inner && outer && inner->n == outer->n)
            ((check / "looks")[i] / "data" / trial.endpoints[1].name / "events")
                .that(std::ranges::equal(outer->events, inner->events, std::greater_equal()),
                      "cannot be fewer than those of " + inQuotes(trial.endpoints[0].name) + ", which they include");
    }
}

void explainMismatch(const Trial& trial, const Endpoint& endpoint, const Checker& check) {
    std::string measures;
    for (const Family& family : typeOf(endpoint).families)
        if (family.arms == (hasControl(trial) ? 2 : 1) && (!isJudgedByArm(trial) || typeOf(endpoint).severalArms))
            for (const Measure measure : family.measures)
                measures += (measures.empty() ? "" : ", ") + std::string(spell(measure));
    std::string arms = trial.arms.size() == 1 ? "one arm" : "two arms";
    if (isJudgedByArm(trial))
        arms = hasControl(trial) ? "several arms against a control" : "several arms and no control";
    if ((check / "type")
            .that(!measures.empty(), "that type does not exist for a trial with " + arms,
                  std::string(spell(endpoint.type))))
        (check / "measure")
            .that(false, "with this type and " + arms + " it must be one of: " + measures,
                  std::string(spell(endpoint.measure)));
}

} // namespace

std::vector<Problem> validate(const Trial& trial) {
    std::vector<Problem> problems;
    const Checker check(problems);
    if (!checkArmNames(trial, check))
        return problems;
    if (!(check / "endpoints").that(!trial.endpoints.empty(), "needs at least one endpoint"))
        return problems;
    (check / "allocation")
        .that(trial.allocation.way != Allocation::PlayTheWinner ||
                  (trial.arms.size() == 2 && !isJudgedByArm(trial) && typeOf(trial.endpoints.front()).yesNo),
              "needs two arms and a yes/no primary endpoint", "play_the_winner");
    checkNames(trial.endpoints, check / "endpoints");
    if (!(check / "looks").atMost(trial.looks.size(), limits::looks) || trial.endpoints.size() > limits::listItems)
        return problems;

    if (!checkJunctions(trial, check / "endpoints"))
        return problems;
    for (std::size_t i = 0; i < trial.endpoints.size(); ++i) {
        const Endpoint& endpoint = trial.endpoints[i];
        if (!familyOf(trial, endpoint)) {
            explainMismatch(trial, endpoint, (check / "endpoints")[i]);
            continue;
        }
        const auto model = makeModel(trial, endpoint);
        const EndpointCheck endpointCheck(*model, (check / "endpoints")[i]);
        endpointCheck.run();
        for (std::size_t look = 0; look < trial.looks.size(); ++look) {
            const Data* data = trial.looks[look].find(endpoint.name);
            if (!data)
                continue;
            const Checker at = (check / "looks")[look] / "data" / endpoint.name;
            if (const auto& arms = armsAt(trial, look); arms.size() == trial.arms.size()) {
                endpointCheck.data(*data, at);
            } else {
                const Trial then{.arms = arms, .endpoints = {endpoint}};
                EndpointCheck(*makeModel(then, endpoint), at).data(*data, at);
            }
            if (problems.empty())
                checkAdjustable(*model, trial.looks[look], *data, at);
        }
    }
    for (std::size_t i = 0; i < trial.looks.size(); ++i) {
        const Look& look = trial.looks[i];
        const Checker at = (check / "looks")[i];
        checkDates(look, at);
        checkBothCounts(trial, look, at / "data");
        if (look.conduct)
            checkConductRecord(*look.conduct, armsAt(trial, i).size(), at / "conduct");
        for (const auto& entry : look.data)
            (at / "data" / entry.first)
                .that(std::ranges::count(trial.endpoints, entry.first, &Endpoint::name) > 0,
                      "is not the name of an endpoint");
    }
    checkFigureFormat(trial.figures.format, check / "figures");
    checkNesting(trial, check);
    checkArmKeys(trial, check);
    checkAssumptions(trial, check);
    checkSubjects(trial, check / "subjects");
    checkAdverseEvents(trial, check / "adverse_events");
    for (std::size_t i = 0; i < trial.amendments.size(); ++i)
        ((check / "amendments")[i] / "date").date(trial.amendments[i].date);
    (check / "open_pooled_events")
        .that(!trial.openPooledEvents || hasConcurrentControl(trial),
              "needs a concurrent control: without one, the pooled events are the result", "true");
    if (problems.empty())
        checkLateArms(trial, check);
    return problems;
}

void requireValid(const Trial& trial) {
    if (auto problems = validate(trial); !problems.empty())
        throw Refusal(std::move(problems));
}

} // namespace midcourse
