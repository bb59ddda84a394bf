#include "core/files/arms_json.h"
#include "core/files/audit.h"
#include "core/files/record.h"
#include "core/model/arm_edits.h"
#include "core/model/late_arms.h"
#include "core/model/validation.h"
#include "core/outcomes/normal/normal_keys.h"
#include "core/report/catalogue.h"
#include "core/report/meeting/open_report.h"
#include "core/trial/history.h"
#include "tests/core/arms/arms_support.h"

namespace midcourse {
namespace {

Json endpointOfArm(const Trial& trial, std::size_t arm) {
    return resultsJson(TrialResults(trial).arms[arm].results)["endpoints"][0];
}

void expectSameResults(const Trial& several, std::size_t arm, const Trial& alone) {
    for (const char* key : {"priors", "rules", "guidance"})
        EXPECT_EQ(endpointOfArm(several, arm)[key], endpointOfArm(alone, 0)[key]) << key;
}

const Stamp meetingDay{"2026-03-02T14:05:00+01:00", "A statistician"};

TEST(SeveralArms, EachComparisonIsTheTwoArmAnalysis) {
    expectSameResults(armsWith(4, threeDoses, {firstDoses}), 1,
                      armsWith(2, uniformRates + doseRules + R"("plan": [[30, 30], [60, 60], [90, 90]])",
                               {R"("n": [30, 30], "events": [14, 9])"}));
    const std::string means =
        R"("type": "normal", "measure": "difference", "variances": "common", "priors": [{"name": "R"}])";
    expectSameResults(armsWith(3, means, {R"("n": [9, 12, 10], "mean": [1, 2, 0], "sd": [1, 3, 2])"}), 1,
                      armsWith(2, means, {R"("n": [12, 10], "mean": [2, 0], "sd": [3, 2])"}));
    const std::string cases =
        R"("type": "events", "measure": "ratio", "priors": [{"name": "J", "share": {"beta": [1, 1]}}])";
    expectSameResults(armsWith(3, cases, {R"("events": [3, 7, 20], "exposure": [90, 110, 100])"}), 0,
                      armsWith(2, cases, {R"("events": [3, 20], "exposure": [90, 100])"}));
    const std::string times =
        R"("type": "survival", "measure": "hazard_ratio", "priors": [{"name": "V", "effect": {"normal": [0, 2]}}])";
    expectSameResults(
        armsWith(
            3, times,
            {R"("patients": {"arm": [1, 2, 3, 2, 3, 1, 3], "time": [5, 4, 1, 7, 2, 3, 6], "event": [1, 1, 1, 0, 1, 1, 1]})"}),
        1,
        armsWith(2, times,
                 {R"("patients": {"arm": [1, 2, 1, 2, 2], "time": [4, 1, 7, 2, 6], "event": [1, 1, 0, 1, 1]})"}));
}

TEST(SeveralArms, EstimatesAndTablesAreComparedAlike) {
    const std::string own =
        R"("type": "estimate", "measure": "ratio", "priors": [{"name": "F"}], "conclusions": [{"name": "Aim", "below": 1, "guarantee": 0.975}], )";
    expectSameResults(armsWith(3, own + R"("plan": [[50, 50, 50], [100, 100, 100]])",
                               {R"("n": [50, 48, 52], "estimate": [0.9, 0.7], "se": [0.2, 0.21])"}),
                      1, armsWith(2, own + R"("plan": [100, 200])", {R"("n": 100, "estimate": 0.7, "se": 0.21)"}));
    const std::string cells =
        R"("type": "table", "measure": "difference", "index": "paired_difference", "priors": [{"name": "U", "cells": {"dirichlet": [1, 1, 1, 1]}}])";
    const auto median = [](const Trial& trial, std::size_t arm) {
        return ofArm(TrialResults(trial), arm).prior(0).median;
    };
    EXPECT_EQ(median(armsWith(3, cells, {R"("cells": [1, 2, 3, 4, 9, 6, 2, 8], "control_cells": [5, 3, 7, 9])"}), 1),
              median(armsWith(2, cells, {R"("cells": [9, 6, 2, 8], "control_cells": [5, 3, 7, 9])"}), 0));
}

TEST(ArmEdits, CarryEveryValueAlongAndBack) {
    for (const char* name : {"doses", "esett", "indomethacin", "blood-pressure", "survival", "landmark", "vaccine",
                             "heparin", "mortality-compared"}) {
        const Trial before = example(name);
        Trial trial = before;
        ASSERT_TRUE(canAddArm(trial)) << name;
        addArm(trial, "Added");
        EXPECT_EQ(refusalOf([&] { requireValid(trial); }), "(accepted)") << name;
        EXPECT_EQ(refusalOf([&] { requireValid(firstComparison(trial)); }), "(accepted)") << name;
        removeArm(trial, judgedArms(trial) - 1);
        EXPECT_EQ(refusalOf([&] { requireValid(trial); }), "(accepted)") << name;
        EXPECT_EQ(trial.arms, before.arms);
        EXPECT_EQ(trial.scenarios, before.scenarios) << name;
        const Endpoint& endpoint = trial.endpoints[0];
        EXPECT_EQ(describeData(*makeModel(trial, endpoint), *trial.looks.back().find(endpoint.name)),
                  describeData(*makeModel(before, before.endpoints[0]), *before.looks.back().find(endpoint.name)));
    }
}

TEST(LateArm, TakesItsControlsFromTheDatesOfEntry) {
    Trial trial = armsWith(3, uniformRates + R"("measure": "difference")", {R"("n": [2, 2, 4], "events": [1, 2, 3])"},
                           R"("opens": {"B": "2026-01-11"}, )");
    trial.looks[0].data["Outcome"].imported = ImportRecord{.file = "cut.csv",
                                                           .cutOff = "2026-02-01",
                                                           .rows = 8,
                                                           .dayZero = "2026-01-01",
                                                           .entry = {0, 2, 9, 10, 11, 12, 13, 14},
                                                           .patients = {.code = {},
                                                                        .arm = {3, 1, 3, 3, 2, 1, 3, 2},
                                                                        .status = std::vector(8, 0),
                                                                        .value = {1, 1, 1, 0, 1, 0, 1, 1},
                                                                        .day = {},
                                                                        .site = {},
                                                                        .numbers = {},
                                                                        .groups = {},
                                                                        .ended = {}}};
    requireValid(trial);
    const TrialResults results(trial);
    EXPECT_EQ(describeData(ofArm(results, 0).model(), ofArm(results, 0).data()), "1 of 2 against 3 of 4");
    EXPECT_EQ(describeData(ofArm(results, 1).model(), ofArm(results, 1).data()), "2 of 2 against 1 of 2");
    EXPECT_EQ(refusalOf([&] { requireValid(results.arms[1].own->trial); }), "(accepted)");
}

TEST(SeveralArms, WithNoControlEachIsJudgedAloneUnderItsOwnPrior) {
    const std::string aim =
        R"("type": "binary", "measure": "rate", "conclusions": [{"name": "Aim", "above": 0.2, "guarantee": 0.9}],
        "rules": [{"stop": "futility", "when": "events", "below": 2}], )";
    const Trial basket = armsWith(
        2,
        aim +
            R"("plan": [[10, 12], [25, 30]], "priors": [{"name": "P", "arms": [{"beta": [1, 1]}, {"beta": [2, 5]}]}])",
        {R"("n": [10, 12], "events": [4, 1])"});
    expectSameResults(basket, 1,
                      armsWith(1, aim + R"("plan": [12, 30], "priors": [{"name": "P", "arms": [{"beta": [2, 5]}]}])",
                               {R"("n": 12, "events": 1)"}));
    EXPECT_EQ(headlineOf(TrialResults(basket)), "Close B, and continue with A");
}

TEST(SeveralArms, AClosedArmKeepsItsResultsAndItsPlacesLapse) {
    const Trial trial = armsWith(
        4, threeDoses, {firstDoses, R"("n": [33, 60, 30, 60], "events": [23, 30, 8, 18]|"closed": ["A", "C"])"});
    const TrialResults results(trial);
    EXPECT_EQ(results.arms[0].guidance(), Guidance::Closed);
    expectSameResults(trial, 0, armsWith(4, threeDoses, {firstDoses}));
    EXPECT_EQ(resultsJson(results)["endpoints"][0]["arms"][0]["later_data"]["n"], 33);
    EXPECT_EQ(progressText(results.model(0), results.stage(0)), "120 of 180 patients · planned look 2 of 3");
    EXPECT_EQ(results.ruling.guidance, Guidance::Continue);
    EXPECT_EQ(results.shares(), (Shares{0, 0.5, 0, 0.5}));
}

/// Each arm has 30 events in a time of 300, and 70 patients still at risk. The first has `more` of those.
std::string hundredAnArm(int more = 0) {
    Json patients;
    for (int i = 0; i < 300 + more; ++i) {
        patients["arm"].push_back(i < 300 ? 1 + i % 3 : 1);
        patients["time"].push_back(3);
        patients["event"].push_back(i < 90 ? 1 : 0);
    }
    return R"("patients": )" + patients.dump();
}

const std::string byDeaths = R"("type": "survival", "measure": "hazard_ratio", "plan": [90, 180],
    "priors": [{"name": "V", "effect": {"normal": [0, 2]}}], "conclusions": [{"name": "Aim", "below": 1, "guarantee": 0.975}])";

