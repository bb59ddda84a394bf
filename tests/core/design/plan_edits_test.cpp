#include "core/design/plan_edits.h"

#include "core/design/first_design.h"
#include "core/design/judge.h"
#include "core/design/trial_edits.h"
#include "core/model/outcome_type.h"
#include "core/model/validation.h"
#include "core/report/plan/decision_sentences.h"
#include "core/report/plan/protocol_text.h"
#include "tests/core/support.h"

namespace midcourse {
namespace {

Trial begun(std::size_t arms, const Intent& intent, const char* type = "binary") {
    Trial trial{.arms = {"Drug", "Placebo"}};
    trial.arms.resize(arms);
    const auto& families = outcomeTypes()[static_cast<std::size_t>(typeNamed(type))].families;
    addEndpoint(trial, *std::ranges::find(families, arms, &Family::arms), intent);
    return trial;
}

Trial responseWithToxicity() {
    Trial trial = begun(1, {.name = "Response", .reference = 0.2, .hoped = 0.4, .size = 40, .interimLooks = 3});
    addEndpoint(trial, *familyOf(trial, trial.endpoints[0]),
                {.name = "Toxicity",
                 .higherIsBetter = false,
                 .reference = 0.2,
                 .hoped = 0.4,
                 .size = 40,
                 .safety = true,
                 .checkEvery = 5});
    return trial;
}

std::string ruleText(const Trial& trial, std::size_t endpoint, std::size_t rule) {
    return ruleSentence(trial, trial.endpoints[endpoint], trial.endpoints[endpoint].rules[rule]).text();
}

TEST(PlanEdits, ThresholdsFollowTheirLooks) {
    Endpoint endpoint = responseWithToxicity().endpoints[0];
    endpoint.rules[0].below = {{0.1, std::nullopt, 0.3}};
    setPlan(endpoint, {{10}, {12}, {20}, {29}, {40}});
    EXPECT_EQ(endpoint.rules[0].below, (Thresholds{{0.1, 0.1, std::nullopt, 0.3}}));
    setPlan(endpoint, {{30}, {40}});
    EXPECT_EQ(endpoint.rules[0].below, (Thresholds{{0.3}}));
}

TEST(PlanEdits, ARuleGainsAndLosesAConditionOnAnotherEndpoint) {
    Trial trial = responseWithToxicity();
    const Trial before = trial;
    addCondition(trial, 0, 0, Junction::Any);
    EXPECT_EQ(validate(trial), std::vector<Problem>());
    EXPECT_EQ(ruleText(trial, 0, 0), "Stop for futility if the chance of concluding “Effective” falls below 5%, or the "
                                     "toxicity rate is above 20% with probability at least 95%.");
    removeCondition(trial.endpoints[0].rules[0], 1);
    EXPECT_EQ(trial, before);
}

TEST(PlanEdits, GoConsiderOrNoGoIsADualCriterion) {
    Trial trial = responseWithToxicity();
    addGoNoGo(trial, 0);
    EXPECT_EQ(validate(trial), std::vector<Problem>());
    const Endpoint& endpoint = trial.endpoints[0];
    EXPECT_EQ(conclusionSentence(trial, endpoint, endpoint.conclusions[0]).text(),
              "Conclude “Go” if both “Significant” and “Relevant” hold.");
    EXPECT_EQ(conclusionSentence(trial, endpoint, *endpoint.findConclusion(endpoint.noGo)).text(),
              "Conclude “No-go” if neither “Significant” nor “Relevant” holds.");
    EXPECT_EQ(conclusionSentence(trial, endpoint, *endpoint.findConclusion("Relevant")).text(),
              "Conclude “Relevant” if the response rate is above 30% with probability at least 50%.");
}

TEST(PlanEdits, EveryOfferLeavesEveryExampleValid) {
    const std::vector<std::function<void(Trial&, std::size_t)>> offers{
        addPlainConclusion, addEquivalence, addCombination,
        [](Trial& trial, std::size_t index) { addRule(trial, index, Stop::Efficacy); },
        [](Trial& trial, std::size_t index) {
            addRule(trial, index, Stop::Futility);
            addCondition(trial, index, trial.endpoints[index].rules.size() - 1, Junction::All);
        }};
    for (const QFileInfo& file : exampleFiles()) {
        Trial trial = loadTrial(file.filePath());
        for (const auto& offer : offers) {
            offer(trial, 0);
            const auto problems = validate(trial);
            ASSERT_TRUE(problems.empty()) << file.fileName().toStdString() << ": " << problems.front().message();
        }
    }
}

TEST(FirstDesign, TwoArmsStartWithAHarmRuleAndCallHarmByItsName) {
    const Trial trial = begun(
        2, {.name = "Response", .reference = 0.3, .hoped = 0.5, .size = 30, .interimLooks = 2, .allocationRatio = 2});
    EXPECT_EQ(trial.endpoints[0].plan, (std::vector<Size>{{20, 10}, {40, 20}, {60, 30}}));
    EXPECT_EQ(ruleText(trial, 0, 1), "Stop for harm if “Response” is less common on Drug than on Placebo with "
                                     "probability at least 99%, checked at every look.");
    EXPECT_EQ(trial.endpoints[0].regions.labels.front(), "Harm");

    // A vaccine that misses its target of 30% has not thereby done harm.
    const Endpoint cases = begun(2, {"Cases", false, 0.7, 0.4, 100}, "events").endpoints[0];
    EXPECT_EQ(cases.findConclusion("Harmful")->above, 1);
    EXPECT_EQ(cases.regions,
              (Regions{{0.4, 0.7, 1}, {"As hoped or better", "Some benefit", "Too little benefit", "Harm"}}));
}

TEST(FirstDesign, MeetsItsGoalsOrSaysWhatSizeWould) {
    const FirstDesign first = firstDesign(responseWithToxicity(), {0.1, 0.8});
    ASSERT_TRUE(first.reachesPower);
    const TrialDesign design = TrialDesign::whole(first.trial);
    const auto figures = Judge(design)(worldsOf(design));
    EXPECT_LE(figures[0].successIfFutilityIgnored, 0.1);
    EXPECT_GE(figures[1].success, 0.8);
    EXPECT_LE(figures[1].harm(), usualFalseAlarms);
    const Thresholds& futility =
        std::ranges::find(first.trial.endpoints[0].rules, Stop::Futility, &Rule::stop)->thresholds();
    EXPECT_TRUE(futility.at(0) && futility.at(0) == futility.at(1) && futility.at(1) == futility.at(2));

    const FirstDesign small = firstDesign(responseWithToxicity(), {0.025, 0.9});
    EXPECT_FALSE(small.reachesPower);
    // The normal approximation gives 50 for a single look.
    const int needed = sizeForPower(small.trial, {0.025, 0.9});
    EXPECT_TRUE(needed >= 50 && needed <= 75) << needed;
}

TEST(FirstDesign, OfTwoArmsHasOneFutilityThresholdAndMayStopForEfficacy) {
    const Trial trial = begun(2, {.name = "Response", .reference = 0.3, .hoped = 0.6, .size = 50, .interimLooks = 3});
    const FirstDesign first = firstDesign(trial, {.alpha = 0.025, .power = 0.8, .stopsForEfficacy = true});
    const Thresholds& futility =
        std::ranges::find(first.trial.endpoints[0].rules, Stop::Futility, &Rule::stop)->thresholds();
    EXPECT_TRUE(futility.at(0) && futility.at(0) == futility.at(1) && futility.at(1) == futility.at(2));
    const TrialDesign design = TrialDesign::whole(first.trial);
    const auto figures = Judge(design)(worldsOf(design));
    EXPECT_LE(figures[0].successIfFutilityIgnored, 0.025);
    EXPECT_GE(figures[1].success, 0.8);
    EXPECT_GT(figures[1].stops[static_cast<int>(Stop::Efficacy)].back(), 0.1);
}

TEST(ProtocolText, HasTheDesignItsTablesAndNoData) {
    Trial trial = example("heparin");
    const std::string text = protocolPlainText(protocolText(trial, true));
    for (const char* part : {"Look at 20 evaluated patients, and finish at 59.", "\tBeta(0.5, 0.5)", "59\t\t47 or more",
                             "Nominal p", "type I error is 6.4% in the scenario", "computed, not simulated"})
        EXPECT_TRUE(mentions(text, part));
    trial.looks.clear();
    EXPECT_EQ(protocolPlainText(protocolText(trial, true)), text);
}

} // namespace
} // namespace midcourse
