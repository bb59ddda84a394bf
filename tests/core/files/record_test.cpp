#include "core/decision/what_if.h"
#include "core/files/audit.h"
#include "core/files/plan_changes.h"
#include "core/files/record.h"
#include "core/report/meeting/open_report.h"
#include "core/report/meeting/record_sections.h"
#include "core/report/meeting/report.h"
#include "core/report/meeting/shown_look.h"
#include "core/report/meeting/slides.h"
#include "core/report/meeting/what_if_sections.h"
#include "core/report/numbers.h"
#include "core/trial/history.h"
#include "tests/core/files/r_json.h"
#include "tests/core/support.h"

#include <QTemporaryDir>

#include "core/report/advice_words.h"
#include <random>

namespace midcourse {
namespace {

/// Two locked looks, with a changed decision, two amendments and two corrections between them.
Trial recorded() {
    Trial trial = example("heparin");
    lockLooks(trial, 0, {"2026-03-03T10:00:00Z", "A. Statistician"}, "1.0");
    recordDecision(trial, 0, {Resolution::Modify, "", "No concerns."}, {"2026-03-04T10:00:00Z"});
    recordDecision(trial, 0, {Resolution::Continue, "", "No concerns.", "A slip"}, {"2026-03-05T10:00:00Z"});
    trial.endpoints[0].plan = {{20}, {40}, {70}};
    recordChanges(trial, {"2026-04-01"}, "More patients");
    trial.endpoints[0].priors[0].note = "Reworded";
    recordChanges(trial, {"2026-04-01"}, "Clearer");
    for (const int events : {17, 16}) {
        trial.looks[0].data.begin()->second.events = {events};
        recordChanges(trial, {"2026-04-02"}, "A misread scan");
    }
    trial.looks.push_back({"Interim 2", "2026-06-01", {{"Free of thrombosis", {.n = {40}, .events = {33}}}}});
    lockLooks(trial, 1, {"2026-06-02"}, "1.0");
    recordDecision(trial, 1, {Resolution::Continue}, {"2026-06-03"});
    return parseTrial(trialText(trial));
}

Json jsonOf(const Trial& trial) {
    return parseJson(trialText(trial));
}

std::string findingsIn(const Json& file) {
    return listText(auditRecord(parseTrial(jsonText(file))).findings, " ", " ");
}

TEST(Record, KeepsWhatWasSeenBesideWhatChanged) {
    const Trial trial = recorded();
    EXPECT_EQ(auditRecord(trial).findings, std::vector<std::string>{});
    EXPECT_EQ(planOf(asLocked(trial, 0)), planOf(example("heparin")));
    EXPECT_EQ(asLocked(trial, 0).looks[0].data, example("heparin").looks[0].data);
    EXPECT_NEAR(*trial.looks[0].locked->results[0].priors[0].predictive[0], 0.939, 5e-4);
    EXPECT_EQ(trial.looks[0].corrections[0].changes,
              std::vector<std::string>{"Free of thrombosis: 18 of 20 becomes 17 of 20."});
    EXPECT_TRUE(
        mentions(trial.amendments[0].changes.at(1), "Now: Look at 20 and 40 evaluated patients, and finish at 70."));
    EXPECT_TRUE(
        mentions(verdictOf(Results(trial, {0})).cautions.at(0), "As reported on 3 March 2026, the data were 18 of 20"));
}

TEST(Record, NamesEachChangeMadeOutsideTheProgram) {
    const auto remove = [](const std::string& path) { return Json{{"op", "remove"}, {"path", path}}; };
    const auto set = [](const std::string& path, const Json& value) {
        return Json{{"op", "add"}, {"path", path}, {"value", value}};
    };
    const auto move = [](const std::string& from, const std::string& path) {
        return Json{{"op", "move"}, {"from", from}, {"path", path}};
    };
    const Json file = jsonOf(recorded());
    for (const auto& [change, finding] : std::vector<std::pair<Json, std::string>>{
             {set("/looks/1/data/Free of thrombosis/events", 34), "differ from those on record"},
             {set("/looks/0/date", "2026-03-01"), "name or date of the locked look"},
             {set("/looks/0/locked/by", "Another"), "The lock of “Interim 1” was changed"},
             {set("/looks/0/locked/results/0/guidance", "stop_efficacy"), "Recomputed now"},
             {set("/looks/0/locked/results/0/priors/0/predictive/0", 0.94), "Recomputed now"},
             {set("/looks/0/locked/plan/endpoints", Json::array()), "cannot be recomputed"},
             {remove("/looks/0/locked"), "The lock of “Interim 1” was removed"},
             {remove("/looks/1"), "The lock of look 2 was removed"},
             {remove("/looks/1/decision"), "A decision of “Interim 2” was removed"},
             {remove("/looks/0/earlier_decisions"), "A decision of “Interim 1” was removed"},
             {move("/looks/0/corrections", "/looks/1/corrections"), "A correction of “Interim 1” was moved"},
             {move("/amendments/0", "/amendments/1"), "An amendment was put out of order"},
             {set("/amendments/-", file["amendments"][1]), "An amendment was added"},
             {remove("/record"), "journal is missing"},
             {remove("/record/journal/8"), "journal was changed"},
             {set("/endpoints/0/conclusions/0/guarantee", 0.9), "no amendment says why"}})
        EXPECT_TRUE(mentions(findingsIn(file.patch(Json::array({change}))), finding));
}

TEST(Record, AnyOneEditOfAnEntryIsAFindingThatALaterEntryDoesNotHide) {
    const Json file = jsonOf(recorded());
    const std::vector<std::vector<std::string>> kinds{
        {"/looks/0/locked", "/looks/1/locked"},
        {"/looks/0/earlier_decisions/0", "/looks/0/decision", "/looks/1/decision"},
        {"/looks/0/corrections/0", "/looks/0/corrections/1"},
        {"/amendments/0", "/amendments/1"},
        {"/record/journal/0", "/record/journal/3", "/record/journal/7", "/record/journal/8"}};
    std::vector<Json> edits{
        {{{"op", "move"}, {"from", "/looks/0/decision"}, {"path", "/looks/0/earlier_decisions/-"}}},
        {{{"op", "remove"}, {"path", "/record"}}},
        {{{"op", "remove"}, {"path", "/looks/1/decision"}}, {{"op", "remove"}, {"path", "/record/journal/8"}}}};
    std::mt19937 engine(12);
    for (const auto& places : kinds)
        for (const std::string& place : places) {
            const Json& entry = file[Json::json_pointer(place)];
            edits.push_back({{{"op", "remove"}, {"path", place}}});
            for (const std::string& other : places) {
                if (other == place)
                    continue;
                const Json overwrite{{"op", "replace"}, {"path", other}, {"value", entry}};
                edits.push_back({overwrite, {{"op", "remove"}, {"path", place}}});
                edits.push_back(
                    {overwrite, {{"op", "replace"}, {"path", place}, {"value", file[Json::json_pointer(other)]}}});
            }
            const Json leaves = entry.flatten();
            for (int round = 0; round < 8; ++round) {
                const auto leaf = std::next(leaves.begin(), static_cast<std::ptrdiff_t>(engine() % leaves.size()));
                const Json value = leaf->is_string()
                                       ? Json(leaf->get<std::string>() + "x")
                                       : Json(leaf->get<double>() + (leaf->is_number_float() ? 1e-12 : 1));
                edits.push_back({{{"op", "replace"}, {"path", place + leaf.key()}, {"value", value}}});
            }
        }
    std::size_t opened = 0;
    for (const Json& edit : edits) {
        SCOPED_TRACE(edit.dump().substr(0, 200));
        Trial trial;
        // An edit may also break a date or a spelling.
        if (refusalOf([&] { trial = parseTrial(jsonText(file.patch(edit))); }) != "(accepted)") {
            EXPECT_TRUE(edit.size() == 1 && edit[0]["op"] == "replace");
            continue;
        }
        ++opened;
        EXPECT_FALSE(recordFindings(trial).empty());
        recordChanges(trial, {"2026-07-01"}, "To hide it");
        for (const std::size_t look : {0, 1})
            recordDecision(trial, look, {Resolution::Stop, "", "", "To hide it"}, {"2026-07-01"});
        EXPECT_FALSE(recordFindings(parseTrial(trialText(trial))).empty());
    }
    EXPECT_GT(opened, edits.size() * 3 / 4);
}

TEST(Record, ARoundTripThroughRLeavesNoFinding) {
    EXPECT_EQ(findingsIn(asRWrites(jsonOf(recorded()), 15)), "");
}

TEST(Record, TheDigestOfAnEntryIsThatOfItsCanonicalText) {
    EXPECT_EQ(digestOf(Json::parse(R"({"b": [[0.30000000000000004], [2.0]], "a": ["é"], "c": {}})")),
              sha256Of(R"({"a":"é","b":[0.3,2,],"c":null,})"));
    EXPECT_NE(digestOf(Json::parse("[[20, 59]]")), digestOf(Json::parse("[[20], [59]]")));
}

TEST(Record, AChangedDecisionNeedsAReasonAndKeepsTheEarlierOne) {
    Trial trial = example("heparin");
    lockLooks(trial, 0, {"2026-03-03"}, "1.0");
    recordDecision(trial, 0, {Resolution::Stop}, {"2026-03-04T09:00:00Z", "Ann"});
    EXPECT_FALSE(recordDecision(trial, 0, {Resolution::Stop}, {"2026-03-05"}));
    for (const Decision& change : {Decision{Resolution::Continue}, Decision{Resolution::Stop, "", "A word"}})
        EXPECT_TRUE(mentions(refusalOf([&] { recordDecision(trial, 0, change, {"2026-03-05"}); }), "reason is needed"));
    recordDecision(trial, 0, {Resolution::Stop, "", "A word", "Omitted"}, {"2026-03-06T09:00:00Z", "Bo"});
    EXPECT_EQ(trial.looks[0].decision->date, "2026-03-04");
    recordDecision(trial, 0, {Resolution::Continue, "", "A word", "New evidence"}, {"2026-03-07T09:00:00Z", "Bo"});
    EXPECT_EQ(meetingsSection(trial)->table->rows[0][4].text, "Continue, 7 March 2026 (earlier: Stop, 4 March 2026)");
    const Table changes = *revisionsSection(trial)->table;
    EXPECT_EQ(changes.rows.at(2)[1].text, "Entered on 6 March 2026 at 09:00 UTC, by Bo.");
    EXPECT_EQ(changes.rows.at(4)[1].text, "Was: Stop, 4 March 2026. Now: Continue, 7 March 2026.");
    EXPECT_EQ(revisionsSection(trial, true)->table->rows.at(0)[1].text, "New evidence");
}

TEST(Record, ALaterDecisionDoesNotUnsettleALock) {
    Trial trial = recorded();
    recordDecision(trial, 0, {Resolution::Stop, "", "", "Second thoughts"}, {"2026-07-01"});
    trial.looks.push_back({"Overrun", "", {{"Free of thrombosis", {.n = {45}, .events = {37}}}}});
    lockLooks(trial, 2, {"2026-07-02"}, "1.0");
    recordDecision(trial, 0, {Resolution::Continue, "", "", "Third thoughts"}, {"2026-07-03"});
    EXPECT_EQ(findingsIn(jsonOf(trial)), "");
    EXPECT_FALSE(stoppedBefore(asLocked(trial, 1), 1));
    EXPECT_EQ(stoppedBefore(asLocked(trial, 2), 2), 0U);
}

TEST(Record, TheMappingIsPartOfThePlanButItsSpellingIsNot) {
    Trial trial = trialWith(2, R"("type": "binary", "measure": "difference", "priors": [{"name": "Flat", "arms":
        [{"beta": [1, 1]}, {"beta": [1, 1]}]}], "source": {"arm": {"column": "dose", "values": ["High", "None"]},
        "outcome": {"column": "y", "event": ["1"], "no_event": ["0"]}})",
                            {R"("n": [9, 9], "events": [3, 4])"});
    lockLooks(trial, 0, {"2026-03-03"}, "1.0");
    Source& source = *trial.endpoints[0].source;
    source.encoding = "windows-1252";
    EXPECT_FALSE(unrecorded(trial).any());
    source.arm->values[0] = {"Low"};
    EXPECT_TRUE(mentions(findingsIn(jsonOf(trial)), "no amendment says why"));
    Trial reverted = trial;
    revertToRecord(reverted);
    EXPECT_EQ(reverted.endpoints[0].source->arm->values[0].text, "High");
    EXPECT_EQ(reverted.endpoints[0].source->encoding, "windows-1252");
    recordChanges(trial, {"2026-04-01"}, "Another dose");
    EXPECT_EQ(
        trial.amendments.at(0).changes,
        (std::vector<std::string>{"Was: For “Outcome”, the arm “A” is read from the rows where “dose” is “High”.",
                                  "Now: For “Outcome”, the arm “A” is read from the rows where “dose” is “Low”."}));
}

