#include "core/report/plan/setting_sentences.h"

#include "core/design/harm_calibration.h"
#include "core/model/outcome_type.h"
#include "core/model/pending.h"
#include "core/report/wording.h"
#include "core/trial/arms.h"
#include <QChar>

#include <set>

namespace midcourse {
namespace {

bool hasEqualArms(const std::vector<Size>& plan) {
    return std::ranges::all_of(plan, [](const Size& size) {
        return size.size() > 1 && std::ranges::count(size, size[0]) == std::ssize(size);
    });
}

bool enrolsOneArm(const std::vector<Size>& plan) {
    return std::ranges::all_of(plan, [](const Size& size) { return size.size() == 2 && size[1] == 0; });
}

std::string interimsText(const std::vector<std::string>& sizes) {
    constexpr std::size_t mostListed = 12;
    if (sizes.size() <= mostListed)
        return listText(sizes);
    return countText(std::ssize(sizes), "size") + " from " + sizes.front() + " to " + sizes.back();
}

} // namespace

std::string endpointCaption(const Trial& trial, std::size_t index) {
    const Endpoint& endpoint = trial.endpoints[index];
    std::string kind = familyOf(trial, endpoint)->guide.title;
    kind[0] = QChar(kind[0]).toLower().toLatin1();
    const bool higher = endpoint.favourableSide() == Side::Above;
    std::string better = higher ? "higher" : "lower";
    // "Lower" alone would seem to speak of the survival or the scale.
    if (isRatio(endpoint.measure) && !typeOf(endpoint).yesNo && endpoint.display != Display::VaccineEfficacy)
        better = "a " + better + " " + Wording(*makeModel(trial, endpoint)).measure();
    const char* role = isSafetyEndpoint(endpoint) ? "safety" : "secondary";
    return std::string(index == 0 ? "primary" : role) + " · " + kind + " · " + better + " is better";
}

Sentence measureSentence(const Model& model) {
    const Endpoint& endpoint = model.endpoint();
    const auto detail = typeOf(endpoint).words.measureDetail;
    const bool fixed = familyOf(model.trial(), endpoint)->measures.size() == 1;
    const bool primary = endpoint.name == model.trial().endpoints.front().name;
    const std::string other = isSafetyEndpoint(endpoint) ? "The safety endpoint " : "The endpoint ";
    return Sentence() << (primary ? "The primary endpoint " : other) + inQuotes(endpoint.name) + " is measured by the "
                      << Run(Wording(model).measure(), fixed ? Term::None : Term::Measure)
                      << (detail ? detail(endpoint) : "") << ".";
}

Sentence nestingSentence(const Trial& trial) {
    return Sentence() << "A patient with " + inQuotes(trial.endpoints[0].name) + " "
                      << (isNested(trial) ? Run("always has", Term::Nesting)
                                          : Run("may or may not have", Term::Nesting, 0, Tone::Muted))
                      << " " + inQuotes(trial.endpoints[1].name) + " too.";
}

Sentence assumptionsSentence(const Model& model) {
    const auto assumptions = typeOf(model.endpoint()).words.assumptions;
    if (!assumptions)
        return {};
    return Sentence() << "The design assumes " << neededPhrase(listText(assumptions(model)), Term::Assumptions) << ".";
}

Sentence looksSentence(const Model& model) {
    const Endpoint& endpoint = model.endpoint();
    const auto& plan = endpoint.plan;
    if (plan.empty())
        return endpoint.name == model.trial().endpoints.front().name
                   ? Sentence() << "It has " << Run("no planned size", Term::FinalSize) << "."
                   : Sentence() << "Look at it " << Run("whenever the primary endpoint has a look", Term::Looks) << ".";
    const bool equal = model.arms() > 1 && hasEqualArms(plan);
    const bool single = equal || enrolsOneArm(plan);
    std::vector<std::string> sizes;
    sizes.reserve(plan.size());
    for (const Size& size : plan)
        sizes.push_back(single ? groupedText(size[0]) : Wording::size(size));
    const Run end(sizes.back(), Term::FinalSize);
    sizes.pop_back();
    std::string unit = model.followsInTime() ? " patients" : " evaluated patients";
    unit = (model.traits().plansEvents ? " events" : unit) + (equal ? " in each arm" : "");
    if (isJudgedByArm(model.trial()) && plan.back().size() == 1)
        unit += " in all";
    if (sizes.empty())
        return Sentence() << "Take " << Run("no interim look", Term::Looks) << ", and finish at " << end << unit + ".";
    Sentence sentence;
    sentence << "Look at " << Run(interimsText(sizes), Term::Looks) << unit + ", and finish at " << end << ".";
    std::set<int> pending;
    for (const Size& size : std::span(plan).first(plan.size() - 1))
        pending.insert(expectedPending(model, size).total());
    if (const int most = *pending.rbegin(); most > 0)
        sentence << " At each interim look, the outcomes of " +
                        (pending.size() > 1 ? groupedText(*pending.begin()) + " to " : "") +
                        countText(most, "more patient") + " are expected to be pending.";
    else if (anyAsks(endpoint.rules, Quantity::PredictiveEnrolled) && !model.outlastsEnrolment())
        sentence << " No outcome is expected to be pending at an interim look.";
    return sentence;
}

Sentence regionsSentence(const Model& model) {
    const Regions& regions = model.endpoint().regions;
    const Wording words(model);
    std::vector<std::string> cuts;
    cuts.reserve(regions.cuts.size());
    for (const double cut : regions.cuts)
        cuts.push_back(words.chosen(cut));
    if (cuts.empty())
        return Sentence() << "Results are " << Run("not divided into regions", Term::Regions) << ".";
    std::vector<std::string> labels;
    std::ranges::transform(regions.labels, std::back_inserter(labels), inQuotes);
    return Sentence() << "Results are divided into regions at " << Run(listText(cuts), Term::Regions)
                      << (labels.empty() ? "." : ": " + listText(labels) + ".");
}

std::string spanText(double time, const Trial& trial) {
    std::string unit = timeUnit(trial);
    if (time == 1)
        unit.pop_back();
    return shortText(time, 4) + " " + unit;
}

double lostInAYear(const Timing& timing) {
    return -std::expm1(-timing.dropout * daysIn(TimeUnit::Years) / daysIn(timing.unit));
}

Sentence paceSentence(const Trial& trial) {
    const Timing timing = trial.timing.value_or(Timing());
    const std::string each = " a" + spanText(1, trial).substr(1);
    std::vector<Sentence> paces;
    paces.reserve(timing.accrual.steps.size());
    for (const auto [from, rate] : timing.accrual.steps)
        paces.push_back(
            Sentence() << Run(shortText(rate, 4) + each + (from > 0 ? " after " + spanText(from, trial) : ""),
                              Term::Pace, paces.size()));
    Sentence sentence;
    sentence << "Patients enter at "
             << (paces.empty() ? Sentence() << Run("no stated pace", Term::Pace) : listOf(paces));
    const auto plansEvents = [&](const Endpoint& endpoint) { return makeModel(trial, endpoint)->traits().plansEvents; };
    if (std::ranges::any_of(trial.endpoints, plansEvents))
        sentence << ", "
                 << Run(timing.patients ? "up to " + groupedText(*timing.patients) + " in all" : "with no limit",
                        Term::MostPatients);
    return sentence << ".";
}

Sentence dropoutSentence(const Trial& trial) {
    if (!trial.timing || trial.timing->dropout == 0)
        return Sentence() << "The design assumes " << Run("no dropout", Term::Dropout) << ".";
    return Sentence() << "Of them, " << Run(shortText(100 * lostInAYear(*trial.timing), 2) + "%", Term::Dropout)
                      << " are lost in a year.";
}

Sentence delaySentence(const Trial& trial, const Endpoint& endpoint) {
    return Sentence() << inQuotes(endpoint.name) + " is known "
                      << Run(endpoint.delay > 0 ? "after " + spanText(*endpoint.delay, trial) : "at once", Term::Delay)
                      << ".";
}

std::vector<std::string> refinementsOf(const Trial& trial, const TrialScenario& scenario) {
    std::vector<std::string> traits;
    std::vector<std::string> shares;
    std::ranges::transform(scenario.both, std::back_inserter(shares),
                           [](double share) { return shortText(100 * share) + "%"; });
    if (!shares.empty())
        traits.push_back(listText(shares) + " of patients have both events");
    if (scenario.correlation.value_or(0) != 0)
        traits.push_back("a patient’s outcomes have a correlation of " + shortText(*scenario.correlation));
    if (scenario.drift != 0)
        traits.push_back("outcomes drift by " + shortText(scenario.drift) + " from the first patient to the last");
    if (scenario.onset > 0)
        traits.push_back("the effect begins after " + spanText(scenario.onset, trial));
    return traits;
}

Sentence scenarioSentence(const Trial& trial, const TrialScenario& scenario) {
    std::vector<Sentence> truths;
    truths.reserve(trial.endpoints.size());
    for (const Endpoint& endpoint : trial.endpoints) {
        const auto model = makeModel(trial, endpoint);
        const Wording words(*model);
        const auto found = scenario.at.find(endpoint.name);
        const bool given = found != scenario.at.end() && !found->second.empty();
        const bool rates = endpoint.measure == Measure::Rate ||
                           (given && found->second.size() == trial.arms.size() && hasControl(trial));
        truths.push_back(
            Sentence() << (rates ? "" : "the " + words.measure() + " for ") + inQuotes(endpoint.name) + " is "
                       << neededPhrase(given ? words.truth(found->second) : notGiven, Term::Truth, truths.size()));
    }
    const std::vector<std::string> refinements = refinementsOf(trial, scenario);
    const char* plain =
        truths.size() > 1 && !isNested(trial) ? "outcomes are independent and steady" : "outcomes are steady over time";
    return Sentence() << "In " << namePhrase(scenario.name) << ", " << listOf(truths) << "; "
                      << (refinements.empty() ? Run(plain, Term::Refinements, 0, Tone::Muted)
                                              : Run(listText(refinements), Term::Refinements))
                      << ".";
}

} // namespace midcourse
