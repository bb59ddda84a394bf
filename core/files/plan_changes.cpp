#include "core/files/plan_changes.h"

#include "core/files/json_keys.h"
#include "core/report/meeting/plan_prose.h"
#include "core/report/numbers.h"

#include <set>

// The protocol's sentences leave details out. These are worded from the plan's keys, so that none can be missed.
namespace midcourse {
namespace {

using Sentences = std::vector<std::string>;

std::string wordsForKey(std::string key) {
    static const std::map<std::string, std::string> words{
        {"adjust", "adjustment for covariates"},
        {"adverse_event", "choice of adverse events"},
        {"at", "true value"},
        {"class", "organ class"},
        {"deaths", "reason that means a death"},
        {"fatal", "mark of a fatal event"},
        {"serious", "mark of a serious event"},
        {"coefficients", "number of coefficients that the covariates need"},
        {"explained", "share of the variance that covariates explain"},
        {"includes_primary", "inclusion of the primary endpoint’s event"},
        {"at_least", "threshold"},
        {"both", "chance of both events"},
        {"censored", "standing of a patient last seen before the cut-off"},
        {"date", "column of dates"},
        {"ended", "end of a patient’s part in the trial"},
        {"first_day", "number of the day of entry"},
        {"groups", "list of baseline groups"},
        {"late", "treatment of an event after the window"},
        {"no_time", "end of follow-up for a patient with no time"},
        {"numbers", "list of baseline numbers"},
        {"site", "column of sites"},
        {"time_unit", "unit of the times"},
        {"entry", "column of entry dates"},
        {"event", "code for an event"},
        {"id", "column of patient identifiers"},
        {"imputations", "number of imputations"},
        {"labels", "naming"},
        {"lost", "mark of a lost patient"},
        {"missing", "code for no result"},
        {"no_event", "code for no event"},
        {"planning_sd", "standard deviation assumed for planning"},
        {"scenarios", "list of scenarios"},
        {"seed", "seed of any simulation"},
        {"time", "column of times"},
        {"unit_sd", "standard deviation of one unit"},
        {"values", "value"},
        {"variances", "treatment of the variances"},
        {"where", "choice of rows"},
        {"window", "number of days that the outcome takes"}};
    if (const auto found = words.find(key); found != words.end())
        return found->second;
    std::ranges::replace(key, '_', ' ');
    return key;
}

/// The keys of `where` and of a scenario's `at` are the user's own names.
std::string wordsForValue(const Json& json, const std::string& key = {}) {
    if (json.is_string())
        return inQuotes(json.get<std::string>());
    if (json.is_number())
        return exactText(json.get<double>());
    if (json.is_boolean())
        return json.get<bool>() ? "yes" : "no";
    Sentences parts;
    for (const auto& item : json.items()) {
        const std::string name = key == "where" || key == "at" ? inQuotes(item.key()) : wordsForKey(item.key());
        parts.push_back((json.is_object() ? name + " " : "") + wordsForValue(item.value(), item.key()));
    }
    if (parts.empty())
        return "none";
    return json.is_object() ? "(" + listText(parts, "; ", "; ") + ")" : listText(parts);
}

void addKeys(const Json& object, const std::set<std::string>& saidAlready, const std::string& owner, Sentences& all) {
    for (const auto& item : object.items())
        if (!saidAlready.contains(item.key()))
            all.push_back("The " + wordsForKey(item.key()) + owner + " is " + wordsForValue(item.value(), item.key()) +
                          ".");
}

void addMapping(const Json& source, const std::vector<std::string>& arms, const std::string& endpoint, Sentences& all) {
    const Json values = source.value("/arm/values"_json_pointer, Json::array());
    for (std::size_t arm = 0; arm < std::min(values.size(), arms.size()); ++arm)
        all.push_back("For " + endpoint + ", the arm " + inQuotes(arms[arm]) + " is read from the rows where " +
                      wordsForValue(source["arm"]["column"]) + " is " + wordsForValue(values[arm]) + ".");
    addKeys(source, {"arm"}, " in the data file of " + endpoint, all);
}

void addScenarios(const Json& scenarios, Sentences& all) {
    for (const Json& scenario : scenarios) {
        const std::string owner = " in the scenario " + wordsForValue(scenario["name"]);
        addKeys(scenario, {"name", "at"}, owner, all);
        for (const Json truths = scenario.value("at", Json::object()); const auto& truth : truths.items())
            all.push_back("The true value of " + inQuotes(truth.key()) + owner + " is " + wordsForValue(truth.value()) +
                          ".");
    }
}

Sentences protocolAndDetails(const Plan& plan, bool named) {
    Sentences all = protocolSentences(plan, named);
    const Json json = toJson(plan);
    addKeys(
        json,
        {"arms", "allocation", "opens", "open_pooled_events", "subjects", "adverse_events", "endpoints", "scenarios"},
        "", all);
    addScenarios(json.value("scenarios", Json::array()), all);
    if (json.contains("subjects"))
        addMapping(json["subjects"], plan.arms, "all patients", all);
    if (json.contains("adverse_events"))
        addMapping(json["adverse_events"], plan.arms, "adverse events", all);
    for (const Json& endpoint : json["endpoints"]) {
        const std::string name = wordsForValue(endpoint["name"]);
        addKeys(endpoint,
                {"name", "measure", "landmark", "plan", "lag", "priors", "regions", "conclusions", "no_go", "rules",
                 "source"},
                " of " + name, all);
        for (const Json& prior : endpoint["priors"])
            if (prior.contains("note"))
                all.push_back("The justification of the prior " + wordsForValue(prior["name"]) + " of " + name +
                              " is " + wordsForValue(prior["note"]) + ".");
        if (endpoint.contains("source"))
            addMapping(endpoint["source"], plan.arms, name, all);
    }
    return all;
}

/// Every value in full, for a change of order or one that the sentences round away.
void addEveryValue(const Json& json, const std::string& owner, Sentences& all) {
    for (const auto& item : json.items()) {
        const Json& value = item.value();
        const std::string words = wordsForKey(item.key());
        if (!value.is_array() || value.empty() || !value.front().is_object()) {
            all.push_back(("The " + words).append(owner).append(" is " + wordsForValue(value, item.key()) + "."));
            continue;
        }
        const std::string singular = words.ends_with('s') ? words.substr(0, words.size() - 1) : words;
        for (std::size_t i = 0; i < value.size(); ++i)
            addEveryValue(value[i], (" of " + singular + " " + std::to_string(i + 1)).append(owner), all);
    }
}

Sentences everyValue(const Plan& plan) {
    Sentences all;
    addEveryValue(toJson(plan), "", all);
    return all;
}

std::size_t commonStart(const std::string& one, const std::string& other) {
    return std::ranges::mismatch(one, other).in1 - one.begin();
}

/// A sentence that has changed stands beside the one that replaces it, which begins most like it.
Sentences wasAndNow(const Sentences& was, Sentences now) {
    constexpr std::size_t leastAlike = 12;
    const Sentences allNow = now;
    std::erase_if(now, [&](const std::string& sentence) { return std::ranges::count(was, sentence) > 0; });
    Sentences changes;
    for (const std::string& sentence : was) {
        if (std::ranges::count(allNow, sentence) > 0)
            continue;
        changes.push_back("Was: " + sentence);
        const auto alike = [&](const std::string& other) { return commonStart(sentence, other); };
        if (const auto next = std::ranges::max_element(now, {}, alike);
            next != now.end() && alike(*next) >= leastAlike) {
            changes.push_back("Now: " + *next);
            now.erase(next);
        }
    }
    for (const std::string& sentence : now)
        changes.push_back("Now: " + sentence);
    return changes;
}

void addMissingEndpoints(const Plan& plan, const Plan& other, const char* verb, Sentences& changes) {
    for (const Endpoint& endpoint : plan.endpoints)
        if (std::ranges::count(other.endpoints, endpoint.name, &Endpoint::name) == 0)
            changes.push_back("The endpoint " + inQuotes(endpoint.name) + " is " + verb + ".");
}

} // namespace

std::vector<std::string> planChanges(const Plan& before, const Plan& after) {
    Sentences changes;
    addMissingEndpoints(after, before, "added", changes);
    addMissingEndpoints(before, after, "removed", changes);
    const bool named = before.endpoints.size() + after.endpoints.size() > 2;
    std::ranges::move(wasAndNow(protocolAndDetails(before, named), protocolAndDetails(after, named)),
                      std::back_inserter(changes));
    return changes.empty() ? wasAndNow(everyValue(before), everyValue(after)) : changes;
}

} // namespace midcourse
