#include "core/design/exact/operating.h"
#include "core/numerics/job.h"
#include "core/outcomes/binary/binary_keys.h"
#include "tests/core/design/random_designs.h"

#include <boost/math/distributions/binomial.hpp>
#include <set>

namespace midcourse {
namespace {

class EveryFamily : public testing::TestWithParam<std::size_t> {
protected:
    static const Family& family() { return *everyFamily()[GetParam()]; }
};

void expectAlike(const Performance& simulated, const Performance& exact, double allowance) {
    const auto near = [&](double found, double expected, const std::string& what) {
        EXPECT_NEAR(found, expected, simulationMargin(expected, simulated.trials) + allowance) << what;
    };
    near(simulated.success, exact.success, "success");
    near(simulated.successIfFutilityIgnored, exact.successIfFutilityIgnored, "success without futility");
    near(simulated.harm(), exact.harm(), "harm");
    for (const Stop reason : {Stop::Efficacy, Stop::Futility})
        for (std::size_t look = 0; look < 2; ++look)
            near(simulated.stop(reason, look), exact.stop(reason, look), std::string(spell(reason)));
    EXPECT_NEAR(simulated.expectedSize, exact.expectedSize,
                4 * simulated.expectedSizeError + allowance * exact.expectedSize);
}

TEST_P(EveryFamily, TheSimulatorAgreesWithTheSums) {
    for (int seed = 1; seed <= 3; ++seed) {
        const RandomDesign random(family(), seed, seed > 1);
        const TrialDesign design = TrialDesign::whole(random.trial);
        Judge judge(design);
        for (const Truth& truth : random.truths) {
            SCOPED_TRACE(trialText(random.trial) + exactText(truth));
            const World world = worldAt(design, {nullptr, truth});
            const auto simulated = [&](int trials) { return judge(world, {.simulation = {trials}, .force = true}); };
            if (!design.model().needsSimulation()) {
                ASSERT_TRUE(judge.sums(world));
                expectAlike(simulated(20'000), judge(world), 0);
            } else if (design.model().traits().plansEvents) {
                // Schoenfeld's normal theory, which hundreds of events make nearly true.
                expectAlike(simulated(2'000),
                            operate(design.leader(), Boundaries(design.leader()), {{nullptr, truth}})[0], 0.01);
            } else {
                EXPECT_FALSE(judge.sums(world));
            }
        }
    }
}

TEST_P(EveryFamily, ASimulatedTrialGetsTheAdviceThatItsDataWouldGetInUse) {
    for (int seed = 1; seed <= 2; ++seed) {
        const RandomDesign random(family(), seed, false);
        const TrialDesign design = TrialDesign::whole(random.trial);
        Simulator simulator(design);
        std::set<std::optional<Guidance>> endings;
        for (const Truth& truth : random.truths)
            for (int number = 0; number < (design.model().truthIsWhole() ? 10 : 3); ++number) {
                const auto [looks, times, guidance] = simulator.trial(worldAt(design, {nullptr, truth}), number);
                std::vector<std::optional<Guidance>> expected(looks.size(), Guidance::Continue);
                expected.back() = guidance;
                EXPECT_EQ(adviceOn(random.trial, looks), expected)
                    << trialText(random.trial) << exactText(truth) << number;
                endings.insert(guidance);
            }
        EXPECT_GE(endings.size(), 2U);
    }
}

// Only a prediction that is close to its threshold may fall on the other side of it.
TEST_P(EveryFamily, ASimulatedPredictionNearlyAlwaysGivesTheRealAdvice) {
    const RandomDesign random(family(), 2, true);
    const TrialDesign design = TrialDesign::whole(random.trial);
    Simulator simulator(design);
    const int trials = design.model().truthIsWhole() ? 30 : 4;
    int differing = 0;
    for (int number = 0; number < trials; ++number) {
        const auto [looks, times, guidance] =
            simulator.trial(worldAt(design, {nullptr, random.truths.front()}), number);
        std::vector<std::optional<Guidance>> expected(looks.size(), Guidance::Continue);
        expected.back() = guidance;
        differing += adviceOn(random.trial, looks) == expected ? 0 : 1;
    }
    EXPECT_LE(differing, design.model().needsSimulation() ? 1 + trials / 15 : 0);
}

INSTANTIATE_TEST_SUITE_P(Simulator, EveryFamily, testing::Range<std::size_t>(0, everyFamily().size()));

double binomial(int n, double rate, int events) {
    return pdf(boost::math::binomial(n, rate), events);
}

/// The simulated success of a trial with one analysis, and the real conclusion on any data.
struct OneAnalysis {
    Trial trial;
    TrialDesign design = TrialDesign::whole(trial);

    double success(double truth) const {
        return Judge(design)(worldAt(design, {nullptr, {truth}}), {{20'000}}).success;
    }
    bool concludes(const Data& data) const { return design.model().concludes(design.leader().claims.front(), data); }
};

// With these rates the predictive value is 0.3 × 0.8 / (0.3 × 0.8 + 0.7 × 0.2) = 12 / 19.
TEST(Simulator, ADiagnosisAgreesWithTheSumOverEveryResult) {
    const OneAnalysis diagnosis{
        trialWith(1, R"("type": "diagnosis", "measure": "positive_predictive_value", "plan": [[5, 5, 5]],
        "priors": {"name": "P", "rates": [{"beta": [1, 1]}, {"beta": [1, 1]}, {"beta": [1, 1]}]},
        "planning_rates": [0.3, 0.8, 0.2], "conclusions": {"name": "Aim", "above": 0.3, "guarantee": 0.8})")};
    double sum = 0;
    for (int ill = 0; ill <= 5; ++ill)
        for (int found = 0; found <= 5; ++found)
            for (int wrong = 0; wrong <= 5; ++wrong)
                if (diagnosis.concludes({.n = {5, 5, 5}, .events = {ill, found, wrong}}))
                    sum += binomial(5, 0.3, ill) * binomial(5, 0.8, found) * binomial(5, 0.2, wrong);
    EXPECT_NEAR(diagnosis.success(12.0 / 19), sum, simulationMargin(sum, 20'000));
}

TEST(Simulator, ATableAgreesWithTheSumOverEveryResult) {
    constexpr int n = 9;
    const OneAnalysis table{trialWith(1, R"("type": "table", "measure": "paired_difference", "plan": [9],
        "priors": {"name": "P", "cells": {"dirichlet": [1, 1, 1, 1]}}, "planning_cells": [0.2, 0.4, 0.1, 0.3],
        "conclusions": {"name": "Aim", "above": 0, "guarantee": 0.8})")};
    double sum = 0;
    for (int row = 0; row <= n; ++row)
        for (int a = 0; a <= row; ++a)
            for (int c = 0; c <= n - row; ++c) {
                Data data;
                partOf<TableData>(data).cells = {a, row - a, c, n - row - c};
                if (table.concludes(data))
                    sum += binomial(n, 0.6, row) * binomial(row, 1.0 / 3, a) * binomial(n - row, 0.25, c);
            }
    EXPECT_NEAR(table.success(0.3), sum, simulationMargin(sum, 20'000));
}

// With the shape known, a landmark's posterior is a gamma; and with a survival so low, nearly every patient's time is
// seen, so that the total of 30 exponential times decides.
TEST(Simulator, ALandmarkOfKnownShapeAgreesWithTheGammaLaw) {
    const OneAnalysis landmark{trialWith(1, R"("type": "survival", "measure": "survival", "plan": [30], "landmark": 1,
        "follow_up": 50, "priors": {"name": "P", "weibull": [{"survival": 0.5, "events": 1, "shape": {"normal": [0, 1e-6]}}]},
        "conclusions": {"name": "Aim", "above": 0.3, "guarantee": 0.9})")};
    const double neededTime = boost::math::gamma_p_inv(31, 0.9) / -std::log(0.3) - 1;
    const double power = boost::math::gamma_q(30, neededTime * -std::log(0.45));
    EXPECT_NEAR(landmark.success(0.45), power, simulationMargin(power, 20'000));
}

TEST(Simulator, NoFigureDependsOnTheOrderOfTheTrialsOrOnWhatWasAskedBefore) {
    for (const Family* family : everyFamily()) {
        SCOPED_TRACE(family->guide.title);
        const RandomDesign random(*family, 4, true);
        const TrialDesign design = TrialDesign::whole(random.trial);
        const std::vector worlds{worldAt(design, {nullptr, random.truths.back()}),
                                 worldAt(design, {nullptr, random.truths.front()})};
        constexpr int trials = 260;
        const Performance together = Simulator(design).simulate(worlds, {trials}).back();
        Simulator fresh(design);
        int stopped = 0;
        for (int number = trials - 1; number >= 0; --number)
            stopped += fresh.trial(worlds.back(), number).guidance == Guidance::StopFutility ? 1 : 0;
        EXPECT_NEAR(together.stop(Stop::Futility) * trials, stopped, 1e-9);
        EXPECT_GT(stopped, 0);
    }
}

TEST(Simulator, ItCanBeAskedAgainAfterAFailure) {
    const RandomDesign random(*everyFamily().front(), 1, false);
    const TrialDesign design = TrialDesign::whole(random.trial);
    const std::vector worlds{worldAt(design, {nullptr, random.truths.back()})};
    Simulator simulator(design);
    const double success = simulator.simulate(worlds, {100}).front().success;
    const Prior improper{.name = "Haldane", .parts = RatePriors{.arms = {{{1, {0, 0}}}}}};
    const std::vector impossible{worldAt(design, {&improper})};
    EXPECT_THROW(simulator.simulate(impossible, {100}), NoResult);
    EXPECT_EQ(simulator.simulate(worlds, {100}).front().success, success);
}

// The claim of `NormalModel::needsSimulation`, at the smallest designs that it leaves to the walk.
TEST(Simulator, TheWalkOfAMeanIsWithinAFifthOfAPointOfErrorAndOneOfPower) {
    constexpr int trials = 160'000;
    for (const auto& [plan, prior, hoped] : {std::tuple{"21, 42, 63", "", 0.4},
                                             {"21, 26, 31", "", 0.6},
                                             {"101, 150, 200", R"(, "effect": {"normal": [0, 0.1]})", 0.25}}) {
        const Trial trial = trialWith(1, R"("type": "normal", "measure": "mean", "planning_sd": 1, "plan": [)" +
                                             std::string(plan) + R"(], "priors": {"name": "P")" + prior +
                                             R"(}, "conclusions": {"name": "Aim", "above": 0, "guarantee": 0.975},
            "rules": [{"stop": "efficacy", "when": "posterior", "of": "Aim", "at_least": 0.99}, {"stop": "futility", "when": "posterior", "of": "Aim", "below": 0.5}])");
        const TrialDesign design = TrialDesign::whole(trial);
        Judge judge(design);
        for (const auto& [truth, allowed] : {std::pair{0.0, 0.002}, {hoped, 0.01}}) {
            const World world = worldAt(design, {nullptr, {truth}});
            ASSERT_TRUE(judge.sums(world));
            EXPECT_NEAR(judge(world).success,
                        judge(world, {.simulation = {truth == 0 ? trials : trials / 4, false}, .force = true}).success,
                        allowed)
                << plan;
        }
    }
}

} // namespace
} // namespace midcourse
