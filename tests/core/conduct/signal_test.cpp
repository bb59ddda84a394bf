#include "core/conduct/signal_model.h"
#include "core/conduct/signals.h"
#include "core/numerics/probability.h"
#include "core/numerics/special.h"
#include "core/numerics/square.h"
#include "core/report/conduct/conduct_study.h"
#include "tests/core/conduct/conduct_support.h"

namespace midcourse {
namespace {

using Counts = SignalModel::Counts;

// Newcombe (1998), Statistics in Medicine 17:873, table II, method 10.
TEST(Proportions, DifferencesAreThoseOfNewcombe) {
    for (const auto& [first, second, expected] :
         std::vector<std::tuple<Proportion, Proportion, Range>>{{{56, 70}, {48, 80}, {0.0524, 0.3339}},
                                                                {{9, 10}, {3, 10}, {0.1705, 0.8090}},
                                                                {{5, 56}, {0, 29}, {-0.0381, 0.1926}},
                                                                {{0, 10}, {0, 20}, {-0.1611, 0.2775}}}) {
        EXPECT_NEAR(differenceInterval(first, second).low, expected.low, 5e-5);
        EXPECT_NEAR(differenceInterval(first, second).high, expected.high, 5e-5);
    }
}

double hypergeometric(Counts counts, Counts patients, double effect) {
    const int total = counts.first + counts.second;
    const auto weight = [&](int k) {
        return std::exp(logChoose(patients.first, k) + logChoose(patients.second, total - k) + effect * k);
    };
    double sum = 0;
    for (int k = 0; k <= total; ++k)
        sum += weight(k);
    return weight(counts.first) / sum;
}

TEST(SignalModel, AgreesWithWeightedDrawsFromItsPrior) {
    const Counts patients{40, 50};
    const std::vector<Counts> terms{{7, 2}, {4, 1}, {1, 2}, {5, 0}, {0, 1}};
    const std::vector<std::size_t> classSizes{3, 2};
    Random random(5, 0, 0);
    const auto pick = [&](const auto& values) { return values[random() % values.size()]; };
    std::vector<double> raised(terms.size());
    std::vector<double> withNone(terms.size());
    std::ranges::transform(terms, withNone.begin(), [&](Counts term) { return hypergeometric(term, patients, 0); });
    double all = 0;
    for (int draw = 0; draw < 400'000; ++draw) {
        const double shareOfClasses = pick(SignalModel::sharesOfClasses);
        std::vector<double> effects;
        for (const std::size_t size : classSizes) {
            const double share = random.uniform() < shareOfClasses ? pick(SignalModel::sharesOfTerms) : 0;
            double mean = pick(SignalModel::classMeans);
            while (random.uniform() > std::exp(-square(mean / SignalModel::sdOfMeans) / 2))
                mean = pick(SignalModel::classMeans);
            for (std::size_t i = 0; i < size; ++i)
                effects.push_back(random.uniform() < share ? mean + SignalModel::sdWithinClass * random.normal() : 0);
        }
        double weight = 1;
        for (std::size_t t = 0; t < terms.size(); ++t)
            weight *= effects[t] == 0 ? 1 : hypergeometric(terms[t], patients, effects[t]) / withNone[t];
        all += weight;
        for (std::size_t t = 0; t < terms.size(); ++t)
            raised[t] += effects[t] > 0 ? weight : 0;
    }
    const std::vector<double> found = SignalModel(patients).chancesRaised(terms, classSizes);
    for (std::size_t t = 0; t < terms.size(); ++t)
        EXPECT_NEAR(found[t], raised[t] / all, 0.02) << t;
}

TEST(SignalModel, HoldsAtEverySizeAndExtreme) {
    const std::vector<Counts> terms{{9000, 100}, {100, 9000}, {5000, 5000}, {10'000, 10'000}, {1, 0}, {10'000, 0}};
    const std::vector<double> chances =
        SignalModel({10'000, 10'000}).chancesRaised(terms, std::vector<std::size_t>{2, 3, 1});
    EXPECT_GT(chances[0], 0.999);
    EXPECT_LT(chances[1], 0.001);
    EXPECT_LT(chances[2], 0.05);
    EXPECT_LT(chances[3], 0.5);
    EXPECT_LT(chances[4], 0.5);
    EXPECT_GT(chances[5], 0.999);
}

/// The shares of simulated trials, of 150 an arm and 300 terms, with a false signal and with a true one. The first
/// three terms have this odds ratio and a rate of 5% on control.
std::pair<double, double> signalRates(double oddsRatio) {
    constexpr int trials = 300;
    constexpr int size = 150;
    const std::vector<std::size_t> classSizes(20, 15);
    SignalModel model({size, size});
    std::pair<double, double> rates;
    for (int trial = 0; trial < trials; ++trial) {
        Random random(7, trial, 0);
        std::vector<Counts> terms;
        for (int t = 0; t < 300; ++t) {
            const double odds = t < 3 ? logit(0.05) : logit(0.01) + 1.2 * random.normal();
            const int treated = random.binomial(size, expit(odds + (t < 3 ? std::log(oddsRatio) : 0)));
            terms.emplace_back(treated, random.binomial(size, expit(odds)));
        }
        const std::vector<double> chances = model.chancesRaised(terms, classSizes, signalLevel);
        rates.first += *std::max_element(chances.begin() + 3, chances.end()) >= signalLevel ? 1.0 / trials : 0;
        rates.second += *std::max_element(chances.begin(), chances.begin() + 3) >= signalLevel ? 1.0 / trials : 0;
    }
    return rates;
}

TEST(SignalModel, HundredsOfTermsSeldomRaiseAFalseAlarm) {
    const auto [falselyOfNone, atNone] = signalRates(1);
    const auto [falselyBeside, found] = signalRates(4);
    RecordProperty("rates", listText({exactText(falselyOfNone + atNone), exactText(falselyBeside), exactText(found)}));
    EXPECT_LT(falselyOfNone + atNone, 0.05);
    EXPECT_LT(falselyBeside, 0.15);
    EXPECT_GT(found, 0.8);
}

TEST(Signals, ReshufflingKeepsTheArmsSizesAndLosesTheirEffect) {
    const Trial trial = withCut(safetyTrial(), simulatedTables(90), "2026-12-31");
    const Conduct conduct = *conductAt(trial, std::nullopt);
    const EventTally tally = tallyEvents(conduct);
    ArmContrasts contrasts(conduct);
    EXPECT_GT(std::ranges::max(signalsIn(contrasts, tally)[0]), 0.99);
    EXPECT_LT(std::ranges::max(signalsIn(contrasts, tally)[1]), signalLevel);
    const FalseAlarms alarms = falseAlarms(contrasts, tally, 1);
    EXPECT_LT(alarms.together, 0.03);
    EXPECT_GT(alarms.oneByOne, 0.05);
    Random random(1, 0, 0);
    contrasts.reshuffle(random);
    std::vector<std::uint32_t> everyone(90);
    std::iota(everyone.begin(), everyone.end(), 0);
    for (const auto& sides : contrasts(everyone))
        EXPECT_EQ(sides[0].affected * sides[1].affected, 30 * 30);
}

TEST(Signals, CodingTheArmsLosesNoneThatTwoDosesShare) {
    Files files = simulatedTables(90);
    for (int i = 0; i < 90; ++i)
        if (const bool dosed = (i + 1) % 3 < 2; dosed ? i % 9 < 4 : i == 1)
            files["adae.csv"] += "p" + std::to_string(i) + ",Nerves,Tremor,2026-06-01,mild,N\n";
    const Trial trial = withCut(safetyTrial(), files, "2026-12-31");
    const auto signalled = [&](const ArmOrder& letters) {
        const ConductStudy study(trial, std::nullopt, letters);
        return std::ranges::count(study.safety()->signalled(), "Tremor", &EventLine::name);
    };
    EXPECT_EQ(signalled({}), 1);
    EXPECT_EQ(signalled({2, 0, 1}), 1);
}

TEST(Signals, ALateArmIsSetAgainstTheControlsSinceItOpened) {
    Trial trial = withCut(safetyTrial(), simulatedTables(90), "2026-12-31");
    trial.opens["Weak"] = isoDate(*dayOf("2026-01-01") + 60);
    const auto sizes = ArmContrasts(*conductAt(trial, std::nullopt))({});
    EXPECT_EQ(sizes[0][1].of, 30);
    EXPECT_EQ(sizes[1][1].of, 10);
}

} // namespace
} // namespace midcourse
