#include "core/data/comparison.h"
#include "core/data/whole_mapping.h"
#include "core/files/record.h"
#include "core/report/advice_words.h"
#include "core/report/catalogue.h"
#include "core/report/import/cut_csv.h"
#include "core/report/import/review.h"
#include "core/report/meeting/open_report.h"
#include "core/report/meeting/report.h"
#include "core/report/plain_text.h"
#include "core/trial/history.h"
#include "tests/core/data/import_support.h"

#include <random>

// One cut of several tables. All data are simulated.
namespace midcourse {
namespace {

Trial unmappedTrial() {
    return parseTrial(
        std::string(R"({"format": 2, "arms": ["High", "Placebo"], "endpoints": [{"name": "Rash", "plan": [3, 9], )") +
        hazardKeys + R"(}, {"name": "Response", )" + twoRatesKeys + "}]}");
}

Files adamFiles() {
    return {{"ADSL.csv", "USUBJID,SITEID,TRT01P,ITTFL,TRTSDT,AGE,SEX,RFENDT,DCREASCD\n"
                         "S-1,701,High dose,Y,2026-01-01,61,F,,\n"
                         "S-2,702,Placebo,Y,2026-01-02,72,M,2026-01-20,Withdrew\n"
                         "S-3,701,Low dose,Y,2026-01-03,55,F,,\n"
                         "S-4,702,Placebo,Y,2026-01-04,,F,,\n"
                         "S-5,701,High dose,Y,2026-01-05,68,M,2026-03-20,Completed\n"
                         "S-6,701,High dose,Y,2026-04-01,70,M,,\n"
                         "S-7,701,,N,,80,M,,\n"},
            {"adtte.csv", "USUBJID,PARAMCD,STARTDT,ADT,AVAL,CNSR\n"
                          "S-1,TTR,2026-01-01,2026-01-10,10,0\nS-2,TTR,2026-01-02,2026-01-20,19,1\n"
                          "S-3,TTR,2026-01-03,2026-01-04,2,0\nS-4,TTR,2026-01-04,2026-02-20,48,1\n"
                          "S-5,TTR,2026-01-05,2026-03-20,75,1\nS-6,TTR,2026-04-01,2026-04-02,2,0\n"},
            {"adrs.csv", "USUBJID,PARAMCD,PARAM,AVISIT,AVISITN,ADT,AVALC,DTYPE\n"
                         "S-1,RSP,Response,Week 1,1,2026-01-08,N,\nS-1,RSP,Response,Week 4,4,2026-01-29,Y,\n"
                         "S-2,RSP,Response,Week 1,1,2026-01-09,N,\nS-2,RSP,Response,Week 4,4,2026-01-09,N,LOCF\n"
                         "S-5,RSP,Response,Week 4,4,2026-02-02,N,\nS-5,OTH,Other,Week 4,4,2026-02-02,Y,\n"},
            {"readme.txt", "\xFF no table"}};
}

Trial mappedTrial() {
    Trial trial = withSuggestedMapping(Tables(adamFiles()), unmappedTrial());
    trial.endpoints[1].source->window = 30;
    return trial;
}

Trial afterCut(const Trial& trial, const Files& files, const char* cutOff) {
    const Tables tables(files);
    return *proposeImport(tables, trial, endpointsToRead(trial, tables, {}), dayOf(cutOff), {}).trial;
}

std::string wholeText(const Report& report) {
    std::string text = report.verdict ? verdictText(*report.verdict) : "";
    for (const Chapter& chapter : report.chapters)
        for (const Section& section : chapter.sections)
            text += sectionText(section);
    return QString::fromStdString(text).simplified().toStdString();
}

TEST(WholeMapping, IsProposedForAdam) {
    const Trial trial = mappedTrial();
    const Codes arms{{"High dose"}, {"Placebo"}};
    EXPECT_EQ(trial.subjects, (Subjects{{.table = "ADSL",
                                         .where = {{"ITTFL", {{"Y"}}}, {"TRT01P", arms}},
                                         .id = "USUBJID",
                                         .arm = CodedColumn{"TRT01P", arms},
                                         .entry = "TRTSDT"},
                                        "SITEID",
                                        {"AGE"},
                                        {"SEX"},
                                        EndedColumns{"RFENDT", "DCREASCD"}}));
    EXPECT_EQ(trial.endpoints[0].source->table, "adtte");
    EXPECT_EQ(trial.endpoints[1].source->where,
              (std::map<std::string, Codes>{{"AVISIT", {{"Week 4"}}}, {"DTYPE", {{""}}}, {"PARAMCD", {{"RSP"}}}}));
}

TEST(Cut, ReadsEveryEndpointThroughTheSubjects) {
    const Trial trial = afterCut(mappedTrial(), adamFiles(), "2026-03-01");
    ASSERT_EQ(trial.looks.size(), 1U);
    const Data& rash = *trial.looks[0].find("Rash");
    EXPECT_EQ(rash.patients->time, (std::vector{10.0, 19.0, 48.0, 56.0}));
    EXPECT_EQ(rash.patients->ongoing, (std::vector{0, 0, 1, 1}));
    const Data& response = *trial.looks[0].find("Response");
    EXPECT_EQ(response.n, (PerArm<int>{2, 0}));
    EXPECT_EQ(response.pending, (PerArm<int>{0, 1}));
    EXPECT_EQ(response.lost, (PerArm<int>{0, 1}));
    EXPECT_EQ(cutCsv(trial, 0), "endpoint,patient,arm,entry,status,outcome,time,time_unit,date,site,ended,AGE,SEX\n"
                                "Rash,1,High,2026-01-01,event,1,10,days,2026-01-10,701,,61,F\n"
                                "Rash,2,Placebo,2026-01-02,ended,0,19,days,2026-01-20,702,Withdrew,72,M\n"
                                "Rash,3,Placebo,2026-01-04,followed,0,48,days,2026-02-20,702,,,F\n"
                                "Rash,4,High,2026-01-05,followed,0,56,days,2026-03-01,701,,68,M\n"
                                "Response,1,High,2026-01-01,analysed,1,,,2026-01-31,701,,61,F\n"
                                "Response,2,Placebo,2026-01-02,lost,,,,,702,Withdrew,72,M\n"
                                "Response,3,Placebo,2026-01-04,pending,,,,,702,,,F\n"
                                "Response,4,High,2026-01-05,analysed,0,,,2026-02-04,701,,68,M\n");
    const std::string saved = trialText(trial);
    EXPECT_EQ(parseTrial(saved), trial);
    EXPECT_FALSE(mentions(saved, "S-1"));
    EXPECT_EQ(openFactsOf(trial, {}).cuts.back().enrolled, 5);
    const std::string report = wholeText(reportOf(trial, {}));
    EXPECT_TRUE(mentions(report, "“AVISIT” is “Week 4”"));
    EXPECT_TRUE(mentions(report, "pending until 30 days after entry"));
}

TEST(Cut, NamesTheTableAtFaultAndPointsOutImputedRows) {
    const auto refusalWith = [](const std::function<void(Files&)>& change) {
        Files files = adamFiles();
        change(files);
        return refusalOf([&] { afterCut(mappedTrial(), files, "2026-03-01"); });
    };
    EXPECT_TRUE(mentions(refusalWith([](Files& files) { files.erase("adrs.csv"); }), "“adrs”, but no table given"));
    EXPECT_TRUE(mentions(refusalWith([](Files& files) { files["adtte.txt"] = "x"; }), "give only one"));
    EXPECT_TRUE(mentions(refusalWith([](Files& files) { files["adtte.csv"] += "S-9,TTR,2026-01-01,2026-01-01,1,0\n"; }),
                         "no such patient"));
    EXPECT_TRUE(
        mentions(refusalWith([](Files& files) { files["ADSL.csv"] += "S-8,701,Placebo,Y,2026-01-01,999,F,,\n"; }),
                 "subjects.missing"));
    Trial trial = mappedTrial();
    trial.endpoints[1].source->where.erase("DTYPE");
    const Tables tables(adamFiles());
    const ImportProposal proposal = proposeImport(tables, trial, {0, 1}, dayOf("2026-03-01"), {});
    EXPECT_TRUE(mentions(allCautions(proposal).at(0), "“LOCF” (1)"));
    EXPECT_TRUE(mentions(proposalCsv(proposal), "Response,S-2,Placebo"));
    trial.subjects->groups = {"usubjid"};
    EXPECT_TRUE(mentions(refusalOf([&] { afterCut(trial, adamFiles(), "2026-03-01"); }), "no look may keep it"));
}

TEST(Cut, ShowsAnEventThatVanishesBehindANewOne) {
    Trial trial = afterCut(mappedTrial(), adamFiles(), "2026-03-01");
    lockLooks(trial, 0, {"2026-03-05"}, "1.0");
    Files files = adamFiles();
    EXPECT_TRUE(verdictOf(Results(afterCut(trial, files, "2026-05-01"))).conflicts.empty());
    files["adtte.csv"].replace(files["adtte.csv"].find("10,0"), 4, "10,1");
    trial = afterCut(trial, files, "2026-05-01");
    EXPECT_FALSE(unrecorded(trial).any());
    const std::string warning =
        "1 event of “Rash” that the locked look “Look 1” had (1 in “High”, 0 in “Placebo”) is missing";
    EXPECT_TRUE(mentions(verdictOf(Results(trial)).conflicts.at(0), warning));
    EXPECT_TRUE(mentions(wholeText(reportOf(trial, {})), "1 patient with the event withdrawn"));
    trial.subjects->source.encoding = "windows-1252";
    EXPECT_FALSE(unrecorded(trial).any());
    trial.subjects->source.where.erase("ITTFL");
    EXPECT_TRUE(unrecorded(trial).plan);
}

TEST(Cut, OfSeveralArmsIsAccountedForOnceAndShowsWhatMovedEach) {
    const Trial planned = parseTrial(R"({"format": 2, "arms": ["A", "B", "C"], "endpoints": [{"name": "Cure",
        "type": "binary", "measure": "rate", "priors": [{"name": "Flat", "arms": [{"beta": [1, 1]}]}],
        "conclusions": [{"name": "Good", "above": 0.5, "guarantee": 0.9}],
        "source": {"id": "id", "arm": {"column": "arm", "values": ["A", "B", "C"]}, )" +
                                     std::string(yesNoKeys) + "}}]}");
    const Trial first = *imported(planned, "id,arm,y\n1,A,no\n2,B,yes\n3,C,no\n").trial;
    const ImportProposal second = imported(first, "id,arm,y\n1,A,no\n2,B,no\n3,C,no\n4,B,no\n");
    const Section changes = reviewSections(second).front();
    const auto rowText = [&](std::size_t row) {
        std::string text;
        for (const Cell& cell : changes.table->rows.at(row))
            text.append(cell.text).append("|");
        return text;
    };
    EXPECT_EQ(rowText(3), "B|1|0|1|0|1|");
    // Above a half, Beta(2, 1) has 3/4 of its mass, Beta(1, 2) has 1/4, and Beta(1, 3) has 1/8.
    EXPECT_EQ(rowText(5), "   Good|75.0%|75.0%|25.0%|25.0%|12.5%|");
    EXPECT_TRUE(mentions(changes.sentences.at(0), "had (1 in “B”) is missing"));
    const std::string report = wholeText(reportOf(*second.trial, {}));
    EXPECT_NE(report.find("Every row of"), std::string::npos);
    EXPECT_EQ(report.find("Every row of"), report.rfind("Every row of"));
}

TEST(Cut, CountsAnotherStratumAsARevision) {
    Trial trial = sourced(2, twoRatesKeys, std::string(armKeys) + yesNoKeys + R"(, "id": "id")");
    trial.endpoints[0].subgroups = {{"stage"}};
    const auto dataWith = [&](const std::string& stage) {
        return cutOf(trial, "id,arm,y,stage\n1,A,yes," + stage + "\n2,B,no,III\n3,A,no,III\n4,B,yes,IV\n").data;
    };
    const auto revised = [&](const std::string& before, const std::string& after) {
        const auto comparison = compareCuts(trial, trial.endpoints[0], dataWith(before), dataWith(after));
        return std::ranges::count(comparison->pairs, Change::Revised, &CutComparison::Pair::change);
    };
    EXPECT_EQ(revised("", "IV"), 1);
    EXPECT_EQ(revised("II", "IV"), 1);
    EXPECT_EQ(revised("iv", "IV"), 0);
}

TEST(Cut, IsComparedAsItsIdentifiersWouldCompareIt) {
    const Trial trial =
        sourced(2, twoRatesKeys, std::string(armKeys) + yesNoKeys + R"(, "id": "id", "entry": "in", "window": 0)");
    std::mt19937 random(7);
    for (int round = 0; round < 20; ++round) {
        std::array<std::string, 2> texts{"id,arm,y,in\n", "id,arm,y,in\n"};
        std::map<Change, int> expected;
        for (int id = 0; id < 200; ++id) {
            // Absent, pending, no or yes.
            const std::array states{random() % 4, random() % 4};
            for (std::size_t cut = 0; cut < 2; ++cut)
                if (states[cut] > 0)
                    texts[cut] += "P" + std::to_string(round * 200 + id) + (id % 2 == 0 ? ",A," : ",B,") +
                                  std::array{"", "no", "yes"}[states[cut] - 1] + "," + isoDate(20'000 + id % 50) + "\n";
            if (states[0] == states[1])
                continue;
            const Change fromEarlier =
                std::array{Change::Added, Change::FollowedLonger, Change::Revised, Change::Revised}[states[0]];
            ++expected[states[1] == 0 ? Change::Removed : fromEarlier];
        }
        const auto comparison = compareCuts(trial, trial.endpoints[0], cutOf(trial, texts[0], "2030-01-01").data,
                                            cutOf(trial, texts[1], "2030-01-01").data);
        // Two patients share a code once in 65,536, so a removed and a new one can pass for one revised.
        for (const auto& kind : expected)
            EXPECT_NEAR(comparison->count(2, [&](const auto& pair) { return pair.change == kind.first; }).total(),
                        kind.second, 1);
    }
}

TEST(FollowUp, ThatMayHaveEndedIsAskedAboutAndNeverForecast) {
    Trial trial = sourced(2, hazardKeys + std::string(R"(, "plan": [3, 9])"),
                          std::string(armKeys) + yesNoKeys + R"(, "entry": "in", "date": "on")");
    const std::string text =
        "arm,y,in,on\nA,yes,2026-01-01,2026-01-09\nB,no,2026-01-02,2026-01-20\nB,no,2026-01-03,2026-02-01\n";
    const ImportProposal open = imported(trial, text, "2026-02-01");
    EXPECT_EQ(open.trial->looks[0].find("Outcome")->imported->unsure, 1);
    EXPECT_FALSE(compose(Study(EndpointResults(*open.trial, 0, {})), "forecast")->figure);
    // A table that runs on for long tells by itself.
    EXPECT_EQ(cutOf(trial, text + "A,no,2026-01-04,2027-01-01\n", "2026-02-01").data.patients->ongoing,
              (std::vector{0, 0, 1, 1}));
    open.endpoints[0].question->answers.back().give(*trial.endpoints[0].source);
    const ImportProposal settled = imported(trial, text, "2026-02-01");
    EXPECT_EQ(settled.trial->looks[0].find("Outcome")->patients->ongoing, (std::vector{0, 0, 1}));
    EXPECT_TRUE(compose(Study(EndpointResults(*settled.trial, 0, {})), "forecast")->figure);
}

const std::string registry = "id,arm,entry,date of death,last seen\n"
                             "1,A,2026-01-01,2026-01-11,\n2,B,2026-01-02,,2026-03-03\n3,A,2026-01-03,NA,2026-01-08\n"
                             "4,B,2026-01-04,2026-02-23,2026-02-01\n5,B,2026-01-05,2026-03-09,\n";
const std::string datedDeaths =
    armKeys + std::string(R"("entry": "entry", "outcome": {"column": "date of death", "dated": true}, )");

TEST(DatedOutcome, GivesTheTimeToTheEventOrToTheLastContact) {
    const Patients read = *cutOf(sourced(2, hazardKeys, datedDeaths + R"("date": "last seen", "censored": "followed")"),
                                 registry, "2026-03-01")
                               .data.patients;
    EXPECT_EQ(read.time, (std::vector<double>{10, 58, 5, 50, 55}));
    EXPECT_EQ(read.event, (std::vector{1, 0, 0, 1, 0}));
    EXPECT_TRUE(mentions(refusalOfCut(sourced(2, hazardKeys, datedDeaths + R"("id": "id")"), registry, "2026-03-01"),
                         "no_time"));
    EXPECT_EQ(cutOf(sourced(2, hazardKeys, datedDeaths + R"("no_time": "cut_off")"), registry, "2026-03-01")
                  .data.patients->time,
              (std::vector<double>{10, 58, 57, 50, 55}));
}

TEST(Import, PatientsWhoEnterAfterTheEndOfEnrolmentBringACaution) {
    Trial trial = sourced(2, hazardKeys, datedDeaths + R"("date": "last seen", "censored": "followed")");
    trial = *imported(*imported(trial, registry, "2026-01-02").trial, registry, "2026-03-01").trial;
    const auto cautionsAfter = [&](const char* date) {
        trial.looks[0].decision = {Resolution::StopEnrolment, date};
        return listText(verdictOf(Results(trial)).cautions);
    };
    EXPECT_TRUE(mentions(cautionsAfter("2026-01-03"), "2 patients have entered since that decision"));
    EXPECT_EQ(cautionsAfter("2026-01-05").find("entered since"), std::string::npos);
}

TEST(DatedOutcome, IsNoEventOnlyForThoseSeenThroughTheWindow) {
    const Data read =
        cutOf(sourced(2, twoRatesKeys, datedDeaths + R"("date": "last seen", "window": 28, "late": "ignore")"),
              registry, "2026-03-01")
            .data;
    EXPECT_EQ(read.n, (Size{1, 3}));
    EXPECT_EQ(read.events, (Size{1, 0}));
    EXPECT_EQ(read.pending, (Size{1, 0}));
}

TEST(DatedOutcome, IsProposedForAColumnOfDates) {
    const Trial trial = parseTrial(
        std::string(R"({"format": 2, "arms": ["A", "B"], "endpoints": [{"name": "Death", )") + hazardKeys + "}]}");
    const Source source = *withSuggestedMapping(Tables(Files{{"cut.csv", registry}}), trial).endpoints[0].source;
    EXPECT_EQ(source.outcome, (OutcomeColumn{.column = "date of death", .dated = true}));
    EXPECT_EQ(source.date, "last seen");
}

} // namespace
} // namespace midcourse
