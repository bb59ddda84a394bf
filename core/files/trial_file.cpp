#include "core/files/trial_file.h"

#include "core/files/disk.h"
#include "core/files/json_keys.h"
#include "core/files/migration.h"
#include "core/model/family.h"
#include "core/model/keep_arms.h"
#include "core/model/validation.h"
#include "core/trial/arms.h"
#include "core/trial/history.h"
#include "core/trial/limits.h"

#include <utility>

namespace midcourse {
namespace {

/// A plan of one look may leave out its outer list. Increasing numbers could also mean several looks, so they stay
/// as they are, for validation to ask about.
void wrapSingleLook(const Trial& trial, Endpoint& endpoint) {
    if (!familyOf(trial, endpoint) || endpoint.plan.size() < 2 ||
        endpoint.plan.size() != makeModel(trial, endpoint)->traits().planWidth)
        return;
    Size size;
    for (const Size& entry : endpoint.plan) {
        if (entry.size() != 1)
            return;
        size.push_back(entry[0]);
    }
    if (std::ranges::adjacent_find(size, std::greater_equal()) != size.end())
        endpoint.plan = {size};
}

/// R writes NULL as an empty object, which stands for equal shares only where a plan of totals needs them.
void settleEmptyAllocation(Trial& trial) {
    trial.allocation = Allocation::Fixed;
    const auto needsShares = [&](const Endpoint& endpoint) {
        if (!familyOf(trial, endpoint) || endpoint.plan.empty() || endpoint.plan.back().size() > 1)
            return false;
        Endpoint wrapped = endpoint;
        wrapSingleLook(trial, wrapped);
        return wrapped.plan.back().size() < makeModel(trial, endpoint)->traits().planWidth;
    };
    if (trial.arms.size() > 1 && std::ranges::any_of(trial.endpoints, needsShares))
        trial.allocation = Allocation::AtRandom;
}

/// The library's destructor would first move every item of a long list to a stack of its own.
void emptyLists(Json& json) {
    if (!json.is_structured())
        return;
    if (json.is_object() || (!json.empty() && json.front().is_structured()))
        for (Json& item : json)
            emptyLists(item);
    json.clear();
}

} // namespace

Trial parseDraft(std::string_view text) {
    const Json whole = parseJson(text);
    const Json& json = unwrapped(whole);
    if (!json.is_object())
        throw Refusal("the file", "", "must hold a trial: an object, in braces, with format, arms and endpoints");
    // A newer file's unknown keys are not its fault, so its format is the only thing to report.
    const Json& format = unwrapped(json.contains("format") ? json["format"] : json);
    if (format.is_number() && (format < 1 || format > currentFormat))
        throw Refusal("format", format.dump(),
                      "this version of Midcourse reads formats 1 to " + std::to_string(currentFormat) +
                          (format > currentFormat ? "; the file needs a newer one" : ""));
    std::vector<Problem> problems;
    Trial trial;
    readJson(json, trial, Checker(problems));
    // Every list by arm is then too long as well, which is not its fault. Validation goes no further than the arms.
    if (trial.arms.size() > limits::arms)
        requireValid(trial);
    if (!problems.empty())
        throw Refusal(std::move(problems));
    if (json.contains("allocation") && unwrapped(json["allocation"]).empty())
        settleEmptyAllocation(trial);
    for (Endpoint& endpoint : trial.endpoints) {
        wrapSingleLook(trial, endpoint);
        // One distribution for all becomes one for each of two arms, as it does for each comparison among several.
        for (Prior& prior : endpoint.priors)
            if (trial.arms.size() == 2 && !isJudgedByArm(trial))
                keepArms(prior, {2, {0, 1}});
    }
    if (std::exchange(trial.format, currentFormat) == 1 && trial.record == Record{})
        migrateRecord(trial);
    completeOldEntries(trial);
    return trial;
}

Trial parseTrial(std::string_view text) {
    Trial trial = parseDraft(text);
    requireValid(trial);
    return trial;
}

std::string trialText(const Trial& trial) {
    Json json = toJson(trial);
    std::string text = jsonText(json);
    emptyLists(json);
    return text;
}

Trial loadTrial(const QString& path) {
    const QByteArray bytes = readFile(path, limits::fileBytes);
    return parseTrial({bytes.constData(), static_cast<std::size_t>(bytes.size())});
}

std::string saveTrial(const Trial& trial, const QString& path) {
    requireValid(trial);
    requireRecorded(trial);
    std::string text = trialText(trial);
    if (std::ssize(text) > limits::fileBytes)
        throw Refusal(path.toStdString(), "",
                      "would be larger than the limit of " + groupedText(limits::fileBytes >> 20) + " MB");
    writeFile(path, text);
    return text;
}

} // namespace midcourse
