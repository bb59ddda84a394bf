#include "core/numerics/random.h"
#include "core/numerics/special.h"
#include "core/outcomes/shared/regression/regression.h"
#include "tests/core/support.h"

#include <numeric>

namespace midcourse {
namespace {

constexpr double columnSd = 2.5;

double logNormalHeight(double x, double sd) {
    return -square(x / sd) / 2;
}

/// Brute force: the mass at the middle of each cell of a grid, spread evenly over the values of a quantity there.
class GridTally {
public:
    void add(Range values, double logMass) { cells_.emplace_back(values, std::exp(logMass)); }
    void add(double value, double logMass) { add({value, value}, logMass); }
    double below(double cut) const {
        double under = 0;
        double all = 0;
        for (const auto& [values, mass] : cells_) {
            if (values.low < cut)
                under += values.high <= cut ? mass : mass * (cut - values.low) / values.width();
            all += mass;
        }
        return under / all;
    }

private:
    std::vector<std::pair<Range, double>> cells_;
};

std::vector<double> middles(double low, double high, double step) {
    std::vector<double> points(std::lround((high - low) / step));
    for (std::size_t i = 0; i < points.size(); ++i)
        points[i] = low + (static_cast<double>(i) + 0.5) * step;
    return points;
}

/// The stated accuracy is 0.003, and 5% of a tail. The grid's own tails are good to 1.5%.
void expectAsGrid(const Distribution& found, const GridTally& grid, double cut, double gridCut) {
    const double wanted = grid.below(gridCut);
    const double tail = std::min(wanted, 1 - wanted);
    ASSERT_GT(tail, 5e-5) << cut;
    EXPECT_NEAR(found.tails(cut).below, wanted, std::min(0.003, 0.065 * tail)) << cut;
}

/// Ten patients in a level of their own, and these events among the other 15 of each arm. The cuts are of the log odds
/// ratio, the difference and the ratio.
void expectLogisticAsGrid(std::array<double, 2> armEvents, const std::vector<double>& intercepts,
                          const std::array<std::vector<double>, 3>& cuts) {
    // Arm, column, patients and events.
    const std::array<std::array<double, 4>, 4> cells{
        {{0, 0.75, 5, 0}, {1, 0.75, 5, 0}, {0, -0.25, 15, armEvents[0]}, {1, -0.25, 15, armEvents[1]}}};
    RegressionRows rows{.columns = {{}}};
    for (const auto& [arm, column, patients, events] : cells)
        for (int i = 0; i < patients; ++i) {
            rows.arm.push_back(static_cast<int>(arm));
            rows.outcome.push_back(i < events ? 1 : 0);
            rows.columns[0].push_back(column);
        }
    GridTally effects;
    GridTally differences;
    GridTally ratios;
    for (const double slope : middles(-12, 8, 0.5))
        for (const double intercept : intercepts) {
            const auto risksAt = [&](double effect) {
                std::array<double, 2> risks{};
                for (const auto& [arm, column, patients, events] : cells)
                    risks[static_cast<std::size_t>(arm)] +=
                        expit(intercept + slope * column + effect * (0.5 - arm)) * patients / 20;
                return risks;
            };
            for (const double effect : middles(-8, 8, 0.1)) {
                double height =
                    logNormalHeight(effect, 2) + logNormalHeight(slope, columnSd) + logNormalHeight(intercept, 10);
                for (const auto& [arm, column, patients, events] : cells) {
                    const double logOdds = intercept + slope * column + effect * (0.5 - arm);
                    height += events * logOdds - patients * std::log1p(std::exp(logOdds));
                }
                const auto low = risksAt(effect - 0.05);
                const auto high = risksAt(effect + 0.05);
                effects.add(effect, height);
                differences.add({low[0] - low[1], high[0] - high[1]}, height);
                ratios.add({low[0] / low[1], high[0] / high[1]}, height);
            }
        }
    const NormalMixture prior{{1, {0, 2}}};
    const EffectPosterior odds(logisticRegression(rows, Standardised::None), prior);
    for (const double cut : cuts[0])
        expectAsGrid(odds, effects, std::exp(cut), cut);
    const auto difference = logisticRegression(rows, Standardised::Difference)->standardised(prior);
    for (const double cut : cuts[1])
        expectAsGrid(*difference, differences, cut, cut);
    const auto ratio = logisticRegression(rows, Standardised::Ratio)->standardised(prior);
    for (const double cut : cuts[2])
        expectAsGrid(*ratio, ratios, cut, cut);
}

TEST(Regression, LogisticAgreesWithAGridWhereALevelHasNoEvent) {
    expectLogisticAsGrid({1, 6}, middles(-8, 1, 0.125),
                         {{{-5.5, -3, -2, -1, 0, 1}, {-0.5, -0.3, -0.2, -0.1, 0}, {0.02, 0.1, 0.25, 0.5, 1}}});
}

TEST(Regression, LogisticAgreesWithAGridWhereEventsAreFew) {
    expectLogisticAsGrid({0, 2}, middles(-14, 0, 0.2),
                         {{{-3, -1, 1}, {-0.3, -0.1, -0.05, -0.02, -0.005, 0.01, 0.1}, {0.01, 0.1, 0.3, 2, 10}}});
}

TEST(Regression, LogisticAgreesWithAGridBeforeAnyEvent) {
    expectLogisticAsGrid({0, 0}, middles(-45, 0, 0.5),
                         {{{-3, 1}, {-0.1, -0.01, -1e-3, -1e-5, -1e-8, 1e-7, 1e-4, 0.05}, {0.01, 0.2, 3, 100}}});
}

TEST(Regression, ProportionalOddsAgreesWithAGridWhereALevelIsEmpty) {
    for (const std::array<double, 6>& counts : {std::array<double, 6>{1, 9, 0, 6, 4, 0}, {2, 0, 8, 7, 0, 3}}) {
        GridTally grid;
        // The logs of two levels' probabilities over the first's, in which the prior is the product of their cube
        // roots.
        for (const double second : middles(-30, 6, 0.5))
            for (const double third : middles(-30, 6, 0.5)) {
                const double total = 1 + std::exp(second) + std::exp(third);
                const double lower = -std::log(total - 1);
                const double upper = std::log1p(std::exp(second)) - third;
                for (const double effect : middles(-3, 7, 0.125)) {
                    double height = logNormalHeight(effect, 2) + (second + third) / 3 - std::log(total);
                    for (std::size_t arm = 0; arm < 2; ++arm) {
                        const double shift = effect * (0.5 - static_cast<double>(arm));
                        const std::array chances{expit(lower - shift), expit(upper - shift) - expit(lower - shift),
                                                 expit(shift - upper)};
                        for (std::size_t level = 0; level < 3; ++level)
                            if (counts[3 * arm + level] > 0)
                                height += counts[3 * arm + level] * std::log(std::max(chances[level], 0.0));
                    }
                    grid.add(effect, height);
                }
            }
        const RegressionRows rows{{0, 0, 0, 1, 1, 1}, {0, 1, 2, 0, 1, 2}, {counts.begin(), counts.end()}};
        const EffectPosterior found(proportionalOddsRegression(rows, 3), {{1, {0, 2}}});
        for (const double cut : {-1.0, 0.0, 1.0, 2.0, 3.0, 4.5})
            expectAsGrid(found, grid, std::exp(cut), cut);
    }
}

/// Straight from Efron's (1977) definition.
double partialLogLikelihood(const RegressionRows& rows, double effect, double slope) {
    std::vector<double> hazards(rows.arm.size());
    for (std::size_t i = 0; i < hazards.size(); ++i)
        hazards[i] = std::exp(effect * (0.5 - rows.arm[i]) + slope * rows.columns[0][i]);
    double sum = 0;
    for (std::size_t i = 0; i < hazards.size(); ++i) {
        double atRisk = 0;
        double tied = 0;
        double ties = 0;
        double before = 0;
        for (std::size_t j = 0; rows.outcome[i] == 1 && j < hazards.size(); ++j) {
            if (rows.stratum[j] != rows.stratum[i] || rows.value[j] < rows.value[i])
                continue;
            atRisk += hazards[j];
            if (rows.value[j] == rows.value[i] && rows.outcome[j] == 1) {
                tied += hazards[j];
                ties += 1;
                before += j < i ? 1 : 0;
            }
        }
        sum += rows.outcome[i] == 1 ? std::log(hazards[i] / (atRisk - tied * before / ties)) : 0;
    }
    return sum;
}

TEST(Regression, CoxAgreesWithAGridUnderTiesAndStrata) {
    RegressionRows rows{.columns = {{}}};
    Random random(2, 0, 0);
    for (int i = 0; i < 24; ++i) {
        const bool spared = i % 6 < 2; // a level with no event
        rows.arm.push_back(i % 2);
        rows.stratum.push_back(i / 9);
        rows.columns[0].push_back(spared ? 2.0 / 3 : -1.0 / 3);
        rows.value.push_back(std::ceil(random.exponential() * (i % 2 == 0 ? 4 : 2)));
        rows.outcome.push_back(!spared && random.uniform() < 0.8 ? 1 : 0);
    }
    GridTally grid;
    for (const double effect : middles(-5, 4, 0.05))
        for (const double slope : middles(-12, 3, 0.5))
            grid.add(effect, partialLogLikelihood(rows, effect, slope) + logNormalHeight(slope, columnSd) +
                                 std::log(std::exp(logNormalHeight(effect, 1)) +
                                          2 * std::exp(logNormalHeight(effect + 1, 0.5))));
    const EffectPosterior found(coxRegression(rows), {{0.5, {0, 1}}, {0.5, {-1, 0.5}}});
    for (const double cut : {-2.0, -1.0, -0.5, 0.0, 1.0})
        expectAsGrid(found, grid, std::exp(cut), cut);
}

TEST(Regression, LeastSquaresIsTheAnalysisOfCovariance) {
    // The drugs A and D of Snedecor and Cochran's leprosy trial: bacilli before and after.
    const std::vector<double> before{11, 8, 5, 14, 19, 6, 10, 6, 11, 3, 6, 6, 7, 8, 18, 8, 19, 8, 5, 15};
    RegressionRows rows{.value = {6, 0, 2, 8, 11, 4, 13, 1, 8, 0, 0, 2, 3, 1, 18, 4, 14, 9, 1, 9}, .columns = {before}};
    rows.arm.assign(10, 0);
    rows.arm.resize(20, 1);
    double xx = 0;
    double xy = 0;
    double yy = 0;
    for (std::size_t i = 0; i < 20; ++i) {
        const double x = before[i] - (i < 10 ? 9.3 : 10);
        const double y = rows.value[i] - (i < 10 ? 5.3 : 6.1);
        xx += x * x;
        xy += x * y;
        yy += y * y;
    }
    // A column that repeats another changes nothing.
    for (int copies = 0; copies < 2; ++copies, rows.columns.push_back(before)) {
        const LinearFit fit = linearRegression(rows);
        EXPECT_EQ(fit.df, 17);
        EXPECT_NEAR(fit.estimate, -0.8 + 0.7 * xy / xx, 1e-12);
        EXPECT_NEAR(fit.error, std::sqrt((yy - xy * xy / xx) / 17 * (0.2 + 0.49 / xx)), 1e-12);
    }
    EXPECT_EQ(redundancyOf(rows).repeats, (std::vector{false, true, true}));
    EXPECT_FALSE(redundancyOf(rows).tellsArm);
    rows.columns.emplace_back(rows.arm.begin(), rows.arm.end());
    EXPECT_TRUE(redundancyOf(rows).tellsArm);
    EXPECT_THROW(linearRegression(rows), NoResult);
}

TEST(Regression, NoAnswerDependsOnWhatWasAskedBefore) {
    const RegressionRows rows{{0, 0, 0, 1, 1, 1}, {0, 1, 2, 0, 1, 2}, {3, 8, 5, 7, 6, 1}};
    const auto first = proportionalOddsRegression(rows, 3);
    const auto second = proportionalOddsRegression(rows, 3);
    EXPECT_LT(second->logAt(-300), second->logAt(-6));
    EXPECT_EQ(first->logAt(0.3), second->logAt(0.3));
}

TEST(Regression, RoughTailsAreNearlyThoseOfThePosterior) {
    Random random(7, 0, 0);
    RegressionRows rows{.columns = std::vector<std::vector<double>>(3)};
    RegressionRows graded = rows;
    for (int i = 0; i < 80; ++i) {
        for (std::vector<double>& column : rows.columns)
            column.push_back(random.normal());
        const double latent = rows.columns[0].back() + 0.8 * (i % 2) + logit(random.uniform());
        rows.arm.push_back(i % 2);
        rows.outcome.push_back(latent > 1.5 ? 1 : 0);
        rows.value.push_back(random.exponential());
        graded.outcome.push_back(static_cast<int>(std::clamp(latent + 2, 0.0, 3.0)));
    }
    graded = {.arm = rows.arm, .outcome = graded.outcome, .columns = rows.columns};
    // An error of 0.02 in the normal score is 0.12 points of a tail of 2.5%.
    const auto expectRoughly = [](const Distribution& posterior, const auto& roughAt) {
        for (const double score : {-2.5, -0.1, 0.6, 2.0})
            EXPECT_NEAR(-normalScoreAbove(roughAt(posterior.quantile(normalTails(score).below))), score, 0.02);
    };
    for (const NormalMixture& prior : {NormalMixture{{1, {0, 2}}}, NormalMixture{{0.3, {0, 1}}, {0.7, {-0.5, 0.3}}}}) {
        for (const RegressionPtr& fit : {RegressionPtr(logisticRegression(rows, Standardised::None)),
                                         proportionalOddsRegression(graded, 4), coxRegression(rows)})
            expectRoughly(EffectPosterior(fit, prior), [&](double cut) { return fit->roughTails(prior, cut); });
        for (const Standardised measure : {Standardised::Difference, Standardised::Ratio}) {
            const auto fit = logisticRegression(rows, measure);
            expectRoughly(*fit->standardised(prior), [&](double cut) { return fit->roughStandardised(prior, cut); });
        }
    }
}

/// Talts and others (2018): over truths drawn from the priors, the posterior's tail at the truth is uniform. `tailOf`
/// gets the rows with each one's true linear predictor as its value.
void expectCalibrated(const std::function<double(RegressionRows, double effect, Random&)>& tailOf) {
    constexpr int trials = 120;
    constexpr int patients = 40;
    double sum = 0;
    double squares = 0;
    for (int trial = 0; trial < trials; ++trial) {
        Random random(3, trial, 0);
        const double effect = random.normal();
        const double slope = columnSd * random.normal();
        RegressionRows rows{.columns = {{}}};
        for (int i = 0; i < patients; ++i) {
            rows.arm.push_back(i % 2);
            // The arms differ on the covariate, so an analysis that ignored it would fail.
            rows.columns[0].push_back(0.5 * random.normal() + 0.5 * (0.5 - i % 2));
            rows.value.push_back(effect * (0.5 - i % 2) + slope * rows.columns[0].back());
        }
        const double score = normalQuantile(tailOf(std::move(rows), effect, random));
        sum += score;
        squares += square(score);
    }
    EXPECT_NEAR(sum / trials, 0, 3 / std::sqrt(trials));
    EXPECT_NEAR(squares / trials, 1, 3 * std::sqrt(2.0 / trials));
}

double tailAt(const RegressionPtr& fit, double effect) {
    return EffectPosterior(fit, {{1, {0, 1}}}).tails(std::exp(effect)).below;
}

TEST(Regression, LogisticIsCalibrated) {
    expectCalibrated([](RegressionRows rows, double effect, Random& random) {
        // Choosing trials by their data leaves the calibration as it is.
        for (int events = 0; events < 3 || events > 37;) {
            const double intercept = 10 * random.normal();
            rows.outcome.clear();
            for (const double predictor : rows.value)
                rows.outcome.push_back(random.uniform() < expit(intercept + predictor) ? 1 : 0);
            events = std::reduce(rows.outcome.begin(), rows.outcome.end());
        }
        return tailAt(logisticRegression(rows, Standardised::None), effect);
    });
}

TEST(Regression, ProportionalOddsIsCalibrated) {
    expectCalibrated([](RegressionRows rows, double effect, Random& random) {
        while (std::ranges::adjacent_find(rows.outcome, std::not_equal_to()) == rows.outcome.end()) {
            const double first = random.beta(1.0 / 3, 2.0 / 3);
            const double second = first + (1 - first) * random.beta(1.0 / 3, 1.0 / 3);
            rows.outcome.clear();
            for (const double predictor : rows.value) {
                const double place = expit(logit(random.uniform()) + predictor);
                rows.outcome.push_back((place > first ? 1 : 0) + (place > second ? 1 : 0));
            }
        }
        return tailAt(proportionalOddsRegression(rows, 3), effect);
    });
}

TEST(Regression, CoxIsCalibrated) {
    expectCalibrated([](RegressionRows rows, double effect, Random& random) {
        for (double& value : rows.value) {
            rows.stratum.push_back(random.uniform() < 0.5 ? 1 : 0);
            rows.outcome.push_back(1);
            value = random.exponential() * std::exp(-value - 2 * rows.stratum.back());
        }
        return tailAt(coxRegression(rows), effect);
    });
}

} // namespace
} // namespace midcourse
