#include "core/decision/results.h"
#include "core/design/judge.h"
#include "core/model/family.h"
#include "core/numerics/roots.h"
#include "core/outcomes/ordinal/level_odds.h"
#include "core/outcomes/shared/scores/cases.h"
#include "tests/core/regression/adjusted_support.h"

// Predictions and design figures of an adjusted analysis, beside simulated patients whose model is fitted afresh.
namespace midcourse {
namespace {

/// Under the vague prior, by the peak and its curvature.
bool showsBenefit(const Regression& fit) {
    const Normal peak = fit.peakUnder({0, 2});
    return peak.mean / peak.sd > normalQuantile(0.975);
}

const std::string effective = R"("conclusions": [{"name": "Effective", "above": 1, "guarantee": 0.975}], )";

void addPatient(RegressionRows& rows, double x, int outcome) {
    rows.arm.push_back(static_cast<int>(rows.arm.size() % 2));
    rows.columns[0].push_back(x);
    rows.outcome.push_back(outcome);
}

void expectAsSimulated(double found, int hits, int trials, double slack) {
    const double share = 1.0 * hits / trials;
    EXPECT_NEAR(found, share, slack + 3 * std::sqrt(share * (1 - share) / trials));
}

TEST(AdjustedFuture, IsPredictedAsRefittingWithCovariatesDrawnFromThoseSeen) {
    const Trial trial =
        *imported(logisticWith("ratio", effective + R"("plan": [[200, 200]], "adjust": {"numbers": ["x"]})"),
                  logisticTable(200, 0.5, 1.2, 3))
             .trial;
    const RegressionRows now = casesOf(trial.endpoints[0], *trial.looks[0].find("Outcome")).rows;
    Random random(4, 0, 0);
    std::array<double, 3> truth{-1, 0.5, 1.2};
    const auto chanceOf = [](const std::array<double, 3>& at, std::size_t patient, double x) {
        return expit(at[0] + at[1] * (patient % 2 == 0 ? 0.5 : -0.5) + at[2] * x);
    };
    const auto logPosterior = [&](const std::array<double, 3>& at) {
        double sum = -(square(at[0] / 10) + square(at[1] / 2) + square(at[2] / 2.5)) / 2;
        for (std::size_t i = 0; i < now.arm.size(); ++i)
            sum += std::log(std::abs(1 - now.outcome[i] - chanceOf(at, i, now.columns[0][i])));
        return sum;
    };
    constexpr int futures = 2000;
    int concluded = 0;
    double height = logPosterior(truth);
    for (int future = 0; future < futures; ++future) {
        // Metropolis's walk, thinned until its draws are nearly independent.
        for (int step = 0; step < 25; ++step) {
            const std::array tried{truth[0] + 0.25 * random.normal(), truth[1] + 0.45 * random.normal(),
                                   truth[2] + 0.3 * random.normal()};
            if (const double other = logPosterior(tried); other - height > -random.exponential())
                std::tie(truth, height) = std::pair(tried, other);
        }
        RegressionRows rows = now;
        while (rows.arm.size() < 400) {
            const double x = now.columns[0][random() % now.arm.size()];
            addPatient(rows, x, random.uniform() < chanceOf(truth, rows.arm.size(), x) ? 1 : 0);
        }
        concluded += showsBenefit(*logisticRegression(rows, Standardised::None)) ? 1 : 0;
    }
    const double predicted = EndpointResults(trial, 0, {}).prior(0).conclusions[0].predictive->value;
    EXPECT_TRUE(predicted > 0.1 && predicted < 0.9) << predicted;
    expectAsSimulated(predicted, concluded, futures, 0.01);
}

double powerOf(const Trial& trial, const Truth& truth) {
    const TrialDesign design = TrialDesign::alone(trial, 0);
    return Judge(design)(worldAt(design, {nullptr, truth}), {.simulation = {.trials = 10'000}}).success;
}

TEST(AdjustedFuture, ALogisticDesignHasThePowerOfPatientsWithCovariates) {
    // Half of the patients have a risk of 10% on the control and half of 60%, and the odds ratio is 2 in each.
    const std::array<double, 2> low{2.0 / 11, 0.1};
    const std::array<double, 2> high{0.75, 0.6};
    Trial trial = logisticWith("odds_ratio", effective + R"("plan": [[150, 150]], "adjust": {"numbers": ["x"]})");
    const double mean = (low[0] + low[1] + high[0] + high[1]) / 4;
    trial.endpoints[0].adjust.explained = square((high[0] + high[1]) / 2 - mean) / (mean * (1 - mean));
    constexpr int trials = 4000;
    int concluded = 0;
    Random random(5, 0, 0);
    for (int i = 0; i < trials; ++i) {
        RegressionRows rows{.columns = {{}}};
        while (rows.arm.size() < 300) {
            const bool frail = random.uniform() < 0.5;
            addPatient(rows, frail ? 1 : -1, random.uniform() < (frail ? high : low)[rows.arm.size() % 2] ? 1 : 0);
        }
        concluded += showsBenefit(*logisticRegression(rows, Standardised::None)) ? 1 : 0;
    }
    expectAsSimulated(powerOf(trial, {(low[0] + high[0]) / 2, (low[1] + high[1]) / 2}), concluded, trials, 0.01);
    EXPECT_NEAR(powerOf(trial, {0.35, 0.35}), 0.025, 0.005);
}

TEST(AdjustedFuture, AnOrdinalDesignHasThePowerOfPatientsWithCovariates) {
    constexpr int trials = 3000;
    constexpr double slope = 1.1;
    const auto levelOf = [](double latent) {
        return (latent > -1.3 ? 1 : 0) + (latent > 0 ? 1 : 0) + (latent > 1.3 ? 1 : 0);
    };
    Random random(6, 0, 0);
    int concluded = 0;
    for (int i = 0; i < trials; ++i) {
        RegressionRows rows{.columns = {{}}};
        while (rows.arm.size() < 200) {
            const double x = random.uniform() < 0.5 ? 1 : -1;
            addPatient(rows, x,
                       levelOf(logit(random.uniform()) + slope * x + (rows.arm.size() % 2 == 0 ? std::log(2) : 0)));
        }
        concluded += showsBenefit(*proportionalOddsRegression(rows, 4)) ? 1 : 0;
    }
    // The shares are symmetric, and so are the two groups' mean ranks.
    const std::array ends{0.0, expit(-1.3 - slope), expit(-slope), expit(1.3 - slope), 1.0};
    std::array<double, 4> shares{};
    double meanRank = 0;
    double variance = 0;
    double before = 0;
    for (std::size_t level = 0; level < 4; ++level) {
        shares[level] = (ends[level + 1] - ends[level] + ends[4 - level] - ends[3 - level]) / 2;
        const double rank = before + shares[level] / 2 - 0.5;
        meanRank += (ends[level + 1] - ends[level]) * rank;
        variance += shares[level] * square(rank);
        before += shares[level];
    }
    Trial trial = trialWith(
        2, vagueEffect + effective +
               R"("type": "ordinal", "measure": "odds_ratio", "levels": ["a", "b", "c", "d"], "plan": [[100, 100]],
        "adjust": {"numbers": ["x"]}, "planning_shares": [)" +
               exactText(shares[0]) + "," + exactText(shares[1]) + "," + exactText(shares[2]) + "," +
               exactText(shares[3]) + "]");
    trial.endpoints[0].adjust.explained = square(meanRank) / variance;
    expectAsSimulated(powerOf(trial, {2}), concluded, trials, 0.01);
    EXPECT_NEAR(informationAfterAdjusting({0.3, 0.7}, 0.4), 0.6, 1e-3);
}

TEST(AdjustedFuture, ALinearDesignHasThePowerOfItsResidualSpread) {
    const std::string keys =
        R"("type": "normal", "measure": "difference", "priors": [{"name": "Reference"}], "plan": [[64, 64]],
        "conclusions": [{"name": "Effective", "above": 0, "guarantee": 0.975}], "planning_sd": 12.5,
        "adjust": {"numbers": ["x"], "explained": 0.36, "coefficients": 0})";
    // Cohen's (1988) half a standard deviation, with 64 in each arm.
    EXPECT_NEAR(powerOf(trialWith(2, keys), {5}), 0.8015, 0.001);
}

} // namespace
} // namespace midcourse