TEST(Record, AnAmendmentSaysEvenASmallChangeInWords) {
    for (const auto& [change, words] : std::vector<std::pair<std::function<void(Trial&)>, std::string>>{
             {[](Trial& t) { t.endpoints[0].priors[0].note = "New"; },
              "prior “Jeffreys” of “Free of thrombosis” is “New”"},
             {[](Trial& t) { t.endpoints[0].regions.labels[0] = "Dull"; }, "“Dull”, “Undecided” and “Attractive”"},
             {[](Trial& t) { t.endpoints[0].scenarios[0].at = {0.6}; }, "true value 0.6"},
             {[](Trial& t) { t.seed = 7; }, "The seed of any simulation is 7."},
             {[](Trial& t) { t.endpoints[0].conclusions[0].guarantee = 0.9500000001; }, "0.9500000001"}}) {
        Trial trial = example("heparin");
        change(trial);
        EXPECT_TRUE(mentions(listText(planChanges(planOf(example("heparin")), planOf(trial))), words));
    }
}

TEST(Record, AnAddedEndpointLeavesTheOthersUnmentionedAndIsFlagged) {
    Trial trial = example("indomethacin");
    const Trial whole = trial;
    trial.endpoints.pop_back();
    trial.looks[0].data.erase(whole.endpoints[1].name);
    for (TrialScenario& scenario : trial.scenarios)
        scenario.at.erase(whole.endpoints[1].name);
    const auto changes = planChanges(planOf(trial), planOf(whole));
    EXPECT_EQ(changes.front(), "The endpoint “" + whole.endpoints[1].name + "” is added.");
    EXPECT_FALSE(mentions(listText(changes), "Was: "));

    lockLooks(trial, 0, {"2026-03-02T09:00:00Z", "Al"}, "0");
    adoptPlan(trial, planOf(whole));
    recordChanges(trial, {"2026-04-01"}, "It looked bad");
    trial.looks.push_back({.data = whole.looks[0].data});
    EXPECT_TRUE(mentions(listText(verdictOf(Results(trial)).cautions), "was added after results had been seen"));
}

