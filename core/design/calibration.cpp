#include "core/design/calibration.h"

#include "core/design/calibration_steps.h"
#include "core/design/compound_calibration.h"
#include "core/design/exact/calibration.h"
#include "core/design/harm_calibration.h"
#include "core/design/simulation/calibration.h"
#include "core/model/family.h"
#include "core/numerics/job.h"

namespace midcourse {
namespace {

void checkDesignGoal(const Model& model, const DesignGoal& goal, bool harm) {
    std::vector<Problem> problems;
    const Checker check(problems);
    (check / "conclusions").that(harm || !model.endpoint().conclusions.empty(), "needs an aim to calibrate");
    (check / "plan").that(harm || !model.endpoint().plan.empty(), "is needed to calibrate");
    (check / "null").that(!goal.nulls.empty(), "is needed");
    for (const Truth& null : goal.nulls)
        model.checkTruth(null, check / "null");
    (check / "alpha").inside(goal.alpha, {0, goal.spending ? 0.5 : 1});
    (check / "spending")
        .that(!goal.spending || model.endpoint().conclusions.empty() || !model.endpoint().aim().best,
              "does not apply to an aim of being the best");
    (check / "spending")
        .that(!goal.spending || model.traits().hasBoundaries,
              "does not apply: this type of endpoint has no boundaries");
    (check / "spending").that(!harm || !goal.spending, "does not apply to a harm rule");
    if (goal.alternative)
        model.checkTruth(*goal.alternative, check / "alternative");
    if (goal.falseNoGo && (check / "false-no-go").probability(*goal.falseNoGo)) {
        (check / "no_go").that(!harm && !model.endpoint().noGo.empty(), "is needed to limit a false no-go");
        (check / "alternative").that(goal.alternative.has_value(), "is needed to limit a false no-go");
    }
    if (goal.alternative && (!(harm || goal.falseNoGo) || goal.power != 0))
        (check / "power").probability(goal.power);
    if (!problems.empty())
        throw Refusal(std::move(problems));
}

Trial withEndpoint(Trial trial, std::size_t index, Endpoint endpoint) {
    trial.endpoints[index] = std::move(endpoint);
    return trial;
}

/// Whether the endpoint's own error and power can be summed.
bool summable(const Trial& trial, std::size_t index, const DesignGoal& goal) {
    if (isJudgedByArm(trial))
        return false;
    Trial plain = trial;
    // Spending would be worked out for nothing, and cannot be before the goal has set its null.
    std::erase_if(plain.endpoints[index].rules, [](const Rule& rule) { return rule.spending.has_value(); });
    const TrialDesign design = TrialDesign::alone(plain, index);
    const auto sums = [&](const Truth& truth) { return Judge(design).sums(worldWith(design, {nullptr, truth})); };
    return std::ranges::all_of(goal.nulls, sums) && (!goal.alternative || sums(*goal.alternative));
}

Performance wholePower(const Trial& trial, std::size_t index, const Truth& alternative,
                       const SimulationOptions& simulation) {
    const TrialDesign design = TrialDesign::about(trial, index);
    return Judge(design)(worldWith(design, {nullptr, alternative}), {.simulation = simulation, .withTimes = false});
}

Calibration confirmed(const Trial& original, std::size_t index, Endpoint endpoint, const DesignGoal& goal, int trials) {
    return measured(withEndpoint(original, index, std::move(endpoint)), index, goal, trials);
}

/// The endpoint's own power must make up for the trials that other endpoints' harm rules stop.
Endpoint bySums(const Trial& trial, std::size_t index, const DesignGoal& goal) {
    SummedCalibration found = calibrateBySums(trial, index, goal);
    if (!goal.alternative || TrialDesign::about(trial, index).parts.size() == 1)
        return found.endpoint;
    constexpr int mostRounds = 8;
    constexpr double closeEnough = 1e-3;
    Range needed{0, 1};
    DesignGoal own = goal;
    std::optional<Endpoint> enough;
    for (int round = 1;; ++round) {
        const double whole =
            wholePower(withEndpoint(trial, index, found.endpoint), index, *goal.alternative, {goal.trials()}).success;
        const bool stops = found.power >= own.power;
        if (whole >= goal.power || !stops) {
            enough = found.endpoint;
            needed.high = own.power;
        } else {
            needed.low = found.power;
        }
        if (enough && (round == 1 || (stops && whole >= goal.power && whole < goal.power + closeEnough) ||
                       round >= mostRounds || needed.high - needed.low < closeEnough))
            return *enough;
        // Harm stops some of the same trials as futility, so a rise in proportion may go too far.
        own.power = enough ? std::midpoint(needed.low, needed.high)
                           : std::min(found.power * goal.power / whole + closeEnough / 10, 1.0);
        if (round == mostRounds)
            own.power = 1;
        found = calibrateBySums(trial, index, own);
    }
}

/// A simulated figure misses its goal only if it does so by more than chance would explain.
constexpr double explainedErrors = 3;

Calibration bySimulation(const Trial& trial, std::size_t index, const DesignGoal& goal) {
    Calibration result =
        confirmed(trial, index, calibratedBySimulation(trial, index, goal, goal.trials()), goal, goal.trials());
    if (!goal.rough && result.score.error > goal.alpha + 2 * result.errorError) {
        const int closerTrials = 4 * goal.trials();
        result = confirmed(trial, index, calibratedBySimulation(trial, index, goal, closerTrials), goal, closerTrials);
    }
    return result;
}

Calibration bestEffort(const Trial& trial, std::size_t index, const DesignGoal& goal) {
    if (goal.falseNoGo) {
        DesignGoal first = goal;
        first.falseNoGo.reset();
        first.alternative = goal.power > 0 ? goal.alternative : std::nullopt;
        Trial aimed = trial;
        bestEffort(trial, index, first).applyTo(aimed, index);
        return measured(withFalseNoGo(aimed, index, goal), index, goal, goal.trials());
    }
    if (needsCompoundCalibration(trial, index))
        return measured(calibratedCompound(trial, index, goal), index, goal, goal.trials());
    if (summable(trial, index, goal))
        return confirmed(trial, index, bySums(trial, index, goal), goal, goal.trials());
    return bySimulation(trial, index, goal);
}

/// Futility stops are no-gos, so they may spend only so much of the spare power as the limit on those allows.
Calibration withinNoGoLimit(const Trial& trial, std::size_t index, DesignGoal goal) {
    const auto attempt = [&](double power) -> std::optional<Calibration> {
        goal.power = power;
        try {
            return bestEffort(trial, index, goal);
        } catch (const Refusal& refusal) {
            if (refusal.problems().front().field != "false-no-go" || power == 0 || power == 1)
                throw;
            return std::nullopt;
        }
    };
    Range powers{goal.power, 1};
    if (const auto asAsked = attempt(powers.low))
        return *asAsked;
    Calibration best = *attempt(powers.high);
    powers.high = std::max(best.score.power, powers.low);
    constexpr double closeEnough = 0.004;
    while (powers.width() > closeEnough) {
        const auto found = attempt(std::midpoint(powers.low, powers.high));
        (found ? powers.high : powers.low) = goal.power;
        best = found.value_or(best);
    }
    return best;
}

bool reachesPower(const Calibration& calibration, const DesignGoal& goal) {
    constexpr double rounding = 1e-9;
    return !goal.alternative ||
           calibration.score.power + explainedErrors * calibration.powerError + rounding >= goal.power;
}

} // namespace

// Simulated figures come from random numbers that no search has seen.
Calibration measured(const Trial& trial, std::size_t index, const DesignGoal& goal, int trials) {
    const SimulationOptions fresh{.trials = trials, .round = 1};
    TrialDesign design = TrialDesign::alone(trial, index);
    const std::vector<World> nulls = nullWorlds(design, goal);
    Calibration result{trial.endpoints[index]};
    for (const std::size_t other : endpointsBehindVerdict(trial, result.endpoint))
        result.others[other] = trial.endpoints[other];
    const auto count = [&](const Performance& at, double chance) {
        result.errorError = chance >= result.score.error ? at.chance(chance).standardError : result.errorError;
        result.score.error = std::max(result.score.error, chance);
    };
    const JudgeOptions options{.simulation = {trials, !design.byArm(), std::nullopt, fresh.round}, .withTimes = false};
    for (const Performance& at : Judge(design)(nulls, options)) {
        count(at, goal.binding || design.byArm() ? at.error() : at.successIfFutilityIgnored);
        result.score.expectedSize += at.expectedSize / nulls.size();
    }
    // With several arms the error may be the greater either way.
    if (design.byArm() && !goal.binding && design.stopsFor(Stop::Futility)) {
        design.edit(0, restFutility);
        for (const Performance& at : Judge(design)(nulls, options))
            count(at, at.error());
    }
    if (goal.alternative) {
        const Performance hoped = wholePower(trial, index, *goal.alternative, fresh);
        result.score.power = hoped.success;
        result.powerError = hoped.chance(hoped.success).standardError;
        result.score.falseNoGo = result.endpoint.noGo.empty() ? 0 : hoped.verdict(FinalVerdict::NoGo);
    }
    return result;
}

Calibration calibrate(const Trial& trial, std::size_t index, const DesignGoal& goal) {
    const bool harm = goal.harm || isSafetyEndpoint(trial.endpoints[index]);
    checkDesignGoal(*makeModel(trial, trial.endpoints[index]), goal, harm);
    Calibration result = harm ? calibrateHarm(trial, index, goal) : withinNoGoLimit(trial, index, goal);
    if (!reachesPower(result, goal))
        throw Refusal("power", exactText(goal.power),
                      std::string(harm ? "with so few false alarms the rule detects at most "
                                       : "at this alpha the plan reaches at most ") +
                          exactText(std::round(result.score.power * 1e4) / 1e4) + ": it needs a larger size");
    return result;
}

std::vector<Calibration> powerSizeTrade(const Trial& trial, std::size_t index, const DesignGoal& goal) {
    checkDesignGoal(*makeModel(trial, trial.endpoints[index]), goal, false);
    Trial unstopped = trial;
    std::erase_if(unstopped.endpoints[index].rules, [](const Rule& rule) { return rule.stop == Stop::Futility; });
    DesignGoal errorOnly = goal;
    errorOnly.power = 0;
    errorOnly.alternative = goal.falseNoGo ? goal.alternative : std::nullopt;
    Calibration greatest = bestEffort(unstopped, index, errorOnly);
    Trial aimed = trial;
    greatest.applyTo(aimed, index);
    const Performance hoped = wholePower(aimed, index, *goal.alternative, {.trials = goal.trials(), .round = 1});
    greatest.score.power = hoped.success;
    greatest.powerError = hoped.chance(hoped.success).standardError;

    if (goal.rough)
        return {greatest};

    const bool compound = needsCompoundCalibration(trial, index);
    const bool summed = !compound && summable(trial, index, goal);
    std::vector<double> powers{goal.power};
    for (const double loss : summed ? std::vector{0.005, 0.015, 0.03, 0.05, 0.08, 0.12} : std::vector{0.015, 0.05})
        powers.push_back(greatest.score.power * (1 - loss));
    for (const double usual : summed ? std::vector{0.95, 0.9, 0.85, 0.8} : std::vector<double>())
        if (usual != goal.power)
            powers.push_back(usual);
    // The aim's threshold does not depend on stops that do not bind, so a simulation finds it once.
    std::ranges::copy_if(trial.endpoints[index].rules, std::back_inserter(aimed.endpoints[index].rules),
                         [](const Rule& rule) { return rule.stop == Stop::Futility; });

    std::vector<std::optional<Calibration>> found(trial.endpoints[index].plan.size() > 1 ? powers.size() : 0);
    std::atomic<std::size_t> done = 0;
    parallelFor(found.size(), [&](std::size_t i) {
        DesignGoal lower = goal;
        lower.power = powers[i];
        const auto tried = [&]() -> std::optional<Calibration> {
            try {
                return summed || compound || goal.binding || goal.falseNoGo
                           ? bestEffort(trial, index, lower)
                           : confirmed(trial, index, withSimulatedFutility(aimed, index, lower, goal.trials()), lower,
                                       goal.trials());
            } catch (const Refusal&) {
                // So many stops for futility may exceed the limit on a false no-go.
                if (!goal.falseNoGo)
                    throw;
                return std::nullopt;
            }
        }();
        if (tried && reachesPower(*tried, lower))
            found[i] = tried;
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
