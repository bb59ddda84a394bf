#include "core/numerics/special.h"
#include "core/outcomes/survival/imputation.h"
#include "tests/core/continuous/continuous_support.h"

namespace midcourse {
namespace {

constexpr double landmark = 10;

Trial landmarkTrial(int arms, const std::string& keys = "") {
    const std::string arm = R"({"survival": 0.6, "events": 3, "shape": {"normal": [0.2, 0.4]}})";
    return trialWith(arms, R"("type": "survival", "landmark": 10, "follow_up": 14, )" + keys +
                               (arms == 1 ? R"("measure": "survival", "plan": 40, )"
                                          : R"("measure": "survival_difference", "plan": [[40, 40]], )") +
                               R"("priors": [{"name": "Informed", "weibull": [)" + arm + (arms == 1 ? "" : "," + arm) +
                               R"(]}, {"name": "Vague"}], "conclusions": {"name": "Aim", "guarantee": 0.8, "above": )" +
                               (arms == 1 ? "0.5}" : "0}"));
}

/// A gamma with 3 events and this rate gives survival a mean of 0.6.
const double priorRate = 1 / (std::pow(0.6, -1.0 / 3) - 1);

struct SimulatedTrial {
    double truth = 0;
    Data interim{.patients = Patients{}};
    Data final = interim;
};

/// Parameters from the prior; 25 of 40 patients in each arm have entered at the interim look, and some are lost.
SimulatedTrial simulatedFromPrior(int arms, SeededDraws& draws) {
    SimulatedTrial trial;
    for (int arm = 1; arm <= arms; ++arm) {
        const double hazard = draws.gamma(3) / priorRate;
        const double shape = std::exp(draws.normal(0.2, 0.4));
        trial.truth += (arm == 1 ? 1 : -1) * std::exp(-hazard);
        for (int i = 0; i < 40; ++i) {
            const double time = landmark * std::pow(draws.exponential() / hazard, 1 / shape);
            const bool lost = i < 3;
            const auto record = [&](Data& data, double until) {
                Patients& patients = *data.patients;
                patients.arm.push_back(arm);
                patients.time.push_back(std::min(time, until));
                patients.event.push_back(time <= until ? 1 : 0);
                patients.ongoing.push_back(lost ? 0 : 1);
            };
            const double followed = draws.uniform(0, 12);
            if (i < 25)
                record(trial.interim, followed);
            record(trial.final, lost ? followed : 14);
        }
    }
    return trial;
}

TEST(Landmark, TheDefaultPriorIsUniformAndItsDifferenceTriangular) {
    const Modelled one(landmarkTrial(1));
    EXPECT_NEAR(one.model->statement(one.prior(1), one.model->noData(), 0.3).below, 0.3, 1e-9);
    EXPECT_NEAR(*one.model->posterior(one.prior(0), one.model->noData())->mean(), 0.6, 1e-9);
    const Modelled two(landmarkTrial(2));
    const auto difference = two.model->posterior(two.prior(1), two.model->noData());
    for (const double x : {-0.7, -0.2, 0.0, 0.4}) {
        EXPECT_NEAR(onSide(difference->tails(x), x < 0 ? Side::Below : Side::Above), square(1 - std::abs(x)) / 2, 1e-7);
        EXPECT_NEAR(difference->density(x), 1 - std::abs(x), 1e-6);
    }
}

TEST(Landmark, ThePosteriorAgreesWithAGridOverBothParameters) {
    const Modelled one(landmarkTrial(1));
    SeededDraws draws(8);
    const Data data = simulatedFromPrior(1, draws).interim;
    const Patients& patients = *data.patients;
    const auto density = [&](double logHazard) {
        const double hazard = std::exp(logHazard);
        double sum = 0;
        for (int step = -40; step <= 40; ++step) {
            const double shape = std::exp(0.2 + 0.05 * step);
            double term = normalDensity(0.05 * step / 0.4) * std::pow(hazard, 3) * std::exp(-priorRate * hazard);
            for (std::size_t i = 0; i < patients.time.size(); ++i) {
                const double cumulative = hazard * std::pow(patients.time[i] / landmark, shape);
                term *= std::exp(-cumulative) * (patients.event[i] == 1 ? shape * cumulative / patients.time[i] : 1);
            }
            sum += term;
        }
        return sum;
    };
    EXPECT_NEAR(one.model->statement(one.prior(), data, 0.55).above,
                bruteShareBelow(density, std::log(-std::log(0.55)), 4, 600), 2e-5);
}

// Simulation-based calibration: with parameters drawn from the prior, the truth's place in the posterior is uniform.
TEST(Landmark, PassesSimulationBasedCalibration) {
    for (const int arms : {1, 2}) {
        const Modelled trial(landmarkTrial(arms));
        SeededDraws draws(9);
        std::vector<double> places(arms == 1 ? 5000 : 1000);
        for (double& place : places) {
            const SimulatedTrial simulated = simulatedFromPrior(arms, draws);
            place = trial.model->statement(trial.prior(), simulated.interim, simulated.truth).below;
        }
        std::ranges::sort(places);
        double distance = 0;
        for (std::size_t i = 0; i < places.size(); ++i)
            distance = std::max(distance, std::abs(places[i] - (i + 0.5) / places.size()));
        EXPECT_LT(distance * std::sqrt(places.size()), 1.63) << "Kolmogorov’s 1% point, with arms: " << arms;
    }
}

// Among trials drawn from the prior, those given a chance p must be concluded that often, for low and high p alike.
TEST(Landmark, PredictionsAreCalibratedAgainstHowTheTrialsReallyEnd) {
    for (const int arms : {1, 2}) {
        const Modelled trial(landmarkTrial(arms, R"("imputations": 100, )"));
        SeededDraws draws(10);
        std::array<double, 2> excess{};
        std::array<double, 2> variance{};
        for (int i = 0; i < 700 / arms; ++i) {
            const SimulatedTrial simulated = simulatedFromPrior(arms, draws);
            const double chance =
                trial.model->predict(trial.aim(), simulated.interim, {&trial.prior()}, Size::filled(arms, 40)).value;
            excess[chance > 0.5 ? 1 : 0] += (trial.model->concludes(trial.aim(), simulated.final) ? 1 : 0) - chance;
            variance[chance > 0.5 ? 1 : 0] += chance * (1 - chance);
        }
        for (std::size_t half = 0; half < 2; ++half)
            EXPECT_LT(std::abs(excess[half]) / std::sqrt(variance[half]), 3.5) << arms;
    }
}

TEST(Landmark, TheQuickPosteriorOfAnImputationIsCloseToTheFullOne) {
    const Modelled two(landmarkTrial(2));
    SeededDraws draws(11);
    for (int round = 0; round < 100; ++round) {
        const Data data = simulatedFromPrior(2, draws).final;
        const auto quick = impute(weibullArms(*data.patients, 2, landmark, 14),
                                  {.source = weibullPosteriors(two.prior(), weibullArms({}, 2, landmark, 14)),
                                   .size = {40, 40},
                                   .followUp = 1.4,
                                   .judge = &two.prior(),
                                   .count = 1});
        EXPECT_NEAR(landmarkTails(quick.front(), 0.05, WeibullGrid::Quick).above,
                    two.model->statement(two.prior(), data, 0.05).above, 0.002);
    }
}

TEST(Landmark, TheSeedDecidesTheResultAndItsErrorIsHonest) {
    SeededDraws draws(12);
    const Data data = simulatedFromPrior(2, draws).interim;
    const auto chanceWith = [&](int seed, const Truth& truth) {
        Trial seeded = landmarkTrial(2, R"("imputations": 400, )");
        seeded.seed = seed;
        const Modelled trial(seeded);
        return trial.model->predict(trial.aim(), data, {truth.empty() ? &trial.prior() : nullptr, truth}, {60, 60});
    };
    const Chance first = chanceWith(1, {});
    EXPECT_EQ(first.value, chanceWith(1, {}).value);
    double squares = 0;
    for (int seed = 2; seed < 62; seed += 2)
        squares += square(chanceWith(seed, {}).value - chanceWith(seed + 1, {}).value) / 60;
    EXPECT_NEAR(std::sqrt(squares) / first.standardError, 1, 0.45);
    EXPECT_GT(chanceWith(1, {0.4}).value, chanceWith(1, {-0.1}).value + 0.3);
}

TEST(Landmark, TheEndWaitsForThoseShortOfTheLandmarkButNotForTheLost) {
    const auto guidanceWith = [](const std::string& ongoing) {
        const Trial trial = trialWith(
            1, R"("type": "survival", "measure": "survival", "landmark": 10, "plan": 4,
            "priors": {"name": "Vague"}, "conclusions": {"name": "Aim", "above": 0.1, "guarantee": 0.8})",
            {R"("patients": {"time": [0, 12, 10, 6], "event": [1, 0, 0, 0], "ongoing": [0, 1, 1, )" + ongoing + "]}"});
        return Results(trial).guidance;
    };
    EXPECT_EQ(guidanceWith("0"), Guidance::FinalMet);
    EXPECT_EQ(guidanceWith("1"), std::nullopt);
}

TEST(Landmark, RefusalsNameTheField) {
    const auto refusal = [](const std::string& keys) {
        return refusalOf([&] { trialWith(1, R"("type": "survival", "measure": "survival", )" + keys); });
    };
    EXPECT_TRUE(mentions(refusal(R"("priors": {"name": "Vague"})"), "landmark"));
    EXPECT_TRUE(mentions(refusal(R"("landmark": 9, "follow_up": 8, "priors": {"name": "Vague"})"), "follow_up"));
    EXPECT_TRUE(mentions(refusal(R"("landmark": 9, "priors": {"name": "P", "weibull": {"survival": 1, "events": 2}})"),
                         "weibull[1].survival"));
}

} // namespace
} // namespace midcourse
