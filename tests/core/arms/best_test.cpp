#include "core/numerics/random.h"
#include "core/numerics/special.h"
#include "tests/core/arms/arms_support.h"

namespace midcourse {
namespace {

/// With whole shapes, a Beta's distribution function is a binomial sum, so the chance of being highest is a finite sum.
double highestBySums(const std::vector<int>& n, const std::vector<int>& events, std::size_t own) {
    std::vector<double> product{
        1}; // of the others' distribution functions, as coefficients of x^k (1 − x)^(degree − k)
    for (std::size_t arm = 0; arm < n.size(); ++arm) {
        if (arm == own)
            continue;
        std::vector<double> next(product.size() + n[arm] + 1);
        for (int count = events[arm] + 1; count <= n[arm] + 1; ++count)
            for (std::size_t k = 0; k < product.size(); ++k)
                next[k + count] += product[k] * std::exp(logChoose(n[arm] + 1, count));
        product = next;
    }
    const double a = events[own] + 1;
    const double b = n[own] - events[own] + 1;
    double sum = 0;
    for (std::size_t k = 0; k < product.size(); ++k)
        sum += product[k] * std::exp(logBeta(a + k, b + static_cast<double>(product.size() - 1 - k)) - logBeta(a, b));
    return sum;
}

std::string countsText(const std::vector<int>& n, const std::vector<int>& events) {
    const auto list = [](const std::vector<int>& values) {
        std::string text;
        for (const int value : values)
            text.append(text.empty() ? "[" : ",").append(std::to_string(value));
        return text + "]";
    };
    return R"("n": )" + list(n) + R"(, "events": )" + list(events);
}

TEST(BestArm, OfEsettIsAsPublished) {
    const Trial trial = example("esett");
    const TrialResults results(trial);
    const std::array published{0.41, 0.24, 0.35};
    for (std::size_t arm = 0; arm < 3; ++arm)
        EXPECT_NEAR(*ofArm(results, arm).prior(0).conclusions[0].posterior, published[arm], 0.005);
    EXPECT_EQ(results.ruling.guidance, Guidance::StopFutility);
}

TEST(BestArm, AgreesWithFiniteSumsOnRandomCounts) {
    Random random(1, 0, 0);
    for (int round = 0; round < 25; ++round) {
        std::vector<int> n(2 + random() % 5);
        std::vector<int> events;
        for (int& size : n) {
            size = 1 + static_cast<int>(random() % (random() % 3 == 0 ? 150 : 9));
            events.push_back(static_cast<int>(random() % (size + 1)));
        }
        const Trial trial = armsWith(static_cast<int>(n.size()), bestRate, {countsText(n, events)});
        const TrialResults results(trial);
        for (std::size_t arm = 0; arm < n.size(); ++arm)
            EXPECT_NEAR(chanceOfBest(results, arm), highestBySums(n, events, arm), 1e-9) << countsText(n, events);
    }
}

TEST(BestArm, HasRanksThatSumToOneBothWaysEvenAtTheEnds) {
    const Trial trial =
        armsWith(4, R"("type": "binary", "measure": "rate", "priors": [{"name": "J", "arms": [{"beta": [0.5, 0.5]}]}])",
                 {R"("n": [1000, 1000, 3, 500], "events": [1000, 1000, 0, 0])"});
    const TrialResults results(trial);
    std::vector<double> byPlace(4);
    for (std::size_t arm = 0; arm < 4; ++arm) {
        double sum = 0;
        for (std::size_t place = 0; const Chance& chance : results.lineup->contest(0, 0).ranks(
                                        arm, Side::Above, trial.endpoints[0].priors[0])) {
            sum += chance.value;
            byPlace[place++] += chance.value;
        }
        EXPECT_NEAR(sum, 1, 1e-7);
    }
    for (const double sum : byPlace)
        EXPECT_NEAR(sum, 1, 1e-7);
    EXPECT_NEAR(chanceOfBest(results, 0), 0.5, 1e-7);
}

TEST(BestArm, IsPredictedAsEveryEndingWouldBeJudged) {
    const std::vector n{6, 5, 6};
    const std::vector events{5, 2, 3};
    const Trial trial = armsWith(3, bestRate + R"(, "plan": [[6, 5, 6], [12, 10, 11]])", {countsText(n, events)});
    const std::vector more{6, 5, 5};
    const auto chance = [&](std::size_t arm, int count) {
        const double a = events[arm] + 1;
        const double b = n[arm] - events[arm] + 1;
        return std::exp(logChoose(more[arm], count) + logBeta(a + count, b + more[arm] - count) - logBeta(a, b));
    };
    std::array<double, 3> expected{};
    for (int i = 0; i <= 6; ++i)
        for (int j = 0; j <= 5; ++j)
            for (int k = 0; k <= 5; ++k)
                for (std::size_t arm = 0; arm < 3; ++arm)
                    if (highestBySums({12, 10, 11}, {5 + i, 2 + j, 3 + k}, arm) >= 0.9)
                        expected[arm] += chance(0, i) * chance(1, j) * chance(2, k);
    const TrialResults results(trial);
    for (std::size_t arm = 0; arm < 3; ++arm)
        EXPECT_NEAR(ofArm(results, arm).prior(0).conclusions[0].predictive->value, expected[arm], 1e-9);
    EXPECT_GT(expected[0], 0.2);
}

TEST(BestArm, IsJudgedByItsOwnPriorWhateverPriorPredicts) {
    // With one arm against the control, the best is the arm that beats it.
    const Trial trial = armsWith(2, R"("type": "ordinal", "measure": "odds_ratio", "levels": ["a", "b", "c"],
        "priors": [{"name": "Vague", "effect": {"normal": [0, 3]}}, {"name": "Sceptical", "effect": {"normal": [0, 0.2]}}],
        "plan": [[200, 200], [300, 300]], "conclusions": [{"name": "Aim", "above": 1, "guarantee": 0.975},
                                                          {"name": "Best", "best": "highest", "guarantee": 0.975}])",
                                 {R"("counts": [[55, 65, 80], [70, 68, 62]])"});
    const TrialResults results(trial);
    for (const std::size_t prior : {0, 1}) {
        const auto& conclusions = ofArm(results, 0).prior(prior).conclusions;
        EXPECT_NEAR(conclusions[1].predictive->value, conclusions[0].predictive->value, 0.015) << prior;
    }
}

TEST(BestArm, AmongMeansAgreesWithDrawsFromTheirPosterior) {
    const std::array n{8, 12, 10};
    const std::array mean{1.0, 1.6, 0.4};
    const std::array sd{1.5, 2.5, 1.0};
    for (const bool common : {true, false}) {
        const Trial trial = armsWith(
            3,
            std::string(R"("type": "normal", "measure": "difference", "priors": [{"name": "R"}], "variances": )") +
                (common ? R"("common")" : R"("separate")"),
            {R"("n": [8, 12, 10], "mean": [1, 1.6, 0.4], "sd": [1.5, 2.5, 1])"});
        Random random(2, 0, 0);
        const auto chiSquare = [&](int df) {
            double sum = 0;
            for (int i = 0; i < df; ++i)
                sum += square(random.normal());
            return sum;
        };
        constexpr int draws = 20'000;
        std::array<double, 3> lowest{};
        for (int draw = 0; draw < draws; ++draw) {
            const double pooled =
                (7 * square(sd[0]) + 11 * square(sd[1]) + 9 * square(sd[2])) / (common ? chiSquare(27) : 1);
            std::array<double, 3> value{};
            for (std::size_t arm = 0; arm < 3; ++arm) {
                const double variance = common ? pooled : (n[arm] - 1) * square(sd[arm]) / chiSquare(n[arm] - 1);
                value[arm] = mean[arm] + random.normal() * std::sqrt(variance / n[arm]);
            }
            lowest[std::ranges::min_element(value) - value.begin()] += 1.0 / draws;
        }
        const TrialResults results(trial);
        for (std::size_t arm = 0; arm < 3; ++arm)
            EXPECT_NEAR(chanceOfBest(results, arm, Side::Below), lowest[arm], 0.012) << common;
    }
}

TEST(BestArm, AmongRatiosIsNearThatOfIndependentRates) {
    const Trial trial =
        armsWith(3, R"("type": "events", "measure": "ratio", "priors": [{"name": "J", "share": {"beta": [0.5, 0.5]}}])",
                 {R"("events": [20, 26, 31])"});
    Random random(3, 0, 0);
    constexpr int draws = 20'000;
    std::array<double, 3> lowest{};
    for (int draw = 0; draw < draws; ++draw) {
        std::array<double, 3> rate{};
        for (std::size_t arm = 0; const int events : {20, 26, 31}) {
            for (int i = 0; i < events; ++i)
                rate[arm] += random.exponential();
            rate[arm++] += square(random.normal()) / 2;
        }
        lowest[std::ranges::min_element(rate) - rate.begin()] += 1.0 / draws;
    }
    const TrialResults results(trial);
    for (std::size_t arm = 0; arm < 3; ++arm)
        EXPECT_NEAR(chanceOfBest(results, arm, Side::Below), lowest[arm], 0.02);
}

TEST(BestArm, LeavesOutAnArmThatHasNotOpened) {
    const Trial trial = armsWith(3, bestRate + R"(, "plan": [40, 120])",
                                 {R"("n": [20, 0, 20], "events": [12, 0, 9]|"date": "2026-01-05")"},
                                 R"("allocation": {"follow": "Best"}, "opens": {"B": "2026-01-05"}, )");
    const TrialResults results(trial);
    const double first = highestBySums({20, 20}, {12, 9}, 0);
    EXPECT_NEAR(*ofArm(results, 0).prior(0).conclusions[0].posterior, first, 1e-9);
    EXPECT_NEAR(results.shares()[1], 1 / 3.0, 1e-9);
    EXPECT_NEAR(results.shares()[0], first / 1.5, 1e-9);
}

TEST(BestArm, IsNotALateArmThatOnlyADriftFlatters) {
    const Trial trial = armsWith(
        3,
        uniformRates +
            R"("measure": "difference", "conclusions": [{"name": "Best", "best": "highest", "guarantee": 0.9}],
                             "plan": [[400, 0, 400], [800, 400, 800]])",
        {R"("n": [400, 0, 400], "events": [120, 0, 80])", R"("n": [800, 400, 800], "events": [400, 280, 320])"});
    // Both gain 10 points on their own controls, though the late one has 70% to the other's 50%.
    const TrialResults results(trial);
    EXPECT_NEAR(chanceOfBest(results, 0), 0.5, 0.02);
    EXPECT_NEAR(chanceOfBest(results, 1), 0.5, 0.02);
}

