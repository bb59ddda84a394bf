#include "core/design/sample_size.h"
#include "core/numerics/sampling_tails.h"
#include "core/numerics/special.h"
#include "core/outcomes/normal/normal_keys.h"
#include "tests/core/continuous/continuous_support.h"

namespace midcourse {
namespace {

std::string means(const std::string& variances, const std::string& keys) {
    return R"("type": "normal", )" +
           (variances.empty() ? R"("measure": "mean", )"
                              : R"("measure": "difference", "variances": ")" + variances + "\", ") +
           R"("priors": [{"name": "Reference"}, {"name": "Firm", "effect": {"mixture": [
               {"weight": 3, "normal": [0, 0.6]}, {"weight": 1, "normal": [1, 1.5]}]}}], )" +
           keys;
}

double firmDensity(double x) {
    return 3 * normalDensity(x / 0.6) / 0.6 + normalDensity((x - 1) / 1.5) / 1.5;
}

/// One arm's values, kept as sums.
struct Sums {
    double n = 0;
    double sum = 0;
    double squares = 0;

    void growTo(int size, double mean, double sd, SeededDraws& draws) {
        for (; n < size; ++n) {
            const double value = draws.normal(mean, sd);
            sum += value;
            squares += value * value;
        }
    }
    void appendTo(Data& data) const {
        data.n.push_back(static_cast<int>(n));
        partOf<Means>(data).mean.push_back(sum / n);
        partOf<Means>(data).sd.push_back(std::sqrt((squares - sum * sum / n) / (n - 1)));
    }
};

/// Draws the parameters from the reference posterior, reweighted by the prior, and then every future patient.
double simulatedChance(const Modelled& trial, bool separate, bool firm, int trials) {
    const Data& now = trial.data();
    const Size end = trial.model->finalSize(now);
    const auto squaresOf = [&](std::size_t arm) { return (now.n[arm] - 1) * square(partOf<Means>(now).sd[arm]); };
    SeededDraws draws(3);
    int hits = 0;
    for (int done = 0; done < trials;) {
        const double pooled =
            (squaresOf(0) + (end.size() == 2 ? squaresOf(1) : 0)) / draws.chiSquare(now.n.total() - 1.0 * end.size());
        std::array<Normal, 2> truth{Normal{0, 0}, Normal{0, 0}};
        for (std::size_t arm = 0; arm < end.size(); ++arm) {
            const double sd = std::sqrt(separate ? squaresOf(arm) / draws.chiSquare(now.n[arm] - 1) : pooled);
            truth[arm] = {draws.normal(partOf<Means>(now).mean[arm], sd / std::sqrt(now.n[arm])), sd};
        }
        if (firm && draws.uniform(0, 2.3) > firmDensity(truth[0].mean - truth[1].mean))
            continue;
        Data later;
        for (std::size_t arm = 0; arm < end.size(); ++arm) {
            const double mean = partOf<Means>(now).mean[arm];
            Sums sums{1.0 * now.n[arm], now.n[arm] * mean, squaresOf(arm) + now.n[arm] * mean * mean};
            sums.growTo(end[arm], truth[arm].mean, truth[arm].sd, draws);
            sums.appendTo(later);
        }
        hits += trial.model->concludes(trial.aim(), later) ? 1 : 0;
        ++done;
    }
    return 1.0 * hits / trials;
}

// Student's sleep data: the paired differences give t = 4.062 on 9 degrees of freedom.
TEST(Normal, ThePValueIsThePosteriorProbabilityOfTheOppositeSign) {
    const Modelled sleep(trialWith(1, means("", R"("conclusions": {"name": "Aim", "above": 0, "alpha": 0.025})"),
                                   {R"("n": 10, "mean": 1.58, "sd": 1.229995)"}));
    const auto posterior = sleep.model->posterior(sleep.prior(), sleep.data());
    EXPECT_NEAR(2 * sleep.model->pValue(sleep.aim(), sleep.data()), 0.002833, 1e-6);
    EXPECT_DOUBLE_EQ(posterior->tails(0).below, sleep.model->pValue(sleep.aim(), sleep.data()));
    EXPECT_NEAR(posterior->equalTails(0.95).low, 0.700114, 1e-5);
    EXPECT_NEAR(posterior->equalTails(0.95).high, 2.459886, 1e-5);
}

