#include "core/data/accrual.h"
#include "core/data/kept_rows.h"
#include "core/report/catalogue.h"
#include "tests/core/data/import_support.h"

#include <numeric>
#include <random>

namespace midcourse {
namespace {

double waitAtRate(std::mt19937& random, double rate) {
    return -std::log((static_cast<double>(random()) + 0.5) / 4294967296.0) / rate;
}

/// A Gamma variable of shape count + 1/2, as a sum of exponential ones and half a squared normal.
double jeffreysRate(std::mt19937& random, int count, double exposure) {
    double sum = waitAtRate(random, 1) * square(std::cos(static_cast<double>(random())));
    for (int i = 0; i < count; ++i)
        sum += waitAtRate(random, 1);
    return sum / exposure;
}

void expectQuantiles(const Arrival& arrival, const std::function<double()>& draw, double slack = 0) {
    constexpr int draws = 8000;
    std::array<double, 3> shares{};
    for (int i = 0; i < draws; ++i) {
        const double day = draw();
        for (std::size_t k = 0; k < shares.size(); ++k)
            shares[k] += day <= std::array{arrival.early, arrival.median, arrival.late}[k] ? 1.0 / draws : 0;
    }
    EXPECT_NEAR(shares[0], 0.05, 0.01 + slack);
    EXPECT_NEAR(shares[1], 0.5, 0.02 + slack);
    EXPECT_NEAR(shares[2], 0.95, 0.01 + slack);
}

TEST(Forecast, ThePaceIsThatOfTheLaterHalfUnlessItHasClearlyChanged) {
    std::vector<Day> entries(601);
    std::iota(entries.begin(), entries.end(), 0);
    EXPECT_EQ(recentPace(entries, 600).days, 300);
    for (Day day = 610; day <= 800; day += 10)
        entries.push_back(day);
    const Pace slowed = recentPace(entries, 800);
    EXPECT_EQ(slowed.days, 200);
    EXPECT_EQ(slowed.patients, 20);
}

TEST(Forecast, OfTheNextPatientHasAClosedForm) {
    // Three entries in the 100 days after the first: the wait passes t with probability (1 + t / 100)^-3.5.
    const Arrival arrival = forecastEnrolment(std::vector{0, 10, 40, 90}, 100, 5);
    EXPECT_NEAR(arrival.median, 100 * std::pow(0.5, -1 / 3.5), 1e-4);
    EXPECT_NEAR(arrival.late, 100 * std::pow(0.05, -1 / 3.5), 1e-4);
    EXPECT_EQ(forecastEnrolment(std::vector{0, 10, 40, 90}, 100, 3).late, 40);
    EXPECT_THROW(forecastEnrolment(std::vector{5, 5, 5}, 5, 10), NoResult);
}

TEST(Forecast, OfEnrolmentFollowsTheRecentPace) {
    std::vector<Day> entries{0, 50};
    for (Day day = 104; day <= 200; day += 4)
        entries.push_back(day);
    std::mt19937 random(3);
    expectQuantiles(forecastEnrolment(entries, 200, 60), [&] {
        const double rate = jeffreysRate(random, 25, 100);
        double day = 200;
        for (std::size_t patient = entries.size(); patient < 60; ++patient)
            day += waitAtRate(random, rate);
        return day;
    });
}

TEST(Forecast, OfEventsAgreesWithSimulatedPatients) {
    std::mt19937 random(4);
    for (const PooledFollowUp& followUp : {PooledFollowUp{1000, 15, 70, 3, 9000},
                                           {1000, 15, 70, 3, 9000, Pace{12, 60}},
                                           {1000, 15, 30, 3, 9000, Pace{12, 60}, 40}}) {
        const auto& pace = followUp.enrolment;
        expectQuantiles(
            forecastEvents(followUp, 45),
            [&] {
                const double hazard = jeffreysRate(random, 15, 9000);
                const double entering = pace ? jeffreysRate(random, 12, 60) : 0;
                const double loss = 3.0 / 9000;
                double day = 1000;
                for (int atRisk = followUp.atRisk, events = 15, places = followUp.entrants.value_or(1'000);
                     events < 45 && std::isfinite(day);) {
                    const std::array waits{waitAtRate(random, atRisk * hazard), waitAtRate(random, atRisk * loss),
                                           waitAtRate(random, places > 0 ? entering : 0)};
                    const auto first = std::ranges::min_element(waits) - waits.begin();
                    day += waits[first];
                    events += first == 0 ? 1 : 0;
                    atRisk += first == 2 ? 1 : -1;
                    places -= first == 2 ? 1 : 0;
                }
                return day;
            },
            followUp.entrants ? 0.01 : 0); // The end of enrolment is taken as sharp.
    }
    EXPECT_EQ(forecastEvents({0, 10, 5, 0, 900}, 16).early, infinity);
    EXPECT_THROW(forecastEvents({0, 0, 5, 0, 900}, 3), NoResult);
}

Trial importedTrial(const std::string& outcomes) {
    const Trial trial = sourced(1, rateKeys + std::string(R"(, "plan": [6, 20],
        "conclusions": [{"name": "Good", "above": 0.5, "guarantee": 0.9}])"),
                                yesNoKeys + std::string(R"(, "entry": "in", "window": 2)"));
    std::string text = "y,in\n";
    // The file has the latest patient first.
    for (std::size_t i = outcomes.size(); i-- > 0;)
        text += (outcomes[i] == 'y' ? "yes," : "no,") + isoDate(20'000 + 3.0 * i) + "\n";
    return *imported(trial, text, isoDate(20'013)).trial;
}

std::optional<Section> sectionOf(const Trial& trial, const char* id) {
    return compose(Study(EndpointResults(trial, 0, {})), id);
}

TEST(Forecast, OfMoreEventsThanPatientsIsNever) {
    PooledFollowUp followUp{.cutOff = 1000, .events = 20, .atRisk = 10, .exposure = 3000};
    EXPECT_TRUE(forecastEvents(followUp, 30).possible);
    EXPECT_FALSE(forecastEvents(followUp, 31).possible);
    followUp.enrolment = Pace{10, 100};
    EXPECT_TRUE(forecastEvents(followUp, 100).possible);
    followUp.entrants = 69;
    EXPECT_FALSE(forecastEvents(followUp, 100).possible);
}

TEST(History, FollowsThePosteriorPatientByPatient) {
    const Trial trial = importedTrial("yyynyy");
    const auto points = sectionOf(trial, "evidence-history")->figure->series.at(0).points;
    // P(rate > 1/2) under Beta(2, 1), Beta(3, 1), Beta(4, 1) and Beta(4, 2).
    const std::vector expected{75.0, 87.5, 93.75, 81.25};
    ASSERT_EQ(points.size(), expected.size());
    for (std::size_t i = 0; i < points.size(); ++i)
        EXPECT_NEAR(points[i].y, expected[i], 1e-9);
    EXPECT_NEAR(sectionOf(trial, "estimate-history")->figure->series.at(1).points.at(0).y, 100 * std::sqrt(0.5), 1e-6);
    EXPECT_TRUE(mentions(sectionOf(trial, "early-events")->sentences.at(0), "1 has already"));
}

TEST(History, OfSurvivalIsWhatEarlierCutOffsGive) {
    const Trial trial = sourced(
        2, hazardKeys, std::string(armKeys) + yesNoKeys + R"(, "entry": "in", "time": "t", "time_unit": "days")");
    const char* text = "arm,y,in,t\nA,yes,2026-01-01,9\nB,no,2026-01-03,30\nB,yes,2026-01-05,2\nA,yes,2026-01-09,12\n";
    int steps = 0;
    replay(trial, trial.endpoints[0], cutOf(trial, text).data, 100, [&](Day day, const Data& then) {
        ++steps;
        EXPECT_EQ(then.patients, cutOf(trial, text, isoDate(day)).data.patients);
    });
    EXPECT_EQ(steps, 3);
}

TEST(Forecast, OfEnrolmentIgnoresOutcomes) {
    const auto section = sectionOf(importedTrial("yyynyy"), "forecast");
    ASSERT_TRUE(section && section->figure);
    EXPECT_EQ(section->table->rows.size(), 2U);
    EXPECT_EQ(section, sectionOf(importedTrial("nnynnn"), "forecast"));
}

TEST(History, IsLeftOutOnceTheDataOrTheRecordAreEdited) {
    for (const auto& edit : std::vector<std::function<void(Data&)>>{
             [](Data& data) { --data.events[0]; }, [](Data& data) { data.imported->patients.arm[0] = 2; },
             [](Data& data) { data.imported->patients.value.clear(); },
             [](Data& data) { data.imported->dayZero = "x"; },
             [](Data& data) { data.imported->entry.back() = 2'000'000'000; }}) {
        Trial trial = importedTrial("yyynyy");
        edit(trial.looks[0].data["Outcome"]);
        EXPECT_FALSE(sectionOf(trial, "evidence-history"));
        EXPECT_FALSE(sectionOf(trial, "forecast"));
        EXPECT_TRUE(mentions(sectionOf(trial, "data-cut")->title, "differ"));
    }
}

} // namespace
} // namespace midcourse
