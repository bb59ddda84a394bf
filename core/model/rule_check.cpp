#include "core/model/rule_check.h"

#include "core/model/outcome_type.h"
#include "core/trial/arms.h"
#include "core/trial/limits.h"

namespace midcourse {
namespace {

/// Counts the statements behind a conclusion. False once they, or the junctions, are past their limits.
bool withinLimits(const Trial& trial, const Endpoint& holder, const Conclusion& conclusion, int depth,
                  int& statements) {
    if (!conclusion.compound())
        return ++statements <= limits::statements;
    const auto partFits = [&](const ConclusionName& part) {
        const Endpoint* endpoint = endpointNamed(trial, holder, part.endpoint);
        const Conclusion* inner = endpoint ? endpoint->findConclusion(part.of) : nullptr;
        return inner ? withinLimits(trial, *endpoint, *inner, depth + 1, statements)
                     : ++statements <= limits::statements;
    };
    return depth < limits::nesting && std::ranges::all_of(conclusion.parts(), partFits);
}

void checkJunction(const Trial& trial, const Endpoint& own, const Conclusion& conclusion, const Checker& check) {
    const Checker list = check / spell(conclusion.junction());
    check.that(conclusion.all.size() + conclusion.any.size() + conclusion.none.size() == conclusion.parts().size(),
               "may have only one of all, any and none");
    if (!list.atMost(conclusion.parts().size(), limits::statements))
        return;
    for (std::size_t i = 0; i < conclusion.parts().size(); ++i) {
        const ConclusionName& part = conclusion.parts()[i];
        const Endpoint* endpoint = endpointNamed(trial, own, part.endpoint);
        if ((list[i] / "endpoint").that(endpoint, "no endpoint has that name", inQuotes(part.endpoint)))
            list[i].that(endpoint->findConclusion(part.of),
                         "no conclusion of " + inQuotes(endpoint->name) + " has that name", inQuotes(part.of));
    }
    int statements = 0;
    list.that(withinLimits(trial, own, conclusion, 0, statements),
              "cannot rest on itself, on more than " + std::to_string(limits::statements) +
                  " statements, or on combinations more than " + std::to_string(limits::nesting) + " deep");
    list.that(!std::ranges::all_of(own.conclusions, &Conclusion::compound),
              "needs a conclusion of this endpoint that states something about its measure");
}

void checkJunction(const Trial& trial, const Endpoint& own, const Rule& rule, int depth, const Checker& check) {
    (check / "endpoint")
        .that(endpointNamed(trial, own, rule.endpoint), "no endpoint has that name", inQuotes(rule.endpoint));
    (check / "endpoint")
        .that(rule.endpoint.empty() || (depth > 0 && !rule.compound()), "belongs only in a condition of all or any");
    if (!rule.compound())
        return;
    const Checker list = check / spell(rule.junction());
    check.that(rule.all.empty() || rule.any.empty(), "may have only one of all and any");
    if (list.that(depth < limits::nesting, "is nested too deeply") &&
        list.atMost(rule.conditions().size(), limits::statements))
        for (std::size_t i = 0; i < rule.parts().size(); ++i)
            checkJunction(trial, own, rule.parts()[i], depth + 1, list[i]);
}

/// One endpoint's conclusions, and the rules and conditions that concern it.
class RuleCheck {
public:
    /// `owner` has the rules, and the looks that their thresholds follow.
    RuleCheck(const Model& model, const Endpoint& owner)
        : model_(model), endpoint_(model.endpoint()), owner_(owner), traits_(model.traits()) {}

