#include "core/data/log_grid.h"
#include "core/data/suggestion.h"
#include "core/decision/what_if.h"
#include "core/design/simulation/simulation.h"
#include "core/numerics/special.h"
#include "core/report/catalogue.h"
#include "core/report/plain_text.h"
#include "tests/core/arms/arms_support.h"
#include "tests/core/data/import_support.h"
#include "tests/core/design/random_designs.h"
#include "tests/core/ordinal/ordinal_support.h"

namespace midcourse {
namespace {

const std::string laterAim = R"(, "conclusions": [{"name": "Aim", "above": 1, "guarantee": 0.975}])";
const std::string levelSource =
    armKeys + std::string(R"("outcome": {"column": "y", "levels": [6, [5, "4b"], 4, 3, 2, 1]})");

std::optional<Section> scaleSection(const Trial& trial, const char* id) {
    const EndpointResults results(trial, 0, {});
    return compose(Study(results), id);
}

TEST(OrdinalTrial, BadInputNamesItsField) {
    const auto refusal = [](const std::string& keys, const std::string& data = streptomycin) {
        return refusalOf([&] { trialWith(2, keys, {data}); });
    };
    const std::string odds =
        R"("type": "ordinal", "measure": "odds_ratio", "priors": [{"name": "V", "effect": {"normal": [0, 1]}}], )";
    EXPECT_TRUE(mentions(refusal(odds + R"("levels": ["Only"])"), "endpoints[1].levels"));
    EXPECT_TRUE(mentions(refusal(odds + R"("levels": ["A", "B", "A"])"), "levels[3]"));
    EXPECT_TRUE(mentions(refusal(oddsKeys, R"("counts": [[1, 2, 3], [1, 2, 3, 4, 5, 6]])"), "counts[1]"));
    EXPECT_TRUE(mentions(refusal(oddsKeys, R"("counts": [[1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, -6]])"), "counts[2]"));
    EXPECT_TRUE(mentions(refusal(oddsKeys, R"("counts": [1, 2, 3, 4, 5, 6])"), "a list for each arm"));
    EXPECT_TRUE(mentions(refusal(oddsKeys, streptomycin + R"(, "n": [55, 53])"), "Outcome.n"));
    EXPECT_TRUE(mentions(refusal(oddsKeys + R"(, "scores": [1, 2, 3, 4, 5, 6])"), "scores"));
    EXPECT_TRUE(mentions(refusal(oddsKeys + R"(, "planning_shares": [1, 0, 0, 0, 0, 0])"), "planning_shares"));
    EXPECT_TRUE(mentions(refusal(sixLevels + R"("measure": "odds_ratio", "priors": [{"name": "Flat"}])"), "effect"));
    EXPECT_TRUE(mentions(
        refusal(
            sixLevels +
            R"("measure": "difference", "scores": [1, 1, 1, 1, 1, 1], "priors": [{"name": "V", "arms": [{"dirichlet": 1}]}])"),
        "scores"));
    EXPECT_TRUE(mentions(
        refusal(
            sixLevels +
            R"("measure": "difference", "scores": [1, 2, 3, 4, 5, 6], "priors": [{"name": "V", "arms": [{"dirichlet": [1, 1]}]}])"),
        "dirichlet"));
    EXPECT_TRUE(mentions(
        refusal(
            oddsKeys +
            R"(, "source": {"arm": {"column": "a", "values": [1, 2]}, "outcome": {"column": "y", "levels": [1, 2]}})"),
        "outcome.levels"));
}

TEST(OrdinalTrial, ATableGivesTheCountsAndAStrangeValueIsRefused) {
    const Trial trial = sourced(2, oddsKeys, levelSource);
    EXPECT_EQ(parseTrial(trialText(trial)), trial);
    const Trial read = *imported(trial, "arm,y\nA,1\nA,1\nA,4b\nA,\nB,6\nB,5\nB,3\n").trial;
    const Data& data = *read.looks[0].find("Outcome");
    EXPECT_EQ(partOf<LevelCounts>(data).counts,
              (std::vector<std::vector<int>>{{0, 1, 0, 0, 0, 2}, {1, 1, 0, 1, 0, 0}}));
    EXPECT_EQ(data.pending, (PerArm<int>{1, 0}));
    EXPECT_TRUE(mentions(listText(data.imported->mapping), "“5” or “4b” is “Much worse”"));
    EXPECT_TRUE(mentions(refusalOfCut(trial, "arm,y\nA,1\nB,7\n"), "gives it no level"));
}

TEST(OrdinalTrial, AScaleThatIsNumberedFromOneLosesNoLevel) {
    const Trial trial = trialWith(2, R"("type": "ordinal", "measure": "odds_ratio", "levels": ["0", "1", "2"],
        "priors": [{"name": "Vague", "effect": {"normal": [0, 2]}}])");
    const auto lowestOf = [&](const char* text) {
        const TableFile file = parseTable("cut.csv", text);
        return suggestOutcome(PatientTable(file.sheets[0], {}), 1, trial.endpoints[0]).levels.front().values;
    };
    EXPECT_EQ(lowestOf("arm,y\nA,1\nB,2\nA,3\n"), Codes{{"1"}});
    EXPECT_TRUE(lowestOf("arm,y\nA,1\nB,2\nA,9\n").empty());
}

TEST(OrdinalTrial, TheLogTakesALevelByItsName) {
    const Trial trial = trialWith(2, oddsKeys);
    const LogGrid grid(trial, *dayOf("2026-03-02"));
    EXPECT_EQ(grid.tidied(3, "much b"), "Much better");
    EXPECT_EQ(grid.tidied(3, "p"), "Pending");
    EXPECT_EQ(grid.read({{"1", "2026-03-01", "A", "worse"}}).log[0].outcomes.at("Outcome").value, 3);
    EXPECT_EQ(grid.read({{"1", "2026-03-01", "A", "much"}}).faults.size(), 1U);
}

TEST(OrdinalTrial, TheBarsFillEachArmAndSayWhoDoesBetter) {
    const Section bars = *scaleSection(trialWith(2, oddsKeys + laterAim, {streptomycin}), "levels");
    const Series& last = bars.figure->series.back();
    EXPECT_EQ(last.captions, (std::vector<std::string>{"51%", "8%"}));
    EXPECT_EQ(last.tone, Tone::Favourable);
    EXPECT_NEAR(last.points[1].x, 100, 1e-9);
    EXPECT_TRUE(mentions(bars.sentences[0], "does better in 68% of pairs, the same in 14%, and worse in 18%"));
    const std::string earlierAim = R"(, "conclusions": [{"name": "Aim", "below": 1, "guarantee": 0.975}])";
    EXPECT_TRUE(mentions(scaleSection(trialWith(2, oddsKeys + earlierAim, {streptomycin}), "levels")->sentences[0],
                         "does better in 18%"));
    const Table counts = *scaleSection(trialWith(2, oddsKeys, {streptomycin}), "level-counts")->table;
    EXPECT_EQ(counts.rows.front(), (std::vector<Cell>{"Death", "4 (7%)", "14 (27%)"}));
    const Section splits = *scaleSection(trialWith(2, oddsKeys, {streptomycin}), "splits");
    EXPECT_TRUE(mentions(splits.figure->columns.back().entries[0].second, "4.70 (1.43 to 15.4)")); // 51 × 14 / (4 × 38)
}

TEST(OrdinalTrial, ScantDataGiveAResultOrAReasonInEverySection) {
    const std::string plan = R"(, "plan": [[30, 30], [60, 60]], "planning_shares": [1, 1, 1, 1, 1, 1])";
    for (const std::string& keys : {oddsKeys + laterAim, scoreKeys + laterAim})
        for (const char* data : {R"("pending": [2, 1])", R"("counts": [[0, 0, 1, 0, 0, 0], [0, 0, 0, 0, 0, 0]])",
                                 R"("counts": [[0, 0, 9, 0, 0, 0], [0, 0, 7, 0, 0, 0]])",
                                 R"("counts": [[0, 0, 0, 0, 0, 9], [9, 0, 0, 0, 0, 0]])"}) {
            const Trial trial = trialWith(2, keys + plan, {data});
            const EndpointResults results(trial, 0, {});
            EXPECT_TRUE(results.prior(0).median && results.prior(0).conclusions[0].predictive) << keys << data;
            for (const Topic topic : {Topic::Overview, Topic::Estimates})
                for (const std::string& id : sectionIds(topic))
                    if (const auto section = compose(Study(results), id)) {
                        EXPECT_EQ(sectionText(*section).find("nan"), std::string::npos) << id << data;
                    }
        }
}

// Whitehead (1993): the score's variance is n (1 − Σ p³) / 6 with n patients in each arm, where p are the mean shares.
TEST(OrdinalTrial, SimulatedErrorAndPowerAreWhiteheads) {
    const Trial trial = trialWith(
        2,
        oddsKeys +
            R"(, "plan": [[200, 200]], "planning_shares": [1, 1, 1, 1, 1, 1], "conclusions": [{"name": "Aim", "above": 1, "alpha": 0.025}])");
    const TrialDesign design = TrialDesign::whole(trial);
    Judge judge(design);
    for (const double truth : {1.0, 1.5}) {
        const double expected =
            normalTails(std::log(truth) * std::sqrt(200 * (1 - 1 / 36.0) / 6) - normalQuantile(0.975)).below;
        EXPECT_NEAR(judge(worldAt(design, {nullptr, {truth}}), {.simulation = {4'000}}).success, expected,
                    simulationMargin(expected, 4'000));
    }
}

TEST(OrdinalTrial, AnArmAmongSeveralIsItsOwnComparisonAndALateOneHasItsOwnControls) {
    const std::vector<std::string> looks{
        R"("counts": [[1, 1, 1, 1, 1, 1], [0, 0, 0, 0, 0, 0], [3, 3, 3, 3, 3, 3]])",
        R"("counts": [[2, 2, 2, 2, 2, 2], [4, 6, 5, 2, 10, 28], [17, 9, 15, 6, 16, 7]])"};
    for (const std::string& keys : {oddsKeys, scoreKeys}) {
        const Trial several = armsWith(3, keys, looks);
        const Trial alone = trialWith(2, keys, {streptomycin});
        EXPECT_EQ(ofArm(TrialResults(several), 1).prior(0).median, EndpointResults(alone, 0, {}).prior(0).median);
    }
}

TEST(OrdinalTrial, SeveralArmsAreSimulatedAsEachAloneIs) {
    const std::string keys =
        R"(, "planning_shares": [3, 1, 1, 2, 2, 1], "conclusions": [{"name": "Aim", "above": 1, "guarantee": 0.9}], )";
    constexpr int trials = 1'500;
    for (const std::string& model : {oddsKeys, scoreKeys}) {
        const Trial several = armsWith(3, model + keys + R"("plan": [[60, 60, 60]])");
        const Trial alone = trialWith(2, model + keys + R"("plan": [[60, 60]])");
        const auto success = [&](const Trial& trial, const Truth& truth) {
            const TrialDesign design = TrialDesign::whole(trial);
            return Judge(design)(worldAt(design, {nullptr, truth}), {.simulation = {trials}}).success;
        };
        // The first arm is too poor ever to succeed.
        EXPECT_NEAR(success(several, {model == oddsKeys ? 0.2 : -2, 1.8}), success(alone, {1.8}),
                    std::numbers::sqrt2 * simulationMargin(0.5, trials));
    }
}

TEST(OrdinalTrial, WhatIfGivesThoseMissingTheWorstLevel) {
    const Trial trial = trialWith(2, oddsKeys + laterAim, {streptomycin + R"(, "pending": [5, 0], "lost": [30, 2])"});
    const Data next = *withNextPatients(trial, 0, {.events = {4, 0}}).looks.back().find("Outcome");
    EXPECT_EQ(partOf<LevelCounts>(next).at(0, 0), 8);
    EXPECT_EQ(next.pending[0], 1);
    EXPECT_THROW(withNextPatients(trial, 0, {.events = {0, 1}}), NoResult);
    const MissingOutcomes grid = *missingOutcomes(trial, 0);
    EXPECT_EQ(grid.events[1], (std::vector{2, 1, 0}));
    const Trial worst =
        trialWith(2, oddsKeys + laterAim, {R"("counts": [[34, 6, 5, 2, 10, 28], [14, 6, 12, 3, 13, 4]])"});
    EXPECT_EQ(grid.cells.back().aim, EndpointResults(worst, 0, {}).prior(0).conclusions[0].posterior);
}

} // namespace
} // namespace midcourse
