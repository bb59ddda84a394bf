#include "core/numerics/random.h"
#include "core/numerics/special.h"
#include "core/outcomes/ordinal/mean_score_model.h"
#include "core/outcomes/ordinal/odds_model.h"
#include "tests/core/ordinal/ordinal_support.h"

#include <boost/math/distributions/beta.hpp>

namespace midcourse {
namespace {

ByLevel drawnShares(const ByLevel& shapes, Random& random) {
    ByLevel shares;
    double left = 1;
    for (const double* shape = shapes.begin(); shape != shapes.end(); ++shape) {
        const double rest = std::accumulate(shape + 1, shapes.end(), 0.0);
        shares.push_back(rest > 0 ? left * random.beta(*shape, rest) : left);
        left -= shares[shares.size() - 1];
    }
    return shares;
}

ByLevel withPatients(ByLevel counts, const ByLevel& shares, int patients, Random& random) {
    for (std::size_t level = 0; level < shares.size(); ++level) {
        const double rest = std::accumulate(shares.begin() + level, shares.end(), 0.0);
        const int here = patients > 0 ? random.binomial(patients, shares[level] / rest) : 0;
        counts[level] += here;
        patients -= here;
    }
    return counts;
}

Data dataWith(const LevelTable& counts, std::size_t arms = 2) {
    Data data;
    for (std::size_t arm = 0; arm < arms; ++arm)
        std::ranges::transform(counts[arm], std::back_inserter(partOf<LevelCounts>(data).counts.emplace_back()),
                               [](double count) { return static_cast<int>(count); });
    return data;
}

// R 4: MASS::polr, and wilcox.test with no correction.
TEST(LevelOdds, AgreeWithRsAnalysisOfStreptomycin) {
    const OddsFit fit = *fitOdds(streptomycinCounts);
    EXPECT_NEAR(fit.logOdds.mean, 1.692768, 1e-4);
    EXPECT_NEAR(fit.logOdds.sd, 0.375103, 0.005); // from the expected information, where R's is the observed
    EXPECT_NEAR(fit.logLikelihood, -167.932974, 1e-6);
    EXPECT_NEAR(*proportionalOddsP(streptomycinCounts), 0.0569867, 1e-6);
    const PatientPairs pairs = pairsOf(streptomycinCounts);
    EXPECT_NEAR(pairs.later, 0.679020979, 1e-9);
    EXPECT_NEAR(pairs.tied, 0.139860140, 1e-9);
    EXPECT_NEAR(pairs.error, 0.046623901, 1e-9);
    const Trial trial = trialWith(2, oddsKeys);
    EXPECT_NEAR(makeModel(trial, trial.endpoints[0])->pValue({Side::Above, 1}, dataWith(streptomycinCounts)),
                2.737465656e-6, 1e-12);
}

TEST(LevelOdds, TwoLevelsGiveTheCrossProductAndEmptyOnesChangeNothing) {
    const LevelTable counts{{{0, 12, 0, 30}, {0, 25, 0, 9}}};
    const double error = std::sqrt(1 / 12.0 + 1 / 30.0 + 1 / 25.0 + 1 / 9.0);
    for (const Normal found : {fitOdds(counts)->logOdds, splitLogOdds(counts, 1)}) {
        EXPECT_NEAR(found.mean, std::log(30 * 25 / (12 * 9.0)), 1e-6);
        EXPECT_NEAR(found.sd, error, 1e-3);
    }
    EXPECT_FALSE(proportionalOddsP(counts));
    EXPECT_FALSE(fitOdds({{{0, 2, 5}, {6, 1, 0}}}));
}

TEST(LevelOdds, ShiftedSharesHaveTheOddsRatioAtEverySplit) {
    const ByLevel control = sharesOf(streptomycinCounts[1]);
    const LevelTable shares{shiftedShares(control, 0.7), control};
    for (std::size_t level = 0; level < 5; ++level)
        EXPECT_NEAR(splitLogOdds(shares, level).mean, 0.7, 1e-12);
}

TEST(MeanScore, OnTwoLevelsIsABetaEvenFarOutAndWithNearlyAllAtOne) {
    for (const auto& [low, high] :
         {std::pair(0.5, 0.5), {3.5, 7.5}, {400.25, 0.25}, {0.02, 30.0}, {60'000.0, 9'000.0}}) {
        const MeanScoreCurve curve({low, high}, {2, 12});
        const boost::math::beta_distribution<> share(high, low);
        for (const double tail : {1e-4, 0.025, 0.5, 0.9, 0.9999})
            if (const double x = quantile(share, tail); x > 1e-9 && x < 1 - 1e-9) {
                EXPECT_NEAR(curve.tails(2 + 10 * x).below, tail, std::min(1e-4, 0.01 * std::min(tail, 1 - tail)))
                    << low << " " << high;
            }
    }
}

TEST(MeanScore, ADifferenceAgreesWithDrawsOfTheShares) {
    constexpr int draws = 20'000;
    const ByLevel scores{0, 1, 3, -2, 8, 10};
    const ByLevel scant = ByLevel::filled(6, 1 / 6.0);
    ByLevel nearlyAllAtOne = scant;
    nearlyAllAtOne[2] += 200;
    Random random(1, 0, 0);
    for (const LevelTable& shapes :
         {streptomycinCounts, LevelTable{scant, scant}, LevelTable{nearlyAllAtOne, nearlyAllAtOne}}) {
        const auto found = meanScoreDistribution(std::make_shared<MeanScoreCurve>(shapes[0], scores),
                                                 std::make_shared<MeanScoreCurve>(shapes[1], scores));
        std::vector<double> values(draws);
        for (double& value : values) {
            value = ScoreMoments(drawnShares(shapes[0], random), scores).mean;
            value -= ScoreMoments(drawnShares(shapes[1], random), scores).mean;
        }
        std::ranges::sort(values);
        for (const double tail : {0.005, 0.1, 0.4, 0.8, 0.99})
            EXPECT_NEAR(found->tails(values[static_cast<std::size_t>(tail * draws)]).below, tail,
                        4 * std::sqrt(tail * (1 - tail) / draws))
                << shapes[0][2];
    }
}

TEST(MeanScore, ItsTestIsWelchs) {
    const Trial trial = trialWith(2, scoreKeys);
    EXPECT_NEAR(makeModel(trial, trial.endpoints[0])->pValue({Side::Above, 2}, dataWith(streptomycinCounts)),
                0.04063694574, 1e-9);
}

TEST(MeanScore, TiltedSharesHaveTheMeanThatWasAsked) {
    const ByLevel scores{0, 1, 3, -2, 8, 10};
    for (const double mean : {-1.9, 0.0, 4.0, 9.99})
        EXPECT_NEAR(ScoreMoments(tiltedShares(sharesOf(streptomycinCounts[1]), scores, mean), scores).mean, mean, 1e-7);
}

// Simulation-based calibration: the truth's place in the posterior is uniform, however few the patients.
TEST(Ordinal, PosteriorsAreCalibrated) {
    constexpr int trials = 200;
    for (const std::string& keys : {oddsKeys, scoreKeys}) {
        const Trial trial = trialWith(2, keys);
        const auto model = makeModel(trial, trial.endpoints[0]);
        const ByLevel scores{0, 1, 3, 5, 8, 10};
        Random random(2, 0, 0);
        std::vector<double> places(trials);
        for (double& place : places) {
            LevelTable shares;
            double truth = 0;
            if (keys == oddsKeys) {
                const ByLevel centre = drawnShares(ByLevel::filled(6, 1 / 6.0), random);
                const double logOdds = random.normal();
                shares = {shiftedShares(centre, logOdds / 2), shiftedShares(centre, -logOdds / 2)};
                truth = std::exp(logOdds);
            } else {
                shares = {drawnShares(ByLevel::filled(6, 0.5), random), drawnShares(ByLevel::filled(6, 0.5), random)};
                truth = ScoreMoments(shares[0], scores).mean - ScoreMoments(shares[1], scores).mean;
            }
            const LevelTable counts{withPatients(ByLevel::filled(6), shares[0], 25, random),
                                    withPatients(ByLevel::filled(6), shares[1], 12, random)};
            place = model->statement(trial.endpoints[0].priors[0], dataWith(counts), truth).below;
        }
        std::ranges::sort(places);
        for (int i = 0; i < trials; ++i)
            ASSERT_NEAR(places[i], (i + 0.5) / trials, 1.63 / std::sqrt(trials)) << keys; // Kolmogorov's bound at 1%
    }
}

TEST(Ordinal, APredictedMeanScoreAgreesWithCompletedTrials) {
    constexpr int trials = 10'000;
    const LevelTable now{{{1, 2, 2, 4, 9, 22}, {3, 2, 3, 5, 10, 13}}};
    for (const int arms : {1, 2}) {
        Trial trial = trialWith(2, scoreKeys);
        trial.arms.resize(arms);
        trial.endpoints[0].measure = arms == 1 ? Measure::Mean : Measure::Difference;
        const Prior& prior = trial.endpoints[0].priors[0];
        const MeanScoreModel model(trial, trial.endpoints[0]);
        const Size end = arms == 1 ? Size{100} : Size{100, 80};
        for (const bool byTest : {false, true}) {
            const Claim claim{Side::Above, arms == 1 ? 7.0 : 0.0, &prior, byTest, byTest ? 0.025 : 0.975};
            Random random(3, 0, 0);
            double concluded = 0;
            for (int i = 0; i < trials; ++i) {
                LevelTable last = now;
                for (int arm = 0; arm < arms; ++arm)
                    last[arm] = withPatients(now[arm], drawnShares(model.shapesOf(&prior, now)[arm], random),
                                             end[arm] - static_cast<int>(now[arm].total()), random);
                concluded += (byTest ? model.testP(claim, last) <= 0.025
                                     : model.cumulantsOf(model.shapesOf(&prior, last)).scoreAbove(claim.cut) >=
                                           normalQuantile(0.975))
                                 ? 1
                                 : 0;
            }
            EXPECT_NEAR(model.predict(claim, dataWith(now, arms), {&prior}, end).value, concluded / trials, 0.02)
                << arms << " " << byTest;
        }
    }
}

TEST(Ordinal, ConditionalPowerForAnOddsRatioAgreesWithCompletedTrials) {
    constexpr int trials = 10'000;
    const Trial trial = trialWith(2, oddsKeys);
    const auto model = makeModel(trial, trial.endpoints[0]);
    const LevelTable now{{{9, 6, 10, 4, 14, 12}, {13, 7, 11, 4, 11, 8}}};
    const ByLevel control = sharesOf(now[1]);
    for (const double truth : {1.0, 1.5, 2.0}) {
        Random random(4, 0, 0);
        double concluded = 0;
        for (int i = 0; i < trials; ++i) {
            const Score last = rankScore({withPatients(now[0], shiftedShares(control, std::log(truth)), 95, random),
                                          withPatients(now[1], control, 66, random)});
            concluded += last.slope / std::sqrt(last.information) >= normalQuantile(0.975) ? 1 : 0;
        }
        EXPECT_NEAR(
            model->predict({Side::Above, 1, nullptr, true, 0.025}, dataWith(now), {nullptr, {truth}}, {150, 120}).value,
            concluded / trials, 0.02)
            << truth;
    }
}

} // namespace
} // namespace midcourse