// With two patients an arm, each mean is Cauchy, and so is their difference, with the sum of their scales.
TEST(Normal, SeparateVariancesGiveTheBehrensFisherDistribution) {
    const Modelled tiny(
        trialWith(2, means("separate", R"("regions": {"cuts": 0})"), {R"("n": [2, 2], "mean": [3, 0], "sd": [1, 4])"}));
    const auto posterior = tiny.model->posterior(tiny.prior(), tiny.data());
    for (const double x : {-50.0, 0.0, 4.0})
        EXPECT_NEAR(posterior->tails(x).below, 0.5 + std::atan((x - 3) / (5 / std::sqrt(2))) / std::acos(-1), 1e-9);
    EXPECT_FALSE(posterior->mean());
}

TEST(Normal, APriorOnTheEffectMultipliesStudentsLikelihood) {
    SeededDraws draws(4);
    const Modelled one(trialWith(1, means("", R"("regions": {"cuts": 0})")));
    for (int round = 0; round < 30; ++round) {
        const int n = static_cast<int>(std::exp(draws.uniform(0.7, 6)));
        const double mean = draws.normal(0, 4);
        const double error = draws.uniform(0.2, 1.5);
        const auto density = [&](double x) { return firmDensity(x) * studentDensity((x - mean) / error, n - 1); };
        const Data data{.n = {n}, .parts = Means{.mean = {mean}, .sd = {error * std::sqrt(n)}}};
        EXPECT_NEAR(one.model->statement(one.prior(1), data, 0.3).below, bruteShareBelow(density, 0.3, 15), 2e-5);
    }
}

TEST(Normal, PredictionAgreesWithSimulatedPatients) {
    for (const std::string variances : {"", "common", "separate"})
        for (const std::string judge :
             {R"("alpha": 0.05)", R"("guarantee": 0.9)", R"("guarantee": 0.8, "prior": "Firm")"})
            for (const bool firm : {false, true}) {
                const bool one = variances.empty();
                std::string keys = one ? R"("plan": 15)" : R"("plan": [[20, 11]])";
                keys += R"(, "conclusions": {"name": "Aim", "above": 0, )" + judge + "}";
                const Modelled trial(trialWith(one ? 1 : 2, means(variances, keys),
                                               {one ? R"("n": 5, "mean": 0.9, "sd": 1.5, "lost": 1)"
                                                    : R"("n": [5, 7], "mean": [2, 1], "sd": [2, 1], "lost": [2, 0])"}));
                const bool slow = variances == "separate" && judge != R"("alpha": 0.05)";
                const int trials = slow ? 1200 : 15'000;
                const Chance chance = trial.model->predict(trial.aim(), trial.data(), {&trial.prior(firm ? 1 : 0)},
                                                           trial.model->finalSize(trial.data()));
                EXPECT_NEAR(chance.value, simulatedChance(trial, variances == "separate", firm, trials),
                            simulationSlack(chance.value, trials) + 2 * chance.standardError)
                    << variances << ' ' << judge << ' ' << firm;
                EXPECT_EQ(chance.standardError > 0, variances == "separate");
            }
}

TEST(Normal, TheGridAgreesWithTheExactPredictionWhereThePriorIsNearlyFlat) {
    for (const std::string data : {R"("n": [6, 6])", R"("n": [14, 15])", R"("n": [3, 12])"}) {
        const Modelled trial(
            trialWith(2, means("common", R"("conclusions": {"name": "Aim", "above": 0, "guarantee": 0.975})"),
                      {data + R"(, "mean": [0.8, 0], "sd": [1, 1.2])"}));
        const Prior wide{.effect = {{1, {0, 1e4}}}};
        Claim judgedWide = trial.aim();
        judgedWide.prior = &wide;
        EXPECT_NEAR(trial.model->predict(judgedWide, trial.data(), {&wide}, {15, 15}).value,
                    trial.model->predict(trial.aim(), trial.data(), {&trial.prior()}, {15, 15}).value, 1e-3);
    }
}

