#include "core/data/log_grid.h"
#include "core/data/log_looks.h"
#include "core/decision/results.h"
#include "core/files/record.h"
#include "core/report/advice_words.h"
#include "core/report/numbers.h"
#include "tests/core/data/import_support.h"

#include <random>

// All patients are simulated.
namespace midcourse {
namespace {

constexpr Day firstEntry = 20'000;
constexpr Day logToday = 21'000;

Trial watchedTrial(int every, const std::string& plan = "[10, 20]") {
    return trialWith(1, rateKeys + (R"(, "plan": )" + plan) +
                            R"(, "conclusions": {"name": "Toxic", "above": 0.3, "guarantee": 0.9},
        "rules": {"stop": "harm", "when": "posterior", "of": "Toxic", "at_least": 0.999, "every": )" +
                            std::to_string(every) + "}");
}

/// A letter for each patient: y, n, p for pending or l for lost.
Trial withLog(Trial trial, const std::string& outcomes) {
    std::vector<LogGrid::Row> rows;
    for (const char outcome : outcomes)
        rows.push_back(
            {std::to_string(rows.size() + 1), isoDate(firstEntry + static_cast<double>(rows.size())), {outcome}});
    const LogGrid::Reading reading = LogGrid(trial, logToday).read(rows);
    EXPECT_TRUE(reading.faults.empty());
    trial.log = reading.log;
    return proposeLooks(trial, logToday).trial;
}

std::vector<int> sizesOf(const Trial& trial) {
    std::vector<int> sizes;
    sizes.reserve(trial.looks.size());
    for (const Look& look : trial.looks)
        sizes.push_back(look.find("Outcome")->n.total());
    return sizes;
}

TEST(PatientLog, FormsLooksAtThePlannedSizesAndEachCheck) {
    const Trial trial = withLog(watchedTrial(4), "ynnnlnnynnnnnnynnnnnp");
    EXPECT_EQ(sizesOf(trial), (std::vector{4, 8, 10, 12, 16, 19}));
    EXPECT_EQ(trial.looks[1].find("Outcome")->events.total(), 2);
    EXPECT_EQ(trial.looks[1].find("Outcome")->lost.total(), 1);
    EXPECT_EQ(EndpointResults(trial, 0, {2}).stage().kind, Stage::Kind::Interim);
    EXPECT_EQ(EndpointResults(trial, 0, {}).stage().kind, Stage::Kind::Final);
    EXPECT_EQ(parseTrial(trialText(trial)), trial);
    EXPECT_EQ(proposeLooks(trial, logToday).trial, trial);
    // A check one short of the planned size does not use that look up.
    const Trial close = withLog(watchedTrial(39, "[40, 80]"), std::string(40, 'n'));
    EXPECT_EQ(EndpointResults(close, 0, {0}).stage().kind, Stage::Kind::Extra);
    EXPECT_EQ(EndpointResults(close, 0, {1}).stage().planned, 1U);
}

TEST(PatientLog, GivesTheSameLooksPastedAtOnceOrTypedOverTime) {
    std::mt19937 random(8);
    for (int round = 0; round < 10; ++round) {
        Trial typed = watchedTrial(2 + static_cast<int>(random() % 5));
        const Trial empty = typed;
        std::string outcomes;
        while (outcomes.size() < 20) {
            typed = withLog(typed, outcomes + "p");
            outcomes += "ynnnl"[random() % 5];
            typed = withLog(typed, outcomes);
        }
        const Trial pasted = withLog(empty, outcomes);
        ASSERT_EQ(sizesOf(typed), sizesOf(pasted)) << outcomes;
        for (std::size_t look = 0; look < typed.looks.size(); ++look)
            EXPECT_EQ(typed.looks[look].find("Outcome")->events, pasted.looks[look].find("Outcome")->events);
    }
}

TEST(PatientLog, CorrectsALookUnlessItIsLocked) {
    Trial trial = withLog(watchedTrial(4), "ynpnnp");
    EXPECT_EQ(trial.looks.at(0).find("Outcome")->pending.total(), 2);
    EXPECT_EQ(withLog(trial, "ynynnp").looks, trial.looks);
    EXPECT_EQ(withLog(trial, "nnpnnp").looks.at(0).find("Outcome")->events.total(), 0);
    lockLooks(trial, 0, {"2027-07-01"}, "1.0");
    const Trial later = withLog(trial, "nnnnnnnn");
    EXPECT_EQ(later.looks.at(0), trial.looks[0]);
    EXPECT_TRUE(mentions(verdictOf(Results(later)).conflicts.at(0), "1 event that the locked look"));
}

TEST(PatientLog, ShowsARevisionSinceTheLastMeetingAfterLaterLooksAreLocked) {
    Trial trial = withLog(watchedTrial(4), "ynnn");
    lockLooks(trial, 0, {"2027-07-01"}, "1.0");
    trial = withLog(trial, "nnnnnnnnnn");
    ASSERT_EQ(sizesOf(trial), (std::vector{4, 8, 10}));
    lockLooks(trial, 2, {"2027-09-01"}, "1.0");
    EXPECT_TRUE(mentions(verdictOf(Results(trial)).conflicts.at(0), "1 event that the locked look “Look 1”"));
}

TEST(PatientLog, PointsOutHarmBeforeTheNextCheck) {
    const Trial trial = withLog(watchedTrial(100, "[2, 40]"), "nnyyyyyyyyyy");
    ASSERT_EQ(sizesOf(trial), std::vector{2});
    EXPECT_TRUE(proposeLooks(trial, logToday).harm);
    EXPECT_TRUE(mentions(listText(verdictOf(Results(trial)).cautions), "log has 10 later patients"));
    EXPECT_FALSE(proposeLooks(withLog(watchedTrial(100, "[2, 40]"), "nnyynn"), logToday).harm);
}

TEST(PatientLog, CutsFollowUpOnTheDayOfThePlannedEvent) {
    Trial trial = trialWith(2, hazardKeys + std::string(R"(, "plan": [2, 9])"));
    const LogGrid grid(trial, logToday);
    const auto reading = grid.read(
        grid.pasted("Patient\tEntered\tArm\tOutcome\tDays\n1\t2026-01-01\ta\tyes\t5\n2\t2026-01-02\tB\tn\t40\n"
                    "3\t2026-01-03\tA\ty\t8\n4\t2026-01-04\tb\t1\t30\n5\t2026-02-01\tA\t\t\n"));
    ASSERT_TRUE(reading.faults.empty());
    trial.log = reading.log;
    const LogProposal proposal = proposeLooks(trial, logToday, true);
    ASSERT_EQ(proposal.trial.looks.size(), 2U);
    EXPECT_EQ(proposal.trial.looks[0].date, "2026-01-11");
    EXPECT_EQ(proposal.trial.looks[0].find("Outcome")->patients,
              (Patients{{1, 2, 1, 2}, {5, 9, 8, 7}, {1, 0, 1, 0}, {0, 1, 0, 1}}));
    EXPECT_EQ(proposal.trial.looks[1].find("Outcome")->patients->time, (std::vector<double>{5, 40, 8, 30, 0}));
    EXPECT_EQ(grid.read(grid.rowsOf(trial.log)).log, trial.log);
}

TEST(PatientLog, NamesWhatItCannotRead) {
    Trial trial = trialWith(2, twoRatesKeys);
    LogGrid grid(trial, logToday);
    const auto faultIn = [&](const LogGrid::Row& row) {
        const auto faults = grid.read({{"1", "2026-01-01", "A", "y"}, row}).faults;
        return faults.empty() ? "" : grid.heading(faults.front().column);
    };
    EXPECT_EQ(faultIn({"1", "2026-01-01", "B", "n"}), "Patient");
    EXPECT_EQ(faultIn({"2", "02/03/2026", "B", "n"}), "Entered");
    EXPECT_EQ(faultIn({"2", "2099-01-01", "B", "n"}), "Entered");
    EXPECT_EQ(faultIn({"2", "2026-01-01", "", "n"}), "Arm");
    EXPECT_EQ(faultIn({"2", "2026-01-01", "B", "2"}), "Outcome");
    grid.dateOrder = DateOrder::MonthFirst;
    EXPECT_EQ(grid.tidied(LogGrid::EnteredColumn, "02/03/2026"), "2026-02-03");
    trial.log = {{"1", "2026-01-01", 3}};
    EXPECT_TRUE(mentions(refusalOf([&] { proposeLooks(trial, logToday); }), "log[1].arm"));
}

} // namespace
} // namespace midcourse
