#include "core/trial/arms.h"

#include <utility>

namespace midcourse {

bool comparesArms(Measure measure) {
    return isRatio(measure) || measure == Measure::Difference || measure == Measure::SurvivalDifference;
}

bool hasControl(const Trial& trial) {
    return trial.arms.size() > 1 && (trial.endpoints.empty() || comparesArms(trial.endpoints.front().measure));
}

std::size_t judgedArms(const Trial& trial) {
    return trial.arms.size() - (hasControl(trial) ? 1 : 0);
}

bool isJudgedByArm(const Trial& trial) {
    if (trial.arms.size() != 2 || trial.endpoints.empty())
        return trial.arms.size() > 2;
    if (partOf<OfOneArm>(trial.endpoints.front()).made)
        return false;
    return !hasControl(trial) || trial.allocation.way == Allocation::AtRandom ||
           std::ranges::any_of(trial.endpoints, &Endpoint::firstBest);
}

std::optional<std::size_t> followedEndpoint(const Trial& trial) {
    for (std::size_t endpoint = 0; endpoint < trial.endpoints.size(); ++endpoint)
        if (const Conclusion* conclusion = trial.endpoints[endpoint].findConclusion(trial.allocation.follow);
            conclusion && conclusion->best)
            return endpoint;
    return std::nullopt;
}

const std::vector<std::string>& armsAt(const Trial& trial, std::size_t look) {
    const auto& lock = trial.looks[look].locked;
    const bool fewer = lock && !lock->plan.arms.empty() && lock->plan.arms.size() < trial.arms.size();
    return fewer && isJudgedByArm(trial) ? lock->plan.arms : trial.arms;
}

std::optional<std::size_t> placeAmong(const std::vector<std::string>& then, const Trial& trial, std::size_t arm) {
    if (then.size() == trial.arms.size())
        return arm;
    const auto found = std::ranges::find(then, trial.arms[arm]);
    return found == then.end() ? std::nullopt : std::optional<std::size_t>(found - then.begin());
}

ArmSet armsNamed(const Trial& trial, std::size_t look, const std::vector<std::string>& names) {
    const auto& lock = trial.looks[look].locked;
    ArmSet arms;
    for (const std::string& name : names) {
        const auto& then = lock && std::ranges::count(lock->plan.arms, name) > 0 ? lock->plan.arms : trial.arms;
        for (std::size_t arm = 0; arm < std::min(trial.arms.size(), arms.size()); ++arm)
            if (const auto place = placeAmong(then, trial, arm); place && then[*place] == name)
                arms.set(arm);
    }
    return arms;
}

std::vector<std::string> namesOf(const Trial& trial, ArmSet arms) {
    std::vector<std::string> names;
    for (std::size_t arm = 0; arm < trial.arms.size(); ++arm)
        if (arms[arm])
            names.push_back(trial.arms[arm]);
    return names;
}

std::vector<ArmSet> closedByLook(const Trial& trial) {
    std::vector<ArmSet> all;
    all.reserve(trial.looks.size());
    ArmSet closed;
    ArmSet decided;
    for (const Look& look : trial.looks) {
        const std::size_t index = all.size();
        closed |=
            look.locked ? armsNamed(trial, index, look.locked->closed) : armsNamed(trial, index, look.closed) | decided;
        all.push_back(closed);
        if (look.decision)
            decided |= armsNamed(trial, index, look.decision->close);
    }
    return all;
}

void renameArm(Trial& trial, std::size_t arm, const std::string& name) {
    const std::string old = std::exchange(trial.arms[arm], name);
    for (Look& look : trial.looks)
        if (!look.locked)
            std::ranges::replace(look.closed, old, name);
    for (FigureEdit& edit : trial.figures.edits)
        if (edit.arm == old && !old.empty())
            edit.arm = name;
    renameKey(trial.opens, old, name);
}

} // namespace midcourse
