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
    return one.side == other.side && one.cut == other.cut && one.byTest == other.byTest &&
           sameBelief(one.prior, other.prior);
}

std::vector<Claim> claimsOf(const Endpoint& endpoint) {
    std::vector<Claim> claims;
    claims.reserve(endpoint.conclusions.size());
    for (const Conclusion& conclusion : endpoint.conclusions)
        claims.push_back(claimOf(endpoint, conclusion));
    return claims;
}

bool sameQuestion(const Endpoint& one, const Rule& rule, const Endpoint& other, const Rule& counterpart) {
    const Criterion first = criterionOf(one, rule, claimsOf(one), {});
    const Criterion second = criterionOf(other, counterpart, claimsOf(other), {});
    return one.measure == other.measure && rule.stop == counterpart.stop && first.quantity == second.quantity &&
           first.comparison == second.comparison && sameStatement(first.claim, second.claim) &&
           first.belief.truth == second.belief.truth && sameBelief(first.belief.prior, second.belief.prior);
}

} // namespace

Criterion criterionOf(const Endpoint& endpoint, const Rule& rule, std::span<const Claim> claims, const Size& horizon) {
    Criterion criterion{.quantity = rule.when,
                        .comparison = rule.wantsHigh() ? Comparison::AtLeast : Comparison::Below};
    if (rule.when == Quantity::Events)
        return criterion;
    criterion.claim = claims[endpoint.findConclusion(rule.of) - endpoint.conclusions.data()];
    if (rule.when == Quantity::Posterior)
        criterion.claim.prior = endpoint.priorOf(rule);
    if (criterion.predicts()) {
        criterion.belief = rule.at ? Belief{nullptr, rule.at->truth} : Belief{endpoint.priorOf(rule), {}};
        criterion.horizon = horizon;
    }
    return criterion;
}

std::vector<Claim> claimsAsLocked(const Model& model, const Stage& stage) {
    std::vector<Claim> claims = claimsOf(*stage.asLocked);
    const std::vector<Claim> today = claimsOf(model.endpoint());
    for (std::size_t i = 0; i < claims.size(); ++i) {
        if (i < stage.standing->levels.size())
            claims[i].level = stage.standing->levels[i];
        if (i < today.size() && sameStatement(claims[i], today[i]))
            claims[i].prior = today[i].prior;
    }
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
    for (std::size_t i = 0; i < std::min(then.rules.size(), thresholds.size()); ++i) {
        const Rule& rule = then.rules[i];
        std::size_t same = 0;
        while (same < today.size() && (taken[same] || !sameQuestion(then, rule, model.endpoint(), today[same])))
            ++same;
        if (same < today.size())
            taken[same] = true;
        if (!thresholds[i])
            continue;
        const bool toTheEnd = rule.when != Quantity::PredictiveEnrolled && !then.plan.empty();
        Criterion criterion = criterionOf(
            then, rule, claims, toTheEnd ? lockedModel->finalSize(*stage.data) : lockedModel->enrolled(*stage.data));
        criterion.threshold = *thresholds[i];
        if (same < today.size() && rule.when == Quantity::Posterior)
            criterion.claim.prior = model.endpoint().priorOf(today[same]);
        if (same < today.size() && criterion.belief.prior)
            criterion.belief.prior = model.endpoint().priorOf(today[same]);
        used.push_back({&rule, criterion, same < today.size() ? std::optional(same) : std::nullopt});
    }
    return used;
}

bool sameDesign(const Endpoint& one, const Endpoint& other) {
    const auto sameRule = [&](const Rule& rule, const Rule& counterpart) {
        return sameQuestion(one, rule, other, counterpart) && rule.thresholds() == counterpart.thresholds() &&
               rule.spending == counterpart.spending;
    };
    const auto sameClaim = [](const Claim& claim, const Claim& counterpart) {
        return sameStatement(claim, counterpart) && claim.level == counterpart.level;
    };
    return one.plan == other.plan && one.measure == other.measure &&
           std::ranges::equal(one.rules, other.rules, sameRule) &&
           std::ranges::equal(claimsOf(one), claimsOf(other), sameClaim);
}

} // namespace midcourse
