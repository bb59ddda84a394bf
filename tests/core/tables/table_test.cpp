#include "core/numerics/count_mass.h"
#include "core/numerics/matched_rule.h"
#include "core/outcomes/shared/counts/beta_contrast.h"
#include "core/outcomes/table/table_keys.h"
#include "core/outcomes/types.h"
#include "tests/core/tables/table_support.h"

namespace midcourse {
namespace {

constexpr Cells untreated{20, 72, 17, 231};
constexpr Cells treated{1, 78, 13, 265};

TEST(Table, GivesLecoutresIntervals) {
    const auto expectInterval = [](const char* cell, Cells counts, Range printed) {
        const Range interval = lastPosterior(tableTrial(cell, jeffreys, counts))->equalTails(0.9);
        EXPECT_NEAR(interval.low, printed.low, 0.005);
        EXPECT_NEAR(interval.high, printed.high, 0.005);
    };
    expectInterval("2", untreated, {0.06, 0.19});
    expectInterval("3", untreated, {0.20, 0.54});
    expectInterval("1", treated, {-0.10, 0.94});
}

// R's integrate() over the three Betas of Lecoutre's section 4.6, which are not the three used here.
TEST(Table, AgreesWithAnotherFactorisation) {
    EXPECT_NEAR(lastPosterior(tableTrial("2", jeffreys, untreated))->tails(0.1).below, 0.2839626391, 1e-7);
}

TEST(Table, EndsOfTheIgnoranceZoneAreFishersPValues) {
    const CountMass fisher = hypergeometricMass(357, 79, 14);
    EXPECT_NEAR(lastPosterior(tableTrial("1", {1, 0, 0, 1}, treated))->tails(0).below, fisher.between(0, 1), 1e-9);
    EXPECT_NEAR(lastPosterior(tableTrial("1", {0, 1, 1, 0}, treated))->tails(0).below, fisher.at(0), 1e-9);
    const std::string zone = textOfSection(tableTrial("1", jeffreys, treated), "ignorance");
    for (const char* printed : {"0.145  Fisher, inclusive  0.145", "0.028  Fisher, exclusive  0.028", "0.072", "0.086"})
        EXPECT_TRUE(mentions(zone, printed));
}

TEST(Table, KeepsTheDigitsOfAFarTail) {
    const double exact = hypergeometricMass(400, 200, 200, 1e-200).between(0, 50);
    ASSERT_LT(exact, 1e-20);
    EXPECT_NEAR(lastPosterior(tableTrial("2", {0, 1, 1, 0}, {150, 50, 50, 150}))->tails(0).below / exact, 1, 1e-3);
}

TEST(Table, ConditionalIntervalIsFishersForTheCrossProduct) {
    const Trial trial = tableTrial("1", jeffreys, treated);
    const EndpointResults results(trial, 0, {});
    const Classical classical = results.model().classical({}, results.data(), 0.9);
    const auto crossProduct = [](double index) {
        const double cell = (1 - index) * 79 * 14 / 357;
        return cell * (264 + cell) / ((79 - cell) * (14 - cell));
    };
    // R's fisher.test(), whose root finder gives about four digits.
    EXPECT_NEAR(crossProduct(classical.intervals[0].range.high), 0.012348, 5e-5);
    EXPECT_NEAR(crossProduct(classical.intervals[0].range.low), 1.47336, 5e-4);
}

TEST(Table, PairedDifferenceHasItsClosedForms) {
    const Trial trial = tableTrial("paired_difference", {0.5, 0, 1, 0.5}, {31, 14, 5, 22});
    const auto posterior = lastPosterior(trial);
    EXPECT_NEAR(*posterior->mean(), 8.0 / 74, 1e-7);
    // McNemar: at least 14 heads in 19 tosses.
    const double p = (11628 + 3876 + 969 + 171 + 19 + 1) / 524288.0;
    EXPECT_NEAR(posterior->tails(0).below, p, 1e-9);
    const EndpointResults results(trial, 0, {});
    EXPECT_NEAR(results.model().classical({}, results.data(), 0.95).tests[0].p, p, 1e-12);
}

TEST(Table, EveryMeasureFollowsItsDefinition) {
    for (const std::string measure : {"1", "2", "3", "4", "equivalence", "paired_difference"})
        for (const Cells shapes : {jeffreys, Cells{7.5, 0.5, 2.5, 30.5}, Cells{2, 9, 6, 3}, Cells{4e5, 11, 2e5, 3e4}}) {
            SCOPED_TRACE(measure + jsonList(shapes));
            expectLikeDraws(*lastPosterior(tableTrial(measure, shapes, {})),
                            [&](auto& engine) { return measureByDefinition(measure, drawShares(shapes, engine)); });
        }
}

// The transposed table has the same distribution through three quite different Betas.
TEST(Table, TransposingChangesNothing) {
    boost::random::mt19937 engine(3);
    for (int round = 0; round < 24; ++round) {
        Cells n{};
        for (double& count : n)
            count = static_cast<double>(engine() % (round % 3 == 0 ? 4 : round % 3 == 1 ? 60 : 20'000));
        SCOPED_TRACE(jsonList(n));
        const bool both = round % 2 == 0;
        const auto one = lastPosterior(tableTrial(both ? "equivalence" : "2", jeffreys, n));
        const auto other = lastPosterior(tableTrial(both ? "equivalence" : "3", jeffreys, {n[0], n[2], n[1], n[3]}));
        const Range interval = one->equalTails(0.9);
        EXPECT_NEAR(other->tails(interval.low).below, 0.05, 1e-6);
        EXPECT_NEAR(other->tails(interval.high).above, 0.05, 1e-6);
        const double step = 1e-4 * interval.width();
        const double slope =
            (one->tails(interval.low + step).below - one->tails(interval.low - step).below) / (2 * step);
        EXPECT_NEAR(other->density(interval.low) / slope, 1, 5e-3);
        EXPECT_NEAR(*one->mean(), *other->mean(), 1e-5);
    }
}

TEST(Table, ZeroWeightsCountAsTheirLimit) {
    const auto perfect = lastPosterior(tableTrial("2", {1, 0, 0, 1}, {5, 0, 3, 9}));
    EXPECT_FALSE(perfect->proper());
    EXPECT_EQ(perfect->quantile(0.05), 1);
    EXPECT_EQ(perfect->regions({0.5}), (std::vector{0.0, 1.0}));
    // An empty cell elsewhere leaves a distribution.
    for (const std::string measure : {"1", "equivalence", "paired_difference"})
        expectLikeDraws(*lastPosterior(tableTrial(measure, {}, {5, 0, 3, 9})), [&](auto& engine) {
            return measureByDefinition(measure, drawShares(Cells{5, 0, 3, 9}, engine));
        });
    EXPECT_THROW(lastPosterior(tableTrial("2", {}, {0, 0, 3, 9})), NoResult);
    EXPECT_THROW(lastPosterior(tableTrial("equivalence", {}, {0, 0, 3, 9})), NoResult);
    EXPECT_THROW(lastPosterior(tableTrial("2", {0.001, 0.001, 0.001, 0.001}, {4, 0, 3, 0})), NoResult);
    // With an empty first row, the paired difference is minus a Beta(1, 2).
    EXPECT_NEAR(lastPosterior(tableTrial("paired_difference", {}, {0, 0, 1, 2}))->tails(-0.5).below, 0.25, 1e-9);
    const Trial haldane = tableTrial("2", {}, untreated);
    EXPECT_EQ(EndpointResults(haldane, 0, {}).prior(0).before, nullptr);
}

TEST(Table, TwoArmsDifferAsTheirDraws) {
    Trial trial = example("mortality-compared");
    for (const auto& [measure, index] : {std::pair("1", TableIndex::Implication),
                                         {"2", TableIndex::Implication},
                                         {"equivalence", TableIndex::Equivalence},
                                         {"paired", TableIndex::PairedDifference}}) {
        const std::string name = measure;
        partOf<TablePlan>(trial.endpoints[0]).index = index;
        partOf<TablePlan>(trial.endpoints[0]).rareCell = name == "1" ? 1 : 2;
        expectLikeDraws(*lastPosterior(trial), [&](auto& engine) {
            const double first = measureByDefinition(name, drawShares(Cells{1.5, 78.5, 13.5, 265.5}, engine));
            return first - measureByDefinition(name, drawShares(Cells{20.5, 72.5, 17.5, 231.5}, engine));
        });
    }
    Data& data = trial.looks[0].data.begin()->second;
    partOf<TableData>(data).controlCells = partOf<TableData>(data).cells;
    trial.endpoints[0].parts = TablePlan{.index = TableIndex::Implication, .rareCell = 1};
    EXPECT_NEAR(lastPosterior(trial)->tails(0).below, 0.5, 1e-5);
}

// Weights on the discordant cells alone make a paired difference 2 Beta - 1, whose differences have their own integral.
TEST(Table, TwoArmsAgreeWithADifferenceOfBetas) {
    const Trial trial = trialWith(2, R"("type": "table", "measure": "difference", "index": "paired_difference",
        "priors": [{"name": "P", "cells": {"dirichlet": [0, 0.5, 0.5, 0]}}])",
                                  {R"("cells": [0, 12, 1, 0], "control_cells": [0, 20, 15, 0])"});
    for (const double x : {-0.2, 0.3, 0.7, 1.2})
        EXPECT_NEAR(lastPosterior(trial)->tails(x).below,
                    contrastTails(Contrast::Difference, x / 2, {12.5, 1.5}, {20.5, 15.5}).below, 1e-5);
}

TEST(Table, GaussRulesMatchMoments) {
    const WeightedPoints rule = matchedRule(Beta{0.5, 3}, 7);
    for (const WeightedPoints& points : {rule, matchedRule(rule, 3)}) {
        double fifth = 0;
        for (const auto& [x, weight] : points)
            fifth += weight * std::pow(x, 5);
        EXPECT_NEAR(fifth, (0.5 * 1.5 * 2.5) / (5.5 * 6.5 * 7.5), 1e-9);
    }
}

TEST(Table, RefusalsNameTheField) {
    const auto refusal = [](const std::string& keys, const std::string& weights, const std::string& data) {
        return refusalOf([&] {
            trialWith(1,
                      R"("type": "table", "measure": "implication", "priors": [{"name": "P", "cells": {"dirichlet": )" +
                          weights + "}}]" + keys,
                      {data});
        });
    };
    const std::string rare = R"(, "rare_cell": 2)";
    const std::string flat = "[1, 1, 1, 1]";
    const std::string cells = R"("cells": [1, 2, 3, 4])";
    const std::string aim =
        rare + R"(, "plan": [10, 20], "conclusions": [{"name": "C", "above": 0, "guarantee": 0.9}], "rules": [)";
    EXPECT_EQ(refusal(rare, flat, cells), "(accepted)");
    EXPECT_TRUE(mentions(refusal("", flat, cells), "rare_cell is needed"));
    EXPECT_TRUE(mentions(refusal(R"(, "rare_cell": 5)", flat, cells), "rare_cell is 5"));
    EXPECT_TRUE(mentions(refusal(rare, "[1, 1, 1]", cells), "cells.dirichlet must be four"));
    EXPECT_TRUE(mentions(refusal(rare, "[1, -1, 1, 1]", cells), "cells.dirichlet is -1"));
    EXPECT_TRUE(mentions(refusal(rare, flat, R"("cells": [1, 2, 3])"), "Outcome.cells must be four"));
    EXPECT_TRUE(mentions(refusal(rare, flat, R"("cells": [1, -2, 3, 4])"), "Outcome.cells is -2"));
    EXPECT_TRUE(mentions(refusal(rare, flat, R"("cells": [900000, 900000, 3, 4])"), "at most 1,000,000"));
    EXPECT_TRUE(
        mentions(refusal(rare, flat, cells + R"(, "control_cells": [1, 2, 3, 4])"), "control_cells does not apply"));
    EXPECT_TRUE(mentions(refusal(rare + R"(, "regions": {"cuts": [1]})", flat, cells), "cuts[1] is 1"));
    EXPECT_TRUE(mentions(
        refusal(aim + R"({"stop": "harm", "when": "posterior", "of": "C", "at_least": 0.9}])", "[1, 0, 0, 1]", cells),
        "dirichlet must be proper"));
    EXPECT_TRUE(mentions(refusal(aim + R"({"stop": "efficacy", "when": "posterior", "of": "C",
                                           "spending": {"function": "pocock", "alpha": 0.025, "null": 0}}])",
                                 flat, cells),
                         "rules[1].spending does not apply"));
}

TEST(Table, StartersAreValidAndPredictBeforeAnyData) {
    for (const OutcomeType& type : {tableType(), diagnosisType()})
        for (const Family& family : type.families) {
            SCOPED_TRACE(family.guide.title);
            Trial trial{
                .arms = {"A", "B"},
                .endpoints = {family.starter({"Outcome", true, family.guide.reference, family.guide.hoped, 20})}};
            trial.arms.resize(family.arms);
            EXPECT_EQ(parseTrial(trialText(trial)), trial);
            // Jeffreys's prior is symmetric about the cut, so "Effective" is at most as likely as not.
            const double chance = chanceOfAim(trial).value;
            EXPECT_TRUE(chance > 0.05 && chance < 0.5) << chance;
        }
}

TEST(Table, SaysItsClaimInWords) {
    EXPECT_TRUE(mentions(textOfSection(example("mortality-untreated"), "cells"), "Infarction implies death"));
    EXPECT_TRUE(mentions(textOfSection(example("mortality-treated"), "cells"), "Infarction implies no death"));
    // Lecoutre's observed index for the converse.
    EXPECT_TRUE(mentions(textOfSection(example("mortality-untreated"), "indexes"), "0.37"));
}

} // namespace
} // namespace midcourse
