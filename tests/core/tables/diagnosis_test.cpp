#include "core/numerics/count_mass.h"
#include "tests/core/tables/table_support.h"

namespace midcourse {
namespace {

const std::string jeffreysShapes = R"({"beta": [0.5, 0.5]})";
const std::string threeJeffreys = jeffreysShapes + "," + jeffreysShapes + "," + jeffreysShapes;

Trial diagnosis(const std::string& sign, const std::string& data, const std::string& keys = "",
                const std::string& rates = threeJeffreys) {
    return trialWith(1,
                     keys + R"("type": "diagnosis", "measure": ")" + sign +
                         R"(_predictive_value", "priors": [{"name": "P", "rates": [)" + rates + "]}]",
                     {data});
}

// R's integrate(), nested over the quantiles of two rates.
TEST(Diagnosis, AgreesWithNestedQuadrature) {
    EXPECT_NEAR(lastPosterior(example("diagnostic-test"))->tails(0.6).below, 0.04083936298, 1e-7);
}

TEST(Diagnosis, BothValuesFollowBayessTheorem) {
    for (const bool positive : {true, false})
        expectLikeDraws(*lastPosterior(diagnosis(positive ? "positive" : "negative",
                                                 R"("events": [3, 20, 1], "n": [200, 20, 45])")),
                        [&](auto& engine) {
                            const auto [ill, well] = drawShares(std::array{3.5, 197.5}, engine);
                            const auto [found, missed] = drawShares(std::array{20.5, 0.5}, engine);
                            const auto [alarmed, cleared] = drawShares(std::array{1.5, 44.5}, engine);
                            return positive ? ill * found / (ill * found + well * alarmed)
                                            : well * cleared / (well * cleared + ill * missed);
                        });
}

// Gamma(3) and Gamma(2) split into these Betas and join again, so the predictive value is a Beta(2, 1).
TEST(Diagnosis, SamplesThatFormOneTableGiveABeta) {
    const auto posterior = lastPosterior(diagnosis("positive", R"("events": [0, 0, 0], "n": [0, 0, 0])", "",
                                                   R"({"beta": [3, 2]}, {"beta": [2, 1]}, {"beta": [1, 1]})"));
    EXPECT_NEAR(posterior->tails(0.3).below, 0.09, 1e-9);
    EXPECT_NEAR(posterior->density(0.3), 0.6, 1e-7);
    EXPECT_NEAR(*posterior->mean(), 2.0 / 3, 1e-7);
}

TEST(Diagnosis, AMixtureWeighsItsParts) {
    const auto below = [](const std::string& prevalence) {
        return lastPosterior(diagnosis("positive", R"("events": [1, 18, 2], "n": [1, 20, 20])", "",
                                       prevalence + "," + jeffreysShapes + "," + jeffreysShapes))
            ->tails(0.7)
            .below;
    };
    // One ill person is three times as likely under the second part.
    EXPECT_NEAR(below(R"({"mixture": [{"weight": 1, "beta": [2, 8]}, {"weight": 1, "beta": [6, 4]}]})"),
                0.25 * below(R"({"beta": [2, 8]})") + 0.75 * below(R"({"beta": [6, 4]})"), 1e-9);
}

TEST(Diagnosis, NoFalsePositiveUnderAZeroShapeIsCertainty) {
    const auto posterior = lastPosterior(diagnosis("positive", R"("events": [4, 18, 0], "n": [20, 20, 20])", "",
                                                   jeffreysShapes + "," + jeffreysShapes + R"(, {"beta": [0, 1]})"));
    EXPECT_FALSE(posterior->proper());
    EXPECT_EQ(posterior->quantile(0.5), 1);
}

TEST(Diagnosis, PredictionEqualsTheSumOverEveryFuture) {
    for (const char* sign : {"positive", "negative"}) {
        const Trial trial =
            diagnosis(sign, R"("events": [9, 15, 3], "n": [20, 20, 20])",
                      R"("plan": [[26, 25, 24]], "conclusions": [{"name": "C", "above": 0.68, "guarantee": 0.85}], )");
        const EndpointResults results(trial, 0, {});
        const std::array masses{betaBinomialMass(6, {{1, {9.5, 11.5}}}), betaBinomialMass(5, {{1, {15.5, 5.5}}}),
                                betaBinomialMass(4, {{1, {3.5, 17.5}}})};
        double expected = 0;
        for (int i = 0; i <= 6; ++i)
            for (int j = 0; j <= 5; ++j)
                for (int k = 0; k <= 4; ++k)
                    if (results.model().concludes(results.protocol().claims[0], {{26, 25, 24}, {9 + i, 15 + j, 3 + k}}))
                        expected += masses[0].at(i) * masses[1].at(j) * masses[2].at(k);
        ASSERT_TRUE(expected > 0.05 && expected < 0.95) << expected;
        EXPECT_NEAR(chanceOfAim(trial).value, expected, 1e-9);
    }
}

TEST(Diagnosis, RefusalsNameTheField) {
    const std::string data = R"("events": [1, 2, 3], "n": [9, 9, 9])";
    EXPECT_TRUE(
        mentions(refusalOf([] { diagnosis("positive", R"("events": [1, 2], "n": [9, 9, 9])"); }), "events must be 3"));
    EXPECT_TRUE(
        mentions(refusalOf([] { diagnosis("positive", R"("events": [1, 12, 3], "n": [9, 9, 9])"); }), "events is 12"));
    EXPECT_TRUE(mentions(refusalOf([&] { diagnosis("positive", data, "", jeffreysShapes); }), "rates must hold three"));
    EXPECT_TRUE(mentions(refusalOf([&] { diagnosis("positive", data, R"("plan": [50], )"); }), "plan[1] must be 3"));
}

} // namespace
} // namespace midcourse