TEST(ArmShares, FollowThePowerTheFloorAndTheControl) {
    Allocation allocation = Allocation::AtRandom;
    const ArmSet all("1111");
    const auto expect = [](const Shares& found, const std::vector<double>& wanted) {
        for (std::size_t arm = 0; arm < wanted.size(); ++arm)
            EXPECT_NEAR(found[arm], wanted[arm], 1e-12) << arm;
    };
    expect(sharesAmong(allocation, 4, ArmSet("1101"), {}), {1 / 3.0, 0, 1 / 3.0, 1 / 3.0});
    allocation.power = 0.5;
    expect(sharesAmong(allocation, 4, all, std::array{0.64, 0.16, 0.16, 0.04}), {4 / 9.0, 2 / 9.0, 2 / 9.0, 1 / 9.0});
    // Raising the last takes the third below the floor too.
    allocation.power = 1;
    allocation.floor = 0.15;
    expect(sharesAmong(allocation, 4, all, std::array{0.6, 0.24, 0.16, 0.0}), {0.5, 0.2, 0.15, 0.15});
    allocation.control = 0.4;
    expect(sharesAmong(allocation, 4, all, std::array{0.3, 0.2, 0.01, 0.49}), {0.27, 0.18, 0.15, 0.4});
}

TEST(ArmShares, LeaveOutWhatTheLookClosesUnlessTheCommitteeKeepsIt) {
    Trial trial = armsWith(
        3,
        bestRate +
            R"(, "plan": [60, 120], "rules": [{"stop": "futility", "when": "posterior", "of": "Best", "below": 0.02}])",
        {R"("n": [20, 20, 20], "events": [12, 12, 2])"}, R"("allocation": {"follow": "Best", "floor": 0.1}, )");
    EXPECT_EQ(TrialResults(trial).ruling.guidance, Guidance::CloseArms);
    EXPECT_NEAR(TrialResults(trial).shares()[0], 0.5, 1e-9);
    EXPECT_EQ(TrialResults(trial).shares()[2], 0);
    trial.looks[0].decision = Decision{};
    EXPECT_NEAR(TrialResults(trial).shares()[2], 0.1, 1e-12);
}

} // namespace
} // namespace midcourse
