#include "core/design/calibration_steps.h"

#include "core/numerics/job.h"

namespace midcourse {

void refuseAlpha(const DesignGoal& goal) {
    throw Refusal("alpha", exactText(goal.alpha),
                  "no threshold that can be met keeps the error that low: the trial is too small, or its efficacy "
                  "stops alone exceed it");
}

std::size_t ruleFor(Endpoint& endpoint, Stop reason, const Rule& otherwise) {
    auto found =
        std::ranges::find_if(endpoint.rules, [&](const Rule& rule) { return rule.stop == reason && rule.spending; });
    if (found == endpoint.rules.end())
        found = std::ranges::find(endpoint.rules, reason, &Rule::stop);
    if (found == endpoint.rules.end())
        found =
            endpoint.rules.insert(reason == Stop::Efficacy ? endpoint.rules.begin() : endpoint.rules.end(), otherwise);
    return found - endpoint.rules.begin();
}

std::size_t futilityRule(Endpoint& endpoint) {
    return ruleFor(endpoint, Stop::Futility, {.of = endpoint.conclusions.front().name, .below = {{0.05}}});
}

Rule* spendingRule(Endpoint& endpoint, const DesignGoal& goal) {
    const Conclusion& aim = endpoint.conclusions.front();
    if (!goal.spending && !endpoint.spendsOn(aim))
        return nullptr;
    Rule& rule = endpoint.rules[ruleFor(endpoint, Stop::Efficacy, {.stop = Stop::Efficacy})];
    if (rule.of != aim.name || (rule.when != Quantity::Posterior && rule.when != Quantity::PValue))
        rule = {.stop = Stop::Efficacy,
                .when = aim.alpha ? Quantity::PValue : Quantity::Posterior,
                .of = aim.name,
                .spending = rule.spending};
    rule.atLeast = rule.below = {};
    rule.spending = {goal.spending ? *goal.spending : rule.spending->function, goal.alpha, goal.nulls.front()};
    return &rule;
}

Thresholds& thresholdsOf(Rule& rule) {
    return rule.wantsHigh() ? rule.atLeast : rule.below;
}

void restFutility(Protocol& protocol) {
    for (Rule& rule : protocol.rules)
        if (rule.stop == Stop::Futility)
            thresholdsOf(rule) = {{std::nullopt}};
}

// The excess is a step function that is nearly straight, so false position serves, with each step kept off the ends.
std::optional<double> leastStrictness(const std::function<double(double)>& excess, double guess, double tolerance) {
    constexpr Range usable{-6, 7};
    Range bracket{-infinity, infinity};
    Range heights;
    double reach = tolerance;
    for (double at = std::clamp(guess, usable.low, usable.high); bracket.width() > tolerance; reach *= 3) {
        checkpoint();
        const double height = excess(at);
        (height > 0 ? bracket.low : bracket.high) = at;
        (height > 0 ? heights.low : heights.high) = height;
        if (bracket.low >= usable.high)
            return std::nullopt;
        if (bracket.high <= usable.low)
            break;
        if (std::isfinite(bracket.width())) {
            const double edge = std::min(std::max(0.9 * tolerance, bracket.width() / 10), bracket.width() / 2);
            at = std::clamp(std::lerp(bracket.low, bracket.high, heights.low / (heights.low - heights.high)),
                            bracket.low + edge, std::max(bracket.high - edge, bracket.low + edge));
        } else {
            at = std::clamp(at + (height > 0 ? 1 : -1) * (std::min(std::abs(height), 1.0) + reach), usable.low,
                            usable.high);
        }
    }
    return bracket.high;
}

} // namespace midcourse
