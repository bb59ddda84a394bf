#include "core/design/first_design.h"

#include "core/design/calibration.h"
#include "core/design/harm_calibration.h"
#include "core/design/sample_size.h"
#include "core/design/scenarios.h"
#include "core/model/family.h"

namespace midcourse {

void limitFalseAlarms(Trial& trial, std::size_t endpoint) {
    if (isSafetyEndpoint(trial.endpoints[endpoint]))
        calibrate(trial, endpoint, {{nullTruth(*makeModel(trial, trial.endpoints[endpoint]))}, usualFalseAlarms})
            .applyTo(trial, endpoint);
}

FirstDesign firstDesign(Trial trial, const FirstGoal& wanted) {
    const auto truthOf = [&](Truth (*which)(const Model&)) {
        return which(*makeModel(trial, trial.endpoints.front()));
    };
    for (std::size_t index = 1; index < trial.endpoints.size(); ++index)
        limitFalseAlarms(trial, index);
    DesignGoal goal{{truthOf(nullTruth)}, wanted.alpha, false, truthOf(hopedTruth), wanted.power};
    goal.oneFutility = true;
    if (wanted.stopsForEfficacy)
        goal.spending = SpendingFunction::OBrienFleming;
    bool reachesPower = true;
    try {
        calibrate(trial, 0, goal).applyTo(trial, 0);
    } catch (const Refusal& refusal) {
        if (refusal.problems().front().field != "power")
            throw;
        reachesPower = false;
        goal.alternative.reset();
        calibrate(trial, 0, goal).applyTo(trial, 0);
    }
    return {std::move(trial), reachesPower};
}

int sizeForPower(const Trial& calibrated, const FirstGoal& goal) {
    const Endpoint& primary = calibrated.endpoints.front();
    // Calibration sets the futility stops by the power that is left, so they have no say in the size.
    Trial unstopped = calibrated;
    std::erase_if(unstopped.endpoints.front().rules, [](const Rule& rule) { return rule.stop == Stop::Futility; });
    const SizeCurve curve =
        sampleSize(unstopped, 0, {.target = goal.power, .truth = hopedTruth(*makeModel(calibrated, primary))});
    // The curve keeps one threshold at every size, so each size from there on is calibrated in its own right.
    constexpr std::size_t sizesPerStep = 50;
    for (std::size_t i = curve.first.value_or(curve.sizes.size()); i < curve.sizes.size(); i += 1 + i / sizesPerStep)
        if (Trial grown = calibrated; curve.sizes[i].total() > primary.plan.back().total() &&
                                      resize(grown, 0, curve.sizes[i]) && firstDesign(grown, goal).reachesPower)
            return curve.sizes[i].total();
    throw NoResult("No size near this one has that power. Try a larger size, or a lower power.");
}

} // namespace midcourse
