#include "core/design/sample_size.h"
#include "core/numerics/count_mass.h"
#include "tests/core/tables/table_support.h"

#include "core/outcomes/table/table_keys.h"
#include <numeric>

namespace midcourse {
namespace {

std::string aimAt(const std::string& plan, const std::string& statement) {
    return R"("plan": [)" + plan + R"(], "conclusions": [{"name": "C", "guarantee": 0.8, )" + statement + "}], ";
}

/// Every way that `more` patients can fall into the first arm's cells, judged by the full integral.
template <class Probability>
double enumerated(const Trial& trial, int more, const Probability& probability) {
    const EndpointResults results(trial, 0, {});
    double sum = 0;
    for (int i = 0; i <= more; ++i)
        for (int j = 0; i + j <= more; ++j)
            for (int k = 0; i + j + k <= more; ++k) {
                const std::array added{i, j, k, more - i - j - k};
                Data end = results.data();
                double logChance = std::lgamma(more + 1);
                for (std::size_t cell = 0; cell < 4; ++cell) {
                    logChance +=
                        probability(partOf<TableData>(end).cells[cell], added[cell]) - std::lgamma(added[cell] + 1);
                    partOf<TableData>(end).cells[cell] += added[cell];
                }
                logChance -= probability(-1, more);
                sum += results.model().concludes(results.protocol().claims.front(), end) ? std::exp(logChance) : 0;
            }
    return sum;
}

/// The log of a cell's rising factorial under Jeffreys's prior; a count of -1 stands for all `total` patients.
auto polya(double total) {
    return [total](int count, int added) {
        const double shape = count < 0 ? total + 2 : count + 0.5;
        return std::lgamma(shape + added) - std::lgamma(shape);
    };
}

TEST(TablePrediction, EqualsTheSumOverEveryFutureTable) {
    struct Case {
        const char* measure;
        const char* statement;
        Cells now;
    };
    for (const auto& [measure, statement, now] : {Case{"2", R"("above": 0.2)", {6, 3, 4, 9}},
                                                  {"1", R"("below": -0.2)", {6, 3, 4, 9}},
                                                  {"4", R"("above": 0.1)", {2, 3, 4, 0}},
                                                  {"equivalence", R"("above": 0.15)", {9, 4, 5, 12}},
                                                  {"equivalence", R"("below": -0.1)", {2, 4, 3, 3}},
                                                  {"paired_difference", R"("above": 0.02)", {8, 5, 2, 7}}}) {
        SCOPED_TRACE(measure);
        const double total = std::reduce(now.begin(), now.end());
        const Trial trial = tableTrial(measure, jeffreys, now, aimAt(exactText(total + 8), statement));
        const double expected = enumerated(trial, 8, polya(total));
        ASSERT_TRUE(expected > 0.05 && expected < 0.99) << expected;
        EXPECT_NEAR(chanceOfAim(trial).value, expected, 1e-9);
        EXPECT_EQ(chanceOfAim(trial).standardError, 0);
    }
}

TEST(TablePrediction, ConditionalPowerAtTheEstimateIsMultinomial) {
    const Trial trial = tableTrial("2", jeffreys, {6, 3, 4, 9}, aimAt("30", R"("above": 0.2)"));
    const EndpointResults results(trial, 0, {});
    const Claim& aim = results.protocol().claims.front();
    EXPECT_NEAR(results.chanceAtEnd(aim, {})->value,
                enumerated(trial, 8, [](int count, int added) { return added * std::log(count < 0 ? 22 : count); }),
                1e-9);
    EXPECT_LT(results.chanceAtEnd(aim, {nullptr, {0}})->value, results.chanceAtEnd(aim, {nullptr, {0.7}})->value);
}

// With a huge trial ahead, the claim is concluded just when it is true.
TEST(TablePrediction, ALongFutureIsSimulatedAndTendsToThePosterior) {
    const Trial trial = tableTrial("2", jeffreys, {6, 3, 4, 9}, aimAt("1000000", R"("above": 0.3)"));
    const Chance chance = chanceOfAim(trial);
    EXPECT_GT(chance.standardError, 0);
    EXPECT_NEAR(chance.value, lastPosterior(trial)->tails(0.3).above, 4 * chance.standardError);
    EXPECT_EQ(chanceOfAim(trial).value, chance.value);
}

TEST(TablePrediction, TwoArmsAgreeWithEnumerationWithinTheirError) {
    const Trial trial = trialWith(2, aimAt("[34, 30]", R"("above": 0.1)") + R"("type": "table", "measure": "difference",
        "index": "implication", "rare_cell": 2, "priors": [{"name": "P", "cells": {"dirichlet": [0.5, 0.5, 0.5, 0.5]}}])",
                                  {R"("cells": [10, 4, 5, 11], "control_cells": [7, 7, 8, 8])"});
    const Chance chance = chanceOfAim(trial);
    EXPECT_NEAR(chance.value, enumerated(trial, 4, polya(30)), 4 * chance.standardError);
}

TEST(TablePrediction, ASampleSizeNeedsAPriorBecauseATrueValueLeavesTheMarginsOpen) {
    const Trial trial = tableTrial("2", jeffreys, {0, 0, 0, 0}, aimAt("6", R"("above": 0.2)"));
    EXPECT_THROW(sampleSize(trial, 0, {0.8, "", {0.6}, 6}), NoResult);
    EXPECT_NEAR(sampleSize(trial, 0, {0.8, "P", {}, 6}).chances.back(), chanceOfAim(trial).value, 1e-9);
}

TEST(TablePrediction, RulesGiveAdvice) {
    const auto guidance = [](Cells now) {
        const Trial trial =
            tableTrial("2", jeffreys, now,
                       aimAt("40, 60", R"("above": 0.2)") +
                           R"("rules": [{"stop": "futility", "when": "predictive", "of": "C", "below": 0.05}], )");
        return Results(trial).guidance;
    };
    EXPECT_EQ(guidance({6, 14, 14, 6}), Guidance::StopFutility);
    EXPECT_EQ(guidance({14, 6, 6, 14}), Guidance::Continue);
    EXPECT_EQ(guidance({24, 6, 6, 24}), Guidance::FinalMet);
}

} // namespace
} // namespace midcourse