TEST(SeveralArms, AClosedArmStillHasItsPartOfThePlannedEvents) {
    const auto finalEvents = [](int patients) {
        const Trial trial =
            armsWith(3, byDeaths, {hundredAnArm(), hundredAnArm() + R"(| "closed": ["A"])"},
                     R"("timing": {"unit": "months", "accrual": 10, "patients": )" + std::to_string(patients) + "}, ");
        return Lineup(trial).sizesAtTotal(0, 1, 180);
    };
    EXPECT_EQ(finalEvents(300), (Size{60, 60, 60}));
    // With a hazard of 0.1 and 10 entrants a month, the events by t are 210(1 − e) + 10t − 100(1 − e), where e is
    // exp(−t/10). They reach 90 at t = 4.80, when the closed arm has had 70(1 − e) = 26.7.
    EXPECT_EQ(finalEvents(600)[0], 57);
}

TEST(SeveralArms, ALateArmHasNoneOfTheEarlierPatientsEvents) {
    const auto look = [](const std::vector<int>& armOfEachHundred) {
        Json patients;
        for (const int arm : armOfEachHundred)
            for (int i = 0; i < 100; ++i) {
                patients["arm"].push_back(arm);
                patients["time"].push_back(3);
                patients["event"].push_back(i < 30 ? 1 : 0);
            }
        return R"("patients": )" + patients.dump();
    };
    Trial trial = armsWith(3, byDeaths, {look({1, 3}), look({1, 3, 2, 3})},
                           R"("timing": {"unit": "months", "accrual": 10, "patients": 400}, )");
    trial.endpoints[0].plan = {{60}, {120}, {200}};
    // Each hundred has 70 at risk, and so a quarter of the 80 events to come.
    const TrialResults results(trial);
    EXPECT_NEAR(ofArm(results, 0).endpoint().plan.back().total(), 90 + 60, 1);
    EXPECT_NEAR(ofArm(results, 1).endpoint().plan.back().total(), 60 + 40, 1);
}

