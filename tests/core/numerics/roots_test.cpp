#include "core/numerics/elicit.h"
#include "core/numerics/outward_integral.h"
#include "core/numerics/parse_number.h"
#include "core/numerics/special.h"
#include "core/numerics/trapezoid.h"
#include "core/numerics/vector_loops.h"

#include <gtest/gtest.h>

#include <numbers>
#include <random>

namespace midcourse {
namespace {

TEST(Roots, AreFoundInsideABracketAndOnItsEnds) {
    const auto cubic = [](double x) { return x * x * x - 8; };
    for (const Range bracket : {Range{0, 5}, Range{2, 5}, Range{-1, 2}})
        EXPECT_NEAR(findRoot(cubic, bracket), 2, 1e-12);
    EXPECT_NEAR(risingRoot(cubic, -1e6, 0.1), 2, 1e-5);
    EXPECT_EQ(risingRoot([](double) { return -1.0; }, 0, 1), infinity);
    const auto ranges = positiveRanges([](double x) { return std::cos(x); }, {-3, 6}, 9, 1e-12);
    ASSERT_EQ(ranges.size(), 2U);
    EXPECT_NEAR(ranges[0].width(), std::numbers::pi, 1e-10);
    EXPECT_EQ(ranges[1].high, infinity);
}

TEST(Roots, NewtonsMethodConvergesWhereItsPlainStepsWouldNot) {
    std::mt19937 random(3);
    for (int i = 0; i < 200; ++i) {
        const double root = std::uniform_real_distribution(-1e3, 1e3)(random);
        const auto arctangent = [&](double x) {
            const double step = -std::atan(x - root) * (1 + square(x - root));
            return NewtonStep{step, std::abs(step) < 1e-9};
        };
        EXPECT_NEAR(newtonRoot(arctangent, 0, 1), root, 1e-9);
        const auto jump = [&](double x) { return NewtonStep{x < root ? infinity : -infinity, false}; };
        EXPECT_NEAR(newtonRoot(jump, 0, 1), root, 1e-9);
    }
}

TEST(Integrals, MatchClosedForms) {
    AdaptiveIntegral circle{.floor = 1, .tolerance = 1e-10, .mostHalvings = 20};
    circle.add({-1, 1}, [](double x) { return 2 * std::sqrt(1 - x * x); });
    EXPECT_NEAR(circle.total, std::numbers::pi, 1e-10);
    const auto bell = [](double x, double) { return normalDensity(x); };
    EXPECT_NEAR(integrateOutwards(0.3, [](double) { return bellPanel(1); }, bell), 1, 1e-12);
    double fourthMoment = 0;
    for (const auto& [z, weight] : normalTrapezoid(0.5, 10))
        fourthMoment += weight * square(square(z));
    EXPECT_NEAR(fourthMoment, 3, 1e-12);
    double variance = 0;
    for (const auto& [weight, x] : fromLogWeights(gammaTrapezoid(4, 0.2, [](double, double log) { return log > -40; })))
        variance += weight * square(x - 1);
    EXPECT_NEAR(variance, 0.25, 1e-12);
}

TEST(Numerics, AFailureIsNeverAnAnswer) {
    const auto positive = [](double x) { return 1 + x * x; };
    const auto undefinedInside = [](double x) { return std::abs(x) < 0.9 ? std::nan("") : x; };
    EXPECT_THROW(findRoot(positive, {-1, 2}), NoResult);
    EXPECT_EQ(rootIfBracketed(positive, {-1, 2}), std::nullopt);
    EXPECT_THROW(findRoot(undefinedInside, {-1, 1}), NoResult);
    EXPECT_THROW(risingRoot(undefinedInside, 0, 1), NoResult);
    EXPECT_THROW(positiveRanges(undefinedInside, {-1, 1}, 4, 1e-9), NoResult);
    EXPECT_THROW(findPeak(undefinedInside, {-1, 1}), NoResult);
    EXPECT_THROW(newtonRoot([](double) { return NewtonStep{1, false}; }, 0, 1), NoResult);
    EXPECT_THROW((AdaptiveIntegral{1, 1e-8}.add({-1, 1}, undefinedInside)), NoResult);
    EXPECT_THROW((AdaptiveIntegral{1, 1e-8}.add({0, 1}, [](double x) { return 1 / (x * x); })), NoResult);
    EXPECT_THROW(
        integrateOutwards(0, [](double x) { return 1 + std::abs(x); }, [](double, double) { return 1.0; }), NoResult);
    EXPECT_THROW(visitNodesOutwards([](int) { return true; }), NoResult);
    EXPECT_THROW(shortOfCertain(std::nan("")), NoResult);
    EXPECT_THROW(shareFromRatio(1e-30, 1e12, 1), NoResult);
}

TEST(Numerics, ANumberIsAllOfItsTextAndFinite) {
    EXPECT_EQ(parseNumber("-1.5"), -1.5);
    EXPECT_EQ(parseNumber("+.5"), 0.5);
    EXPECT_EQ(parseNumber("2E-3"), 0.002);
    for (const char* text : {"", "+", "+-1", "1,5", "1.5x", " 1", "0x10", "nan", "inf", "1e999"})
        EXPECT_EQ(parseNumber(text), std::nullopt) << text;
}

TEST(VectorLoops, ExponentialsAgreeWithTheLibraryAndEndInZero) {
    std::mt19937 random(5);
    std::vector<double> powers{0, -709, -1e100};
    while (powers.size() < 1000)
        powers.push_back(std::uniform_real_distribution(-700.0, 700.0)(random));
    std::vector<double> values = powers;
    exponentiate(values);
    EXPECT_EQ(std::vector(values.begin(), values.begin() + 3), (std::vector<double>{1, 0, 0}));
    for (std::size_t i = 3; i < powers.size(); ++i)
        EXPECT_NEAR(values[i] / std::exp(powers[i]), 1, 1e-13) << powers[i];
}

} // namespace
} // namespace midcourse
