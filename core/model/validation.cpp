#include "core/model/validation.h"

#include "core/model/assumption_check.h"
#include "core/model/outcome_type.h"
#include "core/trial/days.h"
#include "core/trial/limits.h"
#include "core/trial/source_check.h"

#include <set>

namespace midcourse {
namespace {

std::string quoted(const std::string& name) {
    return "“" + name + "”";
}

template <class Items>
void checkNames(const Items& items, const Checker& check) {
    check.atMost(items.size(), limits::listItems);
    std::set<std::string_view> seen;
    for (std::size_t i = 0; i < items.size(); ++i)
        if ((check[i] / "name").that(!items[i].name.empty(), "is needed"))
            (check[i] / "name")
                .that(seen.insert(items[i].name).second, "another one already has that name", quoted(items[i].name));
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
                  {"name", "type", "measure", "plan", "priors", "regions", "conclusions", "rules", "scenarios",
                   "source", "delay"},
                  traits_.endpointKeys, check_);
        plan(check_ / "plan");
        (check_ / "lag").counts(endpoint_.lag, traits_.planWidth, true);
        (check_ / "delay")
            .that(Range{0, 1e9}.contains(endpoint_.delay.value_or(0)), "must be a time of 0 or more",
                  exactText(endpoint_.delay.value_or(0)));
        model_.checkEndpoint(check_);
        checkSource(model_.trial(), endpoint_, kindOf(endpoint_), check_ / "source");
        priors(check_ / "priors");
        regions(check_ / "regions");
        checkNames(endpoint_.conclusions, check_ / "conclusions");
        for (std::size_t i = 0; i < endpoint_.conclusions.size(); ++i)
            conclusion(endpoint_.conclusions[i], (check_ / "conclusions")[i]);
        (check_ / "rules").atMost(endpoint_.rules.size(), limits::listItems);
        (check_ / "rules")
            .that(std::ranges::count_if(endpoint_.rules, [](const Rule& rule) { return rule.spending.has_value(); }) <=
                      1,
                  "may give spending only once");
        for (std::size_t i = 0; i < endpoint_.rules.size(); ++i)
            rule(endpoint_.rules[i], (check_ / "rules")[i]);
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
            const bool grows = plan[i].total() > before.total() && plan[i][0] >= before[0] && plan[i][1] >= before[1] &&
                               plan[i][2] >= before[2];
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
            const bool forHarm = std::ranges::any_of(endpoint_.rules, [&](const Rule& rule) {
                const bool usesPrior = rule.when == Quantity::Posterior || rule.when == Quantity::Predictive ||
                                       rule.when == Quantity::PredictiveEnrolled;
                return rule.stop == Stop::Harm && usesPrior && endpoint_.priorOf(rule) == &prior;
            });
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

    void priorName(const std::string& name, const Checker& check) const {
        check.that(name.empty() || endpoint_.findPrior(name), "no prior has that name", quoted(name));
    }

    void conclusion(const Conclusion& conclusion, const Checker& check) const {
        if (check.that(conclusion.above.has_value() != conclusion.below.has_value(), "needs either above or below"))
            (check / (conclusion.above ? "above" : "below")).inside(conclusion.cut(), traits_.support);
        if (check.that(conclusion.guarantee.has_value() != conclusion.alpha.has_value(),
                       "needs either guarantee or alpha"))
            (check / (conclusion.alpha ? "alpha" : "guarantee")).probability(claimOf(endpoint_, conclusion).level);
        (check / "alpha")
            .that(!conclusion.alpha || traits_.hasTest, "does not apply: this type of endpoint has no test");
        priorName(conclusion.prior, check / "prior");
    }

    void rule(const Rule& rule, const Checker& check) const {
        if (rule.when == Quantity::Events) {
            (check / "when")
                .that(model_.arms() == 1 && typeOf(endpoint_).yesNo, "needs a one-arm trial with a yes/no outcome",
                      "events");
            (check / "of").that(rule.of.empty(), "a rule on events concerns no conclusion", quoted(rule.of));
        } else if ((check / "of").that(!rule.of.empty(), "is needed: it names a conclusion")) {
            (check / "of").that(endpoint_.findConclusion(rule.of), "no conclusion has that name", quoted(rule.of));
        }
        (check / "when")
            .that(rule.when != Quantity::PValue || traits_.hasTest, "this type of endpoint has no test", "p_value");
        const bool needsEnd = rule.when == Quantity::Predictive || rule.when == Quantity::Conditional || rule.spending;
        (check / "when")
            .that(!needsEnd || !endpoint_.plan.empty(), "needs a plan with a final size",
                  std::string(spell(rule.when)));
        priorName(rule.prior, check / "prior");
        if (rule.every && (check / "every").that(rule.stop == Stop::Harm, "belongs only in a harm rule"))
            (check / "every").that(*rule.every >= 1, "must be 1 or more", std::to_string(*rule.every));
        const bool conditional = rule.when == Quantity::Conditional;
        if ((check / "at")
                .that(conditional == rule.at.has_value(),
                      conditional ? "is needed: a true value, or “estimate”" : "belongs only in a conditional rule") &&
            rule.at) {
            if (rule.at->truth.size() == 1 && traits_.truthWidth > 1)
                (check / "at").inside(rule.at->truth[0], traits_.support);
            else if (!rule.at->truth.empty())
                model_.checkTruth(rule.at->truth, check / "at");
        }
        const int ways = (rule.atLeast.empty() ? 0 : 1) + (rule.below.empty() ? 0 : 1) + (rule.spending ? 1 : 0);
        if (!check.that(ways == 1, "needs exactly one of at_least, below and spending"))
            return;
        if (rule.spending)
            spending(rule, check / "spending");
        else
            thresholds(rule, check / (rule.wantsHigh() ? "at_least" : "below"));
    }