    void conclusion(const Conclusion& conclusion, const Checker& check) const {
        if (conclusion.compound())
            return combination(conclusion, check);
        if (conclusion.best) {
            (check / "best").that(!conclusion.above && !conclusion.below, "cannot stand beside above or below");
            (check / "best").that(model_.arms() > 1 || partOf<OfOneArm>(endpoint_).made, "needs two arms or more");
            (check / "alpha").that(!conclusion.alpha, "does not apply: no test says that an arm is the best");
        } else if (check.that(conclusion.above || conclusion.below,
                              "needs above, below or both, or else best, all, any or none")) {
            (check / (conclusion.above ? "above" : "below")).inside(conclusion.cut(), traits_.support);
            if (conclusion.between() && (check / "below").inside(*conclusion.below, traits_.support))
                (check / "below")
                    .that(*conclusion.below > *conclusion.above,
                          "must be greater than above, since the measure lies between them",
                          exactText(*conclusion.below));
        }
        if (check.that(conclusion.guarantee.has_value() != conclusion.alpha.has_value(),
                       "needs either guarantee or alpha"))
            (check / (conclusion.alpha ? "alpha" : "guarantee")).probability(claimOf(endpoint_, conclusion).level);
        (check / "alpha")
            .that(!conclusion.alpha || traits_.hasTest, "does not apply: this type of endpoint has no test");
        priorName(conclusion.prior, check / "prior");
    }

    void rule(const Rule& rule, const Checker& check) const {
        if (rule.every && (check / "every").that(rule.stop == Stop::Harm, "belongs only in a harm rule"))
            (check / "every").that(*rule.every >= 1, "must be 1 or more", std::to_string(*rule.every));
        condition(rule, rule.stop, check);
    }

private:
    void priorName(const std::string& name, const Checker& check) const {
        check.that(name.empty() || endpoint_.findPrior(name), "no prior has that name", inQuotes(name));
    }

    void combination(const Conclusion& conclusion, const Checker& check) const {
        check.that(!conclusion.above && !conclusion.below && !conclusion.best && !conclusion.guarantee &&
                       !conclusion.alpha && conclusion.prior.empty(),
                   "combines conclusions, which each have their own cut, guarantee and prior: it can have none itself");
        for (std::size_t i = 0; i < conclusion.parts().size(); ++i) {
            const ConclusionName& part = conclusion.parts()[i];
            const Endpoint& other = *endpointNamed(model_.trial(), endpoint_, part.endpoint);
            (check / spell(conclusion.junction()))[i].that(
                &other == &endpoint_ ||
                    !other.spendsOn(other.conclusions[other.leadOf(*other.findConclusion(part.of)).index]),
                "cannot name a conclusion whose threshold another endpoint’s error spending sets", inQuotes(part.of));
        }
    }

    void condition(const Rule& rule, Stop stop, const Checker& check) const {
        if (!rule.compound())
            return quantity(rule, stop, check);
        Rule bare = rule;
        bare.all = bare.any = {};
        check.that(
            bare == Rule{.stop = rule.stop, .when = rule.when, .every = rule.every, .ends = rule.ends},
            "combines conditions, which each have their own conclusion, prior and thresholds: it can have none itself");
        for (std::size_t i = 0; i < rule.parts().size(); ++i) {
            const Rule& part = rule.parts()[i];
            const Checker at = (check / spell(rule.junction()))[i];
            (at / "every").that(!part.every, "belongs to the rule, not to its conditions");
            (at / "ends").that(part.ends == Ends::Arm, "belongs to the rule, not to its conditions");
            const Endpoint& concerned = *endpointNamed(model_.trial(), owner_, part.endpoint);
            if (familyOf(model_.trial(), concerned))
                RuleCheck(*makeModel(model_.trial(), concerned), owner_).condition(part, stop, at);
        }
    }

    bool namesBest(const Endpoint& holder, const Conclusion& conclusion) const {
        return conclusion.best || std::ranges::any_of(conclusion.parts(), [&](const ConclusionName& part) {
                   const Endpoint& other = *endpointNamed(model_.trial(), holder, part.endpoint);
                   return namesBest(other, *other.findConclusion(part.of));
               });
    }