TEST(Normal, AFarEstimateLosesItsForceAgainstAFirmPrior) {
    const Modelled trial(trialWith(1, R"("type": "normal", "measure": "mean", "planning_sd": 1, "plan": 8,
        "priors": {"name": "Firm", "effect": {"normal": [0, 0.5]}},
        "conclusions": {"name": "Aim", "above": 0, "guarantee": 0.9})"));
    const Boundary region = Boundaries(trial.protocol).final.conclusions[0];
    ASSERT_EQ(region.size(), 1U);
    for (const double edge : {region[0].low, region[0].high}) {
        const auto density = [&](double x) {
            return normalDensity(x / 0.5) * studentDensity((x - edge) * std::sqrt(8), 7);
        };
        EXPECT_NEAR(bruteShareBelow(density, 0, 5), 0.1, 1e-6);
    }
}

TEST(Normal, OperatingCharacteristicsAgreeWithSimulatedTTests) {
    const Modelled design(trialWith(2, means("common", R"("planning_sd": 2, "plan": [[6, 6], [12, 12], [18, 18]],
        "conclusions": {"name": "Aim", "above": 0, "guarantee": 0.975},
        "rules": [{"stop": "efficacy", "when": "posterior", "of": "Aim", "at_least": 0.99},
                  {"stop": "futility", "when": "p_value", "of": "Aim", "at_least": 0.5}])")));
    constexpr int trials = 40'000;
    SeededDraws draws(5);
    for (const double truth : {0.0, 1.6}) {
        double successes = 0;
        for (int trial = 0; trial < trials; ++trial) {
            std::array<Sums, 2> arms;
            for (int look = 1; look <= 3; ++look) {
                Data data;
                for (std::size_t arm = 0; arm < 2; ++arm) {
                    arms[arm].growTo(6 * look, arm == 0 ? truth : 0, 2, draws);
                    arms[arm].appendTo(data);
                }
                const double p = design.model->pValue(design.aim(), data);
                const bool success = p < (look < 3 ? 0.01 : 0.025);
                successes += success ? 1.0 / trials : 0;
                if (success || p >= 0.5)
                    break;
            }
        }
        EXPECT_NEAR(design.at(truth).success, successes, simulationSlack(successes, trials)) << truth;
    }
}

// Cohen's tables: 80% power at a two-sided 5% needs 64 an arm for half a standard deviation, and 17 for a whole one.
TEST(Normal, SizesFollowTheNoncentralT) {
    const Trial trial = trialWith(2, means("common", R"("planning_sd": 4, "plan": [[17, 17]],
        "conclusions": {"name": "Aim", "above": 0, "alpha": 0.025})"));
    for (const auto& [effect, size] : {std::pair{2.0, 64}, {4.0, 17}}) {
        const SizeCurve curve = sampleSize(trial, 0, {.target = 0.8, .truth = {effect}});
        EXPECT_EQ(curve.sizes[*curve.first][0], size);
        EXPECT_NEAR(Modelled(trial).at(effect).success, curve.chances[16], 1e-8);
    }
    EXPECT_NEAR(Modelled(trial).at(0).success, 0.025, 1e-9);
}

TEST(Normal, TooFewPatientsGiveAReasonAndBadDataARefusal) {
    const std::string keys = means("separate", R"("regions": {"cuts": 0})");
    const Trial early = trialWith(2, keys, {R"("n": [1, 3], "mean": [1, 2], "sd": [0, 1])"});
    EXPECT_TRUE(mentions(Results(early).endpoints[0].prior(0).noResult, "two patients in each arm"));
    const auto refusal = [&](const std::string& data) { return refusalOf([&] { trialWith(2, keys, {data}); }); };
    EXPECT_TRUE(mentions(refusal(R"("n": [5, 5], "mean": [1, 2], "sd": [1, -1])"), ".sd"));
    EXPECT_TRUE(mentions(refusal(R"("n": [5, 5], "mean": [1, 2], "sd": [0, 0])"), ".sd"));
    EXPECT_TRUE(mentions(refusal(R"("n": [5, 5], "mean": 1, "sd": [1, 1])"), ".mean"));
    EXPECT_TRUE(mentions(refusalOf([] {
                             trialWith(2,
                                       R"("type": "normal", "measure": "difference", "priors": {"name": "Reference"})");
                         }),
                         "variances"));
}

} // namespace
} // namespace midcourse
