#include "tests/cli/commands_fixture.h"

#include <QDateTime>
#include <functional>

namespace midcourse {
namespace {

class RecordCommands : public Commands {
protected:
    void editByHand(const std::function<void(Json&)>& change) const {
        Json file = parseJson(contents("a.trial.json"));
        change(file);
        writeFile(trial, jsonText(file));
    }
};

TEST_F(RecordCommands, ALockNamesWhoMadeItAndKeepsTheRealTime) {
    EXPECT_TRUE(mentions(run({"lock", trial, "--by", " "}).error, "--by"));
    const QDateTime start = QDateTime::currentDateTime().addSecs(-1);
    const Json printed = json({"lock", trial, "--by", "Zoë"});
    const Stamp stamp = loadTrial(trial).looks[0].locked->stamp;
    EXPECT_EQ(stamp.by, "Zoë");
    const QDateTime time = QDateTime::fromString(QString::fromStdString(stamp.time), Qt::ISODate);
    EXPECT_TRUE(start <= time && time <= QDateTime::currentDateTime()) << stamp.time;

    const std::string locked = contents("a.trial.json");
    EXPECT_TRUE(mentions(run({"lock", trial}).out, "locked already"));
    EXPECT_EQ(contents("a.trial.json"), locked);
    run({"report", trial, "-o", folder.filePath("r.html")});
    EXPECT_TRUE(mentions(contents("r.html"), printed["record_digest"]));
}

TEST_F(RecordCommands, ADecisionLocksItsLookAndChangesOnlyWithAReason) {
    EXPECT_TRUE(mentions(run({"decide", trial}).error, "--to is needed"));
    EXPECT_TRUE(mentions(run({"decide", trial, "--to", "pause"}).error, "continue, modify, stop or stop_enrolment"));
    EXPECT_TRUE(mentions(run({"decide", trial, "--to", "stop", "--minutes", "Agreed."}).out, "Locked “Interim 1”"));
    const std::string stopped = contents("a.trial.json");
    EXPECT_TRUE(mentions(run({"decide", trial, "--to", "continue"}).error, "reason is needed"));
    EXPECT_EQ(contents("a.trial.json"), stopped);
    EXPECT_EQ(json({"decide", trial, "--to", "continue", "--reason", "A slip"})["recorded"], true);
    const Look look = loadTrial(trial).looks[0];
    EXPECT_EQ(look.earlierDecisions.at(0).resolution, Resolution::Stop);
    EXPECT_EQ(look.decision->minutes, "Agreed.");
    EXPECT_FALSE(look.decision->stamp.by.empty());

    editByHand([](Json& file) { file["seed"] = 5; });
    EXPECT_TRUE(mentions(run({"decide", trial, "--to", "stop", "--reason", "Not the plan’s"}).error, "amendments"));
}

TEST_F(RecordCommands, AnImportReportsARemovedEntryAndNeedsAReasonForAnotherMapping) {
    editByHand([](Json& file) {
        file["endpoints"][0]["source"] =
            Json::parse(R"({"outcome": {"column": "y", "event": ["a"], "no_event": ["b"]}})");
    });
    const QString table = folder.filePath("t.csv");
    writeFile(table, "id,y\n1,a\n2,b\n3,a\n");
    json({"decide", trial, "--to", "stop"});
    EXPECT_FALSE(json({"import", trial, table, "--dry-run"}).contains("record_findings"));
    editByHand([](Json& file) {
        Json& outcome = file["endpoints"][0]["source"]["outcome"];
        std::swap(outcome["event"], outcome["no_event"]);
        file["looks"][0].erase("decision");
    });
    const Outcome refused = run({"import", trial, table});
    EXPECT_TRUE(mentions(refused.error, "reason is needed"));
    EXPECT_TRUE(mentions(refused.error, "A decision of “Interim 1” was removed"));
    EXPECT_TRUE(mentions(json({"import", trial, table, "--reason", "Swapped"})["record_findings"][0], "was removed"));
    EXPECT_EQ(json({"boundaries", trial})["record_findings"].size(), 1U);
}

TEST_F(RecordCommands, AReportIsAsLockedAndAnAnalysisIsAsCorrected) {
    EXPECT_TRUE(mentions(run({"analyze", trial, "--as-locked"}).error, "needs a look that is locked"));
    json({"lock", trial});
    editByHand([](Json& file) { file["looks"][0]["data"]["Free of thrombosis"]["events"] = 10; });
    EXPECT_FALSE(json({"lock", trial, "--reason", "Misread scans"}).contains("record_findings"));
    EXPECT_EQ(json({"analyze", trial})["endpoints"][0]["data"]["events"], 10);
    EXPECT_EQ(json({"analyze", trial, "--as-locked"})["endpoints"][0]["data"]["events"], 18);
    run({"report", trial, "-o", folder.filePath("locked.html")});
    run({"report", trial, "--revised", "-o", folder.filePath("revised.html")});
    EXPECT_TRUE(mentions(contents("locked.html"), "the advice would be: Stop for futility"));
    EXPECT_TRUE(mentions(contents("revised.html"), "These results use the corrected data"));
}

} // namespace
} // namespace midcourse