TEST(SeveralArms, EnrolmentEndsForAllAndEachIsThenJudged) {
    Trial trial = armsWith(3, uniformRates + R"("measure": "difference", "plan": [[50, 50, 50], [150, 150, 150]],
        "conclusions": [{"name": "Aim", "above": 0, "guarantee": 0.985}],
        "rules": [{"stop": "enrolment", "when": "predictive_enrolled", "of": "Aim", "at_least": 0.9}])",
                           {R"("n": [50, 50, 50], "events": [38, 21, 20], "pending": [20, 20, 20])",
                            R"("n": [70, 70, 70], "events": [51, 30, 28])"});
    const TrialResults first(trial, {0});
    EXPECT_EQ(first.ruling.guidance, Guidance::StopEnrolment);
    EXPECT_TRUE(first.ruling.closing.none());
    trial.looks[0].decision = {Resolution::StopEnrolment};
    EXPECT_EQ(headlineOf(TrialResults(trial)), "“Aim” is concluded for A");
}

TEST(SeveralArms, AClosedArmThatStillEnrolsIsPointedOut) {
    const auto cautions = [](int more) {
        const Trial trial =
            armsWith(3, byDeaths, {hundredAnArm(), hundredAnArm(2) + R"(| "closed": ["A"])", hundredAnArm(2 + more)});
        EXPECT_FALSE(mentions(listText(verdictOf(TrialResults(trial, {1})).cautions), "has closed"));
        return listText(verdictOf(TrialResults(trial)).cautions);
    };
    EXPECT_TRUE(mentions(cautions(4), "A has closed, but 4 patients have entered it"));
    EXPECT_FALSE(mentions(cautions(0), "has closed"));
}

