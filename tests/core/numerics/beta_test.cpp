#include "core/numerics/count_mass.h"
#include "core/numerics/elicit.h"
#include "core/numerics/rate_distribution.h"
#include "core/numerics/rough_ranks.h"
#include "core/numerics/special.h"
#include "core/outcomes/shared/counts/beta_contrast.h"
#include "core/outcomes/shared/counts/contrast_walk.h"

#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_real_distribution.hpp>
#include <gtest/gtest.h>

namespace midcourse {
namespace {

class Draws {
public:
    double uniform(double low, double high) { return boost::random::uniform_real_distribution<>(low, high)(engine_); }
    double logUniform(double low, double high) { return std::exp(uniform(std::log(low), std::log(high))); }
    Beta beta(double low, double high) { return {logUniform(low, high), logUniform(low, high)}; }

private:
    boost::random::mt19937 engine_{2026};
};

constexpr std::array contrasts{Contrast::Difference, Contrast::Ratio, Contrast::OddsRatio};

TEST(Beta, TailsAgreeWithBoostFromTinyShapesToHugeOnes) {
    Draws draws;
    for (int i = 0; i < 2000; ++i) {
        const Beta beta = draws.beta(1e-3, 2e5);
        const double x = std::clamp(beta.mean() + draws.uniform(-12, 12) * std::sqrt(beta.variance()), 1e-9, 1 - 1e-9);
        const Tails tails = betaTails(beta, UnitPoint::at(x));
        const double below = boost::math::ibeta(beta.a, beta.b, x);
        const double above = boost::math::ibetac(beta.a, beta.b, x);
        ASSERT_NEAR(tails.below, below, 1e-9 * below + 1e-290) << beta.a << ' ' << beta.b << ' ' << x;
        ASSERT_NEAR(tails.above, above, 1e-9 * above + 1e-290) << beta.a << ' ' << beta.b << ' ' << x;
    }
}

TEST(Beta, QuantilesInvertBoostsDistributionFunction) {
    Draws draws;
    for (int i = 0; i < 500; ++i) {
        const Beta beta{draws.logUniform(0.05, 1e5), draws.logUniform(0.5, 1e5)};
        const double probability = draws.uniform(0.001, 0.9);
        ASSERT_NEAR(boost::math::ibeta(beta.a, beta.b, RateDistribution(BetaMixture{{1, beta}}).quantile(probability)),
                    probability, 1e-8);
    }
}

TEST(Beta, HighestDensityIntervalsMatchLecoutre) {
    const auto rate = RateDistribution(BetaMixture{{1, {32.5, 27.5}}}).highestDensity(0.95);
    ASSERT_EQ(rate.size(), 1U);
    EXPECT_NEAR(rate[0].low, 0.4167, 5e-5);
    EXPECT_NEAR(rate[0].high, 0.6658, 1e-4);
    const auto odds = RateDistribution(BetaMixture{{1, {32.5, 27.5}}}, 1).highestDensity(0.95);
    EXPECT_NEAR(odds[0].low, 0.6522, 5e-5);
    EXPECT_NEAR(odds[0].high, 1.8817, 5e-5);
}

TEST(Beta, HighestDensitySetsReachTheEndsWhereTheDensityDoes) {
    const auto falling = RateDistribution(BetaMixture{{1, {1, 11}}}).highestDensity(0.95);
    EXPECT_EQ(falling[0].low, 0);
    EXPECT_NEAR(falling[0].high, 1 - std::pow(0.05, 1. / 11), 1e-9);
    const auto arcsine = RateDistribution(BetaMixture{{1, {0.5, 0.5}}}).highestDensity(0.5);
    ASSERT_EQ(arcsine.size(), 2U);
    EXPECT_NEAR(arcsine[0].high, square(std::sin(std::acos(-1) / 8)), 1e-8);
    EXPECT_EQ(arcsine[1].high, 1);
}

TEST(Beta, TwoPeaksGiveTwoMirroredPieces) {
    const RateDistribution peaks({{0.5, {21, 81}}, {0.5, {81, 21}}});
    const auto pieces = peaks.highestDensity(0.95);
    ASSERT_EQ(pieces.size(), 2U);
    EXPECT_NEAR(pieces[0].low, 1 - pieces[1].high, 1e-8);
    EXPECT_NEAR(boost::math::ibeta(21, 81, pieces[0].high) - boost::math::ibeta(21, 81, pieces[0].low), 0.95, 1e-8);
}

TEST(Beta, ZeroShapesCountAsTheirLimits) {
    const RateDistribution atZero(updated({{1, {0, 1}}}, 0, 20));
    EXPECT_FALSE(atZero.proper());
    EXPECT_EQ(atZero.quantile(0.975), 0);
    EXPECT_EQ(atZero.tails(0.01).above, 0);
    EXPECT_THROW(updated({{1, {0, 0}}}, 0, 0), NoResult);
    // A point mass at 0 gives no events with probability 1, and a uniform rate with probability 1/4.
    EXPECT_NEAR(updated({{1, {0, 1}}, {1, {1, 1}}}, 0, 3)[0].weight, 0.8, 1e-14);
    EXPECT_EQ(updated({{1, {0, 1}}, {1, {1, 1}}}, 1, 3)[0].weight, 0);
}

TEST(Beta, EffectiveSizeOfAMixtureMatchesThePublishedRatio) {
    EXPECT_NEAR(*effectiveSize({{0.63, {7.3, 15.9}}, {0.37, {1.1, 1.3}}}), 10.2613, 5e-5);
    EXPECT_EQ(*effectiveSize({{1, {7, 3}}}), 10);
}

TEST(CountMass, BetaBinomialMatchesItsFormula) {
    Draws draws;
    for (int i = 0; i < 100; ++i) {
        const Beta beta = draws.beta(0.01, 100);
        const int n = static_cast<int>(draws.uniform(1, 150));
        const CountMass count = betaBinomialMass(n, {{1, beta}});
        for (int k = 0; k <= n; ++k)
            ASSERT_NEAR(count.at(k),
                        boost::math::beta(beta.a + k, beta.b + n - k) / boost::math::beta(beta.a, beta.b) / (n + 1) /
                            boost::math::beta(k + 1., n - k + 1.),
                        1e-12);
    }
}

TEST(BetaContrast, AgreesWithIntegrationOverQuantiles) {
    Draws draws;
    for (int i = 0; i < 30; ++i) {
        const Contrast contrast = contrasts[i % 3];
        const Beta first = draws.beta(2, 300);
        const Beta second = draws.beta(2, 300);
        const double value = contrastOf(
            contrast, std::clamp(first.mean() + draws.uniform(-2, 2) * std::sqrt(first.variance()), 0.001, 0.999),
            second.mean());
        const auto above = [&](double z) {
            const double rate = boost::math::ibeta_inv(second.a, second.b, normalTails(z).below);
            return normalDensity(z) *
                   boost::math::ibetac(first.a, first.b, std::min(firstRateFor(contrast, value, rate), 1.0));
        };
        ASSERT_NEAR(contrastTails(contrast, value, first, second).above,
                    (boost::math::quadrature::gauss_kronrod<double, 31>::integrate(above, -7.5, 7.5, 9, 1e-10)), 1e-8)
            << i;
    }
}

TEST(BetaContrast, TinyAndHugeShapesMatchClosedForms) {
    // For X ~ Beta(a, 1) and Y ~ Beta(c, 1), P(X / Y < r) = r^a c / (a + c) where r is at most 1.
    for (const double a : {1e-6, 0.001, 0.05, 0.5, 3.0, 1e5})
        for (const double c : {1e-6, 0.001, 0.5, 40.0, 1e5})
            for (const double ratio : {1e-30, 0.3, 0.99999, 1.0}) {
                const double expected = std::pow(ratio, a) * c / (a + c);
                EXPECT_NEAR(contrastTails(Contrast::Ratio, ratio, {a, 1}, {c, 1}).below, expected,
                            1e-9 * expected + 1e-250)
                    << a << ' ' << c << ' ' << ratio;
            }
    EXPECT_NEAR(contrastTails(Contrast::Difference, 0.25, {1, 1}, {1, 1}).above, square(0.75) / 2, 1e-13);
    EXPECT_NEAR(contrastTails(Contrast::Difference, 0, {0.001, 50.001}, {0.001, 50.001}).above, 0.5, 1e-11);
}

TEST(BetaContrast, SwappingArmsOrOutcomesMirrorsTheResult) {
    Draws draws;
    for (int i = 0; i < 1000; ++i) {
        const Beta first = draws.beta(1e-3, 1e5);
        const Beta second = draws.beta(1e-3, 1e5);
        const double spread = std::sqrt(first.variance() + second.variance());
        const double gap =
            i % 4 == 0 ? draws.logUniform(1e-12, 0.5)
                       : std::clamp(first.mean() - second.mean() + draws.uniform(-2, 2) * spread, -0.999, 0.999);
        // X - Y > d and (1 - Y) - (1 - X) > d are one event, integrated over different ends.
        const double above = contrastTails(Contrast::Difference, gap, first, second).above;
        ASSERT_NEAR(contrastTails(Contrast::Difference, gap, {second.b, second.a}, {first.b, first.a}).above, above,
                    1e-9)
            << i;
        const double equal = contrastTails(Contrast::Difference, 0, first, second).above;
        ASSERT_NEAR(contrastTails(Contrast::OddsRatio, 1 + 1e-13, second, first).below, equal, 1e-9) << i;
    }
}

TEST(BetaContrast, DensityIsTheSlopeOfTheTails) {
    for (const Contrast contrast : contrasts) {
        const BetaContrast effect(contrast, {{0.4, {3.5, 9}}, {0.6, {30, 20}}}, {{1, {0.5, 12.5}}});
        const double x = effect.quantile(0.4);
        const double step = 1e-5 * std::abs(x);
        EXPECT_NEAR(effect.density(x), (effect.tails(x + step).below - effect.tails(x - step).below) / (2 * step),
                    1e-6 * effect.density(x));
    }
}

TEST(ContrastWalk, StepsAgreeWithFreshIntegrals) {
    Draws draws;
    for (const Contrast contrast : contrasts)
        for (const double margin : {0.0, 0.07, -0.2})
            for (const int n : {12, 400}) {
                const double value = contrast == Contrast::Difference ? margin : std::exp(margin);
                ContrastWalk walk(contrast, value);
                std::array<int, 2> events{};
                for (int step = 0; step < 150; ++step) {
                    for (int& count : events)
                        count = std::clamp(count + static_cast<int>(draws.uniform(-2, 3 + n / 100.0)), 0, n);
                    const Beta first{events[0] + 0.5, n - events[0] + 0.5};
                    const Beta second{events[1] + 1.3, n - events[1] + 0.5};
                    ASSERT_NEAR(walk.above(first, second), contrastTails(contrast, value, first, second).above, 1e-10)
                        << n << ' ' << value;
                }
            }
}

TEST(Elicit, PriorsSayWhatWasStated) {
    const Beta quantiles = betaFromQuantiles({0.2, 0.55}, {0.05, 0.9});
    EXPECT_NEAR(boost::math::ibeta(quantiles.a, quantiles.b, 0.2), 0.05, 1e-8);
    EXPECT_NEAR(boost::math::ibeta(quantiles.a, quantiles.b, 0.55), 0.9, 1e-8);
    // Under a uniform rate each of the 20 counts among 19 patients has probability 1/20.
    const Beta counts = betaFromExpectedCounts(19, {1, 18}, 0.9);
    EXPECT_NEAR(counts.a, 1, 1e-6);
    EXPECT_NEAR(counts.b, 1, 1e-6);
    EXPECT_THROW(betaFromExpectedCounts(100, {50, 51}, 0.9), NoResult);
    EXPECT_EQ(betaFromPilot(8, 10, 0.5), (Beta{4.5, 1.5}));
    const Beta share = shareFromRatio(1, 3, 2);
    EXPECT_NEAR(boost::math::ibeta(share.a, share.b, 2. / 3), 0.5, 1e-9);
    EXPECT_NEAR(normalFromTail(0, std::log(0.5), 0.05).sd, 0.4214, 1e-4);
    EXPECT_NEAR(pooled<Beta>({{3, {{1, {1, 2}}}}, {1, {{2, {3, 4}}, {2, {5, 6}}}}})[2].weight, 0.125, 1e-15);
}

TEST(LogOdds, IsClearOnlyOnTheSideWhereItsIntegralIs) {
    boost::random::mt19937 random(9);
    const auto shape = [&] { return 4 * std::pow(100, boost::random::uniform_real_distribution<>()(random)); };
    const std::array levels{1e-4, 0.01, 0.2, 0.5, 0.9, 0.975, 0.9995};
    for (std::size_t i = 0; i < 350; ++i) {
        const Beta first{shape(), shape()};
        const Beta second{shape(), shape()};
        const double level = levels[i % levels.size()];
        for (const bool above : {false, true}) {
            // The clear cut that is nearest to the quantile is the hardest.
            Range cuts{-30, 30};
            while (cuts.width() > 1e-6) {
                const double middle = (cuts.low + cuts.high) / 2;
                ((logOddsClearlyAbove(first, second, middle, level) == above) == above ? cuts.low : cuts.high) = middle;
            }
            const double cut = std::exp(above ? cuts.low : cuts.high);
            const double probability = contrastTails(Contrast::OddsRatio, cut, first, second).above;
            EXPECT_EQ(probability >= level, above) << i;
            // It is of use only if the doubtful cuts are few.
            EXPECT_NEAR(normalQuantile(probability), normalQuantile(level), 0.3 + square(normalQuantile(level)) / 10)
                << i;
        }
    }
}

} // namespace
} // namespace midcourse
