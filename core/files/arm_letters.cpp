#include "core/files/arm_letters.h"

#include "core/files/entry_json.h"
#include "core/trial/arms.h"

namespace midcourse {

ArmOrder armLetters(const Trial& trial) {
    if (trial.arms.size() < 2 || trial.looks.empty())
        throw Refusal("Coded arms", "", "need a trial with two arms or more, and a look");
    const Look& first = trial.looks.front();
    const auto& conduct = first.locked ? first.locked->conduct : first.conduct;
    const std::string secret =
        digestOf(toJson(first.locked ? first.locked->data : first.data)) + (conduct ? conduct->sha256 : "");
    std::map<std::tuple<std::size_t, std::string>, std::size_t> ranked;
    for (std::size_t arm = 0; arm < trial.arms.size(); ++arm) {
        const auto then = placeAmong(armsAt(trial, 0), trial, arm);
        ranked[{then ? 0 : arm + 1, sha256Of(secret + std::to_string(then.value_or(arm)))}] = arm;
    }
    ArmOrder order;
    for (const auto& entry : ranked)
        order.push_back(entry.second);
    return order;
}

} // namespace midcourse
