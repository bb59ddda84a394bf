#include "core/decision/locked_rules.h"

#include "core/model/family.h"

namespace midcourse {
namespace {

bool sameBelief(const Prior* one, const Prior* other) {
    if (!one || !other)
        return one == other;
    Prior renamed = *one;
    renamed.name = other->name;
    renamed.note = other->note;
    return renamed == *other;
}

bool sameStatement(const Claim& one, const Claim& other) {
    return one.side == other.side && one.cut == other.cut && one.upTo == other.upTo && one.best == other.best &&
           one.byTest == other.byTest && sameBelief(one.prior, other.prior);
}

bool sameParts(const Conclusion& one, const Conclusion& other) {
    return one.junction() == other.junction() && one.parts() == other.parts();
}

/// What concerns another endpoint is compared by its names alone.
bool sameCondition(const Endpoint& one, const Rule& rule, const Endpoint& other, const Rule& counterpart) {
    if (rule.compound() || counterpart.compound())
        return rule.junction() == counterpart.junction() &&
               std::ranges::equal(rule.parts(), counterpart.parts(), [&](const Rule& first, const Rule& second) {
                   return sameCondition(one, first, other, second);
               });
    if (rule.when != counterpart.when || rule.wantsHigh() != counterpart.wantsHigh() || rule.at != counterpart.at)
        return false;
    if (!one.isNamed(rule.endpoint) || !other.isNamed(counterpart.endpoint))
        return rule.endpoint == counterpart.endpoint && rule.of == counterpart.of && rule.prior == counterpart.prior;
    if (rule.when == Quantity::Events)
        return true;
    const Conclusion& first = *one.findConclusion(rule.of);
    const Conclusion& second = *other.findConclusion(counterpart.of);
    std::array claims{claimOf(one, first), claimOf(other, second)};
    if (rule.when == Quantity::Posterior)
        claims[0].prior = claims[1].prior = nullptr;
    return sameParts(first, second) && sameStatement(claims[0], claims[1]) &&
           (!rule.usesPrior() || sameBelief(one.priorOf(rule), other.priorOf(counterpart)));
}

bool sameQuestion(const Endpoint& one, const Rule& rule, const Endpoint& other, const Rule& counterpart) {
    return one.measure == other.measure && rule.stop == counterpart.stop &&
           sameCondition(one, rule, other, counterpart);
}

} // namespace

Criterion criterionOf(std::span<const Endpoint> all, const Endpoint& own, const Rule& rule,
                      std::span<const Claim> claims, const Size& horizon) {
    const bool foreign = !own.isNamed(rule.endpoint);
    const Endpoint& endpoint = foreign ? *std::ranges::find(all, rule.endpoint, &Endpoint::name) : own;
    Criterion criterion{.quantity = rule.when,
                        .comparison = rule.wantsHigh() ? Comparison::AtLeast : Comparison::Below};
    if (rule.when == Quantity::Events) {
        criterion.claim.other = foreign ? &endpoint : nullptr;
        return criterion;
    }
    const Conclusion* conclusion = endpoint.findConclusion(rule.of);
    criterion.claim =
        foreign ? foreignClaim(all, own, endpoint, *conclusion) : claims[conclusion - own.conclusions.data()];
    if (rule.when == Quantity::Posterior)
        criterion.claim.prior = endpoint.priorOf(rule);
    if (criterion.predicts()) {
        criterion.belief = rule.at ? Belief{nullptr, rule.at->truth} : Belief{endpoint.priorOf(rule), {}};
        criterion.belief.nobodyEnters = rule.when == Quantity::PredictiveEnrolled;
        criterion.horizon = horizon;
    }
    return criterion;
}

Criterion criterionOf(const Rule& rule, const std::function<Criterion(const Rule&)>& asks) {
    if (!rule.compound())
        return asks(rule);
    std::vector<Criterion> parts;
    parts.reserve(rule.parts().size());
    for (const Rule& part : rule.parts())
        parts.push_back(criterionOf(part, asks));
    return joined(rule.junction(), std::move(parts));
}

std::vector<Claim> claimsAsLocked(const Model& model, const Stage& stage) {
    const Endpoint& then = *stage.asLocked;
    const auto& today = model.endpoint().conclusions;
    std::vector<Claim> claims = claimsOf(stage.allAsLocked, then);
    for (std::size_t i = 0; i < claims.size(); ++i) {
        if (i < stage.standing->levels.size())
            claims[i].level = stage.standing->levels[i];
        if (i < today.size() && sameStatement(claims[i], claimOf(model.endpoint(), today[i])))
            claims[i].prior = claimOf(model.endpoint(), today[i]).prior;
    }
    joinClaims(stage.allAsLocked, then, claims);
    return claims;
}

std::vector<LockedRule> rulesAsLocked(const Model& model, const Stage& stage) {
    const Endpoint& then = *stage.asLocked;
    const auto& thresholds = stage.standing->thresholds;
    const auto& today = model.endpoint().rules;
    const auto lockedModel = makeModel(model.trial(), then);
    const std::vector<Claim> claims = claimsAsLocked(model, stage);
    std::vector<LockedRule> used;
    std::vector<bool> taken(today.size());
    std::size_t next = 0;
    for (const Rule& rule : then.rules) {
        std::size_t same = 0;
        while (same < today.size() && (taken[same] || !sameQuestion(then, rule, model.endpoint(), today[same])))
            ++same;
        if (same < today.size())
            taken[same] = true;
        const auto counterparts = same < today.size() ? today[same].conditions() : std::vector<const Rule*>();
        const std::size_t first = next;
        const Criterion whole = criterionOf(rule, [&](const Rule& condition) {
            const bool toTheEnd = condition.when != Quantity::PredictiveEnrolled && !then.plan.empty();
            Criterion criterion =
                criterionOf(stage.allAsLocked, then, condition, claims,
                            toTheEnd ? lockedModel->finalSize(*stage.data) : lockedModel->enrolled(*stage.data));
            criterion.rests = next >= thresholds.size() || !thresholds[next];
            criterion.threshold = criterion.rests ? 0 : *thresholds[next];
            const Rule* counterpart = counterparts.empty() ? nullptr : counterparts[next - first];
            ++next;
            if (criterion.claim.other && condition.when == Quantity::Events)
                criterion.horizon = countedAt(then, rule.stop, stage.planned, lockedModel->evaluated(*stage.data));
            else if (!reachesBeyond(criterion, then) && counterpart && condition.usesPrior())
                (condition.when == Quantity::Posterior ? criterion.claim.prior : criterion.belief.prior) =
                    model.endpoint().priorOf(*counterpart);
            return criterion;
        });
        if (!whole.rests)
            used.push_back({&rule, whole, same < today.size() ? std::optional(same) : std::nullopt});
    }
    return used;
}

Size countedAt(const Endpoint& own, Stop reason, std::size_t planned, const Size& evaluated) {
    return reason == Stop::Harm || planned == 0 ? evaluated : own.plan[planned - 1];
}

bool sameDesign(const Endpoint& one, const Endpoint& other) {
    const auto sameLevels = [](const Rule* first, const Rule* second) {
        return first->thresholds() == second->thresholds() && first->spending == second->spending;
    };
    const auto sameRule = [&](const Rule& rule, const Rule& counterpart) {
        return sameQuestion(one, rule, other, counterpart) &&
               std::ranges::equal(rule.conditions(), counterpart.conditions(), sameLevels);
    };
    const auto sameConclusion = [&](const Conclusion& first, const Conclusion& second) {
        const Claim claim = claimOf(one, first);
        const Claim counterpart = claimOf(other, second);
        return sameParts(first, second) && sameStatement(claim, counterpart) && claim.level == counterpart.level &&
               (first.name == one.noGo) == (second.name == other.noGo);
    };
    return one.plan == other.plan && one.sameAnalysis(other) && std::ranges::equal(one.rules, other.rules, sameRule) &&
           std::ranges::equal(one.conclusions, other.conclusions, sameConclusion);
}

} // namespace midcourse