TEST(SeveralArms, TheWholeTrialsSizeSaysWhichLookItIs) {
    const Trial uneven = armsWith(4, threeDoses, {R"("n": [20, 36, 34, 30], "events": [19, 14, 8, 9])"});
    EXPECT_EQ(TrialResults(uneven).arms[0].guidance(), Guidance::StopEfficacy);
    const Trial early = armsWith(4, threeDoses, {R"("n": [30, 10, 10, 30], "events": [28, 4, 3, 9])"});
    EXPECT_EQ(TrialResults(early).ruling.guidance, Guidance::BetweenLooks);
}

TEST(SeveralArms, TheRulingsCombineInOrder) {
    using enum Guidance;
    const auto ruled = [](std::vector<ArmRuling> arms) { return combine(arms).guidance; };
    constexpr ArmState open = ArmState::Open;
    constexpr ArmState closed = ArmState::Closed;
    EXPECT_EQ(ruled({{open, StopFutility}, {open, Continue}}), CloseArms);
    EXPECT_EQ(ruled({{open, StopFutility}, {open, StopHarm}}), StopHarm);
    EXPECT_EQ(ruled({{open, StopHarm}, {open, StopEfficacy}}), StopEfficacy);
    EXPECT_EQ(ruled({{open, StopFutility, true}, {open, Continue}}), StopFutility);
    EXPECT_EQ(ruled({{open, StopFutility}, {closed, StopEfficacy}}), StopEfficacy);
    EXPECT_EQ(ruled({{open, StopFutility}, {closed, StopHarm}}), StopFutility);
    EXPECT_EQ(ruled({{open, StopFutility}, {ArmState::Waiting, BetweenLooks}}), CloseArms);
    EXPECT_EQ(ruled({{open, StopEnrolment}, {open, StopHarm}, {open, Continue}}), StopEnrolment);
    EXPECT_EQ(ruled({{open, StopEnrolment}, {open, StopHarm, true}}), StopHarm);
    EXPECT_EQ(ruled({{open, FinalNotMet}, {closed, StopEfficacy}}), FinalMet);
    EXPECT_EQ(ruled({{open, FinalNotMet}, {open, StopHarm}}), FinalNotMet);
    EXPECT_EQ(ruled({{open, Continue}, {open, std::nullopt}}), std::nullopt);
}

TEST(SeveralArms, HarmOnAnotherEndpointClosesOnlyItsArm) {
    Trial trial = example("doses");
    trial.looks[0].data["Serious infection"].events[0] = 14;
    const TrialResults results(trial);
    EXPECT_EQ(results.arms[0].guidance(), Guidance::StopHarm);
    EXPECT_EQ(results.ruling.guidance, Guidance::CloseArms);
    EXPECT_TRUE(mentions(verdictOf(results).conflicts.at(0), "High dose: Efficacy is met"));
    trial.endpoints[1].rules[0].ends = Ends::Trial;
    EXPECT_EQ(TrialResults(trial).ruling.guidance, Guidance::StopHarm);
}

TEST(LateArm, IsComparedWithTheControlsSinceItOpened) {
    const Trial trial =
        armsWith(3, uniformRates + doseRules + R"("plan": [[30, 0, 30], [60, 30, 60], [90, 60, 90]])",
                 {R"("n": [30, 0, 30], "events": [12, 0, 5])", R"("n": [60, 30, 60], "events": [25, 16, 17])"});
    expectSameResults(trial, 1,
                      armsWith(2, uniformRates + doseRules + R"("plan": [[30, 30], [60, 60]])",
                               {R"("n": [30, 30], "events": [16, 12])"}));
    EXPECT_EQ(TrialResults(trial, {0}).arms[1].state, ArmState::Waiting);
    Trial shrunk = trial;
    shrunk.looks[1].data["Outcome"].events[2] = 4;
    EXPECT_TRUE(
        mentions(refusalOf([&] { requireValid(shrunk); }), "must hold the controls who had entered when “B” opened"));
}