TEST(Record, ASimulatedNumberIsCheckedWithinItsError) {
    Trial trial = example("landmark");
    trial.endpoints[0].priors.resize(1);
    lockLooks(trial, 0, {"2026-03-03"}, "1.0");
    SeenPrior& seen = trial.looks[0].locked->results[0].priors[0];
    const double error = seen.predictiveError.at(0);
    ASSERT_GT(error, 1e-4);
    *seen.predictive[0] += 2 * error;
    EXPECT_EQ(auditRecord(trial).findings.size(), 0U);
    *seen.predictive[0] += 8 * error;
    EXPECT_TRUE(mentions(listText(auditRecord(trial).findings), "Recomputed now"));
}

TEST(ShownLook, ALockedLookStandsAsItWasAndSaysIfACorrectionWouldChangeTheAdvice) {
    Trial trial = example("heparin");
    lockLooks(trial, 0, {"2026-03-03"}, "1.0");
    trial.looks[0].data.begin()->second.events = {10};
    recordChanges(trial, {"2026-04-02"}, "Misread scans");
    const TrialVerdict locked = ShownLook(trial, 0, LookView::AsLocked).verdict();
    EXPECT_EQ(locked.guidance, Guidance::Continue);
    EXPECT_TRUE(mentions(locked.cautions.at(0), "as it was locked on 3 March 2026, without the corrected data"));
    EXPECT_EQ(locked.conflicts.at(0), "With the corrected data, the advice would be: Stop for futility.");
    EXPECT_EQ(ShownLook(trial, 0, LookView::Revised).verdict().guidance, Guidance::StopFutility);
}

