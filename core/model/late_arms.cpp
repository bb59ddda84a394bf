#include "core/model/late_arms.h"

#include "core/model/all_arms_model.h"
#include "core/model/keep_arms.h"
#include "core/model/kept_results.h"
#include "core/model/outcome_type.h"
#include "core/trial/days.h"

namespace midcourse {
namespace {

/// Equal allocation leaves one arm empty beside so many controls once in a thousand times.
constexpr int tooManyForChance = 10;

/// Patients, or where the data count none their exposure. Empty if they give neither.
PerArm<double> presenceByArm(const Model& model, const Data& data) {
    const Size evaluated = data.n.empty() ? model.summary(data).n : data.n;
    PerArm<double> present = evaluated.size() < 2 ? data.exposure : PerArm<double>{};
    for (std::size_t arm = 0; evaluated.size() > 1 && arm < evaluated.size(); ++arm)
        present.push_back(evaluated[arm] + data.pending[arm] + data.lost[arm]);
    return present;
}

bool hadNotOpened(const Trial& trial, std::size_t index, std::size_t arm) {
    const auto place = placeAmong(armsAt(trial, index), trial, arm);
    if (!place)
        return true;
    const Look& look = trial.looks[index];
    const auto& plan = trial.endpoints.front().plan;
    const auto opens = trial.opens.find(trial.arms[arm]);
    bool expected = (opens != trial.opens.end() && look.date <= opens->second) ||
                    (!plan.empty() && plan.front().size() > 1 && plan.front()[arm] == 0);
    for (const Endpoint& endpoint : trial.endpoints) {
        const Data* data = look.find(endpoint.name);
        if (!data)
            continue;
        const PerArm<double> present = presenceByArm(*makeModel(trial, endpoint), *data);
        if (present[*place] > 0 || data->events[*place] > 0)
            return false;
        expected = expected || !data->exposure.empty() ||
                   (hasControl(trial) && !present.empty() && present[present.size() - 1] >= tooManyForChance);
    }
    return expected;
}

/// Which of the listed patients of a comparison are the arm's own or controls who entered since it opened.
std::optional<std::vector<bool>> concurrentPatients(const Data& data, const Opening& opening,
                                                    std::optional<int> earlierControls) {
    const std::vector<std::size_t> arms = armsOfPatients(data);
    const bool dated = data.imported && !arms.empty() && data.imported->entry.size() == arms.size();
    const auto day = dated ? dayOf(opening.date) : std::nullopt;
    if (!day && !(earlierControls && (dated || data.patients)))
        return std::nullopt;
    const int first = day ? *day - dayOf(data.imported->dayZero).value_or(0) : 0;
    std::vector<bool> kept(arms.size());
    int controls = 0;
    for (std::size_t i = 0; i < arms.size(); ++i)
        kept[i] = arms[i] == 0 || (day ? data.imported->entry[i] >= first : ++controls > *earlierControls);
    return kept;
}

void subtractControls(const Endpoint& endpoint, Data& now, const Data& then) {
    if (const auto remove = typeOf(endpoint).severalArms->removeEarlier)
        remove(now, then, 1);
    for (PerArm<int> Data::* counts : {&Data::n, &Data::events, &Data::lost})
        if (!(now.*counts).empty())
            (now.*counts)[1] -= (then.*counts)[1];
    if (then.both.empty())
        now.both = {};
    else if (!now.both.empty())
        now.both[1] -= then.both[1];
    if (!now.exposure.empty())
        now.exposure[1] -= then.exposure[1];
    now.imported.reset();
}

/// The control's data at the last look before the arm opened, as the second of two arms.
std::optional<Data> controlsAtOpening(const Model& model, const Opening& opening) {
    for (std::size_t look = opening.looksBefore; look-- > 0;)
        if (const Data* data = model.trial().looks[look].find(model.endpoint().name)) {
            const std::size_t arms = armsAt(model.trial(), look).size();
            Data then = model.summary(*data);
            keepArms(then, model.endpoint(), {arms, {0, arms - 1}});
            return then;
        }
    return std::nullopt;
}

} // namespace

std::vector<Opening> openingsOf(const Trial& trial) {
    std::vector<Opening> openings(trial.arms.size());
    for (std::size_t arm = 0; arm < judgedArms(trial); ++arm) {
        Opening& opening = openings[arm];
        while (opening.looksBefore < trial.looks.size() && hadNotOpened(trial, opening.looksBefore, arm))
            ++opening.looksBefore;
        if (const auto date = trial.opens.find(trial.arms[arm]); date != trial.opens.end())
            opening.date = date->second;
    }
    return openings;
}

ArmChoice choiceAmong(const std::vector<std::string>& then, const Trial& trial, std::size_t arm) {
    ArmChoice choice{then.size(), {placeAmong(then, trial, arm).value()}};
    if (hasControl(trial))
        choice.kept.push_back(then.size() - 1);
    return choice;
}

ArmData dataOfArm(const Model& model, std::size_t look, const Data& whole, std::size_t arm, const Opening& opening) {
    const Trial& trial = model.trial();
    ArmData own{whole};
    keepArms(own.data, model.endpoint(), choiceAmong(armsAt(trial, look), trial, arm));
    if (!opening.late() || !hasControl(trial))
        return own;
    const auto controls = [&] {
        const bool patients = !model.traits().plansEvents;
        return sizeByArm(model, own.data)[1] + (patients ? own.data.pending[1] + own.data.lost[1] : 0);
    };
    own.earlier = controls();
    const std::optional<Data> then = controlsAtOpening(model, opening);
    const std::string name = "“" + trial.arms[arm] + "”";
    const auto entered = then ? std::optional(then->n[1] + then->pending[1] + then->lost[1]) : std::nullopt;
    if (const auto kept = concurrentPatients(own.data, opening, entered)) {
        if (!own.data.imported || own.data.imported->entry.empty())
            own.doubt = "To find the controls of " + name + ", the patients are taken to be listed in order of entry.";
        keepPatients(own.data, *kept);
        recount(model.endpoint(), own.data);
    } else if (then) {
        subtractControls(model.endpoint(), own.data, *then);
        if (const int pending = then->pending[1]; pending > 0)
            own.doubt = "Totals cannot tell apart the controls who were pending when " + name + " opened (" +
                        groupedText(pending) + "), so they count among its controls.";
    } else {
        own.doubt = "Neither a look nor dates of entry tell which controls entered before " + name +
                    " opened, so all of them count.";
    }
    own.earlier -= controls();
    return own;
}

} // namespace midcourse
