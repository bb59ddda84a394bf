#include "core/decision/protocol.h"

#include "core/decision/locked_rules.h"
#include "core/decision/spending.h"
#include "core/model/all_arms_model.h"
#include "core/model/family.h"
#include "core/model/pending.h"

namespace midcourse {
namespace {

std::optional<double> countThreshold(const Rule& rule, const std::vector<Size>& plan, std::size_t look, int size) {
    const auto threshold = rule.thresholds().at(look);
    return threshold && look < plan.size() ? carriedCount(rule.wantsHigh(), *threshold, plan[look].total(), size)
                                           : threshold;
}

/// A harm count is met now if it is certain to be met at the next look's size, or to have been met at that of the look
/// which these data stand for.
std::optional<double> harmCount(const Rule& rule, const std::vector<Size>& plan, const Analysis& analysis) {
    const int size = analysis.size.total();
    const auto next =
        countThreshold(rule, plan, std::ranges::lower_bound(plan, size, {}, &Size::total) - plan.begin(), size);
    const auto own =
        analysis.planned > 0 && !analysis.final ? countThreshold(rule, plan, analysis.planned - 1, size) : std::nullopt;
    if (!next || !own)
        return next ? next : own;
    return rule.wantsHigh() ? std::min(*next, *own) : std::max(*next, *own);
}

/// Of a rule, or of one of its conditions.
std::optional<double> thresholdOf(const Rule& rule, const Rule& condition, const Endpoint& own,
                                  const Analysis& analysis) {
    const Thresholds& thresholds = condition.thresholds();
    const bool count = condition.when == Quantity::Events;
    if (rule.stop != Stop::Harm) {
        if (analysis.planned == 0 || analysis.final)
            return std::nullopt;
        return count && own.isNamed(condition.endpoint)
                   ? countThreshold(condition, own.plan, analysis.planned - 1, analysis.size.total())
                   : thresholds.at(analysis.planned - 1);
    }
    if (analysis.check > 0 && (!rule.every || analysis.check % *rule.every != 0))
        return std::nullopt;
    return count ? harmCount(condition, own.plan, analysis)
                 : thresholds.at(std::clamp<std::size_t>(analysis.reached, 1, thresholds.byLook.size()) - 1);
}

std::optional<std::size_t> noGoOf(const Endpoint& endpoint) {
    if (endpoint.noGo.empty())
        return std::nullopt;
    return endpoint.findConclusion(endpoint.noGo) - endpoint.conclusions.data();
}

} // namespace

Protocol::Protocol(const Model& model, Timetable timetable, Spend spend)
    : model(&model), timetable(std::move(timetable)), lag(model.endpoint().lag),
      claims(claimsOf(model.trial().endpoints, model.endpoint())),
      lead(claims.empty() ? 0 : model.endpoint().leadOf(model.endpoint().conclusions.front()).index),
      noGo(noGoOf(model.endpoint())), rules(model.endpoint().rules) {
    if (spend == Spend::ByArm)
        return;
    if (isJudgedByArm(model.trial()))
        throwJudgedByArm();
    for (const Analysis& analysis : this->timetable)
        if (analysis.stage)
            addLock(*analysis.stage);
    spendError(*this, spend == Spend::OnTestWhereNeeded && spendsOnTest(model));
    const Locked* end = this->timetable.empty() ? nullptr : lockOf(this->timetable.back());
    for (std::size_t i = 0; end && i < std::min(claims.size(), end->claims.size()); ++i)
        if (end->claims[i].prior == claims[i].prior && end->claims[i].cut == claims[i].cut &&
            end->claims[i].parts.empty())
            claims[i] = end->claims[i];
    joinClaims(model.trial().endpoints, model.endpoint(), claims);
}

bool Protocol::reachesBeyond() const {
    const Endpoint& own = model->endpoint();
    const auto elsewhere = [&](const Rule* condition) {
        const Conclusion* named = own.findConclusion(condition->of);
        return !own.isNamed(condition->endpoint) ||
               (named && named->compound() && !endpointsBehind(model->trial(), own, *named).empty());
    };
    const auto foreign = [&](const Rule& rule) { return std::ranges::any_of(rule.conditions(), elsewhere); };
    return std::ranges::any_of(rules, foreign) || (!claims.empty() && midcourse::reachesBeyond(claims.front(), own)) ||
           (noGo && midcourse::reachesBeyond(claims[*noGo], own));
}

void Protocol::addLock(const Stage& stage) {
    if (!stage.standing || locks.contains(stage.look))
        return;
    Locked& locked = locks[stage.look];
    locked.claims = claimsAsLocked(*model, stage);
    locked.noGo = noGoOf(*stage.asLocked);
    if (!stage.asLocked->sameAnalysis(model->endpoint()))
        locked.model = makeModel(model->trial(), *stage.asLocked);
    const Model& own = locked.model ? *locked.model : *model;
    for (const auto& [rule, criterion, today] : rulesAsLocked(*model, stage)) {
        const auto retired = std::find(rules.begin() + std::ssize(model->endpoint().rules), rules.end(), *rule);
        const std::size_t index = today.value_or(retired - rules.begin());
        if (index == rules.size())
            rules.push_back(*rule);
        Criterion tested = criterion;
        const auto conditions = rule->conditions();
        for (auto condition = conditions.begin(); Criterion * leaf : leavesOf(tested))
            if (const auto& spending = (*condition++)->spending; spending && !leaf->rests && spendsOnTest(own))
                *leaf = testBehind(own, *leaf, *spending, *stage.data);
        locked.rules.push_back({index, criterion, std::move(tested)});
    }
}

Size Protocol::enrolled(std::size_t look) const {
    Size total = size(look);
    Size pending = calendarGivesPending(*model) ? expectedPending(*model, total) : lag;
    // A look that was held has the boundary of its advice.
    if (const auto& stage = timetable[look].stage;
        stage && stage->data && anyAsks(rules, Quantity::PredictiveEnrolled)) {
        pending = model->enrolled(*stage->data);
        for (std::size_t arm = 0; arm < pending.size(); ++arm)
            pending[arm] = std::max(pending[arm] - total[arm], 0);
    }
    for (std::size_t arm = 0; arm < total.size(); ++arm)
        total[arm] = std::min(total[arm] + pending[arm], timetable.back().size[arm]);
    return total;
}

const Protocol::Locked* Protocol::lockOf(const Analysis& analysis) const {
    return analysis.stage && analysis.stage->standing ? &locks.at(analysis.stage->look) : nullptr;
}

bool Protocol::tunable(std::size_t look) const {
    const Analysis& analysis = timetable[look];
    return analysis.planned > 0 && !analysis.final && !analysis.skipped && !lockOf(analysis);
}

const Model& Protocol::judge(const Analysis& analysis) const {
    const Locked* locked = lockOf(analysis);
    return locked && locked->model ? *locked->model : *model;
}

Criterion Protocol::criterion(const Rule& rule, const Size& enrolled, const Size& final) const {
    if (rule.compound())
        return criterionOf(rule, [&](const Rule& condition) { return criterion(condition, enrolled, final); });
    return criterionOf(model->trial().endpoints, model->endpoint(), rule, claims,
                       rule.when == Quantity::PredictiveEnrolled && !model->outlastsEnrolment() ? enrolled : final);
}

Criterion Protocol::resting(const Rule& rule, const Size& enrolled, const Size& final) const {
    return criterionOf(rule, [&](const Rule& condition) {
        Criterion asked = criterion(condition, enrolled, final);
        asked.rests = true;
        return asked;
    });
}

std::optional<Criterion> Protocol::ruleAt(std::size_t rule, const Analysis& analysis, const Size& enrolled,
                                          const Size& final, Phrasing phrasing) const {
    if (const Locked* locked = lockOf(analysis)) {
        const auto kept = std::ranges::find(locked->rules, rule, &Kept::rule);
        if (kept == locked->rules.end())
            return std::nullopt;
        return phrasing == Phrasing::Shown ? kept->shown : kept->tested;
    }
    const Endpoint& endpoint = model->endpoint();
    if (analysis.skipped || rule >= endpoint.rules.size())
        return std::nullopt;
    const Rule& whole = rules[rule];
    std::size_t place = 0;
    const auto asks = [&](const Rule& condition) {
        const bool tested = phrasing == Phrasing::Tested && pivot && pivot->rule == rule && pivot->condition == place;
        ++place;
        const auto threshold = thresholdOf(whole, condition, endpoint, analysis);
        if (!threshold && !whole.compound())
            return Criterion{.rests = true};
        if (threshold && tested)
            return testAt(pivot->test, *pivot->levels.at(analysis.planned - 1));
        Criterion asked = criterion(condition, enrolled, final);
        asked.threshold = threshold.value_or(0);
        asked.rests = !threshold;
        if (asked.claim.other && condition.when == Quantity::Events)
            asked.horizon = countedAt(endpoint, whole.stop, analysis.planned, analysis.size);
        return asked;
    };
    Criterion asked = whole.compound() ? criterionOf(whole, asks) : asks(whole);
    return asked.rests ? std::nullopt : std::optional(std::move(asked));
}

std::optional<Criterion> Protocol::ruleAt(std::size_t rule, std::size_t look) const {
    return ruleAt(rule, timetable[look], enrolled(look), timetable.back().size, Phrasing::Tested);
}

void Protocol::forEachInterim(std::size_t rule, const std::function<void(std::size_t, const Criterion&)>& visit) const {
    const Rule& whole = rules[rule];
    // Most rules ask the same at hundreds of looks, but for the threshold.
    const bool steady = locks.empty() && !pivot && !whole.compound() && whole.when != Quantity::PredictiveEnrolled &&
                        whole.when != Quantity::Events;
    std::optional<Criterion> asked;
    for (std::size_t look = 0; look < interims(); ++look) {
        if (!steady || !asked || timetable[look].skipped)
            asked = ruleAt(rule, look);
        else if (const auto threshold = thresholdOf(whole, whole, model->endpoint(), timetable[look]))
            asked->threshold = *threshold;
        else
            continue;
        if (asked)
            visit(look, *asked);
    }
}

Criterion Protocol::conclusionAt(std::size_t claim, const Analysis& analysis, Phrasing phrasing) const {
    if (const Locked* locked = lockOf(analysis); locked && claim < locked->claims.size())
        return criterionOf(locked->claims[claim]);
    if (phrasing == Phrasing::Shown || !pivot)
        return criterionOf(claims[claim]);
    if (claims[claim].parts.empty())
        return criterionOf(pivot->claim == claim ? pivot->test : claims[claim]);
    std::vector<Claim> tested = claims;
    tested[pivot->claim] = pivot->test;
    joinClaims(model->trial().endpoints, model->endpoint(), tested);
    return criterionOf(tested[claim]);
}

bool Protocol::upward(std::size_t rule) const {
    if (rule < model->endpoint().rules.size())
        return criterion(rules[rule], {}, {}).upward();
    for (const auto& entry : locks)
        if (const auto kept = std::ranges::find(entry.second.rules, rule, &Kept::rule);
            kept != entry.second.rules.end())
            return kept->shown.upward();
    throw std::out_of_range("no such rule");
}

void Protocol::setAgenda(Agenda& agenda, const Analysis& analysis, const Size& enrolled, const Size& final,
                         Phrasing phrasing) const {
    agenda.questions.clear();
    bool onlyHarm = true;
    for (std::size_t rule = 0; rule < rules.size(); ++rule) {
        onlyHarm = onlyHarm && rules[rule].stop == Stop::Harm;
        if (auto asked = ruleAt(rule, analysis, enrolled, final, phrasing))
            agenda.questions.push_back({rule, rules[rule].stop, std::move(*asked)});
    }
    agenda.aim = analysis.final && !claims.empty() ? std::optional(conclusionAt(0, analysis, phrasing)) : std::nullopt;
    agenda.otherwise =
        onlyHarm || (analysis.planned > 0 && !analysis.final) ? Guidance::Continue : Guidance::BetweenLooks;
    if (rules.empty())
        agenda.otherwise.reset();
}

std::optional<Protocol> withExposure(const Protocol& protocol, std::span<const Stage> stages) {
    std::vector<const Data*> looks;
    for (const Stage& stage : stages)
        if (stage.data)
            looks.push_back(stage.data);
    auto exposed = protocol.model->exposedAs(looks);
    if (!exposed)
        return std::nullopt;
    Protocol shown = protocol;
    shown.exposed = std::move(exposed);
    shown.model = shown.exposed.get();
    return shown;
}

} // namespace midcourse
