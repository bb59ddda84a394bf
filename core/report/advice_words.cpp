#include "core/report/advice_words.h"

#include "core/model/outcome_type.h"
#include "core/report/catalogue.h"
#include "core/report/meeting/record_words.h"
#include "core/report/reading_words.h"
#include "core/report/wording.h"
#include "core/trial/history.h"

namespace midcourse {
namespace {

std::string betweenReason(const EndpointResults& results) {
    if (results.stage().awaitsOthers)
        return awaitedText(results);
    std::string text = extraLookText(results);
    if (const auto rule = tellingRule(results.advice(), false);
        rule && results.advice().rules[*rule].met && !results.model().cameAfterEnrolment(results.data()))
        text += " At a planned look, these data would meet the " +
                std::string(spell(results.endpoint().rules[*rule].stop)) + " rule.";
    return text;
}

std::string laterDataReason(const EndpointResults& results) {
    const auto final = std::ranges::find(results.stages(), Stage::Kind::Final, &Stage::kind);
    return "The final analysis was " + inQuotes(lookTitle(results.model().trial(), final->look, false)) + ", with " +
           describeData(results.model(), *final->data) + ". These later data stand beside it, and do not change it.";
}

std::string reasonWithoutGuidance(const EndpointResults& results) {
    const Advice& advice = results.advice();
    if (advice.aim)
        return advice.aim->noResult;
    for (const Reading& reading : advice.rules)
        if (reading.applies && !reading.value)
            return "A rule cannot be evaluated. " + reading.noResult;
    return "The plan has no stopping rule for this endpoint.";
}

std::string reasonFor(const EndpointResults& results) {
    const Advice& advice = results.advice();
    if (advice.guidance == Guidance::Stopped)
        return "These data, " + describeData(results.model(), results.data()) +
               ", came after the decision, and bring no advice.";
    if (advice.decisive && *advice.decisive < advice.rules.size())
        return readingText(results, *advice.decisive) + (advice.guidance == Guidance::StopEnrolment
                                                             ? " " + afterEnrolmentText(results.model(), results.data())
                                                             : "");
    if (results.stage().kind == Stage::Kind::AfterFinal)
        return laterDataReason(results);
    if (isStop(advice.guidance))
        return "That follows from the plan with which this look was locked.";
    if (!advice.guidance)
        return reasonWithoutGuidance(results);
    if (advice.aim && advice.aim->value)
        return "This is the final analysis. " + finalReason(results);
    if (advice.guidance == Guidance::BetweenLooks)
        return betweenReason(results);
    if (const auto rule = tellingRule(advice, true))
        return "No stopping rule is met. " + readingText(results, *rule);
    if (std::ranges::any_of(advice.retired, &Reading::applies))
        return "No stopping rule is met, of those with which this look was locked.";
    return results.model().isEmpty(results.data()) ? "These are the results of the prior."
                                                   : "The plan uses no rule at this look.";
}

/// Empty unless a prediction's rule would turn out otherwise at the size for which the protocol's table was made.
std::string shortenedText(const EndpointResults& results, const Reading& reading, const std::string& rule) {
    const Endpoint& endpoint = results.endpoint();
    Criterion planned = reading.criterion;
    if (!reading.applies || !(reading.met || reading.near()) || planned.quantity != Quantity::Predictive ||
        !planned.parts.empty() || results.data().lost.total() == 0 || partOf<OfOneArm>(endpoint).made ||
        reachesBeyond(planned.claim, endpoint) || planned.horizon.total() >= endpoint.plan.back().total())
        return "";
    for (std::size_t arm = 0; arm < planned.horizon.size(); ++arm)
        planned.horizon[arm] = std::max(planned.horizon[arm], endpoint.plan.back()[arm]);
    const auto chance = ifDefined([&] { return results.model().quantity(planned, results.data()); });
    if (!chance || planned.metBy(chance->value) == reading.met)
        return "";
    return "Lost patients have moved the end to " + Wording(results.model()).counted(reading.criterion.horizon) +
           ". Were they replaced, the chance would be " + chanceText(chance, planned.threshold) + ", and the " + rule +
           (reading.met ? " rule would not be met." : " rule would be met.");
}

void addWarnings(const Results& all, const EndpointResults& results, TrialVerdict& verdict) {
    const Advice& advice = results.advice();
    const Endpoint& endpoint = results.endpoint();
    const std::string prefix = all.endpoints.size() > 1 ? endpoint.name + ": " : "";
    const auto primary = all.endpoints.front().advice().guidance;
    const bool benefit =
        primary == Guidance::StopEfficacy ||
        (primary == Guidance::FinalMet && toneOf(all.endpoints.front().endpoint(), primary) == Tone::Success);
    if (const auto caveat = caveatOn(results.model(), results.data()))
        verdict.cautions.push_back(prefix + caveat->sentence);
    std::vector<std::string> met;
    for (std::size_t i = 0; i < advice.rules.size(); ++i) {
        const Reading& reading = advice.rules[i];
        const std::string reason(spell(endpoint.rules[i].stop));
        if (reading.decides() && std::ranges::count(met, reason) == 0)
            met.push_back(reason);
        if (endpoint.rules[i].stop == Stop::Harm && reading.applies && reading.near() &&
            advice.guidance != Guidance::StopHarm && !concludedHarm(results.model(), advice))
            (benefit ? verdict.conflicts : verdict.cautions)
                .push_back((benefit ? "Efficacy is met, but the harm rule" : "The harm rule") +
                           (prefix.empty() ? "" : " for " + inQuotes(endpoint.name)) + " is close to being met.");
        if (const std::string shortened = shortenedText(results, reading, reason); !shortened.empty())
            verdict.cautions.push_back(prefix + shortened);
        if (reading.applies && reading.withinError())
            verdict.cautions.push_back(std::string(prefix).append("The ").append(reason).append(
                " rule’s threshold is within the simulation’s error of its value."));
    }
    for (std::size_t i = 0; results.sitting().stopped && i < advice.rules.size(); ++i)
        if (endpoint.rules[i].stop == Stop::Harm && advice.rules[i].decides())
            verdict.conflicts.push_back(prefix + "The later data meet a harm rule. " + readingText(results, i));
    if (advice.conflict)
        verdict.conflicts.push_back(prefix + "The rules disagree: those for " + listText(met) + " are met together.");
    if (advice.guidance == Guidance::StopHarm && benefit)
        verdict.conflicts.push_back("Efficacy is met for " + inQuotes(all.trial->endpoints.front().name) +
                                    ", and so is harm for " + inQuotes(endpoint.name) +
                                    ": weigh one against the other.");
    if (advice.guidance == Guidance::StopHarm && advice.aim && advice.aim->met &&
        toneOf(endpoint, Guidance::FinalMet) == Tone::Success)
        verdict.conflicts.push_back(prefix + "The aim is met, and so is a harm rule.");
    if (const std::string earlier = results.sitting().stopped ? "" : earlierStopText(results); !earlier.empty())
        verdict.cautions.push_back(prefix + earlier);
    if (const EndpointResults& lead = all.endpoints.front();
        lead.stage().kind == Stage::Kind::Final && &lead != &results && endpoint.stopsFor(Stop::Harm)) {
        const int missing = lead.model().summary(lead.data()).n.total() -
                            results.model().summary(results.data()).n.total() - results.data().lost.total();
        if (missing > 0 && !results.model().traits().plansEvents)
            verdict.cautions.push_back(prefix + "The outcome of " + countText(missing, "patient") +
                                       " is not known yet, and could still meet the harm rule.");
    }
    for (const std::string& warning : priorWarnings(results.model()))
        verdict.cautions.push_back(prefix + warning);
}

} // namespace

std::string nameOf(FinalVerdict verdict) {
    return std::array{"Go", "Consider", "No-go"}[static_cast<std::size_t>(verdict)];
}

Tone toneOf(FinalVerdict verdict) {
    return std::array{Tone::Success, Tone::Caution, Tone::Unfavourable}[static_cast<std::size_t>(verdict)];
}

std::string headlineOf(const Endpoint& endpoint, std::optional<Guidance> guidance,
                       std::optional<FinalVerdict> verdict) {
    if (verdict && (guidance == Guidance::FinalMet || guidance == Guidance::FinalNotMet))
        return nameOf(*verdict);
    if (verdict && guidance == Guidance::StopHarm)
        return "No-go, for harm";
    if (!guidance)
        return "No advice";
    if (guidance == Guidance::Stopped)
        return "Stopped";
    if (guidance == Guidance::CloseArms || guidance == Guidance::Closed)
        return guidance == Guidance::Closed ? "Closed" : "Close some arms";
    if (guidance == Guidance::FinalMet || guidance == Guidance::FinalNotMet)
        return (endpoint.conclusions.empty() ? "The aim" : inQuotes(endpoint.conclusions.front().name)) +
               (guidance == Guidance::FinalMet ? " is concluded" : " is not concluded");
    return std::array{"Stop for efficacy", "Stop for futility", "Stop for harm",
                      "Stop enrolment",    "Continue",          "Between looks"}[static_cast<std::size_t>(*guidance)];
}

Tone toneOf(const Endpoint& endpoint, std::optional<Guidance> guidance, std::optional<FinalVerdict> verdict) {
    if (verdict && (guidance == Guidance::FinalMet || guidance == Guidance::FinalNotMet))
        return toneOf(*verdict);
    if (!guidance || guidance == Guidance::BetweenLooks || guidance == Guidance::Stopped ||
        guidance == Guidance::Closed)
        return Tone::Neutral;
    if (guidance == Guidance::CloseArms)
        return Tone::Caution;
    if (guidance == Guidance::Continue)
        return Tone::Favourable;
    if (isStop(guidance))
        return toneOf(static_cast<Stop>(*guidance));
    const bool good =
        endpoint.conclusions.empty() || endpoint.sideOf(endpoint.conclusions.front()) == endpoint.favourableSide();
    if (guidance == Guidance::FinalMet)
        return good ? Tone::Success : Tone::Harm;
    return good ? Tone::Unfavourable : Tone::Neutral;
}

const Conclusion* concludedHarm(const Model& model, const Advice& advice) {
    const auto& conclusions = model.endpoint().conclusions;
    for (const std::size_t drawn : advice.drawn)
        if (advice.guidance == Guidance::FinalNotMet && drawn < conclusions.size() &&
            Wording(model).toneOf(conclusions[drawn]) == Tone::Harm)
            return &conclusions[drawn];
    return nullptr;
}

Verdict briefVerdictOf(const Model& model, const Advice& advice) {
    const std::string headline = headlineOf(model.endpoint(), advice.guidance, advice.verdict);
    if (const Conclusion* harm = concludedHarm(model, advice))
        return {(advice.verdict ? headline + ": " : "") + inQuotes(harm->name) + " is concluded", Tone::Harm, ""};
    return {headline, toneOf(model.endpoint(), advice.guidance, advice.verdict), ""};
}

Verdict verdictOf(const EndpointResults& results) {
    const Advice& advice = results.advice();
    Verdict verdict = briefVerdictOf(results.model(), advice);
    verdict.reason = reasonFor(results);
    // Toxicity that rules the aim out is not to be read as a lack of benefit.
    if (std::vector<std::string> causes = causesOfStop(results);
        advice.guidance == Guidance::StopFutility && !causes.empty() &&
        std::ranges::count(causes, results.endpoint().name) == 0) {
        std::ranges::transform(causes, causes.begin(), inQuotes);
        verdict.headline = (advice.verdict ? "No-go: stop because of " : "Stop because of ") + listText(causes);
    }
    if (const std::string departure = departureText(results.model(), results.stage());
        !departure.empty() && !results.sitting().stopped)
        verdict.reason += " " + departure;
    if (results.model().isEmpty(results.data()) &&
        (advice.guidance == Guidance::Continue || advice.guidance == Guidance::BetweenLooks))
        verdict = {results.model().patientsEntered(results.data()) > 0 ? "No outcomes yet" : "No data yet",
                   Tone::Neutral, verdict.reason};
    const Trial& trial = results.model().trial();
    const auto names = [&](std::size_t other) { return trial.endpoints[other].name == results.endpoint().name; };
    if (const Endpoint& primary = trial.endpoints.front(); !advice.guidance && results.endpoint().rules.empty() &&
                                                           std::ranges::any_of(endpointsBehind(trial, primary), names))
        verdict = {"Judged with " + inQuotes(primary.name), Tone::Neutral,
                   "So far: " + describeData(results.model(), results.data()) + "."};
    if (const SeenResults* seen = results.seen(); seen && seen->advice.starts_with(verdict.headline + ". "))
        verdict.reason = seen->advice.substr(verdict.headline.size() + 2);
    if (results.carried())
        verdict.reason += " This look has no new data here: those of " +
                          inQuotes(lookTitle(results.model().trial(), results.stage().look, false)) + " stand.";
    return verdict;
}

TrialVerdict verdictOf(const Results& results) {
    TrialVerdict verdict{verdictOf(results.endpoints[results.decisive]), results.guidance};
    for (const EndpointResults& endpoint : results.endpoints) {
        if (results.endpoints.size() > 1) {
            Verdict& own = verdict.endpoints.emplace_back(endpoint.endpoint().name, verdictOf(endpoint)).second;
            if (results.endpoints.front().stage().ended() && endpoint.advice().guidance == Guidance::Continue &&
                endpoint.endpoint().stopsFor(Stop::Harm) && !endpoint.model().isEmpty(endpoint.data()))
                own.headline = "No signal";
        }
        addWarnings(results, endpoint, verdict);
    }
    // A check for harm may come before the first look at the primary endpoint.
    const auto hasData = [](const EndpointResults& each) { return !each.model().isEmpty(each.data()); };
    if (std::ranges::any_of(results.endpoints, hasData) && !hasData(results.endpoints[results.decisive])) {
        verdict.overall.headline = headlineOf(results.trial->endpoints[results.decisive], results.guidance);
        verdict.overall.tone = toneOf(results.trial->endpoints[results.decisive], results.guidance);
    }
    if (results.guidance == Guidance::StopHarm && results.endpoints.front().advice().verdict)
        verdict.overall.headline = headlineOf(results.trial->endpoints.front(), results.guidance, FinalVerdict::NoGo);
    if (results.look)
        addRecord(*results.trial, *results.look, verdict);
    return verdict;
}

std::vector<std::pair<std::string, Tone>> linesOf(const TrialVerdict& verdict) {
    std::vector<std::pair<std::string, Tone>> lines;
    if (verdict.endpoints.empty())
        lines.emplace_back(verdict.overall.reason, Tone::Plain);
    for (const auto& [name, own] : verdict.endpoints)
        lines.emplace_back(name + " — " + own.headline + ". " + own.reason,
                           own.tone == Tone::Harm ? Tone::Harm : Tone::Plain);
    for (const std::string& caution : verdict.cautions)
        lines.emplace_back("Caution: " + caution, Tone::Caution);
    if (!verdict.decision.empty())
        lines.emplace_back(verdict.decision, Tone::Plain);
    return lines;
}

std::vector<std::string> priorWarnings(const Model& model) {
    const Endpoint& endpoint = model.endpoint();
    const auto metAlone = [&](const Claim& claim) {
        return ifDefined([&] {
                   const double probability = model.quantity({Quantity::Posterior, claim}, model.noData()).value;
                   return probability < 1 && criterionOf(claim).metBy(probability);
               })
            .value_or(false);
    };
    std::vector<std::string> warnings;
    // A statement that is only one of several needed, or that is denied, settles nothing by itself.
    const auto isOnlyPart = [&](const Conclusion& conclusion) {
        for (const Endpoint& owner : model.trial().endpoints)
            for (const Conclusion& whole : owner.conclusions)
                for (const ConclusionName& part : whole.parts())
                    if (whole.any.empty() && part.of == conclusion.name &&
                        (part.endpoint.empty() ? owner.name : part.endpoint) == endpoint.name)
                        return true;
        return false;
    };
    for (const Conclusion& conclusion : endpoint.conclusions)
        if (const Claim claim = claimOf(endpoint, conclusion); !conclusion.compound() && !claim.byTest &&
                                                               !isOnlyPart(conclusion) &&
                                                               !endpoint.spendsOn(conclusion) && metAlone(claim))
            warnings.push_back("The prior " + inQuotes(claim.prior->name) + " concludes " + inQuotes(conclusion.name) +
                               " with no data at all.");
    for (const Rule& rule : endpoint.rules) {
        const auto least = !rule.compound() && rule.when == Quantity::Posterior && !rule.atLeast.empty()
                               ? std::ranges::min(rule.atLeast.byLook, {}, [](auto value) { return value.value_or(1); })
                               : std::nullopt;
        if (!least)
            continue;
        Claim claim = claimOf(endpoint, *endpoint.findConclusion(rule.of));
        claim.prior = endpoint.priorOf(rule);
        claim.byTest = false;
        claim.level = *least;
        if (metAlone(claim))
            warnings.push_back("The prior " + inQuotes(endpoint.priorOf(rule)->name) + " meets the " +
                               std::string(spell(rule.stop)) + " rule with no data at all.");
    }
    return warnings;
}

} // namespace midcourse