TEST(ShownLook, AnEndpointsEarlierDataAreMarked) {
    Trial trial = example("indomethacin");
    trial.looks[0].label = "First";
    trial.looks[0].date = "2026-03-02";
    trial.looks.push_back({"Second", "2026-09-01", {*trial.looks[0].data.find("Pancreatitis")}});
    const std::string mark = "from “First” (2 March 2026)";
    const std::vector<Slide> slides = slidesOf(trial, 1, LookView::AsLocked).slides;
    EXPECT_TRUE(mentions(slides.front().sections.at(1).sentences.at(0), mark));
    for (const Slide& slide : slides)
        EXPECT_EQ(static_cast<bool>(mentions(slide.topic, mark)), slide.topic.starts_with("Is it safe?"))
            << slide.topic;
}

TEST(Record, AChangeIsNeitherSavedNorLockedWithoutItsReason) {
    Trial trial = recorded();
    trial.endpoints[0].rules.clear();
    const QTemporaryDir folder;
    EXPECT_TRUE(mentions(refusalOf([&] { saveTrial(trial, folder.filePath("a.json")); }), "amendments needs an entry"));
    EXPECT_TRUE(mentions(refusalOf([&] { recordChanges(trial, {"2026-07-01"}, ""); }), "reason is needed"));
    revertToRecord(trial);
    EXPECT_EQ(trial, recorded());
}

