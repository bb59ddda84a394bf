#include "core/decision/what_if.h"
#include "core/files/record.h"
#include "core/report/meeting/open_report.h"
#include "core/report/meeting/what_if_sections.h"
#include "core/report/numbers.h"
#include "core/trial/history.h"
#include "tests/core/support.h"

#include <QTemporaryDir>

namespace midcourse {
namespace {

/// Two locked looks, with an amendment and a correction between them.
Trial recorded() {
    Trial trial = example("heparin");
    lockLooks(trial, 0, "2026-03-03", "1.0");
    recordDecision(trial.looks[0], {Resolution::Continue, "2026-03-04", "No concerns."});
    trial.endpoints[0].plan = {{20}, {40}, {70}};
    recordChanges(trial, "2026-04-01", "More patients");
    trial.looks[0].data.begin()->second.events = {17};
    recordChanges(trial, "2026-04-02", "A misread scan");
    trial.looks.push_back({"Interim 2", "2026-06-01", {{"Free of thrombosis", {.n = {40}, .events = {33}}}}});
    lockLooks(trial, 1, "2026-06-02", "1.0");
    return parseTrial(trialText(trial));
}

TEST(Record, KeepsWhatWasSeenBesideWhatChanged) {
    const Trial trial = recorded();
    EXPECT_EQ(auditRecord(trial), std::vector<std::string>{});
    EXPECT_EQ(planOf(asLocked(trial, 0)), planOf(example("heparin")));
    EXPECT_EQ(asLocked(trial, 0).looks[0].data, example("heparin").looks[0].data);
    EXPECT_NEAR(*trial.looks[0].locked->results[0].priors[0].predictive[0], 0.939, 5e-4);
    EXPECT_EQ(trial.looks[0].corrections[0].changes,
              std::vector<std::string>{"Free of thrombosis: 18 of 20 becomes 17 of 20."});
    EXPECT_TRUE(mentions(trial.amendments[0].changes.at(1),
                         "Now: It has interim looks at 20 and 40 patients, and its final analysis at 70."));
    EXPECT_TRUE(
        mentions(verdictOf(Results(trial, {0})).cautions.at(0), "As reported on 3 March 2026, the data were 18 of 20"));
}

TEST(Record, ReportsEveryChangeMadeOutsideTheProgram) {
    const std::vector<std::pair<std::function<void(Trial&)>, const char*>> changes{
        {[](Trial& t) { t.looks[1].data.begin()->second.events = {34}; }, "differ from those on record"},
        {[](Trial& t) { t.looks[1].data = t.looks[1].locked->data = t.looks[0].data; }, "was changed outside"},
        {[](Trial& t) { t.looks[0].date = "2026-03-01"; }, "was changed outside"},
        {[](Trial& t) { t.looks[0].locked->results[0].guidance = "stop_efficacy"; }, "Recomputed now"},
        {[](Trial& t) { t.looks[0].locked->plan.endpoints.clear(); }, "cannot be recomputed"},
        {[](Trial& t) { t.looks[0].corrections[0].reason = "None"; }, "A correction of"},
        {[](Trial& t) { t.looks[0].corrections.clear(); }, "no correction says why"},
        {[](Trial& t) { t.looks[0].decision->resolution = Resolution::Stop; }, "decision or minutes"},
        {[](Trial& t) { t.looks.erase(t.looks.begin()); }, "was changed outside"},
        {[](Trial& t) { t.amendments.clear(); }, "amendment that says why is missing"},
        {[](Trial& t) { t.amendments[0].date = "2026-01-01"; }, "An amendment"},
        {[](Trial& t) { t.endpoints[0].conclusions[0].guarantee = 0.9; }, "no amendment says why"}};
    for (const auto& [change, finding] : changes) {
        Trial trial = recorded();
        change(trial);
        EXPECT_TRUE(mentions(listText(auditRecord(parseTrial(trialText(trial)))), finding));
    }
}

TEST(Record, AChangeIsNeitherSavedNorLockedWithoutItsReason) {
    Trial trial = recorded();
    trial.endpoints[0].rules.clear();
    const QTemporaryDir folder;
    EXPECT_TRUE(mentions(refusalOf([&] { saveTrial(trial, folder.filePath("a.json")); }), "amendments needs an entry"));
    EXPECT_TRUE(mentions(refusalOf([&] { recordChanges(trial, "2026-07-01", ""); }), "reason is needed"));
    revertToRecord(trial);
    EXPECT_EQ(trial, recorded());
}

TEST(Record, LaterDataStandBesideADecisionToStop) {
    Trial trial = example("heparin-futile");
    lockLooks(trial, 0, "2026-03-03", "1.0");
    recordDecision(trial.looks[0], {Resolution::Stop, "2026-03-04"});
    trial.looks.push_back({"Overrun", "", {{"Free of thrombosis", {.n = {59}, .events = {49}}}}});
    const TrialVerdict verdict = verdictOf(Results(trial));
    EXPECT_EQ(verdict.overall.headline, "Stopped at “Interim 1”");
    EXPECT_TRUE(mentions(linesOf(verdict).at(0).first, "10 of 20, and the advice was: Stop for futility"));
    EXPECT_TRUE(mentions(linesOf(verdict).at(1).first, "“Effective” is concluded"));
}

TEST(WhatIf, MissingOutcomesRunFromBestToWorstWithTheirChances) {
    Trial trial = example("heparin");
    trial.looks[0].data.begin()->second = {.n = {18}, .events = {13}, .pending = {1}, .lost = {1}};
    const MissingOutcomes grid = *missingOutcomes(trial, 0);
    EXPECT_EQ(grid.events[0], (std::vector{2, 1, 0}));
    EXPECT_NEAR(grid.cells[0].chance, 13.5 / 19 * 14.5 / 20, 1e-12);
    EXPECT_NEAR(grid.cells[2].chance, 5.5 / 19 * 6.5 / 20, 1e-12);
    EXPECT_EQ(grid.cells[1].guidance, Guidance::Continue);
    EXPECT_EQ(grid.cells[2].guidance, Guidance::StopFutility);

    Trial two = example("indomethacin");
    two.looks[0].data["Pancreatitis"].pending = {30, 2};
    const MissingOutcomes wide = *missingOutcomes(two, 0);
    double total = 0;
    for (const auto& cell : wide.cells)
        total += cell.chance;
    EXPECT_NEAR(total, 1, 1e-9);
    EXPECT_GT(*wide.cells.front().aim, 0.999);
    EXPECT_LT(*wide.cells.back().aim, 0.5);
}

TEST(WhatIf, EverySectionIsMarkedInEachOfItsParts) {
    const Trial real = recorded();
    const Trial imagined = withNextPatients(withoutRecord(real, 1), 0, {.n = {10}, .events = {4}});
    EXPECT_EQ(imagined.looks.back().data.begin()->second, (Data{.n = {50}, .events = {37}}));
    const auto sections = whatIfSections(EndpointResults(real, 0, {}), EndpointResults(imagined, 0, {}));
    ASSERT_EQ(sections.size(), 3U);
    for (const Section& section : sections) {
        EXPECT_TRUE(section.title.starts_with("What if"));
        EXPECT_TRUE(
            mentions(section.figure ? section.figure->labels.at(0).text : section.table->header[0], whatIfMark));
    }
}

TEST(OpenReport, ShowsPooledEventsOnlyWhereThePlanAllows) {
    Trial trial = example("indomethacin");
    EXPECT_FALSE(openFactsOf(trial, {}).events);
    EXPECT_EQ(openFactsOf(trial, {}).cuts.at(0).enrolled, 602);
    trial.openPooledEvents = true;
    EXPECT_EQ(openFactsOf(trial, {}).events->count, 79);
    trial.endpoints[0].plan = {{290, 0}, {474, 0}};
    EXPECT_FALSE(openFactsOf(trial, {}).events);
    EXPECT_EQ(openFactsOf(example("vaccine"), {}), (OpenFacts{example("vaccine").title}));
}

} // namespace
} // namespace midcourse
