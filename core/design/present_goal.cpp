#include "core/design/present_goal.h"

#include "core/design/calibration.h"
#include "core/design/judge.h"

namespace midcourse {
namespace {

/// Enough to tell one round figure from the next.
constexpr int trialsForRoundLimits = 10'000;

/// A simulated figure is given the benefit of two standard errors.
std::optional<double> roundLimitOver(Chance chance, std::initializer_list<double> limits) {
    constexpr double rounding = 1e-6;
    const auto* found = std::ranges::lower_bound(limits, chance.value - 2 * chance.standardError - rounding);
    return found == limits.end() ? std::nullopt : std::optional(*found);
}

std::optional<double> usualErrorLimit(Chance error) {
    return roundLimitOver(error, {0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.15, 0.2, 0.25});
}

std::optional<double> usualPowerKept(Chance power) {
    const auto missed = roundLimitOver({1 - power.value, power.standardError}, {0.05, 0.1, 0.15, 0.2, 0.25, 0.3});
    return missed ? std::optional(std::round(100 * (1 - *missed)) / 100) : std::nullopt;
}

PresentLimits presentHarmLimits(const Trial& trial, std::size_t endpoint, const DesignGoal& goal) {
    const TrialDesign design = TrialDesign::alone(trial, endpoint);
    const std::array worlds{worldAt(design, {nullptr, goal.nulls.front()}),
                            worldAt(design, {nullptr, *goal.alternative})};
    const auto all = Judge(design)(worlds, {.simulation = {trialsForRoundLimits, false}, .withTimes = false});
    return {usualErrorLimit(all[0].chance(all[0].harm())), usualPowerKept(all[1].chance(all[1].harm()))};
}

/// Error that is kept only if the futility stops bind may lie nearer its limit than the error without them.
PresentLimits presentAimLimits(const Trial& trial, std::size_t endpoint, DesignGoal goal) {
    PresentLimits limits;
    double nearest = 0;
    for (const bool binding : {false, true}) {
        goal.binding = binding;
        const Calibration now = measured(trial, endpoint, goal, trialsForRoundLimits);
        const auto alpha = usualErrorLimit({now.score.error, now.errorError});
        if (!alpha || now.score.error / *alpha <= nearest)
            continue;
        // Conclusions that calibration would change were not made for this limit. A simulation's noise would change
        // any.
        if (now.errorError == 0 &&
            calibrate(trial, endpoint, {goal.nulls, *alpha, binding}).endpoint.conclusions != now.endpoint.conclusions)
            continue;
        nearest = now.score.error / *alpha;
        limits = {alpha, usualPowerKept({now.score.power, now.powerError}), std::nullopt};
        if (!trial.endpoints[endpoint].noGo.empty())
            limits.falseNoGo = usualErrorLimit({now.score.falseNoGo, now.powerError});
    }
    return limits;
}

} // namespace

PresentLimits presentLimits(const Trial& trial, std::size_t endpoint, const DesignGoal& goal) {
    try {
        return goal.harm ? presentHarmLimits(trial, endpoint, goal) : presentAimLimits(trial, endpoint, goal);
    } catch (const NoResult&) {
        return {};
    } catch (const Refusal&) {
        // The calibration that follows says what the plan lacks.
        return {};
    }
}

} // namespace midcourse
