#include "core/design/exact/calibration.h"

#include "core/design/calibration_steps.h"
#include "core/design/exact/futility_search.h"
#include "core/design/exact/operating.h"
#include "core/design/round_thresholds.h"
#include "core/model/family.h"

namespace midcourse {
namespace {

/// Of the tail that a guarantee on an estimate leaves: rounding then costs under a thousandth of the error.
constexpr int guaranteeDigits = 4;

double errorOf(const Protocol& protocol, const DesignGoal& goal, bool binding) {
    const auto all =
        operate(protocol, Boundaries(protocol), beliefsAt(goal.nulls), binding ? Futility::Counted : Futility::Ignored);
    return std::ranges::max(all, {}, &Performance::success).success;
}

/// Spends at the null where the error is greatest, and spends less until every null is within alpha.
void settleSpending(const Model& model, Spending& spending, const DesignGoal& goal) {
    for (int round = 0; round < 40 && spending.alpha > 0; ++round) {
        const Protocol protocol(model, designTimetable(model));
        const auto all = operate(protocol, Boundaries(protocol), beliefsAt(goal.nulls), Futility::Ignored);
        const auto worst = std::ranges::max_element(all, {}, &Performance::success);
        if (worst->success <= goal.alpha * (1 + 1e-6))
            return;
        if (round == 0)
            spending.null = goal.nulls[worst - all.begin()];
        else
            spending.alpha = std::floor(spending.alpha * goal.alpha / worst->success * 1e6) / 1e6;
    }
    refuseAlpha(goal);
}

double asPrinted(const Protocol& protocol, const Level& level) {
    if (protocol.model->traits().discrete)
        return shortestThreshold(level);
    return roundedStrictly(level.threshold, criterionOf(protocol.claims.front()).comparison, guaranteeDigits);
}

std::optional<Level> lenientAim(const Protocol& given, const DesignGoal& goal, bool binding) {
    Protocol protocol = given;
    if (!binding)
        restFutility(protocol);
    const bool discrete = protocol.model->traits().discrete;
    const auto error = [&](const Level& level) {
        protocol.claims.front().level = discrete ? shortestThreshold(level) : level.threshold;
        return errorOf(protocol, goal, binding);
    };
    return mostLenient(*protocol.model, protocol.timetable.back().size, criterionOf(protocol.claims.front()), error,
                       goal.alpha);
}

/// Binding stops lower the error, which allows a more lenient aim, whose power pays for more stops.
std::optional<FutilityChoice> chooseWithAim(Protocol& protocol, std::size_t rule, const DesignGoal& goal,
                                            const Level& safe) {
    Criterion aim = criterionOf(protocol.claims.front());
    std::optional<FutilityChoice> best;
    double bestLevel = asPrinted(protocol, safe);
    const bool oneCount = protocol.model->rows(protocol.timetable.back().size) == 1 && safe.beside.width() > 0;
    // Where guarantees are finely graded, a hair of expected size does not justify a weaker one.
    const double worthwhile = oneCount ? 1e-9 : 0.02;
    const auto withinAlpha = [&](double level) {
        protocol.claims.front().level = level;
        auto choice = chooseFutility(protocol, rule, goal);
        if (choice && goal.binding && choice->score.error > goal.alpha)
            return false;
        if (choice && (!best || choice->score.expectedSize < best->score.expectedSize * (1 - worthwhile))) {
            best = std::move(choice);
            bestLevel = level;
        }
        return true;
    };
    withinAlpha(bestLevel);
    const double start = strictnessBeside(aim, safe).low;
    double reach = oneCount ? 1e-4 : 0.1;
    // Below an even chance, the aim would be concluded from data that speak against it.
    for (Range bracket{-infinity, start}; goal.binding && bracket.width() > 0.02 && bracket.high > 0;) {
        const double at =
            std::isfinite(bracket.low) ? (bracket.low + bracket.high) / 2 : std::max(bracket.high - reach, 0.0);
        aim.threshold = thresholdAt(aim, at);
        const Level level = levelOf(*protocol.model, protocol.timetable.back().size, aim);
        const Range beside = strictnessBeside(aim, level);
        if (withinAlpha(asPrinted(protocol, level)))
            bracket.high = std::min(at, beside.low);
        else
            bracket.low = std::max(at, beside.high);
        reach *= 2;
    }
    protocol.claims.front().level = bestLevel;
    return best;
}

} // namespace

SummedCalibration calibrateBySums(Trial trial, std::size_t index, const DesignGoal& goal) {
    Endpoint& endpoint = trial.endpoints[index];
    const auto model = makeModel(trial, endpoint);
    Rule* spender = spendingRule(endpoint, goal);
    const bool spends = spender != nullptr;
    if (spends)
        settleSpending(*model, *spender->spending, goal);
    const bool tunesFutility = goal.alternative && endpoint.plan.size() > 1;
    const std::size_t rule = tunesFutility ? futilityRule(endpoint) : 0;

    Protocol protocol(*model, designTimetable(*model));
    const auto level = spends ? std::nullopt : lenientAim(protocol, goal, goal.binding && !tunesFutility);
    if (level)
        protocol.claims.front().level = asPrinted(protocol, *level);
    if (!(spends || level) || protocol.claims.front().level <= 0 || protocol.claims.front().level >= 1)
        refuseAlpha(goal);
    std::optional<FutilityChoice> choice;
    if (tunesFutility) {
        choice = level ? chooseWithAim(protocol, rule, goal, *level) : chooseFutility(protocol, rule, goal);
        thresholdsOf(endpoint.rules[rule]) = thresholdsOf(protocol.rules[rule]) =
            choice ? choice->thresholds : Thresholds{{std::nullopt}};
    }
    Conclusion& aim = endpoint.conclusions.front();
    (aim.alpha ? aim.alpha : aim.guarantee) = protocol.claims.front().level;
    return {endpoint, choice ? choice->score.power : 0};
}

} // namespace midcourse
