#include "core/conduct/watched_events.h"
#include "core/files/audit.h"
#include "core/files/conduct_json.h"
#include "core/files/record.h"
#include "core/model/arm_edits.h"
#include "core/model/validation.h"
#include "core/report/conduct/conduct_study.h"
#include "core/trial/history.h"
#include "tests/core/conduct/conduct_support.h"

namespace midcourse {
namespace {

/// Counted by hand below, at the end of March.
Files smallCut() {
    return {{"adsl.csv", subjectHeader + std::string(R"(a,1,2026-01-01,X,40,F,2026-01-10,Death,no
b,1,2026-01-05,X,50,M,,,yes
c,2,2026-02-01,Y,,M,2026-05-01,Withdrew,no
d,3,2026-03-02,Y,70,F,2026-03-31,Completed,no
e,3,2026-04-02,Y,20,F,,,yes
)")},
            {"adae.csv", eventHeader + std::string(R"(a,SKIN,RASH,2026-01-02,mild,N
a,Skin,Rash,2026-01-05,severe,Y
a,Skin,Itch,2026-01-05,moderate,N
b,Gut,Nausea,,,N
c,Skin,Rash,2026-03,mild,N
d,Gut,Nausea,2026-04-01,severe,Y
e,Gut,Nausea,,mild,N
)")}};
}

Json conductOf(const Trial& trial) {
    return conductJson(*conductAt(trial, std::nullopt));
}

std::string refusalWith(const std::string& events) {
    Files files = smallCut();
    files["adae.csv"] = eventHeader + events;
    return refusalOf([&] { withCut(safetyTrial(), files, "2026-03-31"); });
}

TEST(Conduct, CountsPatientsAsTheyStoodAtTheCutOff) {
    const Trial trial = withCut(safetyTrial(), smallCut(), "2026-03-31");
    const Json json = conductOf(parseTrial(trialText(trial)));
    EXPECT_EQ(json["enrolled"], Json({2, 1, 1}));
    EXPECT_EQ(json["ended"], Json::parse(R"({"Completed": [0, 0, 1], "Death": [1, 0, 0]})"));
    EXPECT_EQ(json["baseline"]["age"]["mean"], Json::parse("[45, null, 70]"));
    EXPECT_DOUBLE_EQ(json["baseline"]["age"]["sd"][0], std::sqrt(50));
    EXPECT_EQ(json["baseline"]["sex"]["F"], Json({1, 0, 1}));
    EXPECT_DOUBLE_EQ(json["patient_years"][0], (10 + 86) / 365.25);
    const Json& events = json["adverse_events"];
    EXPECT_EQ(events["any"], Json({2, 1, 0}));
    EXPECT_EQ(events["events"], Json({4, 1, 0}));
    EXPECT_EQ(events["serious"], Json({1, 0, 0}));
    EXPECT_EQ(events["worst"],
              Json::parse(R"({"": [1, 0, 0], "mild": [0, 1, 0], "moderate": [0, 0, 0], "severe": [1, 0, 0]})"));
    EXPECT_EQ(events["classes"], Json::parse(R"({"Gut": [1, 0, 0], "SKIN": [1, 1, 0]})"));
    EXPECT_EQ(events["terms"]["RASH"], Json({1, 1, 0}));

    const ConductStudy study(trial, std::nullopt);
    EXPECT_TRUE(mentions(textOf(study.sections(ConductTopic::Listings)), "1 patient has died: 1 on Strong"));
    EXPECT_TRUE(mentions(textOf(study.sections(ConductTopic::Rates)), "Any adverse event 1522 (4) 619 (1) 0"));
    EXPECT_TRUE(mentions(textOf(study.sections(ConductTopic::Currency)),
                         "5 counted, 1 after the cut-off and 1 of patients who do not count"));
}

TEST(Conduct, RefusesWhatCouldHideAnEvent) {
    EXPECT_TRUE(mentions(refusalWith("z,Skin,Rash,2026-01-02,mild,N\n"), "adsl.csv has no such patient"));
    EXPECT_TRUE(mentions(refusalWith("a,Skin,Rash,2026-01-02,grave,N\n"), "adverse_events.severity lists only"));
    EXPECT_TRUE(mentions(refusalWith("a,Skin,Rash,2026-01-02,mild,Yes\n"), "if this also means serious"));
    EXPECT_TRUE(mentions(refusalWith("a,Skin,Rash,2026-01-02,mild,1\na,Skin,Itch,2026-01-02,mild,2\n"),
                         "if this also means serious"));
    EXPECT_TRUE(mentions(refusalWith("a,Skin,Rash,2026-02-30,mild,N\n"), "in adae: row 2"));
    EXPECT_EQ(refusalWith(""), "(accepted)");
    Files lacking = smallCut();
    lacking.erase("adae.csv");
    EXPECT_TRUE(mentions(refusalOf([&] { withCut(safetyTrial(), lacking, "2026-03-31"); }), "adae"));
    Trial edited = withCut(safetyTrial(), smallCut(), "2026-03-31");
    edited.looks[0].conduct->adverseEvents->patient[0] = 9;
    EXPECT_TRUE(mentions(refusalOf([&] { requireValid(edited); }), "looks[1].conduct.adverse_events.patient"));
}

TEST(Conduct, IsReadBesideTypedOutcomes) {
    Trial trial = safetyTrial();
    trial.endpoints[0].source.reset();
    trial = withCut(trial, smallCut(), "2026-03-31");
    EXPECT_TRUE(trial.looks[0].data.empty());
    EXPECT_EQ(conductOf(trial)["adverse_events"]["any"], Json({2, 1, 0}));
    EXPECT_TRUE(mentions(refusalOf([&] { withCut(trial, smallCut(), "2026-03-31"); }), "has already been read"));
}

TEST(Conduct, SaysWhatIsNewSinceTheLastLook) {
    const Trial trial = withCut(withCut(safetyTrial(), smallCut(), "2026-03-31"), smallCut(), "2026-06-30");
    const ConductStudy study(trial, std::nullopt);
    EXPECT_TRUE(mentions(textOf(study.sections(ConductTopic::NewEvents)), "Nausea 1 0 2 (+2)"));
    const Table serious = *study.sections(ConductTopic::Listings).back().table;
    ASSERT_EQ(serious.rows.size(), 2U);
    EXPECT_EQ(serious.rows[0].back().text, "New");
    EXPECT_EQ(serious.rows[1].back().text, "");
}

TEST(Conduct, IsLockedWithItsLook) {
    Trial trial = withCut(safetyTrial(), smallCut(), "2026-03-31");
    lockLooks(trial, 0, {"2026-04-01"}, "test");
    Files corrected = smallCut();
    corrected["adae.csv"] += "d,Gut,Nausea,2026-03-03,mild,N\n";
    trial = withCut(trial, corrected, "2026-03-31", {0, "", true});
    EXPECT_EQ(unrecorded(trial).looks, std::vector<std::size_t>{0});
    recordChanges(trial, {"2026-04-02"}, "A late report");
    trial = parseTrial(trialText(trial));
    EXPECT_TRUE(auditRecord(trial).findings.empty());
    EXPECT_EQ(conductOf(trial)["adverse_events"]["any"], Json({2, 1, 1}));
    EXPECT_EQ(conductOf(asLocked(trial, 0))["adverse_events"]["any"], Json({2, 1, 0}));
    trial.looks[0].conduct->adverseEvents->gravity[1] = 0;
    EXPECT_FALSE(auditRecord(trial).findings.empty());
}

TEST(Conduct, FollowsArmsThatComeAndGo) {
    Trial trial = withCut(safetyTrial(), smallCut(), "2026-03-31");
    removeArm(trial, 0);
    addArm(trial, "New");
    EXPECT_EQ(conductOf(trial)["enrolled"], Json({1, 0, 1}));
    EXPECT_EQ(conductOf(trial)["adverse_events"]["any"], Json({1, 0, 0}));
}

TEST(Conduct, ATermBecomesAnEndpointThatLaterCutsCount) {
    Trial trial = withCut(safetyTrial(), smallCut(), "2026-03-31");
    watchEvent(trial, {.term = "nausea"}, "Nausea");
    requireValid(trial);
    EXPECT_TRUE(trial.endpoints.back().stopsFor(Stop::Harm));
    EXPECT_EQ(trial.looks[0].find("Nausea")->events, (Size{1, 0, 0}));
    trial = withCut(trial, smallCut(), "2026-06-30");
    EXPECT_EQ(trial.looks[1].find("Nausea")->n, (Size{2, 1, 2}));
    EXPECT_EQ(trial.looks[1].find("Nausea")->events, (Size{1, 0, 2}));
}

} // namespace
} // namespace midcourse
