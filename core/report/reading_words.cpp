#include "core/report/reading_words.h"

#include "core/decision/joint_prediction.h"
#include "core/model/outcome_type.h"
#include "core/report/wording.h"
#include <numeric>

namespace midcourse {
namespace {

/// Calls `describe` with the model and the data that a leaf concerns, and "for “Toxicity”, " if that is another's.
std::string aboutLeaf(const EndpointResults& results, const Reading& leaf,
                      const std::function<std::string(const Model&, const Data&)>& describe) {
    const Endpoint* endpoint = leaf.criterion.claim.other;
    if (!endpoint)
        return describe(results.model(), results.data());
    const Companion other(results.model().trial(), *endpoint, results.sitting().look);
    return (leaf.criterion.quantity == Quantity::Events ? "" : "for " + inQuotes(endpoint->name) + ", ") +
           describe(other.model(), other.data());
}

/// `applies` introduces the threshold.
std::string conditionText(const Model& model, const Data& data, const Rule& rule, const Reading& reading,
                          const std::string& applies) {
    const Wording words(model);
    const Endpoint& endpoint = model.endpoint();
    const Criterion& criterion = reading.criterion;
    if (!reading.value)
        return words.quantity(rule, criterion.horizon) + " has no value";
    const bool ownPrior = rule.usesPrior() && endpoint.priorOf(rule) != &endpoint.priors.front();
    std::string text = words.quantity(rule, criterion.horizon) + " is " +
                       Wording::quantityValue(rule.when, *reading.value, criterion.threshold) +
                       (ownPrior ? " under the prior " + inQuotes(endpoint.priorOf(rule)->name) : "") + applies +
                       (rule.wantsHigh() ? "from " : "below ") + Wording::thresholdBeside(criterion, reading.value);
    const Size size = model.evaluated(data);
    if (endpoint.measure == Measure::Rate && rule.when != Quantity::Events && size.total() > 0 &&
        !asksForBest(criterion) && !predictsJointly(criterion) && !borrowsFromOtherArms(endpoint))
        if (const Boundary counts = model.boundary(size, criterion);
            !counts.empty() && counts != model.everything(size))
            text += " (" + words.results(size, counts) + " of " + Wording::size(size) + ")";
    return text;
}

/// How far a reading is from being met, on the scale of log odds or of counts; below 0 once it is.
double distanceOf(const Reading& reading) {
    if (reading.met || !reading.hasThreshold || !reading.value)
        return reading.met ? -1 : infinity;
    if (!reading.parts.empty()) {
        std::vector<double> distances;
        std::ranges::transform(reading.parts, std::back_inserter(distances), distanceOf);
        return reading.criterion.junction == Junction::All ? std::ranges::max(distances) : std::ranges::min(distances);
    }
    const bool count = reading.criterion.quantity == Quantity::Events;
    const auto onScale = [&](double value) { return count ? value : logit(shortOfCertain(value)); };
    return std::abs(onScale(reading.value->value) - onScale(reading.criterion.threshold));
}

std::string statementText(const Model& model, const Reading& reading, const std::string& name) {
    const Claim& claim = reading.criterion.claim;
    const std::string statement = Wording(model).statement(claim);
    if (!reading.value)
        return inQuotes(name) + " cannot be judged";
    if (claim.byTest)
        return "the test of whether " + statement + (claim.upTo ? " has a greater" : " has a") +
               " one-sided p-value of " + decimalText(reading.value->value, claim.level) + "; " + inQuotes(name) +
               " needs at most " + decimalThresholdBeside(claim.level, {reading.value->value});
    return "the probability that " + statement + " is " + chanceText(reading.value, claim.level) + "; " +
           inQuotes(name) + " needs at least " + percentThresholdBeside(claim.level, {reading.value->value});
}

/// The statements behind a conclusion, in the order of its claim's leaves.
void gatherNames(std::span<const Endpoint> all, const Endpoint& holder, const Conclusion& conclusion,
                 std::vector<const Conclusion*>& found) {
    if (!conclusion.compound())
        found.push_back(&conclusion);
    for (const ConclusionName& part : conclusion.parts()) {
        const Endpoint& other =
            holder.isNamed(part.endpoint) ? holder : *std::ranges::find(all, part.endpoint, &Endpoint::name);
        gatherNames(all, other, *other.findConclusion(part.of), found);
    }
}

} // namespace

std::string readingText(const EndpointResults& results, std::size_t index) {
    const Rule& rule = results.protocol().rules[index];
    const Reading& reading = results.advice().rules[index];
    const std::string name = "the " + std::string(spell(rule.stop)) + " rule";
    if (!rule.compound())
        return capitalised(conditionText(results.model(), results.data(), rule, reading, "; " + name + " applies ")) +
               ".";
    const auto conditions = rule.conditions();
    const auto leaves = leavesOf(reading);
    const bool flat = conditions.size() == rule.parts().size();
    std::string text = capitalised(name) + (!flat              ? " combines these conditions."
                                            : rule.all.empty() ? " needs any of these."
                                                               : " needs all of these.");
    std::vector<std::size_t> order(leaves.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_partition(order, [&](std::size_t i) { return leaves[i]->met; });
    for (const std::size_t i : order) {
        const auto describe = [&](const Model& model, const Data& data) {
            return conditionText(model, data, *conditions[i], *leaves[i],
                                 leaves[i]->met ? ", which meets the condition: it applies "
                                                : "; the condition applies ");
        };
        if (leaves[i]->hasThreshold)
            text.append(" ").append(capitalised(aboutLeaf(results, *leaves[i], describe))).append(".");
    }
    return text;
}

std::size_t decidingPrior(const EndpointResults& results, const Claim& aim) {
    const Prior* prior = aim.byTest ? nullptr : aim.prior;
    for (const Reading* reading : results.advice().conditions())
        if (const Claim& own = reading->criterion.claim;
            reading->hasThreshold && reading->criterion.quantity == Quantity::Posterior && !own.other &&
            own.cut == aim.cut && own.side == aim.side && own.best == aim.best) {
            prior = own.prior;
            break;
        }
    const auto& priors = results.endpoint().priors;
    const auto found = prior ? std::ranges::find(priors, prior->name, &Prior::name) : priors.end();
    return found == priors.end() ? 0 : found - priors.begin();
}

std::optional<std::size_t> tellingRule(const Advice& advice, bool mustApply) {
    if (advice.decisive && *advice.decisive < advice.rules.size())
        return advice.decisive;
    std::optional<std::size_t> telling;
    double least = infinity;
    for (std::size_t i = 0; i < advice.rules.size(); ++i)
        if (const double distance = distanceOf(advice.rules[i]);
            distance < least && (!mustApply || advice.rules[i].applies)) {
            least = distance;
            telling = i;
        }
    return telling;
}

std::vector<std::string> causesOfStop(const EndpointResults& results) {
    const Advice& advice = results.advice();
    std::vector<std::string> names;
    if (!advice.decisive || *advice.decisive >= advice.rules.size())
        return names;
    for (const Reading* leaf : leavesOf(advice.rules[*advice.decisive])) {
        const Endpoint* other = leaf->criterion.claim.other;
        if (const std::string& name = (other ? *other : results.endpoint()).name;
            leaf->met && std::ranges::count(names, name) == 0)
            names.push_back(name);
    }
    return names;
}

std::string finalReason(const EndpointResults& results) {
    const Advice& advice = results.advice();
    const Stage& stage = results.stage();
    const Endpoint& endpoint = stage.asLocked ? *stage.asLocked : results.endpoint();
    const auto all = stage.asLocked ? stage.allAsLocked : std::span(results.model().trial().endpoints);
    std::vector<std::string> drawn;
    drawn.reserve(advice.drawn.size());
    for (const std::size_t conclusion : advice.drawn)
        drawn.push_back(inQuotes(endpoint.conclusions[conclusion].name));
    std::vector<const Conclusion*> behindAim;
    gatherNames(all, endpoint, endpoint.conclusions.front(), behindAim);
    for (auto name = behindAim.begin(); const Reading* leaf : leavesOf(*advice.aim))
        if (const Conclusion* own = *name++; leaf->met && leaf->criterion.claim.other)
            drawn.push_back(inQuotes(own->name) + " of " + inQuotes(leaf->criterion.claim.other->name));
    std::vector<std::string> sentences;
    if (!drawn.empty() && (advice.verdict || advice.drawn != std::vector<std::size_t>{0}))
        sentences.push_back("It concludes " + listText(drawn) + ".");
    else if (drawn.empty() && endpoint.conclusions.size() > 1)
        sentences.emplace_back("It reaches none of the plan’s conclusions.");
    std::set<const Conclusion*> told;
    const auto tell = [&](const Reading& reading, const Conclusion& conclusion) {
        std::vector<const Conclusion*> names;
        gatherNames(all, endpoint, conclusion, names);
        for (auto name = names.begin(); const Reading* leaf : leavesOf(reading)) {
            const Conclusion* own = *name++;
            const auto describe = [&](const Model& model, const Data&) {
                return statementText(model, *leaf, own->name);
            };
            if (told.insert(own).second)
                sentences.push_back(capitalised(aboutLeaf(results, *leaf, describe)) + ".");
        }
    };
    tell(*advice.aim, endpoint.conclusions.front());
    if (advice.noGo)
        tell(*advice.noGo, *endpoint.findConclusion(endpoint.noGo));
    return listText(sentences, " ", " ");
}

std::string awaitedText(const EndpointResults& results) {
    const Trial& trial = results.model().trial();
    std::vector<std::string> names;
    for (const std::size_t other : endpointsBehindVerdict(trial, results.endpoint()))
        if (Companion(trial, trial.endpoints[other], results.sitting().look).unfinished())
            names.push_back(inQuotes(trial.endpoints[other].name));
    return "These data are complete, but the final analysis waits for " + listText(names) +
           ". Until then only harm rules apply.";
}

} // namespace midcourse
