#include "core/report/meeting/findings.h"

#include "core/report/arms/arm_words.h"
#include "core/report/arms/overview.h"
#include "core/report/numbers.h"
#include "core/report/prediction_sections.h"
#include "core/report/reading_words.h"
#include "core/report/study.h"

namespace midcourse {
namespace {

constexpr std::size_t mostArmsInHeading = 3;

std::vector<const ArmResults*> openArms(const TrialResults& results) {
    std::vector<const ArmResults*> open;
    for (const ArmResults& arm : results.arms)
        if (arm.state == ArmState::Open)
            open.push_back(&arm);
    return open;
}

/// "99.9% for High and 39.0% for Low". Of many arms it has only the greatest.
template <class Value>
std::string forEachArm(const TrialResults& results, const Value& value) {
    std::vector<std::pair<double, std::string>> all;
    for (const ArmResults* arm : openArms(results))
        if (const std::optional<std::pair<double, std::string>> own = value(*arm))
            all.emplace_back(own->first,
                             own->second + (results.byArm() ? " for " + results.trial->arms[arm->arm] : ""));
    if (all.size() > mostArmsInHeading)
        return "highest at " + std::ranges::max(all).second;
    std::vector<std::string> parts(all.size());
    std::ranges::transform(all, parts.begin(), &std::pair<double, std::string>::second);
    return listText(parts);
}

std::optional<Chance> chanceOfSuccess(const ArmResults& arm) {
    const EndpointResults& own = arm.results.endpoints.front();
    return Study(own).hasFuture() && !own.endpoint().conclusions.empty() ? own.prior(0).conclusions.front().predictive
                                                                         : std::nullopt;
}

/// The conclusion of a harm rule that some open arm meets.
std::optional<std::size_t> harmMet(const TrialResults& results, std::size_t endpoint) {
    for (const ArmResults* arm : openArms(results)) {
        const EndpointResults& own = arm->results.endpoints[endpoint];
        const Endpoint& plan = own.endpoint();
        for (std::size_t i = 0; i < std::min(plan.rules.size(), own.advice().rules.size()); ++i)
            if (const Rule& rule = plan.rules[i]; rule.stop == Stop::Harm && own.advice().rules[i].decides() &&
                                                  !rule.compound() && rule.when == Quantity::Posterior &&
                                                  plan.isNamed(rule.endpoint))
                return plan.findConclusion(rule.of) - plan.conclusions.data();
    }
    return std::nullopt;
}

std::string successText(const ArmResults& arm) {
    const EndpointResults& own = arm.results.endpoints.front();
    return chanceText(chanceOfSuccess(arm),
                      thresholdOn(Study(own), Quantity::Predictive, own.protocol().claims.front()));
}

} // namespace

Finding certaintyFinding(const TrialResults& results, std::size_t endpoint) {
    const auto open = openArms(results);
    if (open.empty())
        return {};
    const EndpointResults& first = open.front()->results.endpoints[endpoint];
    const Study study(first);
    const PriorResult& main = first.prior(0);
    const std::string estimate = results.byArm() || !main.interval
                                     ? ""
                                     : "The " + study.analysedMeasure() + " is estimated at " +
                                           study.words().value(*main.median, main.interval->width()) + " (" +
                                           study.words().interval(*main.interval) + ").";
    if (first.endpoint().conclusions.empty())
        return {results.byArm() ? "What is known of each arm" : estimate};
    const std::size_t lead = harmMet(results, endpoint).value_or(first.protocol().lead);
    const Claim& claim = lead == first.protocol().lead ? first.protocol().aim() : first.protocol().claims[lead];
    const auto under = [&](std::size_t prior) {
        return forEachArm(results, [&](const ArmResults& arm) -> std::optional<std::pair<double, std::string>> {
            const EndpointResults& own = arm.results.endpoints[endpoint];
            const auto posterior = own.prior(prior).conclusions[lead].posterior;
            if (!posterior)
                return std::nullopt;
            return std::pair(*posterior, percentText(*posterior, thresholdOn(Study(own), Quantity::Posterior, claim)));
        });
    };
    const std::size_t deciding = decidingPrior(first, claim);
    const std::string leading = under(deciding);
    if (leading.empty())
        return {estimate};
    const auto& priors = first.endpoint().priors;
    const std::string other = deciding == 0 ? ""
                                            : "That is under the prior " + inQuotes(priors[deciding].name) +
                                                  ", by which the plan judges it. Under the analysis prior " +
                                                  inQuotes(priors.front().name) + " it is " + under(0) + ". ";
    return {(results.byArm() ? claimTitle(*results.trial, first, claim) + ": the probability"
                             : "The probability that " + study.words().statement(claim)) +
                " is " + leading,
            other + estimate};
}

Finding rulesFinding(const TrialResults& results, std::size_t endpoint) {
    const auto& rules = results.trial->endpoints[endpoint].rules;
    std::map<Stop, std::vector<std::string>> met;
    std::vector<std::string> details;
    const auto open = openArms(results);
    for (const ArmResults* arm : open) {
        const EndpointResults& own = arm->results.endpoints[endpoint];
        const std::string& name = results.trial->arms[arm->arm];
        for (std::size_t i = 0; i < own.advice().rules.size(); ++i)
            if (own.advice().rules[i].decides() && std::ranges::count(met[rules[i].stop], name) == 0)
                met[rules[i].stop].push_back(name);
        if (const auto rule = tellingRule(own.advice(), true); rule && !results.byArm())
            details.push_back(readingText(own, *rule));
    }
    if (const std::string sure = results.byArm() && endpoint > 0 ? certaintyFinding(results, endpoint).heading : "";
        !sure.empty())
        details.push_back(sure + ".");
    std::vector<std::string> clauses;
    clauses.reserve(met.size());
    for (const auto& [stop, arms] : met)
        clauses.insert(stop == Stop::Harm ? clauses.begin() : clauses.end(),
                       "the " + std::string(spell(stop)) + " rule is met" +
                           (results.byArm() ? " by " + listText(arms) : ""));
    if (!clauses.empty() || !results.stage(endpoint).ended()) {
        const bool onlyHarm = std::ranges::count(rules, Stop::Harm, &Rule::stop) == std::ssize(rules);
        const std::string none = rules.empty() ? "The plan has no stopping rule"
                                               : std::string("No ") + (onlyHarm ? "harm" : "stopping") + " rule is met";
        return {clauses.empty() ? none : capitalised(listText(clauses, ", and ")), listText(details, " ", " ")};
    }
    return {endpoint == 0 ? headlineOf(results) : "No harm rule is met",
            results.byArm() ? "" : verdictOf(results.arms.front().results.endpoints[endpoint]).reason};
}

Finding endingFinding(const TrialResults& results) {
    const std::string chances =
        forEachArm(results, [](const ArmResults& arm) -> std::optional<std::pair<double, std::string>> {
            const auto chance = chanceOfSuccess(arm);
            return chance ? std::optional(std::pair(chance->value, successText(arm))) : std::nullopt;
        });
    if (chances.empty())
        return {};
    return {"The chance of concluding " + inQuotes(results.trial->endpoints.front().conclusions.front().name) +
                " at the end is " + chances,
            "That is if the trial runs to its full size, whatever the rules say on the way."};
}

std::optional<Section> endingBars(const TrialResults& results) {
    Figure figure{{}, {"Chance at the end (%)", {0, 100}}};
    for (const ArmResults* arm : openArms(results))
        if (const auto chance = chanceOfSuccess(*arm)) {
            const auto x = static_cast<double>(figure.series.size());
            const Tone tone = toneOfArm(*results.trial, arm->arm);
            figure.series.push_back(
                {.kind = Series::Kind::Bars, .tone = tone, .points = {{x, 100 * chance->value}}, .width = 0.5});
            figure.x.ticks.emplace_back(x, results.trial->arms[arm->arm]);
            figure.headlines.push_back({x, successText(*arm), "", tone});
            figure.x.range = {-0.7, x + 0.7};
        }
    const bool nothingToSee = std::ranges::all_of(figure.series, [](const Series& bar) { return bar.points[0].y < 1; });
    return nothingToSee ? std::nullopt : std::optional(Section{.id = "endings", .figure = figure});
}

} // namespace midcourse
