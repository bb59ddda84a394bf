#include "core/design/calibration.h"
#include "core/design/harm_calibration.h"
#include "core/design/named/named_design.h"
#include "core/design/scenarios.h"
#include "core/model/family.h"
#include "core/numerics/search.h"

namespace midcourse {
namespace {

using Kind = DesignQuestion::Kind;

bool hasAimAndPlan(const Trial& trial) {
    const Endpoint& primary = trial.endpoints.front();
    return trial.arms.size() <= 2 && !primary.plan.empty() && primary.plan.back()[0] > 0 &&
           !primary.conclusions.empty() && !isSafetyEndpoint(primary);
}

Trial blankComparison() {
    return blankTrial(2, "Response", 0.3, 0.5);
}

std::vector<DesignQuestion> truthQuestions(const Model& model) {
    const Truth hoped = hopedTruth(model);
    const auto tidy = [](double value) { return std::round(value * 1e4) / 1e4; };
    std::vector<DesignQuestion> questions{{"null", "No benefit at", Kind::Measure, model.endpoint().aim().cut()},
                                          {"hoped", "Hoped for", Kind::Measure, tidy(model.measureOf(hoped))}};
    if (hoped.size() == 2)
        questions.insert(questions.begin(), {"control", "Rate on control", Kind::Chance, hoped[1]});
    return questions;
}

/// Sets the scenarios, and gives the goal with the error and the truths of the answers.
DesignGoal goalFrom(Trial& trial, const DesignAnswers& answers) {
    const auto model = makeModel(trial, trial.endpoints.front());
    const auto control = answers.find("control");
    const auto truthAt = [&](const char* key) {
        Truth truth = model->truthWith(answers[key], control ? Truth{*control, *control} : nullTruth(*model));
        truth[0] = std::round(truth[0] * 1e12) / 1e12;
        if (std::abs(model->measureOf(truth) - answers[key]) > 1e-6)
            throw Refusal(key, exactText(answers[key]), "is out of reach from that rate on control");
        return truth;
    };
    DesignGoal goal{{truthAt("null")}, answers["alpha"], false, truthAt("hoped")};
    setTruths(trial, goal.nulls.front(), *goal.alternative);
    return goal;
}

std::vector<DesignQuestion> dualQuestions(const Trial& trial) {
    const Endpoint& primary = trial.endpoints.front();
    const auto model = makeModel(trial, primary);
    std::vector<DesignQuestion> questions = truthQuestions(*model);
    const double null = primary.aim().cut();
    const double hoped = *questions.back().suggested;
    constexpr double relevantShare = 0.75;
    questions.insert(questions.end(), {{"relevant", "Least estimate worth pursuing", Kind::Measure,
                                        roundValue(std::lerp(null, hoped, relevantShare), std::abs(hoped - null) / 20)},
                                       {"alpha", "False go at most", Kind::Chance, 0.1},
                                       {"false-no-go", "False no-go at most", Kind::Chance, {}, {}, "no limit"},
                                       {"looks",
                                        primary.plan.back().size() > 1 ? "Sizes on " + trial.arms[0] + " at the looks"
                                                                       : "Sizes at the looks",
                                        Kind::Looks,
                                        {},
                                        {primary.plan.back()[0]}}});
    return questions;
}

/// The same size with so many even looks, and no futility stops yet.
Trial withEvenLooks(Trial trial, int analyses) {
    Endpoint& primary = trial.endpoints.front();
    const int end = primary.plan.back()[0];
    std::set<int> looks;
    for (int look = 1; look <= analyses; ++look)
        looks.insert((look * end + analyses - 1) / analyses);
    std::erase_if(primary.rules, [](const Rule& rule) { return rule.stop == Stop::Futility; });
    setLooks(primary, {looks.begin(), looks.end()});
    return trial;
}

FoundDesign findDual(Trial trial, const DesignAnswers& answers) {
    DesignGoal goal = goalFrom(trial, answers);
    Endpoint& primary = trial.endpoints.front();
    const Side side = hopedSide(answers);
    if ((answers["relevant"] > answers["null"]) != (side == Side::Above))
        throw Refusal("relevant", exactText(answers["relevant"]), "must lie on the side of the value hoped for");
    const std::vector<ConclusionName> both{{"Significant"}, {"Relevant"}};
    std::vector<Rule> rules;
    if (answers.looks.size() > 1)
        rules.push_back({.of = "No-go", .atLeast = {{0.9}}});
    replaceDecisions(primary,
                     {{.name = "Go", .all = both},
                      {.name = "No-go", .none = both},
                      statementOn("Significant", side, answers["null"], 1 - answers["alpha"]),
                      statementOn("Relevant", side, answers["relevant"], 0.5)},
                     rules);
    primary.noGo = "No-go";
    setLooks(primary, answers.looks);
    goal.power = 0;
    goal.falseNoGo = answers.find("false-no-go");
    calibrate(trial, 0, goal.falseNoGo ? goal : DesignGoal{goal.nulls, goal.alpha}).applyTo(trial, 0);
    goal.power = std::max(scoreOf(trial, goal).power - samePower, samePower);
    constexpr int usualAnalyses = 3;
    return {trial,
            goal,
            {"The guarantee of “Significant” is the most lenient that holds a false go within its limit by itself; "
             "“Relevant” asks that the estimate reach the least worth pursuing."},
            [rival = withEvenLooks(trial, std::max(usualAnalyses, static_cast<int>(answers.looks.size()))), goal] {
                return calibratedAlone(rival, goal);
            }};
}

std::vector<DesignQuestion> sequentialQuestions(const Trial& trial) {
    std::vector<DesignQuestion> questions = truthQuestions(*makeModel(trial, trial.endpoints.front()));
    questions.insert(questions.end(),
                     {{"alpha", "Type I error, one-sided", Kind::Chance, trial.arms.size() == 1 ? 0.05 : 0.025},
                      {"power", "Power", Kind::Chance, 0.8},
                      {"analyses", "Analyses, with the final one", Kind::Count, 3}});
    return questions;
}

/// The first arm's size at which one analysis, at the level of the goal's error, has its power.
int fixedSize(const Model& model, const DesignGoal& goal) {
    constexpr int greatest = 20'000;
    Claim aim = claimOf(model.endpoint(), model.endpoint().aim());
    aim.level = 1 - goal.alpha;
    const Size like = model.endpoint().plan.back();
    const int size = firstTrueNear(4, greatest, like[0], [&](int first) {
        Size end;
        for (const int arm : like)
            end.push_back(static_cast<int>(std::lround(1.0 * first * arm / like[0])));
        return model.chanceOf(aim, model.noData(), {nullptr, *goal.alternative}, end).value >= goal.power;
    });
    if (size > greatest)
        throw Refusal("hoped", "",
                      "is too near the value with no benefit: the trial would need over " + groupedText(greatest) +
                          " in an arm");
    return size;
}

template <SpendingFunction function>
FoundDesign findSequential(Trial trial, const DesignAnswers& answers) {
    constexpr int mostAnalyses = 20;
    const int analyses = static_cast<int>(answers["analyses"]);
    if (analyses < 2 || analyses > mostAnalyses)
        throw Refusal("analyses", std::to_string(analyses), "must be from 2 to " + std::to_string(mostAnalyses));
    DesignGoal goal = goalFrom(trial, answers);
    goal.power = answers["power"];
    goal.spending = function;
    Endpoint& primary = trial.endpoints.front();
    replaceDecisions(primary, {statementOn("Effective", hopedSide(answers), answers["null"], 1 - goal.alpha)}, {});
    // The looks cost about so much, and the rest pays for futility stops.
    double size = fixedSize(*makeModel(trial, primary), goal) * (function == SpendingFunction::Pocock ? 1.26 : 1.08);
    constexpr int mostTries = 8;
    constexpr double growth = 1.06;
    for (int tries = 1;; ++tries, size *= growth) {
        std::vector<int> looks;
        for (int look = 1; look <= analyses; ++look)
            looks.push_back(look * static_cast<int>(std::ceil(size / analyses)));
        setLooks(primary, looks);
        try {
            calibrate(trial, 0, goal).applyTo(trial, 0);
            return {trial,
                    goal,
                    {"The looks are evenly spaced. The futility thresholds are those that the search finds to need the "
                     "fewest patients at this power, and the error holds even if they are overridden."},
                    [trial, goal, analyses] {
                        Trial rival = withEvenLooks(trial, analyses + 1);
                        calibrate(rival, 0, goal).applyTo(rival, 0);
                        return rival;
                    }};
        } catch (const Refusal& refusal) {
            if (refusal.problems().front().field != "power" || tries == mostTries)
                throw;
        }
    }
}

} // namespace

std::vector<NamedDesign> generalDesigns() {
    return {{"dual-criterion", "Dual criterion: go, consider or no-go",
             "The dual criterion of Roychoudhury and others (2018): go if the effect is both significant and relevant, "
             "and no-go if it is neither.",
             hasAimAndPlan, blankComparison, dualQuestions, findDual},
            {"obrien-fleming", "O’Brien–Fleming, with futility",
             "Stops early for efficacy only on very strong evidence, and so costs few patients.", hasAimAndPlan,
             blankComparison, sequentialQuestions, findSequential<SpendingFunction::OBrienFleming>},
            {"pocock", "Pocock, with futility",
             "Stops for efficacy more readily at early looks, at the price of a larger greatest size.", hasAimAndPlan,
             blankComparison, sequentialQuestions, findSequential<SpendingFunction::Pocock>}};
}

} // namespace midcourse