TEST(LateArm, IsNotOneThatIsEmptyByChance) {
    const Trial trial = armsWith(4, threeDoses, {R"("n": [2, 0, 1, 3], "events": [1, 0, 0, 1])", firstDoses});
    EXPECT_EQ(ofArm(TrialResults(trial), 1).data().n, (Size{30, 30}));
}

TEST(LateArm, HasTheMeanAndSpreadOfItsOwnControls) {
    // The controls are 1, 2, 3 and then 5, 9.
    const Trial trial =
        armsWith(3, R"("type": "normal", "measure": "difference", "variances": "common", "priors": [{"name": "R"}])",
                 {R"("n": [3, 0, 3], "mean": [1, 0, 2], "sd": [1, 0, 1]|"date": "2026-01-05")",
                  R"("n": [6, 4, 5], "mean": [1, 3, 4], "sd": [1, 2, 3.1622776601683795]|"date": "2026-04-05")"},
                 R"("opens": {"B": "2026-01-05"}, )");
    const TrialResults results(trial);
    EXPECT_NEAR(partOf<Means>(ofArm(results, 1).data()).mean[1], 7, 1e-12);
    EXPECT_NEAR(partOf<Means>(ofArm(results, 1).data()).sd[1], std::sqrt(8), 1e-12);
}

TEST(ArmsRecord, KeepsTheSharesAndPassesTheDecisionOn) {
    Trial trial = armsWith(4, threeDoses, {firstDoses, R"("n": [30, 60, 30, 60], "events": [22, 30, 8, 18])"});
    lockLooks(trial, 0, meetingDay, "1");
    EXPECT_EQ(trial.looks[0].locked->allocation, (Shares{0, 0.5, 0, 0.5}));
    EXPECT_EQ(trial.looks[0].locked->arms.at(2).advice, "Stop for futility");
    const auto close = [&](std::vector<std::string> arms) {
        return refusalOf([&] { recordDecision(trial, 0, {.close = arms}, meetingDay); });
    };
    EXPECT_TRUE(mentions(close({"D"}), "control"));
    EXPECT_TRUE(mentions(close({"E"}), "no arm has that name"));
    EXPECT_TRUE(mentions(close({"A", "B", "C"}), "decision to stop"));
    EXPECT_EQ(close({"C", "A"}), "(accepted)");
    lockLooks(trial, 1, meetingDay, "1");
    renameArm(trial, 0, "High");
    recordChanges(trial, meetingDay, "A clearer name");
    trial = parseTrial(trialText(trial));
    EXPECT_EQ(auditRecord(trial).findings, std::vector<std::string>());
    EXPECT_EQ(TrialResults(trial).arms[0].guidance(), Guidance::Closed);
    EXPECT_EQ(TrialResults(trial).stage(0).planned, 2);
    trial.looks[1].closed = {"B"};
    EXPECT_TRUE(mentions(recordFindings(trial).at(0), "open when it was locked"));
}

TEST(ArmsRecord, OfAnAdaptiveTrialIsRecomputedAlike) {
    Trial trial = example("platform");
    const Json before = resultsJson(TrialResults(trial));
    lockLooks(trial, 2, meetingDay, "1");
    trial = parseTrial(trialText(trial));
    EXPECT_EQ(auditRecord(trial).findings, std::vector<std::string>());
    EXPECT_EQ(resultsJson(TrialResults(trial)), before);
}

TEST(ArmsRecord, TakesAnArmThatAnAmendmentAdds) {
    Trial trial = armsWith(2, uniformRates + doseRules + R"("plan": [[30, 30], [60, 60], [90, 90]])",
                           {R"("n": [30, 30], "events": [12, 5])"});
    lockLooks(trial, 0, meetingDay, "1");
    const Trial wider =
        armsWith(3, uniformRates + doseRules + R"("plan": [[30, 0, 30], [60, 30, 60], [90, 60, 90]])",
                 {R"("n": [30, 0, 30], "events": [12, 0, 5])", R"("n": [60, 30, 60], "events": [25, 16, 17])"});
    trial.arms = {"A", "New", "B"};
    trial.endpoints = wider.endpoints;
    trial.looks.push_back(wider.looks[1]);
    recordChanges(trial, meetingDay, "A new treatment");
    lockLooks(trial, 1, meetingDay, "1");
    trial = parseTrial(trialText(trial));
    for (const std::size_t arm : {0, 1})
        expectSameResults(trial, arm, [&] {
            const ArmTrial own = trialOfArm(Lineup(wider), arm, 1);
            return own.trial;
        }());
    EXPECT_EQ(auditRecord(trial).findings, std::vector<std::string>());
}

