#include "core/numerics/special.h"
#include "core/outcomes/shared/three_rates/quick_statement.h"
#include "core/outcomes/shared/three_rates/rate_function_difference.h"

#include <gtest/gtest.h>

#include <random>

namespace midcourse {
namespace {

/// The rates of a random table of 30 to 1,000 patients under Jeffreys's prior.
BetaTriple randomShapes(std::mt19937& random) {
    const auto uniform = [&] { return (random() + 0.5) / (std::mt19937::max() + 1.0); };
    const double patients = 30 * std::pow(1000 / 30.0, uniform());
    std::array<double, 4> cells{};
    double total = 0;
    for (double& cell : cells)
        total += cell = -std::log(uniform());
    for (double& cell : cells)
        cell = std::round(patients * cell / total) + 0.5;
    return {{{cells[0] + cells[1], cells[2] + cells[3]}, {cells[0], cells[1]}, {cells[2], cells[3]}}};
}

std::array<RateFunction, 2> implicationAndEquivalence() {
    const TrilinearFraction implication{
        trilinear([](double row, double own, double other) { return (1 - row) * (other - own); }),
        trilinear([](double row, double own, double other) { return row * own + (1 - row) * other; })};
    const TrilinearFraction converse{
        trilinear([](double row, double own, double other) { return row * (other - own); }),
        trilinear([](double row, double own, double other) { return row * (1 - own) + (1 - row) * (1 - other); })};
    return {{{{implication}, {-infinity, 1}}, {{implication, converse}, {-infinity, 1}}}};
}

constexpr std::array guarantees{0.025, 0.1, 0.8, 0.95, 0.995};

TEST(QuickStatement, ADifferenceIsClearOnlyOnTheSideWhereItsIntegralIs) {
    const auto functions = implicationAndEquivalence();
    std::mt19937 random(6);
    int clear = 0;
    for (int table = 0; table < 400; ++table) {
        const double level = guarantees[table % guarantees.size()];
        const std::array<RateFunctionLaw, 2> arms{
            {{functions[0], randomShapes(random)}, {functions[0], randomShapes(random)}}};
        const Normal rough = roughDifference(arms);
        // The first clear cut on each side is the hardest.
        for (const double way : {-1, 1})
            for (int step = 0; step < 40; ++step) {
                const double cut = rough.mean + (way * step / 20 - normalQuantile(level)) * rough.sd;
                if (const auto above = clearlyAbove(arms, cut, level)) {
                    EXPECT_EQ(*above, quickDifferenceAbove(arms, cut, 4) >= level) << table << " " << step;
                    ++clear;
                    break;
                }
            }
    }
    EXPECT_GT(clear, 400);
}

TEST(QuickStatement, IsWithinItsErrorOfTheFullIntegralAtTheGuarantee) {
    const auto functions = implicationAndEquivalence();
    std::mt19937 random(5);
    for (int table = 0; table < 60; ++table) {
        const double guarantee = guarantees[table % guarantees.size()];
        const RateFunctionLaw law(functions[table % 2], randomShapes(random));
        const RateFunctionDistribution full({{1, law}}, {});
        const QuickStatement one = quickStatement({{1, law}}, full.quantile(1 - guarantee), guarantee);
        EXPECT_NEAR(one.above, guarantee, one.error) << table;
        if (table % 7 == 0) {
            const RateFunctionLaw other(law.function(), randomShapes(random));
            const RateFunctionDifference difference({full, RateFunctionDistribution({{1, other}}, {})});
            const QuickStatement two =
                quickDifferenceStatement({law, other}, difference.quantile(1 - guarantee), guarantee);
            EXPECT_NEAR(two.above, guarantee, two.error) << table;
            const QuickStatement finer =
                finerDifferenceStatement({law, other}, difference.quantile(1 - guarantee), guarantee);
            EXPECT_NEAR(finer.above, guarantee, finer.error + std::min(guarantee, 1 - guarantee) / 20) << table;
        }
    }
}

} // namespace
} // namespace midcourse
