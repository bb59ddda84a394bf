#include "core/design/calibration.h"

#include "core/decision/threshold_search.h"
#include "core/model/family.h"
#include "core/numerics/job.h"

namespace midcourse {
namespace {

std::string roundedText(double probability) {
    return exactText(std::round(probability * 1e4) / 1e4);
}

[[noreturn]] void refuseAlpha(const DesignGoal& goal) {
    throw Refusal("alpha", exactText(goal.alpha),
                  "no guarantee that can be met keeps the error that low: the trial is too small, or its efficacy "
                  "stops alone exceed it");
}

void checkGoal(const Model& model, const DesignGoal& goal) {
    std::vector<Problem> problems;
    const Checker check(problems);
    (check / "conclusions").that(!model.endpoint().conclusions.empty(), "needs an aim to calibrate");
    (check / "plan").that(!model.endpoint().plan.empty(), "is needed to calibrate");
    (check / "null").that(!goal.nulls.empty(), "is needed");
    for (const Truth& null : goal.nulls)
        model.checkTruth(null, check / "null");
    (check / "alpha").inside(goal.alpha, {0, goal.spending ? 0.5 : 1});
    if (goal.alternative) {
        model.checkTruth(*goal.alternative, check / "alternative");
        (check / "power").probability(goal.power);
    }
    if (!problems.empty())
        throw Refusal(std::move(problems));
}

double errorOf(const Protocol& protocol, const DesignGoal& goal, bool binding) {
    const auto all =
        operate(protocol, Boundaries(protocol), beliefsAt(goal.nulls), binding ? Futility::Counted : Futility::Ignored);
    return std::ranges::max(all, {}, &Performance::success).success;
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

/// Spends at the null where the error is greatest, and spends less until every null is within alpha.
void setSpending(const Model& model, Endpoint& endpoint, const DesignGoal& goal) {
    const Conclusion& aim = endpoint.conclusions.front();
    Rule& rule = endpoint.rules[ruleFor(endpoint, Stop::Efficacy, {.stop = Stop::Efficacy})];
    if (rule.of != aim.name || (rule.when != Quantity::Posterior && rule.when != Quantity::PValue))
        rule = {.stop = Stop::Efficacy,
                .when = aim.alpha ? Quantity::PValue : Quantity::Posterior,
                .of = aim.name,
                .spending = rule.spending};
    rule.atLeast = rule.below = {};
    rule.spending = {goal.spending ? *goal.spending : rule.spending->function, goal.alpha, goal.nulls.front()};
    for (int round = 0; round < 40; ++round) {
        const Protocol protocol(model, designTimetable(model));
        const auto all = operate(protocol, Boundaries(protocol), beliefsAt(goal.nulls), Futility::Ignored);
        const auto worst = std::ranges::max_element(all, {}, &Performance::success);
        if (worst->success <= goal.alpha * (1 + 1e-6))
            return;
        if (round == 0)
            rule.spending->null = goal.nulls[worst - all.begin()];
        else
            rule.spending->alpha = std::floor(rule.spending->alpha * goal.alpha / worst->success * 1e6) / 1e6;
        if (!(rule.spending->alpha > 0))
            break;
    }
    refuseAlpha(goal);
}

/// Rules that the error ignores need no boundaries, which saves most of the search's time.
Protocol withoutFutility(Protocol protocol) {
    for (Rule& rule : protocol.rules)
        if (rule.stop == Stop::Futility)
            (rule.wantsHigh() ? rule.atLeast : rule.below) = {{std::nullopt}};
    return protocol;
}

std::optional<Level> lenientAim(const Protocol& given, const DesignGoal& goal, bool binding) {
    Protocol protocol = binding ? given : withoutFutility(given);
    const auto error = [&](const Level& level) {
        protocol.claims.front().level = level.threshold;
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
    double bestLevel = safe.threshold;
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
    withinAlpha(safe.threshold);
    const double start = strictnessBeside(aim, safe).low;
    double reach = oneCount ? 1e-4 : 0.1;
    // Below an even chance, the aim would be concluded from data that speak against it.
    for (Range bracket{-infinity, start}; goal.binding && bracket.width() > 0.02 && bracket.high > 0;) {
        const double at =
            std::isfinite(bracket.low) ? (bracket.low + bracket.high) / 2 : std::max(bracket.high - reach, 0.0);
        aim.threshold = thresholdAt(aim, at);
        const Level level = levelOf(*protocol.model, protocol.timetable.back().size, aim);
        const Range beside = strictnessBeside(aim, level);
        if (withinAlpha(level.threshold))
            bracket.high = std::min(at, beside.low);
        else
            bracket.low = std::max(at, beside.high);
        reach *= 2;
    }
    protocol.claims.front().level = bestLevel;
    return best;
}

} // namespace

Calibration calibrate(const Trial& original, std::size_t index, const DesignGoal& goal) {
    Trial trial = original;
    Endpoint& endpoint = trial.endpoints[index];
    const auto model = makeModel(trial, endpoint);
    checkGoal(*model, goal);
    Conclusion& aim = endpoint.conclusions.front();
    const bool spends = goal.spending || std::ranges::any_of(endpoint.rules, [&](const Rule& rule) {
                            return rule.spending && rule.of == aim.name;
                        });
    if (spends)
        setSpending(*model, endpoint, goal);
    const bool tunesFutility = goal.alternative && endpoint.plan.size() > 1;
    const std::size_t rule = tunesFutility ? ruleFor(endpoint, Stop::Futility, {.of = aim.name, .below = {{0.05}}}) : 0;

    Protocol protocol(*model, designTimetable(*model));
    const auto level = spends ? std::nullopt : lenientAim(protocol, goal, goal.binding && !tunesFutility);
    if (level)
        protocol.claims.front().level = level->threshold;
    if (!(spends || level) || protocol.claims.front().level <= 0 || protocol.claims.front().level >= 1)
        refuseAlpha(goal);
    if (tunesFutility) {
        const auto choice = level ? chooseWithAim(protocol, rule, goal, *level) : chooseFutility(protocol, rule, goal);
        for (Rule* tuned : {&endpoint.rules[rule], &protocol.rules[rule]})
            (tuned->wantsHigh() ? tuned->atLeast : tuned->below) =
                choice ? choice->thresholds : Thresholds{{std::nullopt}};
    }
    (aim.alpha ? aim.alpha : aim.guarantee) = protocol.claims.front().level;

    std::vector<Truth> truths = goal.nulls;
    if (goal.alternative)
        truths.push_back(*goal.alternative);
    const auto all = operate(protocol, Boundaries(protocol), beliefsAt(truths));
    DesignScore score{0, goal.alternative ? all.back().success : 0, 0};
    for (std::size_t i = 0; i < goal.nulls.size(); ++i) {
        score.error = std::max(score.error, goal.binding ? all[i].success : all[i].successIfFutilityIgnored);
        score.expectedSize += all[i].expectedSize / goal.nulls.size();
    }
    if (goal.alternative && score.power < goal.power - 1e-9)
        throw Refusal("power", exactText(goal.power),
                      "at this alpha the plan reaches at most " + roundedText(score.power) +
                          ": it needs a larger size");
    return {endpoint, score};
}

std::vector<Calibration> powerSizeTrade(const Trial& trial, std::size_t endpoint, const DesignGoal& goal) {
    Trial unstopped = trial;
    std::erase_if(unstopped.endpoints[endpoint].rules, [](const Rule& rule) { return rule.stop == Stop::Futility; });
    DesignGoal errorOnly = goal;
    errorOnly.alternative.reset();
    Calibration greatest = calibrate(unstopped, endpoint, errorOnly);
    unstopped.endpoints[endpoint] = greatest.endpoint;
    const auto model = makeModel(unstopped, unstopped.endpoints[endpoint]);
    checkGoal(*model, goal);
    const Protocol protocol(*model, designTimetable(*model));
    greatest.score.power = operate(protocol, Boundaries(protocol), beliefsAt({*goal.alternative})).front().success;

    std::vector<double> powers{goal.power};
    for (const double loss : {0.005, 0.015, 0.03, 0.05, 0.08, 0.12})
        powers.push_back(greatest.score.power * (1 - loss));
    std::vector<std::optional<Calibration>> found(protocol.interims() > 0 ? powers.size() : 0);
    std::atomic<std::size_t> done = 0;
    parallelFor(found.size(), [&](std::size_t i) {
        DesignGoal lower = goal;
        lower.power = powers[i];
        try {
            found[i] = calibrate(trial, endpoint, lower);
        } catch (const Refusal&) { // NOLINT(bugprone-empty-catch): a power out of reach is left off the list
        }
        reportProgress(static_cast<double>(++done) / found.size());
    });

    std::vector<Calibration> all{std::move(greatest)};
    for (auto& calibration : found)
        if (calibration)
            all.push_back(std::move(*calibration));
    std::ranges::sort(all, std::greater(), [](const Calibration& entry) { return entry.score.power; });
    std::vector<Calibration> trade;
    for (Calibration& entry : all)
        if (trade.empty() || entry.score.expectedSize < trade.back().score.expectedSize * (1 - 1e-4))
            trade.push_back(std::move(entry));
    return trade;
}

} // namespace midcourse
