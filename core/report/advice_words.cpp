#include "core/report/advice_words.h"

#include "core/report/meeting/record_words.h"
#include "core/report/wording.h"
#include "core/trial/history.h"

namespace midcourse {
namespace {

/// "The chance of concluding “Effective” at 59 patients is 93.9%; the futility rule applies below 5% (13 or fewer of
/// 20)"
std::string readingText(const EndpointResults& results, std::size_t index) {
    const Model& model = results.model();
    const Wording words(model);
    const Rule& rule = results.protocol().rules[index];
    const Reading& reading = results.advice().rules[index];
    const Criterion& criterion = reading.criterion;
    const bool ownPrior = results.endpoint().priorOf(rule) != &results.endpoint().priors.front() &&
                          (rule.when == Quantity::Posterior || criterion.belief.prior);
    std::string text = capitalised(words.quantity(rule, criterion.horizon)) + " is " +
                       Wording::quantityValue(rule.when, *reading.value, criterion.threshold) +
                       (ownPrior ? " under the prior " + inQuotes(results.endpoint().priorOf(rule)->name) : "") +
                       "; the " + std::string(spell(rule.stop)) + " rule applies " +
                       (rule.wantsHigh() ? "from " : "below ") + Wording::threshold(rule.when, criterion.threshold);
    const Size size = model.evaluated(results.data());
    if (results.endpoint().measure == Measure::Rate && rule.when != Quantity::Events && size.total() > 0)
        if (const Boundary counts = model.boundary(size, criterion);
            !counts.empty() && counts != model.everything(size))
            text += " (" + words.results(size, counts) + " of " + Wording::size(size) + ")";
    return text + ".";
}

/// The rule that is met, or else nearest to being met.
std::optional<std::size_t> tellingRule(const Advice& advice, bool mustApply) {
    std::optional<std::size_t> telling;
    double least = infinity;
    for (std::size_t i = 0; i < advice.rules.size(); ++i) {
        const Reading& reading = advice.rules[i];
        if (!reading.hasThreshold || !reading.value || (mustApply && !reading.applies))
            continue;
        const bool count = reading.criterion.quantity == Quantity::Events;
        const auto onScale = [&](double value) { return count ? value : logit(shortOfCertain(value)); };
        const double distance =
            reading.met ? -1 : std::abs(onScale(reading.value->value) - onScale(reading.criterion.threshold));
        if (distance < least) {
            least = distance;
            telling = i;
        }
    }
    return telling;
}

std::string finalReason(const EndpointResults& results) {
    const Reading& aim = *results.advice().aim;
    const Claim& claim = aim.criterion.claim;
    const std::string name = inQuotes(results.endpoint().conclusions.front().name);
    const std::string statement = Wording(results.model()).statement(claim.side, claim.cut);
    if (claim.byTest)
        return "The test of whether " + statement + " has a one-sided p-value of " +
               decimalText(aim.value->value, claim.level) + "; " + name + " needs at most " +
               shortText(claim.level, 4) + ".";
    return "The probability that " + statement + " is " + chanceText(aim.value, claim.level) + "; " + name +
           " needs at least " + thresholdText(claim.level) + ".";
}

std::string betweenReason(const EndpointResults& results) {
    const Model& model = results.model();
    const Wording words(model);
    const auto& plan = results.endpoint().plan;
    const Stage& stage = results.stage();
    if (plan.empty())
        return "The plan has no looks yet, so only harm rules apply.";
    const std::size_t next = std::min(stage.reached, plan.size() - 1);
    const std::string coming = std::string(next + 1 == plan.size() ? "the final analysis" : "the next planned look") +
                               " is at " + words.counted(plan[next]);
    if (model.isEmpty(results.data()))
        return "These are the results of the prior; " + coming + ".";
    if (stage.kind == Stage::Kind::Interim)
        return "The protocol’s counts hold only at exactly " + words.counted(plan[stage.reached - 1]) +
               ", so no rule applies at this size.";
    std::string text = model.progress(results.data()) >= plan.back().total()
                           ? "The final analysis waits for the outcomes still pending."
                           : "This is not a planned look, so only harm rules apply; " + coming + ".";
    if (stage.reached > 0 && !model.awaitsOutcomes(results.data()) &&
        std::ranges::count(results.endpoint().rules, Stop::Enrolment, &Rule::stop) > 0)
        text += " If enrolment was stopped, count this look as the final analysis.";
    if (const auto rule = tellingRule(results.advice(), false); rule && results.advice().rules[*rule].met)
        text += " At a planned look, these data would meet the " +
                std::string(spell(results.endpoint().rules[*rule].stop)) + " rule.";
    return text;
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

void addWarnings(const Results& all, const EndpointResults& results, TrialVerdict& verdict) {
    const Advice& advice = results.advice();
    const Endpoint& endpoint = results.endpoint();
    const std::string prefix = all.endpoints.size() > 1 ? endpoint.name + ": " : "";
    const auto primary = all.endpoints.front().advice().guidance;
    const bool benefit =
        primary == Guidance::StopEfficacy ||
        (primary == Guidance::FinalMet && toneOf(all.endpoints.front().endpoint(), primary) == Tone::Favourable);
    std::vector<std::string> met;
    for (std::size_t i = 0; i < advice.rules.size(); ++i) {
        const Reading& reading = advice.rules[i];
        const std::string reason(spell(endpoint.rules[i].stop));
        if (reading.decides() && std::ranges::count(met, reason) == 0)
            met.push_back(reason);
        if (endpoint.rules[i].stop == Stop::Harm && reading.applies && reading.near() &&
            advice.guidance != Guidance::StopHarm)
            (benefit ? verdict.conflicts : verdict.cautions)
                .push_back((benefit ? "Efficacy is met, but the harm rule" : "The harm rule") +
                           (prefix.empty() ? "" : " for " + inQuotes(endpoint.name)) + " is close to being met.");
        if (reading.applies && reading.withinError())
            verdict.cautions.push_back(std::string(prefix).append("The ").append(reason).append(
                " rule’s threshold is within the simulation’s error of its value."));
    }
    if (advice.conflict)
        verdict.conflicts.push_back(prefix + "The rules disagree: those for " + listText(met) + " are met together.");
    if (advice.guidance == Guidance::StopHarm && benefit)
        verdict.conflicts.push_back("Efficacy is met for " + inQuotes(all.trial->endpoints.front().name) +
                                    ", and so is harm for " + inQuotes(endpoint.name) +
                                    ": weigh one against the other.");
    if (advice.guidance == Guidance::StopHarm && advice.aim && advice.aim->met &&
        toneOf(endpoint, Guidance::FinalMet) == Tone::Favourable)
        verdict.conflicts.push_back(prefix + "The aim is met, and so is a harm rule.");
    for (const std::string& warning : priorWarnings(results.model()))
        verdict.cautions.push_back(prefix + warning);
}

} // namespace

std::string headlineOf(const Endpoint& endpoint, std::optional<Guidance> guidance) {
    if (!guidance)
        return "No advice";
    if (guidance == Guidance::FinalMet || guidance == Guidance::FinalNotMet)
        return inQuotes(endpoint.conclusions.front().name) +
               (guidance == Guidance::FinalMet ? " is concluded" : " is not concluded");
    return std::array{"Stop for efficacy", "Stop for futility", "Stop for harm",
                      "Stop enrolment",    "Continue",          "Between looks"}[static_cast<std::size_t>(*guidance)];
}

Tone toneOf(const Endpoint& endpoint, std::optional<Guidance> guidance) {
    if (!guidance || guidance == Guidance::BetweenLooks)
        return Tone::Neutral;
    if (guidance == Guidance::Continue)
        return Tone::Favourable;
    if (*guidance < Guidance::Continue)
        return toneOf(static_cast<Stop>(*guidance));
    const bool good = endpoint.conclusions.front().side() == endpoint.favourableSide();
    if (guidance == Guidance::FinalMet)
        return good ? Tone::Favourable : Tone::Harm;
    return good ? Tone::Unfavourable : Tone::Neutral;
}

Verdict verdictOf(const EndpointResults& results) {
    const Advice& advice = results.advice();
    Verdict verdict{headlineOf(results.endpoint(), advice.guidance), toneOf(results.endpoint(), advice.guidance), {}};
    const bool empty = results.model().isEmpty(results.data());
    if (!advice.guidance) {
        verdict.reason = reasonWithoutGuidance(results);
    } else if (advice.decisive) {
        verdict.reason = readingText(results, *advice.decisive);
        if (advice.guidance == Guidance::StopEnrolment)
            verdict.reason += " Judge the aim when those pending have completed.";
    } else if (advice.aim) {
        verdict.reason = "This is the final analysis. " + finalReason(results);
    } else if (advice.guidance == Guidance::BetweenLooks) {
        verdict.reason = betweenReason(results);
    } else if (const auto rule = tellingRule(advice, true)) {
        verdict.reason = "No stopping rule is met. " + readingText(results, *rule);
    } else {
        verdict.reason = empty ? "These are the results of the prior." : "The plan uses no rule at this look.";
    }
    if (empty && (advice.guidance == Guidance::Continue || advice.guidance == Guidance::BetweenLooks))
        verdict = {"No data yet", Tone::Neutral, verdict.reason};
    if (results.carried())
        verdict.reason += " This look has no new data here: those of " +
                          inQuotes(lookTitle(results.model().trial(), results.stage().look, false)) + " stand.";
    return verdict;
}

TrialVerdict verdictOf(const Results& results) {
    TrialVerdict verdict{verdictOf(results.endpoints[results.decisive]), results.guidance};
    for (const EndpointResults& endpoint : results.endpoints) {
        if (results.endpoints.size() > 1)
            verdict.endpoints.emplace_back(endpoint.endpoint().name, verdictOf(endpoint));
        addWarnings(results, endpoint, verdict);
    }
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
    return lines;
}

std::string progressText(const Model& model, const Stage& stage, const std::string& between) {
    const Wording words(model);
    const auto& plan = model.endpoint().plan;
    const int progress = stage.data ? model.progress(*stage.data) : 0;
    if (plan.empty())
        return countText(progress, words.unit());
    const std::string text = groupedText(progress) + " of " + words.counted(plan.back());
    if (stage.kind == Stage::Kind::Interim)
        return text + between + "planned look " + std::to_string(stage.reached) + " of " + std::to_string(plan.size());
    return !stage.data ? text
                       : text + between + (stage.kind == Stage::Kind::Final ? "final analysis" : "not a planned look");
}

std::vector<std::string> priorWarnings(const Model& model) {
    const Endpoint& endpoint = model.endpoint();
    const auto metAlone = [&](const Claim& claim) {
        return ifDefined([&] {
                   const Data none = model.noData();
                   const double probability = onSide(model.statement(*claim.prior, none, claim.cut), claim.side);
                   return probability < 1 && criterionOf(claim).metBy(probability);
               })
            .value_or(false);
    };
    std::vector<std::string> warnings;
    for (const Conclusion& conclusion : endpoint.conclusions)
        if (const Claim claim = claimOf(endpoint, conclusion); !claim.byTest && metAlone(claim))
            warnings.push_back("The prior " + inQuotes(claim.prior->name) + " concludes " + inQuotes(conclusion.name) +
                               " with no data at all.");
    for (const Rule& rule : endpoint.rules) {
        const auto least = rule.when == Quantity::Posterior && !rule.atLeast.empty()
                               ? std::ranges::min(rule.atLeast.byLook, {}, [](auto value) { return value.value_or(1); })
                               : std::nullopt;
        const Conclusion* conclusion = endpoint.findConclusion(rule.of);
        if (least && metAlone({conclusion->side(), conclusion->cut(), endpoint.priorOf(rule), false, *least}))
            warnings.push_back("The prior " + inQuotes(endpoint.priorOf(rule)->name) + " meets the " +
                               std::string(spell(rule.stop)) + " rule with no data at all.");
    }
    return warnings;
}

} // namespace midcourse
