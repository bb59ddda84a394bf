#include "core/design/exact/boundaries.h"
#include "core/numerics/beta.h"
#include "tests/core/support.h"

#include "core/outcomes/binary/binary_keys.h"
#include <boost/math/distributions/binomial.hpp>

namespace midcourse {
namespace {

Trial heparinWith(int events, int n, const std::string& prior = "[0.5, 0.5]") {
    return trialWith(
        1,
        R"("type": "binary", "measure": "rate", "plan": [20, 59], "priors": [{"name": "P", "arms": {"beta": )" + prior +
            R"(}}],
        "regions": {"cuts": [0.7, 0.85]},
        "conclusions": [{"name": "Effective", "above": 0.7, "guarantee": 0.95}, {"name": "Attractive", "above": 0.85, "guarantee": 0.95},
                        {"name": "Ineffective", "below": 0.7, "guarantee": 0.95}, {"name": "Test", "above": 0.7, "alpha": 0.05}],
        "rules": {"stop": "futility", "when": "predictive", "of": "Effective", "below": 0.05})",
        {R"("n": )" + std::to_string(n) + R"(, "events": )" + std::to_string(events)});
}

TEST(Lecoutre, TheFirstInterimExampleStopsForFutility) {
    const Trial trial = heparinWith(10, 20);
    const Results results(trial);
    const PriorResult& result = results.endpoints[0].prior(0);
    EXPECT_NEAR(result.regions[0], 0.971, 5e-4);
    EXPECT_NEAR(result.regions[2], 0.0001, 5e-5);
    EXPECT_NEAR(result.conclusions[2].predictive->value, 0.873, 5e-4);
    EXPECT_EQ(result.conclusions[1].predictive->value, 0);
    EXPECT_EQ(results.guidance, Guidance::StopFutility);
}

TEST(Lecoutre, TheSecondInterimExampleContinues) {
    const Trial trial = heparinWith(18, 20);
    const Results results(trial);
    const PriorResult& result = results.endpoints[0].prior(0);
    EXPECT_NEAR(*result.conclusions[0].posterior, 0.982, 5e-4);
    EXPECT_NEAR(result.regions[2], 0.717, 5e-4);
    EXPECT_NEAR(result.conclusions[0].predictive->value, 0.939, 5e-4);
    EXPECT_NEAR(result.conclusions[1].predictive->value, 0.301, 5e-4);
    EXPECT_EQ(results.guidance, Guidance::Continue);
    const EndpointResults& own = results.endpoints[0];
    EXPECT_EQ(fragilityOf(own.protocol(), own.sitting(), own.data(), own.advice())->change, 13 - 18);
}

TEST(Lecoutre, CriticalCounts) {
    const Trial trial = heparinWith(0, 0);
    const auto model = makeModel(trial, trial.endpoints[0]);
    const Boundaries boundaries(Protocol(*model, plannedTimetable(*model)));
    EXPECT_EQ(boundaries.rules[0][0], (Boundary{{0, 0, 13}}));
    EXPECT_EQ(boundaries.final.conclusions,
              (std::vector<Boundary>{{{0, 47, 59}}, {{0, 55, 59}}, {{0, 0, 35}}, {{0, 48, 59}}}));
}

TEST(Lecoutre, ConditionalAndPredictivePowerAfterTwentySuccesses) {
    const Trial trial = heparinWith(20, 20, "[0, 1]");
    const EndpointResults results(trial, 0, {});
    const Claim& test = results.protocol().claims[3];
    EXPECT_NEAR(results.chanceAtEnd(test, {nullptr, {0.7}})->value, 0.482, 5e-4);
    EXPECT_NEAR(results.chanceAtEnd(test, {nullptr, {0.85}})->value, 0.990, 5e-4);
    EXPECT_NEAR(results.prior(0).conclusions[3].predictive->value, 0.997, 5e-4);
}

TEST(Lecoutre, IntervalsUnderTheReferencePriors) {
    for (const auto& [prior, low, high] : {std::tuple{"[0, 1]", 0.4075, 0.6570},
                                           {"[1, 1]", 0.4161, 0.6633},
                                           {"[0.5, 0.5]", 0.4158, 0.6649},
                                           {"[0, 0]", 0.4154, 0.6666},
                                           {"[1, 0]", 0.4240, 0.6728}}) {
        const Trial trial = heparinWith(32, 59, prior);
        const Range interval = *EndpointResults(trial, 0, {}).prior(0).interval;
        EXPECT_NEAR(interval.low, low, 6e-5) << prior;
        EXPECT_NEAR(interval.high, high, 6e-5) << prior;
    }
}

TEST(Lecoutre, MixtureWeightsAndTheBayesFactor) {
    Trial trial = example("heparin-futile");
    trial.looks[0].data.begin()->second = {.n = {59}, .events = {32}};
    trial.endpoints[0].conclusions[1].below = 0.85;
    const EndpointResults results(trial, 0, {});
    EXPECT_NEAR(*results.prior(2).conclusions[1].bayesFactor, 3153522, 1);
    EXPECT_NEAR(results.prior(3).posterior->weights()[1], 9.65e-8, 1e-10);
    EXPECT_LT(*results.model().priorCheck(trial.endpoints[0].priors[2], results.data()).surprise, 1e-6);
    EXPECT_NEAR(*results.model().priorCheck(trial.endpoints[0].priors[1], results.data()).weight, 100. / 159, 1e-12);
}

TEST(Austin, TheHospitalsBayesFactors) {
    const Trial trial = example("hospital");
    const EndpointResults results(trial, 0, {});
    EXPECT_NEAR(*results.prior(0).conclusions[0].bayesFactor, 55.4, 0.05);
    EXPECT_NEAR(*results.prior(0).conclusions[0].bayesFactorPoint, 4.5, 0.05);
    EXPECT_NEAR(*results.prior(1).conclusions[0].bayesFactor, 9.1, 0.05);
    EXPECT_NEAR(1 / *results.prior(1).conclusions[0].bayesFactorPoint, 1.1, 0.05);
}

TEST(LeeAndLiu, PredictiveProbability) {
    const Trial trial = example("phase-two");
    EXPECT_NEAR(EndpointResults(trial, 0, {}).prior(0).conclusions[0].predictive->value, 0.5656, 5e-5);
}

TEST(OneArm, TheFrequentistReadingMatchesBoostAndItsPriors) {
    const Trial trial = heparinWith(47, 59, "[0, 1]");
    const EndpointResults results(trial, 0, {});
    const Classical classical = results.model().classical(results.protocol().claims[0], results.data(), 0.95);
    using Binomial = boost::math::binomial;
    EXPECT_NEAR(classical.tests[0].p, cdf(complement(Binomial(59, 0.7), 46)), 1e-12);
    EXPECT_NEAR(classical.tests[0].p, results.prior(0).regions[0], 1e-12);
    EXPECT_NEAR(classical.tests[1].p, cdf(complement(Binomial(59, 0.7), 47)), 1e-12);
    EXPECT_NEAR(classical.tests[2].p, 0.0505, 1e-4);
    EXPECT_NEAR(classical.intervals[0].range.low, Binomial::find_lower_bound_on_p(59, 47, 0.025), 1e-9);
    EXPECT_NEAR(classical.intervals[0].range.high, Binomial::find_upper_bound_on_p(59, 47, 0.025), 1e-9);
    for (const double end : {classical.intervals[1].range.low, classical.intervals[1].range.high})
        EXPECT_NEAR(std::abs(47. / 59 - end) / std::sqrt(end * (1 - end) / 59), 1.959964, 1e-6);
    EXPECT_NEAR(classical.intervals[2].range.width(), 2 * 1.959964 * std::sqrt(47. * 12 / 59) / 59, 1e-6);
}

TEST(OneArm, PredictiveBoundariesAgreeWithBackwardInduction) {
    for (const char* statement : {R"("above": 0.3)", R"("below": 0.45)"}) {
        std::string plan = "1";
        for (int n = 2; n <= 120; ++n)
            plan += ", " + std::to_string(n);
        const Trial trial = trialWith(1, R"("type": "binary", "measure": "rate", "plan": [)" + plan + R"(],
            "priors": {"name": "P", "arms": {"mixture": [{"weight": 2, "beta": [7, 16]}, {"weight": 1, "beta": [0.4, 0.7]}]}},
            "conclusions": {"name": "Aim", "guarantee": 0.9, )" +
                                             statement + R"(},
            "rules": [{"stop": "futility", "when": "predictive", "of": "Aim", "below": 0.07}, {"stop": "efficacy", "when": "predictive", "of": "Aim", "at_least": 1}])");
        const auto model = makeModel(trial, trial.endpoints[0]);
        const Boundaries boundaries(Protocol(*model, plannedTimetable(*model)));
        const auto holds = [](const Boundary& region, int x) {
            return !region.empty() && Range{region[0].low, region[0].high}.contains(x);
        };
        std::vector<double> chance(121);
        std::vector<bool> sure(121);
        for (int x = 0; x <= 120; ++x)
            chance[x] = sure[x] = holds(boundaries.final.conclusions[0], x);
        for (int n = 119; n >= 1; --n)
            for (int x = 0; x <= n; ++x) {
                chance[x] =
                    std::lerp(chance[x], chance[x + 1],
                              mixtureMean(updated(partOf<RatePriors>(trial.endpoints[0].priors[0]).arms[0], x, n)));
                sure[x] = sure[x] && sure[x + 1];
                ASSERT_EQ(holds(boundaries.rules[0][n - 1], x), chance[x] < 0.07) << x << " of " << n;
                ASSERT_EQ(holds(boundaries.rules[1][n - 1], x), sure[x]) << x << " of " << n;
            }
    }
}

TEST(Vaccine, TheProtocolsBoundariesAndThePublishedInterval) {
    const Trial trial = example("vaccine");
    const EndpointResults results(trial, 0, {});
    const Boundaries boundaries(Protocol(results.model(), plannedTimetable(results.model())));
    EXPECT_EQ(boundaries.rules[0], (std::vector<Boundary>{{{0, 0, 6}}, {{0, 0, 15}}, {{0, 0, 25}}, {{0, 0, 35}}}));
    EXPECT_EQ(boundaries.rules[1], (std::vector<Boundary>{{{0, 15, 32}}, {{0, 26, 62}}, {{0, 35, 92}}, {}}));
    EXPECT_EQ(boundaries.final.conclusions[0], (Boundary{{0, 0, 53}}));
    EXPECT_NEAR(1 - results.prior(0).interval->high, 0.903, 5e-4);
    EXPECT_NEAR(1 - results.prior(0).interval->low, 0.976, 5e-4);
}

} // namespace
} // namespace midcourse
