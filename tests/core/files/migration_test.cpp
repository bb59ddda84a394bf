#include "core/files/audit.h"
#include "core/files/disk.h"
#include "core/files/record.h"
#include "core/report/numbers.h"
#include "core/trial/history.h"
#include "core/trial/limits.h"
#include "tests/core/files/r_json.h"
#include "tests/core/support.h"

#include <QDir>

namespace midcourse {
namespace {

Json releasedFile(const QString& name) {
    return parseJson(readFile(QDir(MIDCOURSE_RELEASED).filePath("format-1/" + name), limits::fileBytes).toStdString());
}

TEST(Migration, KeepsEveryValueAndTheAdviceWithNoFinding) {
    const QStringList names = QDir(QDir(MIDCOURSE_RELEASED).filePath("format-1")).entryList({"*.trial.json"});
    ASSERT_EQ(names.size(), 14);
    for (const QString& name : names) {
        SCOPED_TRACE(name.toStdString());
        const Json original = releasedFile(name);
        const Trial opened = parseTrial(jsonText(original));
        const Json saved = parseJson(trialText(opened));
        for (const Json& change : Json::diff(original, saved))
            EXPECT_TRUE(change["path"] == "/format" || change["path"] == "/record") << change["path"];
        EXPECT_EQ(saved["format"], 2);

        const Trial reopened = parseTrial(jsonText(saved));
        EXPECT_TRUE(reopened == opened);
        EXPECT_EQ(auditRecord(reopened).findings, std::vector<std::string>{});
        for (std::size_t look = 0; look < lockedLooks(reopened); ++look) {
            const Lock& lock = *reopened.looks[look].locked;
            EXPECT_EQ(lock.standing.size(), lock.data.size());
            const Trial then = asLocked(reopened, look);
            const auto guidance = EndpointResults(then, 0, {}).advice().guidance;
            EXPECT_EQ(guidance ? spell(*guidance) : "", lock.results[0].guidance);
        }
        for (const Json& fromR : {asRWrites(original, 17), asRWrites(saved, 15)})
            EXPECT_EQ(recordFindings(parseTrial(jsonText(fromR))), std::vector<std::string>{});
    }
}

TEST(Migration, WhatWasChangedBeforeStaysAFinding) {
    for (const auto& [path, value] :
         std::vector<std::pair<std::string, Json>>{{"/looks/0/locked/advice", "Stop"},
                                                   {"/looks/0/locked/plan/endpoints", Json::array()},
                                                   {"/looks/0/locked/data/Free of thrombosis/events", 99},
                                                   {"/looks/0/locked", nullptr},
                                                   {"/looks/0/decision/to", "stop"},
                                                   {"/looks/0/corrections/0/reason", "None"},
                                                   {"/amendments/0/date", "2026-01-01"}}) {
        Json file = releasedFile("heparin.trial.json");
        file[Json::json_pointer(path)] = value;
        Trial trial = parseTrial(jsonText(file));
        recordDecision(trial, 0, {Resolution::Continue, "", "", "To hide it"}, {"2026-12-01"});
        EXPECT_TRUE(mentions(listText(auditRecord(parseTrial(trialText(trial))).findings), "changed or removed"))
            << path;
    }
}

TEST(Migration, TheStandingThatItAddsIsSealed) {
    Json file = parseJson(trialText(parseTrial(jsonText(releasedFile("heparin.trial.json")))));
    Json& standing = file["record"]["migration"]["standing"][0]["Free of thrombosis"];
    EXPECT_EQ(standing["planned"], 1);
    EXPECT_EQ(standing["thresholds"][0], 0.05);
    standing["planned"] = 0;
    EXPECT_TRUE(mentions(listText(recordFindings(parseTrial(jsonText(file)))), "from release 0.1.0 was changed"));
}

TEST(Migration, ANumberWhoseMethodHasChangedGetsANote) {
    Trial trial = parseTrial(jsonText(releasedFile("heparin.trial.json")));
    SeenPrior& seen = trial.looks[0].locked->results[0].priors[0];
    seen.predictive[0] = 0.9;
    EXPECT_TRUE(auditRecord(trial).findings.empty());
    EXPECT_TRUE(mentions(listText(auditRecord(trial).notes), "method differs"));
    seen.posterior[0] = 0.9;
    EXPECT_TRUE(mentions(listText(auditRecord(trial).findings), "Recomputed now"));
}

} // namespace
} // namespace midcourse
