#include "core/decision/advice.h"

#include "core/numerics/job.h"
#include "core/numerics/search.h"

namespace midcourse {
namespace {

void evaluate(const Model& model, const Data& data, Reading& reading) {
    try {
        reading.value = model.quantity(reading.criterion, data);
        reading.met = reading.hasThreshold && reading.criterion.metBy(reading.value->value);
    } catch (const NoResult& reason) {
        reading.noResult = reason.what();
    }
}

/// A harm count is met now if it is certain to be met at the next look's size, or to have been met at that of the look
/// which these data stand for.
std::optional<double> harmCount(const Protocol& protocol, const Rule& rule, const Stage& stage, int size) {
    const auto& plan = protocol.model->endpoint().plan;
    const auto carried = [&](std::size_t look) -> std::optional<double> {
        const auto threshold = rule.thresholds().at(look);
        const int excess = look < plan.size() ? size - plan[look].total() : 0;
        return threshold ? std::optional(*threshold + (rule.wantsHigh() ? std::max(excess, 0) : std::min(excess, 0)))
                         : std::nullopt;
    };
    const auto next = carried(std::ranges::lower_bound(plan, size, {}, &Size::total) - plan.begin());
    const auto own = stage.kind == Stage::Kind::Interim ? carried(stage.reached - 1) : std::nullopt;
    if (!next || !own)
        return next ? next : own;
    return rule.wantsHigh() ? std::min(*next, *own) : std::max(*next, *own);
}

Reading readRule(const Protocol& protocol, const Stage& stage, const Data& data, const Rule& rule,
                 const Prior* instead) {
    const Model& model = *protocol.model;
    const auto& plan = model.endpoint().plan;
    Reading reading{protocol.criterion(rule, model.enrolled(data), plan.empty() ? Size{} : model.finalSize(data))};
    if (instead && rule.when == Quantity::Posterior)
        reading.criterion.claim.prior = instead;
    else if (instead && reading.criterion.belief.prior)
        reading.criterion.belief.prior = instead;

    const std::size_t interims = protocol.interims();
    const std::size_t lastReached = std::max<std::size_t>(std::min(stage.reached, interims), 1) - 1;
    const bool atInterim = stage.kind == Stage::Kind::Interim;
    std::optional<double> threshold;
    if (rule.stop == Stop::Harm) {
        threshold = rule.when == Quantity::Events ? harmCount(protocol, rule, stage, model.evaluated(data).total())
                                                  : rule.thresholds().at(lastReached);
        reading.applies = !model.isEmpty(data);
    } else if (stage.kind != Stage::Kind::Final) {
        const std::size_t look = atInterim || stage.reached >= interims ? lastReached : stage.reached;
        const bool onItsSize =
            rule.when != Quantity::Events || (look < plan.size() && model.evaluated(data) == plan[look]);
        threshold = onItsSize ? rule.thresholds().at(look) : std::nullopt;
        reading.applies = atInterim && onItsSize;
    }
    reading.hasThreshold = threshold.has_value();
    reading.criterion.threshold = threshold.value_or(0);
    evaluate(model, data, reading);
    return reading;
}

} // namespace

bool Reading::near() const {
    if (!hasThreshold || !value || met)
        return false;
    const double threshold = criterion.threshold;
    if (criterion.quantity == Quantity::Events)
        return std::abs(value->value - threshold) <= (criterion.comparison == Comparison::AtLeast ? 1 : 0);
    return std::abs(logit(value->value) - logit(threshold)) <= std::log(4.0);
}

bool Reading::withinError() const {
    return hasThreshold && value && value->standardError > 0 &&
           std::abs(value->value - criterion.threshold) <= 2 * value->standardError;
}

Advice advise(const Protocol& protocol, const Stage& stage, const Data& data, const Prior* instead) {
    const auto& rules = protocol.rules;
    Advice advice;
    bool onlyHarm = true;
    bool anyHolds = false;
    bool anyUnknown = false;
    for (std::size_t i = 0; i < rules.size(); ++i) {
        const Reading& reading = advice.rules.emplace_back(readRule(protocol, stage, data, rules[i], instead));
        const bool harm = rules[i].stop == Stop::Harm;
        onlyHarm = onlyHarm && harm;
        anyHolds = anyHolds || (reading.applies && !harm);
        anyUnknown = anyUnknown || (reading.applies && reading.hasThreshold && !reading.value);
        if (!reading.decides())
            continue;
        advice.conflict = advice.conflict || (advice.decisive && rules[*advice.decisive].stop != rules[i].stop);
        if (!advice.decisive || (harm && rules[*advice.decisive].stop != Stop::Harm))
            advice.decisive = i;
    }
    if (stage.kind == Stage::Kind::Final && !protocol.claims.empty()) {
        advice.aim = {criterionOf(protocol.claims.front()), true, true};
        advice.aim->criterion.claim.prior = instead ? instead : protocol.claims.front().prior;
        evaluate(*protocol.model, data, *advice.aim);
    }

    if (advice.decisive)
        advice.guidance = static_cast<Guidance>(rules[*advice.decisive].stop);
    else if (advice.aim && advice.aim->value)
        advice.guidance = advice.aim->met ? Guidance::FinalMet : Guidance::FinalNotMet;
    else if (!advice.aim && !rules.empty() && !anyUnknown)
        advice.guidance = anyHolds || onlyHarm ? Guidance::Continue : Guidance::BetweenLooks;
    return advice;
}

std::optional<Fragility> fragilityOf(const Protocol& protocol, const Stage& stage, const Data& data,
                                     const Advice& advice) {
    const Model& model = *protocol.model;
    std::vector<Reading> readings = advice.rules;
    if (advice.aim)
        readings.push_back(*advice.aim);
    std::optional<Fragility> least;
    // The advice can change only where some reading flips, and each flips at most once in a direction.
    for (std::size_t arm = 0; arm < model.arms(); ++arm)
        for (const int direction : {-1, 1})
            for (const Reading& reading : readings) {
                if (!reading.applies || !reading.hasThreshold)
                    continue;
                const auto flipped = [&](int count) {
                    checkpoint();
                    const auto changed = model.withOutcomesChanged(data, arm, direction * count);
                    Reading after{reading.criterion, true};
                    if (changed)
                        evaluate(model, *changed, after);
                    return !changed || after.met != reading.met;
                };
                const int most = least ? std::abs(least->change) - 1 : model.evaluated(data).total();
                const int count = firstTrueNear(1, most, 1, flipped);
                const auto changed =
                    count <= most ? model.withOutcomesChanged(data, arm, direction * count) : std::nullopt;
                if (const auto guidance = changed ? advise(protocol, stage, *changed).guidance : advice.guidance;
                    guidance != advice.guidance)
                    least = {arm, direction * count, guidance};
            }
    return least;
}

} // namespace midcourse
