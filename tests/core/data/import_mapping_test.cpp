#include "core/data/cell_text.h"
#include "core/data/date_text.h"
#include "core/data/suggestion.h"
#include "core/trial/source_check.h"
#include "tests/core/data/import_support.h"

#include <QDate>

#include "core/outcomes/normal/normal_keys.h"
#include <random>

namespace midcourse {
namespace {

Trial rateTrial(const std::string& keys = "") {
    return sourced(1, rateKeys, yesNoKeys + keys);
}

TEST(DateText, ReadsTheUsualSpellings) {
    for (const char* text : {"2026-03-02",
                             "2026/3/2",
                             "20260302",
                             "2026-03-02T23:30:00-05:00",
                             "2026-03-02 08:15",
                             "02.03.2026",
                             "2. 3. 2026",
                             "2/3/26",
                             "2/3/2026 1:05 PM",
                             "02MAR2026",
                             "02MAR26:10:00:00",
                             "2-Mar-26",
                             "2nd March 2026",
                             "March 2, 2026",
                             "Monday, March 2, 2026",
                             "2 mars 2026",
                             "2. März 2026",
                             "2 de marzo de 2026",
                             "2026-Mar-02",
                             "2026年3月2日"})
        EXPECT_EQ(dateOf(textKey(text), DateOrder::DayFirst), 20'514) << text;
    for (const char* text :
         {"2026-02-30", "2026-03", "March 2026", "46083", "UNMAR2026", "2026-03-02 or later", "1/2/345"})
        EXPECT_EQ(dateOf(textKey(text), DateOrder::DayFirst), std::nullopt) << text;
}

TEST(DateText, AgreesWithQtOnRandomDays) {
    std::mt19937 random(1);
    for (int i = 0; i < 500; ++i) {
        const int day = static_cast<int>(random() % 30'000);
        const QDate date = QDate(1970, 1, 1).addDays(day);
        EXPECT_EQ(isoDate(day), date.toString(Qt::ISODate).toStdString());
        EXPECT_EQ(dateOf(date.toString("M/d/yy").toStdString(), DateOrder::MonthFirst), day);
        EXPECT_EQ(dateOf(date.toString("yy.MM.dd").toStdString(), DateOrder::YearFirst), day);
    }
}

TEST(Mapping, ReadsTheOrderOfDayAndMonthFromTheWholeColumn) {
    const Trial trial = rateTrial(R"(, "entry": "in")");
    EXPECT_EQ(cutOf(trial, "y,in\nno,02/03/2026\nno,13/03/2026\n").data.imported->dayZero, "2026-03-02");
    EXPECT_EQ(cutOf(trial, "y,in\nno,02/03/2026\nno,03/13/2026\n").data.imported->dayZero, "2026-02-03");
    EXPECT_TRUE(mentions(refusalOfCut(trial, "y,in\nno,02/03/2026\n"), "date_order"));
    EXPECT_TRUE(mentions(refusalOfCut(trial, "y,in\nno,13/03/2026\nno,03/13/2026\n"), "neither order"));
    const Trial stated = rateTrial(R"(, "entry": "in", "date_order": "mdy")");
    EXPECT_EQ(cutOf(stated, "y,in\nno,02/03/2026\n").data.imported->dayZero, "2026-02-03");
    EXPECT_TRUE(mentions(refusalOfCut(stated, "y,in\nno,13/03/2026\n"), "row 2, column “in” is “13/03/2026”"));
}

TEST(Mapping, ReadsNumbersWithEitherDecimalMarkAndNeverGuesses) {
    const Trial trial = sourced(1, meanKeys, R"("outcome": {"column": "w"})");
    for (const char* text : {"i,w\n1,1250.5\n2,-0.5\n3,NA\n", "i;w\n1;1.250,5\n2;−0,5\n3;\n", "w\n1250,5\n-0,5\n.\n",
                             "i,w\n1,\"1,250.5\"\n2,-5E-1\n3,#N/A\n", "i\tw\n1\t1 250,5\n2\t-,5\n3\tn/a\n"}) {
        const Data data = cutOf(trial, text).data;
        EXPECT_EQ(data.n, Size{2}) << text;
        EXPECT_EQ(data.pending, Size{1}) << text;
        EXPECT_DOUBLE_EQ(partOf<Means>(data).mean[0], 625) << text;
        EXPECT_DOUBLE_EQ(partOf<Means>(data).sd[0], 1251 / std::sqrt(2)) << text;
    }
    const char* doubtful = "i;w\n1;3.490\n2;980\n";
    EXPECT_TRUE(mentions(refusalOfCut(trial, doubtful), "source.decimal"));
    const Trial stated = sourced(1, meanKeys, R"("outcome": {"column": "w"}, "decimal": "comma")");
    EXPECT_DOUBLE_EQ(partOf<Means>(cutOf(stated, doubtful).data).mean[0], 2235);
    for (const char* value : {"<5", "12 kg", "inf", "#DIV/0!", "2.5", "1,2,3", "1e999", "--3"})
        EXPECT_TRUE(mentions(refusalOfCut(trial, "i;w\n1;1,5\n2;" + std::string(value)), "row 3, column “w”")) << value;
}

TEST(Mapping, MatchesCodesByValueAndTellsBlanksFromListedText) {
    const Trial coded = sourced(1, rateKeys, R"("outcome": {"column": "y", "event": [1], "no_event": ["0", ""]})");
    const Data data = cutOf(coded, "i;y\n1;1.0\n2;01\n3;1,00\n4;-0\n5;\n6;NA\n").data;
    EXPECT_EQ(data.n, Size{6});
    EXPECT_EQ(data.events, Size{3});
    const Trial region = rateTrial(R"(, "where": {"region": "NA"})");
    EXPECT_EQ(cutOf(region, "region,y\nNA,yes\n,yes\nEU,maybe\n").data.imported->filteredOut, 2);
    const Trial both = sourced(1, rateKeys, R"("outcome": {"column": "y", "event": [1], "no_event": ["1.0"]})");
    EXPECT_TRUE(mentions(refusalOfCut(both, "y\n1\n"), "two different meanings"));
}

TEST(Mapping, NamesTheRowAndTheValueAtFault) {
    const Trial trial = sourced(2, twoRatesKeys, std::string(armKeys) + yesNoKeys + R"(, "id": "id")");
    EXPECT_TRUE(mentions(refusalOfCut(trial, "id,arm,y\n1,C,yes\n"), "row 2, column “arm” is “C”"));
    EXPECT_TRUE(mentions(refusalOfCut(trial, "id,arm,y\n\n1,A,maybe\n"), "row 3, column “y” is “maybe”"));
    EXPECT_TRUE(mentions(refusalOfCut(trial, "id,arm,y\n7,A,no\n8,A,no\n007,B,no\n"), "“007”, but row 2 has the same"));
    EXPECT_TRUE(mentions(refusalOfCut(trial, "id,arm,y\n,A,no\n"), "must identify"));
    EXPECT_TRUE(mentions(refusalOfCut(trial, "subject,arm,y\n1,A,no\n"), "source.id is “id”"));
    EXPECT_EQ(cutOf(trial, "id,arm,y\n1.1,A,no\n1.10,A,no\n").data.n, (Size{2, 0}));
}

TEST(Mapping, SaysWhatAFilterLeavesOutAndWhatItNeverFinds) {
    const Trial trial = rateTrial(R"(, "where": {"site": ["Oslo", "Paris"]})");
    const DataCut cut = cutOf(trial, "site,y\nOslo,yes\nLyon,no\nLyon,no\n");
    EXPECT_TRUE(mentions(listText(cut.notes), "“Lyon” (2)"));
    EXPECT_TRUE(mentions(cut.cautions.at(0), "“Paris”"));
    EXPECT_TRUE(mentions(refusalOfCut(trial, "site,y\nRome,no\n"), "keeps no row"));
}

TEST(CutOff, HoldsBinaryOutcomesBackUntilTheirWindowHasPassed) {
    const std::string keys = R"(, "entry": "in", "date": "on", "lost": {"column": "why", "values": "moved"})";
    const char* text = "y,in,on,why\n"
                       "yes,2026-01-01,2026-01-03,moved\n" // known, although lost since
                       "no,2026-01-21,,\n"                 // the window ends on the cut-off
                       "yes,2026-01-22,2026-01-23,\n"      // an early event
                       "yes,2026-01-22,2026-02-01,\n"      // not yet an event
                       "no,2026-01-02,2026-02-01,\n"       // known late
                       ",2026-01-02,2026-01-05,moved\n"
                       ",2026-01-02,2026-02-05,moved\n" // not yet lost
                       ",2026-01-31,,\n"
                       "yes,2026-02-01,2026-02-02,\n";
    const Data data = cutOf(rateTrial(keys + R"(, "window": 10)"), text, "2026-01-31").data;
    EXPECT_EQ(data.n, Size{2});
    EXPECT_EQ(data.events, Size{1});
    EXPECT_EQ(data.pending, Size{5});
    EXPECT_EQ(data.lost, Size{1});
    EXPECT_EQ(data.imported->earlyEvents, Size{1});
    EXPECT_EQ(data.imported->enteredLater, 1);
    EXPECT_EQ(data.imported->patients.day, (std::vector{10, 0, 0, 0, 30, 0, 0, 0}));
    EXPECT_TRUE(mentions(refusalOfCut(rateTrial(keys), text, "2026-01-31"), "source.window is needed"));
    EXPECT_TRUE(mentions(refusalOfCut(rateTrial(R"(, "window": 5)"), text, "2026-01-31"), "source.entry is needed"));
    EXPECT_TRUE(mentions(refusalOfCut(rateTrial(keys + R"(, "window": 0)"), text, "2025-01-31"), "entered after"));
}

TEST(CutOff, CensorsFollowUpAsADayByDayCountDoes) {
    const Trial trial = sourced(2, hazardKeys, std::string(armKeys) + yesNoKeys + R"(, "entry": "in", "date": "on",
        "lost": {"column": "why", "values": "moved"})");
    std::mt19937 random(2);
    for (int round = 0; round < 50; ++round) {
        const Day cutOff = 20'000 + static_cast<int>(random() % 60);
        std::string text = "arm,y,in,on,why\n";
        Patients expected;
        for (Day entry = 20'000; entry < 20'040; ++entry) {
            const Day end = entry + static_cast<int>(random() % 30);
            const std::size_t fate = random() % 3;
            text += std::string(entry % 2 == 0 ? "A," : "B,") + (fate == 0 ? "yes," : "no,") + isoDate(entry) + "," +
                    isoDate(end) + (fate == 1 ? ",moved\n" : ",\n");
            if (entry > cutOff)
                continue;
            Day day = entry;
            while (day != end && day != cutOff)
                ++day;
            expected.arm.push_back(1 + entry % 2);
            expected.time.push_back(day - entry);
            expected.event.push_back(day == end && fate == 0 ? 1 : 0);
            expected.ongoing.push_back(day != end || fate == 2 ? 1 : 0);
        }
        EXPECT_EQ(cutOf(trial, text, isoDate(cutOff)).data.patients, expected);
    }
    EXPECT_TRUE(
        mentions(refusalOfCut(trial, "arm,y,in,on,why\nA,no,2026-01-02,2026-01-01,\n"), "before the patient’s"));
    EXPECT_TRUE(mentions(refusalOfCut(trial, "arm,y,in,on,why\nA,yes,2026-01-02,,\n"), "column “on” is blank"));
}

TEST(Look, KeepsNoIdentifierAndSurvivesSaving) {
    Trial trial = rateTrial(R"(, "id": "id", "entry": "in", "window": 0, "where": {"dose": [2.5, "007", true]})");
    const char* text = "id,y,in,dose\nJones,yes,2026-01-05,7\nSmith,no,2026-01-01,2.5\n";
    trial = *imported(trial, text, "2026-02-01", {.label = "First"}).trial;
    EXPECT_EQ(trial.looks.at(0).date, "2026-02-01");
    const std::string saved = trialText(trial);
    EXPECT_EQ(parseTrial(saved), trial);
    EXPECT_TRUE(mentions(saved, R"([2.5, "007", "true"])"));
    EXPECT_FALSE(mentions(saved, "Jones"));
}

TEST(Look, IsOverwrittenOnlyOnRequestAndFlagsFalls) {
    const Trial trial = *imported(rateTrial(), "y\nyes\nyes\nno\n").trial;
    const char* fewer = "y\nyes\nno\nno\nno\n";
    const ImportProposal second = imported(trial, fewer);
    EXPECT_EQ(second.look, 1U);
    EXPECT_EQ(second.endpoints.at(0).cautions,
              std::vector<std::string>{"The number of events has fallen from 2 to 1 since Look 1."});
    EXPECT_TRUE(mentions(refusalOf([&] { imported(*second.trial, fewer); }), "already been read"));
    EXPECT_TRUE(mentions(refusalOf([&] { imported(*second.trial, "y\nyes\nyes\nno\n"); }), "into Look 1"));
    EXPECT_TRUE(mentions(refusalOf([&] { imported(trial, fewer, {}, {.look = 0}); }), "--replace"));
    EXPECT_EQ(imported(trial, fewer, {}, {.look = 0, .replace = true}).trial->looks.at(0), second.trial->looks[1]);
}

TEST(Look, TakesEachEndpointFromItsOwnFile) {
    Trial trial = rateTrial(R"(, "entry": "in", "window": 0)");
    trial.endpoints.push_back(rateTrial().endpoints[0]);
    trial.endpoints[1].name = "Bleeding";
    trial = *imported(trial, "y,in\nyes,2026-01-05\n", "2026-02-01").trial;
    const ImportProposal both =
        proposeImport(Tables(Files{{"safety.csv", "y\nno\nno\n"}}), trial, {1}, {}, {.look = 0});
    ASSERT_EQ(both.trial->looks.size(), 1U);
    EXPECT_EQ(*both.trial->looks[0].find("Outcome"), *trial.looks[0].find("Outcome"));
    EXPECT_EQ(both.trial->looks[0].find("Bleeding")->n, Size{2});
    EXPECT_TRUE(mentions(both.endpoints.at(0).cautions.at(0), "has the cut-off 1 February 2026"));
}

TEST(Source, IsCheckedAgainstItsEndpoint) {
    Trial trial = trialWith(2, hazardKeys);
    trial.endpoints[0].source = Source{.outcome = {"y"}, .window = 3};
    std::vector<Problem> problems;
    checkSource(trial, trial.endpoints[0], OutcomeKind::TimeToEvent, 0, Checker(problems));
    std::vector<std::string> fields;
    std::ranges::transform(problems, std::back_inserter(fields), &Problem::field);
    EXPECT_EQ(fields, (std::vector<std::string>{"arm", "outcome", "time", "window"}));
}

TEST(Suggestion, KnowsCdiscNamesAndGuessesNoBareCode) {
    const Trial trial = trialWith(2, hazardKeys);
    const auto suggestedFor = [&](const char* text) {
        return suggestSource(PatientTable(parseTable("a.csv", text).sheets[0], {}), trial, trial.endpoints[0]);
    };
    EXPECT_EQ(suggestedFor("USUBJID,TRTP,STARTDT,ADT,AVAL,CNSR\n1,b,,,3,0\n2,a,,,4,1\n3,a,,,4,2\n"),
              (Source{.id = "USUBJID",
                      .arm = CodedColumn{"TRTP", {{"a"}, {"b"}}},
                      .outcome = {"CNSR", {{"0"}}, {{"1"}, {"2"}}},
                      .entry = "STARTDT",
                      .date = "ADT",
                      .time = "AVAL"}));
    EXPECT_EQ(suggestedFor("group,status\n1,1\n2,2\n"), (Source{.arm = CodedColumn{"group"}, .outcome = {"status"}}));
}

} // namespace
} // namespace midcourse
