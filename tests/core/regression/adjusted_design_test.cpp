#include "core/design/judge.h"
#include "core/files/json_value.h"
#include "core/model/family.h"
#include "core/outcomes/shared/simulated/simulated_covariates.h"
#include "tests/core/arms/arms_support.h"
#include "tests/core/regression/adjusted_support.h"

// Design figures of an adjusted analysis, beside those of tests/reference/adjusted_design.R, whose cases have these
// names.
namespace midcourse {
namespace {

const std::string logisticKeys = vagueEffect + std::string(R"("type": "binary", "measure": "odds_ratio")");
const std::string marginKeys = vagueEffect + std::string(R"("type": "binary", "measure": "difference")");
const std::string scaleKeys = vagueEffect + std::string(R"("type": "ordinal", "measure": "odds_ratio",
    "levels": ["a", "b", "c", "d"], "planning_shares": [30, 25, 25, 20])");
const std::string measuredKeys =
    R"("type": "normal", "measure": "difference", "priors": [{"name": "Reference"}], "planning_sd": 1)";

/// `half` patients in each arm at the first look, and as many again at the last.
Trial twoLooks(const std::string& keys, const std::string& aim, int half, const std::string& adjust, int arms = 2,
               const std::string& trialKeys = "") {
    const auto sizes = [&](int each) {
        return trialKeys.empty() ? Json(std::vector(arms, each)).dump() : std::to_string(each);
    };
    return armsWith(arms,
                    keys + R"(, "conclusions": [{"name": "Aim", "guarantee": 0.975, )" + aim + R"(}], "rules": [
        {"stop": "efficacy", "when": "posterior", "of": "Aim", "at_least": 0.995},
        {"stop": "futility", "when": "posterior", "of": "Aim", "below": 0.6}],
        "adjust": {"numbers": ["x"], )" +
                        adjust + R"(}, "plan": [)" + sizes(half) + "," + sizes(2 * half) + "]",
                    {}, trialKeys);
}

Trial twoLooksInTime(int half, int coefficients) {
    return twoLooks(vagueEffect + std::string(R"("type": "survival", "measure": "hazard_ratio", "control_median": 12)"),
                    R"("below": 1)", half, R"("coefficients": )" + std::to_string(coefficients), 2,
                    R"("timing": {"unit": "months", "accrual": )" + exactText(half / 6.0) + R"(, "patients": )" +
                        std::to_string(3 * half) + "}, ");
}

Performance designAt(const Trial& trial, const Truth& truth, int trials) {
    const TrialDesign design = TrialDesign::whole(trial);
    return Judge(design)(worldAt(design, {nullptr, truth}), {.simulation = {.trials = trials}});
}

/// Within three standard errors of the difference, with nothing allowed for an approximation.
void expectAsRefitted(const Trial& trial, const Truth& truth, int trials, double reference, int referenceTrials) {
    EXPECT_NEAR(designAt(trial, truth, trials).success, reference,
                3 * std::sqrt(reference * (1 - reference) * (1.0 / trials + 1.0 / referenceTrials)));
}

TEST(AdjustedDesign, ManyNull) {
    expectAsRefitted(twoLooks(logisticKeys, R"("above": 1)", 40, R"("explained": 0.25, "coefficients": 8)"), {0.3, 0.3},
                     8000, 0.0370, 30'000);
}

TEST(AdjustedDesign, RarePower) {
    expectAsRefitted(twoLooks(logisticKeys, R"("below": 1)", 150, R"("explained": 0.2)"), {0.02, 0.06}, 5000, 0.8046,
                     15'000);
}

TEST(AdjustedDesign, MarginPower) {
    expectAsRefitted(twoLooks(marginKeys, R"("below": 0.1)", 50, R"("explained": 0.2, "coefficients": 3)"), {0.11, 0.1},
                     4000, 0.7038, 10'000);
}

TEST(AdjustedDesign, OrdinalNull) {
    expectAsRefitted(twoLooks(scaleKeys, R"("above": 1)", 30, R"("explained": 0.25, "coefficients": 12)"), {1}, 5000,
                     0.0441, 15'000);
}

TEST(AdjustedDesign, CoxNull) {
    expectAsRefitted(twoLooksInTime(40, 8), {1}, 5000, 0.0351, 15'000);
}

TEST(AdjustedDesign, Linear) {
    const Trial trial = twoLooks(measuredKeys, R"("above": 0)", 20, R"("explained": 0.4, "coefficients": 12)");
    expectAsRefitted(trial, {0}, 20'000, 0.0264, 100'000);
    expectAsRefitted(trial, {0.5}, 30'000, 0.7288, 40'000);
}

bool isRefitted(const Trial& trial, double events) {
    return SimulatedCovariates(*makeModel(trial, trial.endpoints[0])).needRefitting(events);
}

// The smallest trials that are not refitted are within 0.2 points of error and 1 of power.
TEST(AdjustedDesign, Large) {
    const Trial logistic = twoLooks(logisticKeys, R"("above": 1)", 92, R"("explained": 0.3)");
    EXPECT_TRUE(isRefitted(logistic, 0.29));
    ASSERT_FALSE(isRefitted(logistic, 0.3));
    EXPECT_NEAR(designAt(logistic, {0.3, 0.3}, 60'000).success, 0.0273, 0.002);
    EXPECT_NEAR(designAt(logistic, {0.41, 0.3}, 40'000).success, 0.7503, 0.01);
    const Trial ordinal = twoLooks(scaleKeys, R"("above": 1)", 72, R"("explained": 0.3, "coefficients": 4)");
    ASSERT_FALSE(isRefitted(ordinal, 0.7));
    EXPECT_NEAR(designAt(ordinal, {1.75}, 40'000).success, 0.7049, 0.01);
    const Performance linear =
        designAt(twoLooks(measuredKeys, R"("above": 0)", 30, R"("explained": 0.4, "coefficients": 4)"), {0.37}, 1);
    EXPECT_EQ(linear.trials, 0);
    EXPECT_NEAR(linear.success, 0.7169, 0.01);
    ASSERT_FALSE(isRefitted(twoLooksInTime(100, 4), 1));
    EXPECT_NEAR(designAt(twoLooksInTime(100, 4), {0.69}, 20'000).success, 0.7330, 0.01);
}

TEST(AdjustedDesign, AnUnevenScaleHasTheSamePowerRefittedOrNot) {
    std::string keys = scaleKeys;
    keys.replace(keys.find("[30, 25, 25, 20]"), 16, "[90, 4, 3, 3]");
    const Trial scaled = twoLooks(keys, R"("above": 1)", 280, R"("explained": 0.3)");
    const Trial refitted = twoLooks(keys, R"("above": 1)", 280, R"("explained": 0.301)");
    ASSERT_TRUE(isRefitted(refitted, 0.1) && !isRefitted(scaled, 0.1));
    EXPECT_NEAR(designAt(scaled, {1.75}, 20'000).success, designAt(refitted, {1.75}, 5000).success, 0.02);
}

TEST(AdjustedDesign, EachOfSeveralArmsFaresAsItsOwnTrial) {
    constexpr int trials = 2000;
    const Performance all =
        designAt(twoLooks(marginKeys, R"("below": 0.1)", 50, R"("explained": 0.2, "coefficients": 3)", 3),
                 {0.11, 0.11, 0.1}, trials);
    const Performance means = designAt(
        twoLooks(measuredKeys, R"("above": 0)", 20, R"("explained": 0.4, "coefficients": 12)", 3), {0.5, 0.5}, trials);
    for (const std::size_t arm : {0, 1}) {
        EXPECT_NEAR(all.family->arms[arm].success, 0.7038, 3 * std::sqrt(0.7 * 0.3 * (1.0 / trials + 1e-4)));
        EXPECT_NEAR(means.family->arms[arm].success, 0.7288, 3 * std::sqrt(0.73 * 0.27 / trials));
    }
}

TEST(SimulatedCovariates, ExplainTheirShareAndStayWithTheirPatients) {
    const Trial trial =
        twoLooks(logisticKeys, R"("above": 1)", 50, R"("groups": ["site"], "explained": 0.3, "coefficients": 4)");
    const SimulatedCovariates covariates(*makeModel(trial, trial.endpoints[0]));
    const LatentScale scale = LatentScale::explaining(std::array{0.8, 0.2}, 0.3);
    // Three patients share an outcome with the chance 1 − 3p(1 − p), and the mean of p(1 − p) is what is not explained.
    EXPECT_NEAR(scale.ties(), 1 - 3 * 0.16 * 0.7, 1e-4);
    EXPECT_NEAR(scale.shares()[1], 0.2, 1e-5);
    const auto sitesOf = [&](double treated, double controls, std::size_t arm) {
        const auto rows =
            covariates.behind({std::array{treated, 0.0}, std::array{controls, 0.0}}, {&scale, &scale}, {1, arm}).rows;
        EXPECT_EQ(rows->columns.size(), 5);
        std::array<std::string, 2> marks;
        for (std::size_t i = 0; i < rows->arm.size(); ++i)
            marks[rows->arm[i]] += rows->columns[1][i] > 0 ? 'x' : '.';
        return marks;
    };
    const auto early = sitesOf(30, 30, 0);
    EXPECT_TRUE(sitesOf(60, 60, 0)[0].starts_with(early[0]));
    EXPECT_EQ(sitesOf(40, 30, 1)[1], early[1]);
    EXPECT_NE(sitesOf(30, 30, 1)[0], early[0]);
}

} // namespace
} // namespace midcourse