    void spending(const Rule& rule, const Checker& check) const {
        check.that(rule.stop == Stop::Efficacy && (rule.when == Quantity::Posterior || rule.when == Quantity::PValue),
                   "belongs only in an efficacy rule on posterior or p_value");
        (check / "alpha").inside(rule.spending->alpha, {0, 0.5});
        model_.checkTruth(rule.spending->null, check / "null");
    }

    void thresholds(const Rule& rule, const Checker& check) const {
        const auto& values = rule.thresholds().byLook;
        const std::size_t interims = std::max<std::size_t>(endpoint_.plan.size(), 1) - 1;
        check.that(values.size() == 1 || values.size() == interims,
                   "must be one number, or one for each planned interim look (" + std::to_string(interims) + ")");
        const bool count = rule.when == Quantity::Events;
        for (std::size_t i = 0; i < values.size(); ++i) {
            const double value = values[i].value_or(0);
            if (!Range{0, count ? limits::patients + 1.0 : 1}.contains(value) || (count && value != std::floor(value)))
                (values.size() == 1 ? check : check[i])
                    .that(false, count ? "must be a whole number of events" : "must be from 0 to 1", exactText(value));
        }
    }

    const Model& model_;
    const Endpoint& endpoint_;
    Traits traits_;
    Checker check_;
};

void checkDate(const std::string& date, const Checker& check) {
    (check / "date")
        .that(date.empty() || dayOf(date), "must be a date written as year-month-day, such as 2026-03-02",
              quoted(date));
}

void checkDates(const Look& look, const Checker& check) {
    checkDate(look.date, check);
    if (look.locked) {
        checkDate(look.locked->date, check / "locked");
        checkDate(look.locked->lookDate, check / "locked" / "look");
    }
    if (look.decision)
        checkDate(look.decision->date, check / "decision");
    for (std::size_t i = 0; i < look.earlierDecisions.size(); ++i)
        checkDate(look.earlierDecisions[i].date, (check / "earlier_decisions")[i]);
    for (std::size_t i = 0; i < look.corrections.size(); ++i)
        checkDate(look.corrections[i].date, (check / "corrections")[i]);
}

void explainMismatch(const Trial& trial, const Endpoint& endpoint, const Checker& check) {
    std::string measures;
    for (const Family& family : typeOf(endpoint).families)
        if (family.arms == trial.arms.size())
            for (const Measure measure : family.measures)
                measures += (measures.empty() ? "" : ", ") + std::string(spell(measure));
    const std::string arms = trial.arms.size() == 1 ? "one arm" : "two arms";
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
    if (!(check / "arms").that(trial.arms.size() == 1 || trial.arms.size() == 2, "must name one arm or two"))
        return problems;
    for (std::size_t arm = 0; arm < trial.arms.size(); ++arm)
        if ((check / "arms")[arm].that(!trial.arms[arm].empty(), "needs a name") && arm == 1)
            (check / "arms")[arm].that(trial.arms[0] != trial.arms[1], "must differ from the first arm's name",
                                       quoted(trial.arms[1]));
    if (!(check / "endpoints").that(!trial.endpoints.empty(), "needs at least one endpoint"))
        return problems;
    (check / "allocation")
        .that(trial.allocation == Allocation::Fixed ||
                  (trial.arms.size() == 2 && typeOf(trial.endpoints.front()).yesNo),
              "needs two arms and a yes/no primary endpoint", "play_the_winner");
    checkNames(trial.endpoints, check / "endpoints");
    if (!(check / "looks").atMost(trial.looks.size(), limits::looks) || trial.endpoints.size() > limits::listItems)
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
        for (std::size_t look = 0; look < trial.looks.size(); ++look)
            if (const Data* data = trial.looks[look].find(endpoint.name))
                endpointCheck.data(*data, (check / "looks")[look] / "data" / endpoint.name);
    }
    for (std::size_t i = 0; i < trial.looks.size(); ++i) {
        const Look& look = trial.looks[i];
        const Checker at = (check / "looks")[i];
        checkDates(look, at);
        for (const auto& entry : look.data)
            (at / "data" / entry.first)
                .that(std::ranges::count(trial.endpoints, entry.first, &Endpoint::name) > 0,
                      "is not the name of an endpoint");
    }
    checkAssumptions(trial, check);
    checkSubjects(trial, check / "subjects");
    for (std::size_t i = 0; i < trial.amendments.size(); ++i)
        checkDate(trial.amendments[i].date, (check / "amendments")[i]);
    (check / "open_pooled_events")
        .that(!trial.openPooledEvents || hasConcurrentControl(trial),
              "needs a concurrent control: without one, the pooled events are the result", "true");
    return problems;
}

void requireValid(const Trial& trial) {
    if (auto problems = validate(trial); !problems.empty())
        throw Refusal(std::move(problems));
}

} // namespace midcourse