TEST(OpenReportOfArms, IsTheSameWhateverTheArmsDid) {
    Trial one = example("platform");
    one.looks[2].closed.clear();
    Trial other = example("platform");
    other.looks[2].data["Recovery"] = {.n = {120, 200, 73, 27, 180}, .events = {20, 150, 28, 3, 82}};
    lockLooks(other, 2, meetingDay, "1");
    recordDecision(other, 2, {.close = {"Steroid"}}, meetingDay);
    EXPECT_EQ(openFactsOf(one, {}), openFactsOf(other, {}));
    EXPECT_EQ(openFactsOf(other, {}).cuts.back().enrolled, 600);
    const Trial closed = armsWith(
        4, threeDoses, {firstDoses, R"("n": [30, 60, 30, 60], "events": [22, 30, 8, 18]|"closed": ["A", "C"])"});
    EXPECT_EQ(openFactsOf(closed, {}).plannedPatients, 360);
}

TEST(SeveralArms, NoRateRatioIsFoundWithoutExposure) {
    const std::string cases =
        R"("type": "events", "measure": "ratio", "priors": [{"name": "J", "share": {"beta": [1, 1]}}])";
    const std::string none = R"("events": [3, 0, 20], "exposure": [90, 0, 100])";
    EXPECT_TRUE(
        mentions(refusalOf([&] { armsWith(3, cases, {R"("events": [3, 0, 20], "exposure": [90, 5, 100])", none}); }),
                 "exposure must be above 0 for “B”, which has opened"));
    // An arm that has not opened has no controls either.
    const Trial unopened = armsWith(3, cases, {none});
    const Trial pair = armsWith(2, cases);
    const Data nobody = dataOfArm(*makeModel(unopened, unopened.endpoints[0]), 0,
                                  *unopened.looks[0].find(unopened.endpoints[0].name), 1, openingsOf(unopened)[1])
                            .data;
    EXPECT_THROW(makeModel(pair, pair.endpoints[0])->posterior(pair.endpoints[0].priors[0], nobody), NoResult);
}

TEST(SeveralArms, BadKeysAreRefusedByName) {
    const auto refused = [](int arms, const std::string& keys, const std::vector<std::string>& looks = {},
                            const std::string& own = "") {
        return refusalOf([&] { armsWith(arms, keys, looks, own); });
    };
    EXPECT_TRUE(mentions(refused(13, bestRate), "arms must name from 1 to 12"));
    EXPECT_TRUE(mentions(refused(1, bestRate), "best needs two arms"));
    EXPECT_TRUE(mentions(refused(3, bestRate + R"(, "plan": [30, 60])"), "need an allocation object"));
    EXPECT_EQ(refused(3, bestRate + R"(, "plan": [30, 60])", {}, R"("allocation": {}, )"), "(accepted)");
    EXPECT_TRUE(mentions(refused(4, threeDoses, {}, R"("allocation": {"floor": 0.1}, )"), "it needs totals"));
    EXPECT_TRUE(mentions(refused(3, bestRate, {}, R"("allocation": {"floor": 0.4}, )"), "allocation.floor"));
    EXPECT_TRUE(mentions(refused(3, bestRate, {}, R"("allocation": {"control": 0.4}, )"), "no arm is a control"));
    EXPECT_TRUE(mentions(refused(3, bestRate, {}, R"("allocation": {"follow": "Aim"}, )"), "allocation.follow"));
    EXPECT_TRUE(mentions(refused(4, threeDoses, {R"("n": [30, 30], "events": [1, 2])"}), "n must be 4 numbers"));
    EXPECT_TRUE(mentions(refused(4, threeDoses, {firstDoses + R"(|"closed": ["D"])"}), "the control is open"));
    EXPECT_TRUE(mentions(
        refused(3, bestRate + R"(, "rules": [{"stop": "efficacy", "when": "p_value", "of": "Best", "below": 0.01}])"),
        "rules[1].of"));
}

} // namespace
} // namespace midcourse
