#include "core/report/plan/arm_sentences.h"

#include "core/report/numbers.h"
#include "core/trial/arms.h"

namespace midcourse {

Sentence armsSentence(const Trial& trial) {
    const auto arm = [&](std::size_t i) {
        return Sentence() << neededPhrase(trial.arms[i].empty() ? notGiven : trial.arms[i], Term::Arms, i);
    };
    if (trial.arms.size() == 1)
        return Sentence() << "The trial has one arm, " << arm(0) << ".";
    std::vector<Sentence> judged;
    judged.reserve(trial.arms.size());
    while (judged.size() < judgedArms(trial))
        judged.push_back(arm(judged.size()));
    const char* each = judged.size() > 1 ? " Each conclusion and rule applies to each of them." : "";
    if (!hasControl(trial))
        return Sentence() << "The trial has the arms " << listOf(judged) << ", with no control." << each;
    Sentence sentence = Sentence() << "The trial compares " << listOf(judged) << " with " << arm(judged.size());
    if (trial.allocation == Allocation::PlayTheWinner)
        return sentence << ", allocated by the play-the-winner rule.";
    return sentence << (hasConcurrentControl(trial) ? "." : ", a historical control.") << each;
}

Sentence openingSentence(const Trial& trial) {
    std::vector<Sentence> late;
    for (std::size_t arm = 0; arm < judgedArms(trial); ++arm) {
        const auto missed = std::ranges::count_if(trial.endpoints.front().plan,
                                                  [&](const Size& size) { return size.size() > 1 && size[arm] == 0; });
        if (const auto date = trial.opens.find(trial.arms[arm]); date != trial.opens.end())
            late.push_back(Sentence() << trial.arms[arm] + " opens on "
                                      << Run(dateText(date->second), Term::Opens, arm));
        else if (missed > 0 && isJudgedByArm(trial))
            late.push_back(Sentence() << trial.arms[arm] + " opens "
                                      << Run("after look " + std::to_string(missed), Term::Opens, arm));
    }
    if (late.empty())
        return {};
    if (!hasControl(trial))
        return listOf(late) << ".";
    return listOf(late) << (late.size() == 1 ? ", and" : "; each")
                        << " is compared with the controls who enter from then on.";
}

Sentence allocationSentence(const Trial& trial) {
    const Allocation& allocation = trial.allocation;
    Sentence sentence = Sentence() << "Patients go ";
    if (allocation.way != Allocation::AtRandom)
        return sentence << Run("to the arms in the plan’s fixed ratio", Term::Allocation) << ".";
    sentence << "at random to the open arms";
    if (allocation.control)
        sentence << ": " + thresholdText(*allocation.control) + " to " + trial.arms.back() + ", and the rest";
    if (allocation.follow.empty())
        return sentence << " " << Run("in equal shares", Term::Allocation) << ".";
    sentence << " in equal shares at first, and after each look "
             << Run("in proportion to the probability of " + inQuotes(allocation.follow), Term::Allocation);
    if (allocation.power != 1)
        sentence << " to the power " + shortText(allocation.power, 6);
    return sentence << (allocation.floor > 0 ? ", with no share below " + thresholdText(allocation.floor) + "." : ".");
}

std::string armsText(const Trial& trial) {
    const std::string opening = openingSentence(trial).text();
    return armsSentence(trial).text() + (opening.empty() ? "" : " " + opening) +
           (trial.allocation.way == Allocation::AtRandom ? " " + allocationSentence(trial).text() : "");
}

} // namespace midcourse