TEST(Record, LaterDataStandBesideADecisionToStop) {
    Trial trial = example("heparin-futile");
    lockLooks(trial, 0, {"2026-03-03"}, "1.0");
    recordDecision(trial, 0, {Resolution::Stop}, {"2026-03-04"});
    trial.looks.push_back({"Overrun", "", {{"Free of thrombosis", {.n = {59}, .events = {49}}}}});
    const TrialVerdict verdict = verdictOf(Results(trial));
    EXPECT_EQ(verdict.overall.headline, "Stopped at “Interim 1”");
    EXPECT_TRUE(mentions(linesOf(verdict).at(0).first, "10 of 20, and the advice was: Stop for futility"));
    EXPECT_TRUE(mentions(linesOf(verdict).at(0).first, "came after the decision"));
    EXPECT_EQ(linesOf(ShownLook(trial, 0, LookView::AsLocked).verdict()).back().first,
              "The committee’s decision at this look: Stop, on 4 March 2026.");
}

TEST(WhatIf, MissingOutcomesRunFromBestToWorstWithTheirChances) {
    Trial trial = example("heparin");
    trial.looks[0].data.begin()->second = {.n = {18}, .events = {13}, .pending = {1}, .lost = {1}};
    const MissingOutcomes grid = *missingOutcomes(trial, 0);
    EXPECT_EQ(grid.events[0], (std::vector{2, 1, 0}));
    EXPECT_NEAR(*grid.cells[0].chance, 13.5 / 19 * 14.5 / 20, 1e-12);
    EXPECT_NEAR(*grid.cells[2].chance, 5.5 / 19 * 6.5 / 20, 1e-12);
    EXPECT_EQ(grid.cells[1].guidance, Guidance::Continue);
    EXPECT_EQ(grid.cells[2].guidance, Guidance::StopFutility);

    Trial two = example("indomethacin");
    two.looks[0].data["Pancreatitis"].pending = {30, 2};
    const MissingOutcomes wide = *missingOutcomes(two, 0);
    double total = 0;
    for (const auto& cell : wide.cells)
        total += *cell.chance;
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