    void acrossEndpoints(const Rule& rule, const std::set<std::size_t>& others, const Checker& check) const {
        const auto needs = [&](bool holds, const std::string& fault) {
            return check.that(
                holds, "rests on another endpoint too, " + fault + ": give the rule a condition for each endpoint",
                inQuotes(rule.of));
        };
        needs(!isJudgedByArm(model_.trial()), "which is not predicted for each of several arms");
        needs(rule.when != Quantity::Conditional, "whose truth a conditional power does not give");
        needs(&owner_ == &endpoint_, "and only a rule of " + inQuotes(endpoint_.name) + " can predict it");
        for (const std::size_t index : others) {
            const Endpoint& other = model_.trial().endpoints[index];
            if (rule.when == Quantity::Predictive && other.plan.empty() && familyOf(model_.trial(), other))
                check.that(!traits_.plansEvents && !makeModel(model_.trial(), other)->traits().plansEvents,
                           "rests on " + inQuotes(other.name) + " too, which needs a plan of its own with a final size",
                           inQuotes(rule.of));
        }
    }

    void subject(const Rule& rule, const Checker& check) const {
        const Conclusion* conclusion = endpoint_.findConclusion(rule.of);
        if (!check.that(!rule.of.empty(), "is needed: it names a conclusion") ||
            !check.that(conclusion, "no conclusion has that name", inQuotes(rule.of)))
            return;
        check.that(!conclusion->compound() || (rule.when != Quantity::Posterior && rule.when != Quantity::PValue),
                   "combines conclusions, and so has no one probability or p-value: give the rule a condition for each",
                   inQuotes(rule.of));
        if (const auto others = endpointsBehind(model_.trial(), endpoint_, *conclusion); !others.empty())
            acrossEndpoints(rule, others, check);
        if (conclusion->best)
            check.that(rule.usesPrior() && !rule.spending,
                       "says that an arm is the best, which only a posterior or predictive probability with thresholds "
                       "can judge",
                       inQuotes(rule.of));
        else if (conclusion->compound())
            check.that(!namesBest(endpoint_, *conclusion),
                       "combines the best arm with other conclusions, which cannot be predicted together: give the "
                       "rule a condition for each",
                       inQuotes(rule.of));
        check.that(!rule.spending || !conclusion->between(), "is an equivalence, for which error cannot be spent",
                   inQuotes(rule.of));
    }

    void quantity(const Rule& rule, Stop stop, const Checker& check) const {
        if (rule.when == Quantity::Events) {
            (check / "when")
                .that(!hasControl(model_.trial()) && typeOf(endpoint_).yesNo, "needs a yes/no outcome, and no control",
                      "events");
            (check / "of").that(rule.of.empty(), "a rule on events concerns no conclusion", inQuotes(rule.of));
        } else {
            subject(rule, check / "of");
        }
        (check / "when")
            .that(rule.when != Quantity::PValue || traits_.hasTest, "this type of endpoint has no test", "p_value");
        const bool needsEnd = rule.when == Quantity::Predictive || rule.when == Quantity::Conditional || rule.spending;
        (check / "when")
            .that(!needsEnd || !endpoint_.plan.empty() || (!owner_.plan.empty() && !traits_.plansEvents),
                  "needs a plan with a final size", std::string(spell(rule.when)));
        priorName(rule.prior, check / "prior");
        const bool conditional = rule.when == Quantity::Conditional;
        if ((check / "at")
                .that(conditional == rule.at.has_value(),
                      conditional ? "is needed: a true value, or “estimate”" : "belongs only in a conditional rule") &&
            rule.at) {
            if (rule.at->truth.size() == 1 && traits_.truthWidth > 1)
                (check / "at").inside(rule.at->truth[0], traits_.support);
            else if (!rule.at->truth.empty())
                model_.checkRuleTruth(rule.at->truth, check / "at");
        }
        const int ways = (rule.atLeast.empty() ? 0 : 1) + (rule.below.empty() ? 0 : 1) + (rule.spending ? 1 : 0);
        if (!check.that(ways == 1, "needs exactly one of at_least, below and spending"))
            return;
        if (rule.spending)
            spending(rule, stop, check / "spending");
        else
            thresholds(rule, check / (rule.wantsHigh() ? "at_least" : "below"));
    }

