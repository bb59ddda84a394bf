#include "core/model/arms_check.h"

#include "core/model/family.h"
#include "core/model/late_arms.h"
#include "core/trial/arms.h"
#include "core/trial/days.h"

namespace midcourse {
namespace {

void checkShares(const Trial& trial, const Checker& check) {
    const Allocation& allocation = trial.allocation;
    if (!check.that(trial.arms.size() > 1, "needs two arms or more"))
        return;
    (check / "follow")
        .that(allocation.follow.empty() || followedEndpoint(trial), "must name a conclusion that an arm is the best",
              inQuotes(allocation.follow));
    (check / "power")
        .that(Range{0, 100}.contains(allocation.power), "must be from 0 to 100", exactText(allocation.power));
    if (allocation.control &&
        !((check / "control").that(hasControl(trial), "does not apply: with this measure, no arm is a control") &&
          (check / "control").probability(*allocation.control)))
        return;
    constexpr double rounding = 1e-12;
    const double most =
        (1 - allocation.control.value_or(0)) / static_cast<double>(trial.arms.size() - (allocation.control ? 1 : 0));
    (check / "floor")
        .that(Range{0, most + rounding}.contains(allocation.floor),
              "must be from 0 to an equal share, " + exactText(std::floor(most * 1e4 + 1e-6) / 1e4),
              exactText(allocation.floor));
}

/// Only an arm that has not opened may have none: a rate ratio would otherwise be divided by zero.
void checkExposureOfOpenArms(const Trial& trial, std::size_t look, const std::vector<Opening>& openings,
                             const Checker& check) {
    const std::vector<std::string> layout = armsAt(trial, look);
    for (const auto& [name, data] : trial.looks[look].data)
        for (std::size_t arm = 0; !data.exposure.empty() && arm < judgedArms(trial); ++arm)
            if (const auto place = placeAmong(layout, trial, arm); place && look >= openings[arm].looksBefore)
                (check / name / "exposure")
                    .that(data.exposure[*place] > 0,
                          "must be above 0 for " + inQuotes(trial.arms[arm]) + ", which has opened");
}

} // namespace

void checkJudgedArm(const Trial& trial, const std::string& name, ArmSet arms, const Checker& check) {
    if (check.that(isJudgedByArm(trial), "needs several arms: a trial with one comparison stops as a whole",
                   inQuotes(name)) &&
        check.that(arms.any(), "no arm has that name", inQuotes(name)))
        check.that(!hasControl(trial) || !arms[trial.arms.size() - 1], "the control is open from first to last",
                   inQuotes(name));
}

bool checkArmNames(const Trial& trial, const Checker& check) {
    const auto& arms = trial.arms;
    if (!(check / "arms")
             .that(!arms.empty() && arms.size() <= limits::arms,
                   "must name from 1 to " + std::to_string(limits::arms) + " arms"))
        return false;
    for (std::size_t arm = 0; arm < arms.size(); ++arm)
        if ((check / "arms")[arm].that(!arms[arm].empty(), "needs a name"))
            (check / "arms")[arm].that(std::ranges::find(arms, arms[arm]) == arms.begin() + arm,
                                       "another arm already has that name", inQuotes(arms[arm]));
    for (std::size_t look = 0; look < trial.looks.size(); ++look) {
        const auto& then = armsAt(trial, look);
        const auto kept = [&](const std::string& name) { return std::ranges::count(arms, name) > 0; };
        if (!(check / "arms")
                 .that(std::ranges::all_of(then, kept) && (!hasControl(trial) || then.back() == arms.back()),
                       "must keep the names that the arms had at each locked look, with the control last, once an arm "
                       "is added"))
            return false;
    }
    return true;
}

void checkArmKeys(const Trial& trial, const Checker& check) {
    if (trial.allocation.way == Allocation::AtRandom)
        checkShares(trial, check / "allocation");
    for (std::size_t index = 0; index < trial.looks.size(); ++index) {
        const Look& look = trial.looks[index];
        const Checker at = (check / "looks")[index];
        for (const std::string& name : look.closed)
            checkJudgedArm(trial, name, armsNamed(trial, index, {name}), at / "closed");
        for (const std::string& name : look.decision ? look.decision->close : std::vector<std::string>())
            checkJudgedArm(trial, name, armsNamed(trial, index, {name}), at / "decision" / "close");
    }
    for (const auto& [name, date] : trial.opens) {
        ArmSet arms;
        for (std::size_t arm = 0; arm < trial.arms.size(); ++arm)
            arms[arm] = trial.arms[arm] == name;
        checkJudgedArm(trial, name, arms, check / "opens");
        (check / "opens" / name)
            .that(dayOf(date).has_value(), "must be a date written as year-month-day, such as 2026-03-02",
                  inQuotes(date));
    }
}

void checkLateArms(const Trial& trial, const Checker& check) {
    if (!isJudgedByArm(trial) || !hasControl(trial))
        return;
    const std::vector<Opening> openings = openingsOf(trial);
    for (std::size_t look = 0; look < trial.looks.size(); ++look)
        checkExposureOfOpenArms(trial, look, openings, (check / "looks")[look] / "data");
    for (std::size_t arm = 0; arm < openings.size(); ++arm)
        for (const Endpoint& endpoint :
             openings[arm].looksBefore > 0 ? std::span(trial.endpoints) : std::span<const Endpoint>()) {
            const auto whole = makeModel(trial, endpoint);
            Trial pair{.arms = {trial.arms[arm], trial.arms.back()}, .endpoints = {endpoint}};
            partOf<OfOneArm>(pair.endpoints.front()).made = true;
            const auto own = makeModel(pair, pair.endpoints.front());
            for (std::size_t look = openings[arm].looksBefore; look < trial.looks.size(); ++look) {
                const Data* data = trial.looks[look].find(endpoint.name);
                std::vector<Problem> problems;
                if (data)
                    own->checkData(dataOfArm(*whole, look, *data, arm, openings[arm]).data, Checker(problems));
                ((check / "looks")[look] / "data" / endpoint.name)
                    .that(problems.empty(),
                          "must hold the controls who had entered when " + inQuotes(trial.arms[arm]) +
                              " opened, and any since, but what is left without them cannot be right");
            }
        }
}

} // namespace midcourse
