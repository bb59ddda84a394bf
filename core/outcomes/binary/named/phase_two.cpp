#include "core/outcomes/binary/named/phase_two.h"

#include "core/design/calibration.h"
#include "core/design/calibration_steps.h"
#include "core/design/plan_edits.h"
#include "core/design/round_thresholds.h"
#include "core/design/scenarios.h"
#include "core/model/outcome_type.h"
#include "core/numerics/elicit.h"
#include "core/outcomes/binary/binary_keys.h"
#include "core/outcomes/binary/named/simon.h"
#include "core/report/numbers.h"

#include <numeric>

namespace midcourse {
namespace {

using Kind = DesignQuestion::Kind;

DesignGoal bindingGoal(const DesignAnswers& answers) {
    return {{{answers["null"]}}, answers["alpha"], true, Truth{answers["hoped"]}, answers["power"]};
}

/// Looks after every few patients, from the tenth or an earlier first look.
Trial withMoreLooks(Trial trial, const DesignGoal& goal) {
    Endpoint& endpoint = trial.endpoints.front();
    const int end = endpoint.plan.back()[0];
    const int step = 5 * (1 + end / 75);
    std::vector<int> looks;
    for (int size = std::min(endpoint.plan.front()[0], 2 * step); size < end - 2; size += step - size % step)
        looks.push_back(size);
    looks.push_back(end);
    setLooks(endpoint, looks);
    replaceDecisions(endpoint, {endpoint.conclusions.front()}, {});
    return calibratedAlone(trial, goal);
}

std::vector<DesignQuestion> withPower(const Trial& trial) {
    std::vector<DesignQuestion> questions = rateQuestions(trial);
    questions.push_back({"power", "Power", Kind::Chance, 0.9});
    return questions;
}

template <SimonCriterion criterion>
FoundDesign findSimon(Trial trial, const DesignAnswers& answers) {
    const bool above = hopedSide(answers) == Side::Above;
    const auto upward = [&](double rate) { return above ? rate : 1 - rate; };
    const auto stages =
        simonDesign(upward(answers["null"]), upward(answers["hoped"]), answers["alpha"], answers["power"], criterion);
    if (!stages)
        throw Refusal("hoped", "",
                      "is too near the rate to beat: two stages would need over " + groupedText(greatestSimonSize) +
                          " patients");
    setTruths(trial, {answers["null"]}, {answers["hoped"]});
    Endpoint& endpoint = trial.endpoints.front();
    Rule stop{.when = Quantity::Events};
    (above ? stop.below : stop.atLeast)
        .byLook.emplace_back(above ? stages->firstBound + 1 : stages->firstSize - stages->firstBound);
    replaceDecisions(endpoint, {statementOn("Promising", hopedSide(answers), answers["null"], 0.5)}, {stop});
    endpoint.plan = {{stages->firstSize}, {stages->size}};
    concludeFrom(trial, 0, above ? stages->bound + 1 : stages->size - stages->bound - 1);
    const DesignGoal goal = bindingGoal(answers);
    return {trial,
            goal,
            {std::string("Of all designs with two stages, this has the least ") +
             (criterion == SimonCriterion::Optimal ? "expected size where there is no benefit." : "greatest size.")},
            [trial, goal] { return withMoreLooks(trial, goal); }};
}

std::vector<int> everyPatient(int first, int last) {
    std::vector<int> looks(last - first + 1);
    std::iota(looks.begin(), looks.end(), first);
    return looks;
}

std::vector<DesignQuestion> predictiveQuestions(const Trial& trial) {
    std::vector<DesignQuestion> questions = withPower(trial);
    questions.push_back({"looks", "Patients at the looks", Kind::Looks, {}, everyPatient(10, 40)});
    return questions;
}

/// Gives the first rule the one threshold that stops most readily within the goal's power. False if none keeps it.
bool stopWithinPower(Trial& trial, const DesignGoal& goal) {
    Thresholds& thresholds = trial.endpoints.front().rules.front().below;
    const auto lostPower = [&](double threshold) {
        thresholds = {{threshold}};
        const TrialDesign design = TrialDesign::alone(trial, 0);
        return 1 -
               operate(design.leader(), Boundaries(design.leader()), {{nullptr, *goal.alternative}}, Futility::Counted)
                   .front()
                   .success;
    };
    const auto found = lenientThreshold(Comparison::Below, lostPower, 1 - goal.power, Response::Stepped);
    thresholds = {{found}};
    return found.has_value();
}

/// Tries the final counts near that of a single stage, each with its one futility threshold.
Trial withOneThreshold(Trial trial, const DesignGoal& goal) {
    Trial single = trial;
    std::erase_if(single.endpoints.front().rules, [](const Rule& rule) { return rule.stop == Stop::Futility; });
    calibrate(single, 0, {goal.nulls, goal.alpha}).applyTo(single, 0);
    const Endpoint& calibrated = single.endpoints.front();
    const Claim aim = claimOf(calibrated, calibrated.aim());
    const Span region = makeModel(single, calibrated)->boundary(calibrated.plan.back(), criterionOf(aim)).front();
    std::optional<Trial> best;
    double least = infinity;
    constexpr int easings = 3;
    for (int eased = 0; eased < easings; ++eased) {
        const int count = static_cast<int>(aim.side == Side::Above ? region.low - eased : region.high + eased);
        if (count < 1 || count >= calibrated.plan.back()[0])
            continue;
        concludeFrom(trial, 0, count);
        if (const auto score = stopWithinPower(trial, goal) ? std::optional(scoreOf(trial, goal)) : std::nullopt;
            score && score->error <= goal.alpha && score->expectedSize < least) {
            least = score->expectedSize;
            best = trial;
        }
    }
    if (!best)
        throw Refusal("looks", "", "end at too few patients for this error and power: go on to a larger size");
    return *best;
}

FoundDesign findPredictive(Trial trial, const DesignAnswers& answers) {
    setTruths(trial, {answers["null"]}, {answers["hoped"]});
    Endpoint& endpoint = trial.endpoints.front();
    replaceDecisions(endpoint, {statementOn("Promising", hopedSide(answers), answers["null"], 0.9)},
                     {{.of = "Promising", .below = {{0.01}}}});
    leadWithPrior(endpoint, "Vague", answers["null"], 1);
    setLooks(endpoint, answers.looks);
    const DesignGoal goal = bindingGoal(answers);
    return {withOneThreshold(trial, goal),
            goal,
            {"One threshold on the predictive probability serves every look. With the final guarantee, it is chosen "
             "for the least expected size."}};
}

bool suitsHistorical(const Trial& trial) {
    return isOneRate(trial) && trial.endpoints.size() == 1 && trial.looks.empty() && trial.log.empty() &&
           !trial.endpoints.front().source;
}

std::vector<DesignQuestion> historicalQuestions(const Trial& trial) {
    std::vector<DesignQuestion> questions = withPower(trial);
    questions.front().label = "Rate on the standard";
    questions.insert(questions.begin() + 1, {"worth", "Known from, in patients", Kind::Count, 100});
    questions.push_back({"looks", "Patients at the looks", Kind::Looks, {}, {10, 15, 20, 25, 30, 35, 40, 45}});
    return questions;
}

FoundDesign findHistorical(Trial trial, const DesignAnswers& answers) {
    const double standard = answers["null"];
    const Side side = hopedSide(answers);
    constexpr double ownWorth = 2;
    trial.arms.emplace_back("Historical standard");
    Endpoint& endpoint = trial.endpoints.front();
    endpoint = {.name = endpoint.name, .type = endpoint.type, .measure = Measure::Difference};
    endpoint.priors = {{.name = "Historical",
                        .parts = RatePriors{{{{1, betaFromWorth(standard, ownWorth)}},
                                             {{1, betaFromWorth(standard, answers["worth"])}}}},
                        .note = "Both rates are centred on the standard’s, which is known from " +
                                countText(std::lround(answers["worth"]), "patient")}};
    const double gain = std::round((answers["hoped"] - standard) * 1e12) / 1e12;
    endpoint.conclusions = {statementOn("Promising", side, 0, 0.9), statementOn("As hoped", side, gain, 0.9)};
    endpoint.rules = {{.when = Quantity::Posterior, .of = "As hoped", .below = {{0.05}}}};
    for (const int look : answers.looks)
        endpoint.plan.push_back({look, 0});
    const DesignGoal goal{
        {{standard, standard}}, answers["alpha"], true, Truth{answers["hoped"], standard}, answers["power"]};
    trial.scenarios = {{"No benefit", {{endpoint.name, goal.nulls.front()}}},
                       {"As hoped", {{endpoint.name, *goal.alternative}}}};
    return {withOneThreshold(trial, goal),
            goal,
            {"The standard’s rate is uncertain too. The trial stops once the gain hoped for has become improbable, by "
             "one threshold at every look."}};
}

} // namespace

bool isOneRate(const Trial& trial) {
    return trial.arms.size() == 1 && typeOf(trial.endpoints.front()).yesNo;
}

Trial blankRate() {
    return blankTrial(1, "Response", 0.2, 0.4);
}

std::vector<DesignQuestion> rateQuestions(const Trial& trial) {
    const Endpoint& primary = trial.endpoints.front();
    const bool aims = !primary.conclusions.empty();
    return {{"null", "Rate to beat", Kind::Chance, aims ? primary.aim().cut() : 0.2},
            {"hoped", "Rate hoped for", Kind::Chance, aims ? hopedTruth(*makeModel(trial, primary))[0] : 0.4},
            {"alpha", "Type I error", Kind::Chance, 0.1}};
}

void leadWithPrior(Endpoint& endpoint, const std::string& name, double mean, double worth) {
    std::erase_if(endpoint.priors, [&](const Prior& prior) { return prior.name == name; });
    endpoint.priors.push_back(
        {.name = name,
         .parts = RatePriors{{{{1, betaFromWorth(mean, worth)}}}},
         .note = "Centred on " + thresholdText(mean) + ", worth " + countText(std::lround(worth), "patient")});
    if (endpoint.priors.size() > 1)
        makeAnalysisPrior(endpoint, endpoint.priors.size() - 1);
}

void concludeFrom(Trial& trial, std::size_t index, int count) {
    Endpoint& endpoint = trial.endpoints[index];
    const auto model = makeModel(trial, endpoint);
    Criterion aim = criterionOf(claimOf(endpoint, endpoint.aim()));
    Data cell;
    model->place(cell, endpoint.plan.back(), 0, count);
    aim.threshold = model->quantity(aim, cell).value;
    endpoint.conclusions.front().guarantee = shortestThreshold(levelOf(*model, endpoint.plan.back(), aim));
}

Endpoint& secondRate(Trial& trial, const std::string& name) {
    if (trial.endpoints.size() == 1 || !typeOf(trial.endpoints[1]).yesNo)
        trial.endpoints.insert(trial.endpoints.begin() + 1,
                               {.name = unusedName(trial.endpoints, name), .type = typeNamed("binary")});
    Endpoint& second = trial.endpoints[1];
    second.plan.clear();
    second.scenarios.clear();
    second.regions = {};
    second.noGo.clear();
    second.includesPrimary = false;
    return second;
}

std::vector<NamedDesign> phaseTwoDesigns() {
    std::vector<NamedDesign> designs{
        {"simon-optimal", "Simon’s optimal design",
         "Two stages, with the fewest patients on average if the drug does not work (Simon, 1989).", isOneRate,
         blankRate, withPower, findSimon<SimonCriterion::Optimal>},
        {"simon-minimax", "Simon’s minimax design", "Two stages, with the least greatest size (Simon, 1989).",
         isOneRate, blankRate, withPower, findSimon<SimonCriterion::Minimax>},
        {"lee-liu", "Lee and Liu’s predictive design",
         "Stops when success at the end has become unlikely (Lee and Liu, 2008).", isOneRate, blankRate,
         predictiveQuestions, findPredictive},
        {"thall-simon-estey", "Thall, Simon and Estey’s design",
         "Compares one arm with a standard that is known from earlier patients (Thall, Simon and Estey, 1995).",
         suitsHistorical, blankRate, historicalQuestions, findHistorical},
        toxicityDesign()};
    const std::vector<NamedDesign> bop2 = bop2Designs();
    designs.insert(designs.begin() + 2, bop2.begin(), bop2.end());
    return designs;
}

} // namespace midcourse