    void spending(const Rule& rule, Stop stop, const Checker& check) const {
        check.that(traits_.hasBoundaries, "does not apply: this type of endpoint has no boundaries");
        check.that(stop == Stop::Efficacy && (rule.when == Quantity::Posterior || rule.when == Quantity::PValue),
                   "belongs only in an efficacy rule on posterior or p_value");
        check.that(&owner_ == &endpoint_, "belongs only in a condition on the rule’s own endpoint");
        (check / "alpha").inside(rule.spending->alpha, {0, 0.5});
        model_.checkRuleTruth(rule.spending->null, check / "null");
    }

    void thresholds(const Rule& rule, const Checker& check) const {
        const auto& values = rule.thresholds().byLook;
        const std::size_t interims = std::max<std::size_t>(owner_.plan.size(), 1) - 1;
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
    const Endpoint& owner_;
    Traits traits_;
};

} // namespace

bool checkJunctions(const Trial& trial, const Checker& endpoints) {
    const std::size_t before = endpoints.count();
    for (std::size_t e = 0; e < trial.endpoints.size(); ++e) {
        const Endpoint& own = trial.endpoints[e];
        for (std::size_t i = 0; i < std::min<std::size_t>(own.conclusions.size(), limits::listItems); ++i)
            if (own.conclusions[i].compound())
                checkJunction(trial, own, own.conclusions[i], (endpoints[e] / "conclusions")[i]);
        for (std::size_t i = 0; i < own.rules.size(); ++i)
            if (own.rules[i].compound() || !own.rules[i].endpoint.empty())
                checkJunction(trial, own, own.rules[i], 0, (endpoints[e] / "rules")[i]);
        if (own.conclusions.size() > limits::listItems)
            (endpoints[e] / "conclusions").atMost(own.conclusions.size(), limits::listItems);
    }
    return endpoints.count() == before;
}

void checkConclusionsAndRules(const Model& model, const Checker& check) {
    const Endpoint& endpoint = model.endpoint();
    const RuleCheck own(model, endpoint);
    for (std::size_t i = 0; i < endpoint.conclusions.size(); ++i)
        own.conclusion(endpoint.conclusions[i], (check / "conclusions")[i]);
    if (const Conclusion* noGo = endpoint.findConclusion(endpoint.noGo);
        !endpoint.noGo.empty() && (check / "no_go").that(noGo, "no conclusion has that name", inQuotes(endpoint.noGo)))
        (check / "no_go")
            .that(noGo != endpoint.conclusions.data(), "cannot be the aim, which is the first conclusion",
                  inQuotes(endpoint.noGo));
    (check / "rules").atMost(endpoint.rules.size(), limits::listItems);
    int spenders = 0;
    for (std::size_t i = 0; i < endpoint.rules.size(); ++i) {
        own.rule(endpoint.rules[i], (check / "rules")[i]);
        for (const Rule* condition : endpoint.rules[i].conditions())
            spenders += condition->spending ? 1 : 0;
    }
    (check / "rules").that(spenders <= 1, "may give spending only once");
}

bool judgesHarm(const Trial& trial, const Endpoint& endpoint, const Prior& prior) {
    for (const Endpoint& owner : trial.endpoints)
        for (const Rule& rule : owner.rules)
            for (const Rule* each : rule.stop == Stop::Harm ? rule.conditions() : std::vector<const Rule*>())
                if (each->usesPrior() && endpointNamed(trial, owner, each->endpoint) == &endpoint &&
                    endpoint.priorOf(*each) == &prior)
                    return true;
    return false;
}

} // namespace midcourse
