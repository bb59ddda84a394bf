#include "core/design/exact/conditional_error.h"
#include "core/design/exact/operating.h"
#include "core/files/record.h"
#include "core/report/advice_words.h"
#include "core/report/catalogue.h"
#include "core/report/meeting/plan_prose.h"
#include "core/report/meeting/sponsor_letter.h"
#include "tests/core/support.h"

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/normal.hpp>
#include <random>

namespace midcourse {
namespace {

std::string pairs(int first, int second, int firstEvents, int secondEvents, const std::string& more = "") {
    const auto text = [](int a, int b) { return "[" + std::to_string(a) + ", " + std::to_string(b) + "]"; };
    return R"("n": )" + text(first, second) + R"(, "events": )" + text(firstEvents, secondEvents) + more;
}

Trial sixHundred(const std::vector<std::string>& data) {
    return trialWith(2, R"("type": "binary", "measure": "difference", "plan": [[100, 100], [200, 200], [300, 300]],
        "priors": {"name": "P", "arms": [{"beta": [1, 1]}, {"beta": [1, 1]}]},
        "conclusions": [{"name": "Aim", "below": 0, "guarantee": 0.977}, {"name": "Worse", "above": 0, "guarantee": 0.9}],
        "rules": [{"stop": "efficacy", "when": "posterior", "of": "Aim", "at_least": [0.9999, 0.994]},
                  {"stop": "harm", "when": "posterior", "of": "Worse", "at_least": 0.999}])",
                     data);
}

std::vector<std::size_t> standings(const Trial& trial) {
    std::vector<std::size_t> planned;
    std::ranges::transform(stagesOf(*makeModel(trial, trial.endpoints[0])), std::back_inserter(planned),
                           &Stage::planned);
    return planned;
}

TEST(Advice, AfterEnrolmentHasEndedTheFirstCompleteLookIsFinal) {
    Trial trial = sixHundred({pairs(100, 100, 20, 35, R"(, "pending": [105, 105])"),
                              pairs(200, 200, 41, 70, R"(, "pending": [5, 5])"), pairs(205, 205, 42, 72)});
    EXPECT_EQ(standings(trial), (std::vector<std::size_t>{1, 2, 0}));
    trial.looks[0].decision = {Resolution::StopEnrolment};
    EXPECT_EQ(standings(trial), (std::vector<std::size_t>{1, 0, 3}));
    EXPECT_TRUE(mentions(verdictOf(Results(trial, {1})).overall.reason, "Enrolment has ended"));
    EXPECT_EQ(Results(trial).guidance, Guidance::FinalMet);
    EXPECT_TRUE(mentions(listText(verdictOf(Results(trial)).cautions), "where no rule advised it"));
    trial.looks[2].decision = {Resolution::Stop};
    EXPECT_TRUE(
        mentions(sponsorLetter(letterFactsOf(trial, 2)).chapters[0].sections[2].sentences[0], "final analysis"));
    const Results waiting(trial, {1});
    EXPECT_EQ(waiting.endpoints[0].model().finalSize(waiting.endpoints[0].data()), (Size{205, 205}));
    trial.looks[1].data["Outcome"].pending = {};
    EXPECT_EQ(standings(trial), (std::vector<std::size_t>{1, 0, 3})) << "ten who had entered are missing";

    Trial cases = trialWith(2, R"("type": "events", "measure": "ratio", "plan": [30, 60, 90],
        "priors": {"name": "P", "share": {"beta": [1, 1]}}, "conclusions": {"name": "Aim", "below": 1, "guarantee": 0.975})",
                            {R"("events": [8, 22])", R"("events": [18, 42])", R"("events": [28, 62])"});
    cases.looks[0].decision = {Resolution::StopEnrolment};
    EXPECT_EQ(standings(cases), (std::vector<std::size_t>{1, 0, 3}));
}

TEST(Advice, AnEarlyEndOfEnrolmentKeepsTheThresholdThatPredictedIt) {
    const Trial trial = trialWith(
        2, R"("type": "estimate", "measure": "difference", "lag": 40, "unit_sd": 2,
        "plan": [100, 200, 300], "priors": {"name": "P"}, "conclusions": {"name": "Aim", "above": 0, "guarantee": 0.975},
        "rules": [{"stop": "efficacy", "when": "posterior", "of": "Aim", "spending": {"function": "pocock", "alpha": 0.025, "null": 0}},
                  {"stop": "enrolment", "when": "predictive_enrolled", "of": "Aim", "at_least": 0.6}])",
        {R"("n": 100, "estimate": 0.44, "se": 0.2)", R"("n": 140, "estimate": 0.37, "se": 0.169, "planned": 3)"});
    // Three equal steps of Pocock's function end at z = 2.296. All the error left would allow 2.04, and these
    // have 2.19.
    const Results results(trial);
    EXPECT_NEAR(boost::math::quantile(boost::math::normal(), results.endpoints[0].protocol().aim().level), 2.296, 1e-3);
    EXPECT_EQ(results.guidance, Guidance::FinalNotMet);
}

TEST(Advice, AnEstimateIsFinalOnlyOnceItsLagHasPassed) {
    Trial trial = trialWith(2, R"("type": "estimate", "measure": "difference", "lag": 60, "plan": [200, 400],
        "priors": {"name": "P"}, "conclusions": {"name": "Aim", "above": 0, "guarantee": 0.975})",
                            {R"("n": 200, "estimate": 3, "se": 1.4)", R"("n": 220, "estimate": 3, "se": 1.35)",
                             R"("n": 260, "estimate": 2.2, "se": 1.24)"});
    trial.looks[0].decision = {Resolution::StopEnrolment};
    EXPECT_EQ(standings(trial), (std::vector<std::size_t>{1, 0, 2}));
    const Results waiting(trial, {1});
    EXPECT_EQ(waiting.endpoints[0].model().finalSize(waiting.endpoints[0].data()), Size{260});
}

TEST(Advice, AHarmRuleAddedAfterALockWatchesTheDataThatStandIn) {
    Trial trial = example("indomethacin");
    trial.looks[0].data["Bleeding"].events = {30, 4};
    const Rule harm = trial.endpoints[1].rules[0];
    trial.endpoints[1].rules.clear();
    lockLooks(trial, 0, stampNow(), "test");
    trial.endpoints[1].rules = {harm};
    EXPECT_NE(Results(trial).guidance, Guidance::StopHarm);
    trial.looks.push_back({.data = {{"Pancreatitis", trial.looks[0].data["Pancreatitis"]}}});
    EXPECT_EQ(Results(trial).guidance, Guidance::StopHarm);
}

TEST(Advice, ConditionalPowerDoesNotTakeAControlWithoutEventsToHaveNone) {
    const auto power = [](int controlEvents) {
        const Trial trial = trialWith(2, R"("type": "binary", "measure": "ratio", "plan": [[50, 50], [200, 200]],
            "priors": {"name": "P", "arms": {"beta": [1, 1]}}, "conclusions": {"name": "Aim", "above": 1, "guarantee": 0.975},
            "rules": {"stop": "futility", "when": "conditional", "of": "Aim", "at": 3, "below": 0.1})",
                                      {pairs(50, 50, 3, controlEvents)});
        return Results(trial).endpoints[0].advice().rules[0].value->value;
    };
    EXPECT_NEAR(power(0), power(1), 0.15);
}

TEST(Advice, AFinalAnalysisThatConcludesHarmIsHeadedSo) {
    const Trial trial = sixHundred({pairs(300, 300, 90, 60)});
    const TrialVerdict verdict = verdictOf(Results(trial));
    EXPECT_EQ(verdict.guidance, Guidance::FinalNotMet);
    EXPECT_EQ(verdict.overall.headline, "“Worse” is concluded");
    EXPECT_EQ(verdict.overall.tone, Tone::Harm);
}

TEST(Advice, TheBoundaryTableFollowsItWhereALossMovesTheEnd) {
    const Trial trial = trialWith(
        1,
        R"("type": "binary", "measure": "rate", "plan": [10, 30], "priors": {"name": "P", "arms": [{"beta": [1, 1]}]},
        "conclusions": {"name": "Aim", "above": 0.2, "guarantee": 0.95}, "rules": {"stop": "futility", "when": "predictive", "of": "Aim", "below": 0.2})",
        {R"("n": 10, "events": 2, "lost": 2)"});
    const EndpointResults results(trial, 0, {});
    const auto end = [&](bool asAdvised) {
        return compose(Study(results, {.boundariesAsAdvised = asAdvised}), "boundary-table")
            ->table->rows.back()[1]
            .text;
    };
    EXPECT_EQ(end(true), "28");
    EXPECT_EQ(end(false), "30");
}

Trial spendingOnAnEstimate(const std::string& plan, const std::vector<std::string>& data) {
    return trialWith(2, R"("type": "estimate", "measure": "difference", "unit_sd": 2, "plan": )" + plan + R"(,
        "priors": {"name": "Flat"}, "conclusions": {"name": "Aim", "above": 0, "guarantee": 0.9},
        "rules": {"stop": "efficacy", "when": "posterior", "of": "Aim", "spending": {"function": "obrien-fleming", "alpha": 0.025, "null": 0}})",
                     data);
}

std::string estimated(int n, double z) {
    const double se = 2 / std::sqrt(n);
    return R"("n": )" + std::to_string(n) + R"(, "estimate": )" + exactText(z * se) + R"(, "se": )" + exactText(se);
}

void lockAll(Trial& trial) {
    lockLooks(trial, trial.looks.size() - 1, {"2026-03-03"}, "1.0");
}

TEST(Looks, ALookJustShortStandsForItsPlannedOne) {
    const Trial trial = sixHundred({pairs(100, 99, 22, 30), pairs(200, 199, 36, 62)});
    const Results results(trial);
    EXPECT_EQ(results.guidance, Guidance::StopEfficacy);
    EXPECT_EQ(results.endpoints[0].advice().rules[0].criterion.threshold, 0.994);
    EXPECT_TRUE(mentions(verdictOf(results).overall.reason, "planned at 400, held at 399"));
    using Planned = std::vector<std::size_t>;
    EXPECT_EQ(standings(sixHundred({pairs(95, 95, 9, 9), pairs(96, 95, 9, 9), pairs(100, 100, 9, 9)})),
              Planned({0, 1, 0}));
    EXPECT_EQ(standings(sixHundred({pairs(20, 20, 9, 9, R"(, "lost": [80, 80])"), pairs(210, 210, 9, 9)})),
              Planned({0, 2}));
    EXPECT_EQ(standings(sixHundred({pairs(300, 300, 9, 9, R"(, "pending": [1, 0])"), pairs(301, 300, 9, 9)})),
              Planned({0, 3}));
    EXPECT_EQ(standings(sixHundred({pairs(100, 100, 9, 9, R"(, "planned": 0)"), pairs(150, 150, 9, 9)})),
              Planned({0, 1}));
}

TEST(Looks, NoPlannedLookIsEverUsedTwice) {
    std::mt19937 engine(3);
    for (int round = 0; round < 200; ++round) {
        std::vector<std::string> data;
        for (int n = 10; data.size() < 6; n += static_cast<int>(engine() % 130))
            data.push_back(
                pairs(n, n, 5, 5, engine() % 3 == 0 ? R"(, "planned": )" + std::to_string(engine() % 4) : ""));
        std::vector<std::size_t> used = standings(sixHundred(data));
        std::erase(used, 0);
        EXPECT_EQ(std::ranges::adjacent_find(used, std::greater_equal()), used.end());
    }
    const Trial twice = sixHundred({pairs(100, 100, 22, 30), pairs(150, 150, 23, 70, R"(, "planned": 1)")});
    EXPECT_TRUE(mentions(verdictOf(Results(twice)).overall.reason, "Planned look 1 was used by “Look 1”"));
}

TEST(Looks, LaterDataCannotReverseTheFinalAnalysisButForHarm) {
    const Trial better = sixHundred({pairs(300, 300, 70, 80), pairs(400, 400, 72, 140)});
    EXPECT_EQ(Results(better).guidance, Guidance::FinalNotMet);
    EXPECT_TRUE(mentions(verdictOf(Results(better)).overall.reason, "The final analysis was “Look 1”"));
    const Trial worse = sixHundred({pairs(300, 300, 50, 90), pairs(400, 400, 150, 90)});
    EXPECT_EQ(Results(worse, {0}).guidance, Guidance::FinalMet);
    EXPECT_EQ(Results(worse).guidance, Guidance::StopHarm);
}

TEST(Looks, AdviceRecallsAnEarlierStopAndEndsWithTheCommitteesDecision) {
    Trial trial = sixHundred({pairs(100, 100, 5, 50), pairs(150, 150, 50, 55)});
    EXPECT_TRUE(
        mentions(verdictOf(Results(trial)).cautions.at(0), "At “Look 1” the advice was already: Stop for efficacy"));
    lockLooks(trial, 0, {"2026-03-03"}, "1.0");
    recordDecision(trial, 0, {Resolution::Stop}, {"2026-03-04"});
    EXPECT_EQ(Results(trial).guidance, Guidance::Stopped);
    EXPECT_EQ(Results(trial, {0}).guidance, Guidance::StopEfficacy);
}

TEST(Looks, ACountAtAnotherSizeSaysWhatEveryOrderOfOutcomesWouldSay) {
    constexpr int planned = 27;
    for (const bool high : {false, true})
        for (int n = planned - 1; n <= planned + 3; ++n)
            for (int events = 0; events <= 12; ++events) {
                std::set<bool> possible;
                for (int then = 0; then <= planned; ++then)
                    if (n < planned ? then - events >= 0 && then - events <= planned - n
                                    : events - then >= 0 && events - then <= n - planned)
                        possible.insert((then >= 6) == high);
                const Trial trial =
                    trialWith(1,
                              std::string(R"("type": "binary", "measure": "rate", "plan": [27, 81],
                    "priors": {"name": "P", "arms": {"beta": [1, 1]}}, "rules": {"stop": "futility", "when": "events", )") +
                                  (high ? R"("at_least": 6})" : R"("below": 6})"),
                              {R"("n": )" + std::to_string(n) + R"(, "events": )" + std::to_string(events)});
                const Guidance settled = *possible.begin() ? Guidance::StopFutility : Guidance::Continue;
                EXPECT_EQ(Results(trial).guidance, possible.size() == 1 ? settled : Guidance::BetweenLooks)
                    << events << " of " << n;
                EXPECT_EQ(standings(trial).front(), possible.size() == 1 || n > planned ? 1U : 0U);
            }
}

// The edges are from numerical integration of the three normal scores.
TEST(Amendments, SpendingGoesOnFromWhatTheLockedLooksSpent) {
    Trial trial = spendingOnAnEstimate("[30, 60, 90]", {estimated(32, 0.3), estimated(61, 0.4)});
    lockAll(trial);
    trial.endpoints[0].plan.back() = {200};
    const auto model = makeModel(trial, trial.endpoints[0]);
    const Protocol protocol(*model, designTimetable(*model));
    const Boundaries boundaries(protocol);
    EXPECT_NEAR(boundaries.rules[0][0].front().low, 1.26635065032, 1e-5);
    EXPECT_NEAR(boundaries.rules[0][1].front().low, 0.637169750598, 1e-5);
    EXPECT_NEAR(boundaries.final.conclusions[0].front().low, 0.289494226077, 1e-5);
    EXPECT_NEAR(operate(protocol, boundaries, beliefsAt({{0}})).front().success, 0.025, 1e-7);
}

/// A response of 20% is to be beaten in 40 patients.
Trial withPredictedFutility(const std::vector<std::string>& data) {
    return trialWith(1,
                     R"("type": "binary", "measure": "rate", "priors": [{"name": "J", "arms": [{"beta": [0.5, 0.5]}]}],
        "plan": [20, 30, 40], "conclusions": [{"name": "Aim", "above": 0.2, "guarantee": 0.96}],
        "rules": [{"stop": "futility", "when": "predictive", "of": "Aim", "below": 0.01}])",
                     data);
}

TEST(Looks, SayWhenLostPatientsTurnTheAdvice) {
    // Both ends need 13 responses: the beta-binomial chances of 10 more are 0.88% in 19 patients and 1.23% in 20.
    const Trial turned = withPredictedFutility({R"("n": 20, "events": 3, "lost": 1)"});
    EXPECT_EQ(Results(turned).guidance, Guidance::StopFutility);
    EXPECT_TRUE(mentions(verdictOf(Results(turned)).cautions.at(0), "1.2%, and the futility rule would not be met"));
    const Trial clear = withPredictedFutility({R"("n": 20, "events": 2, "lost": 1)"});
    EXPECT_TRUE(verdictOf(Results(clear)).cautions.empty());
}

TEST(Amendments, LeaveALockedLookItsPredictionInTheHistory) {
    Trial trial = withPredictedFutility({R"("n": 20, "events": 6)", R"("n": 30, "events": 9)"});
    const auto predicted = [&](std::size_t look) {
        const EndpointResults results(trial, 0, {});
        return compose(Study(results), "looks")->table->rows[look][3].text;
    };
    lockLooks(trial, 0, {"2027-07-01"}, "1.0");
    const std::array before{predicted(0), predicted(1)};
    trial.endpoints[0].plan.back() = {90};
    EXPECT_EQ(predicted(0), before[0]);
    EXPECT_NE(predicted(1), before[1]);
}

TEST(Amendments, TheConditionalErrorsAreThoseOfTheNormalIncrement) {
    Trial trial = spendingOnAnEstimate("[50, 100]", {estimated(50, 1.2)});
    lockAll(trial);
    const auto expected = [&](int end) {
        const double edge = quantile(boost::math::normal(), EndpointResults(trial, 0, {}).protocol().claims[0].level);
        return cdf(boost::math::normal(), (1.2 * std::sqrt(50) - edge * std::sqrt(end)) / std::sqrt(end - 50));
    };
    const double original = expected(100);
    EXPECT_FALSE(conditionalErrors(EndpointResults(trial, 0, {})));
    trial.endpoints[0].plan.back() = {160};
    const EndpointResults results(trial, 0, {});
    const auto errors = conditionalErrors(results);
    ASSERT_TRUE(errors);
    EXPECT_NEAR(*errors->original, original, 1e-6);
    EXPECT_NEAR(*errors->amended, expected(160), 1e-6);
    EXPECT_TRUE(mentions(compose(Study(results), "amended-error")->sentences.front(),
                         "only if the change did not depend on the results"));
    EXPECT_TRUE(mentions(compose(Study(results), "rules")->notes.back(),
                         "a final threshold of " + fixedText(100 * results.protocol().claims[0].level, 2) + "%"));
    trial.looks.push_back(spendingOnAnEstimate("[50, 100]", {estimated(190, 0.1)}).looks.front());
    EXPECT_NEAR(*conditionalErrors(EndpointResults(trial, 0, {}))->amended, expected(190), 1e-6);
}

TEST(Amendments, ALookCannotTakeALockedOnesPlace) {
    Trial trial = spendingOnAnEstimate("[30, 60, 90]", {estimated(32, 0.3), estimated(59, 0.4)});
    lockAll(trial);
    const auto warnings = [&] {
        return compose(Study(EndpointResults(trial, 0, {})), "amended-error")->sentences.at(1);
    };
    trial.endpoints[0].plan = {{100}, {150}};
    EXPECT_TRUE(mentions(warnings(), "look 1, at 100 patients, cannot be held"));
    EXPECT_THROW(recordChanges(trial, {"2026-04-01"}, "More patients"), Refusal);
    trial.endpoints[0].plan = {{60}, {90}, {150}};
    EXPECT_THROW(recordChanges(trial, {"2026-04-01"}, "Only the looks to come"), Refusal);
    EXPECT_TRUE(trial.amendments.empty());
    trial.endpoints[0].plan = {{30}, {60}, {100}, {150}};
    EXPECT_FALSE(mentions(warnings(), "cannot be held"));
    recordChanges(trial, {"2026-04-01"}, "More patients");
    EXPECT_EQ(trial.amendments.size(), 1U);
}

TEST(Amendments, ALockedLookKeepsItsRulesWhateverBecomesOfThem) {
    Trial trial = trialWith(1, R"("type": "binary", "measure": "rate", "plan": [20, 40, 60],
        "priors": {"name": "P", "arms": {"beta": [1, 1]}}, "conclusions": {"name": "Aim", "above": 0.3, "guarantee": 0.95},
        "rules": {"stop": "efficacy", "when": "events", "at_least": [11, 20]})",
                            {R"("n": 20, "events": 9)"});
    lockAll(trial);
    const double spent = cdf(complement(boost::math::binomial(20, 0.3), 10));
    const auto firstStop = [&] {
        const auto model = makeModel(trial, trial.endpoints[0]);
        const Protocol protocol(*model, designTimetable(*model));
        return operate(protocol, Boundaries(protocol), beliefsAt({{0.3}})).front().stop(Stop::Efficacy, 0);
    };
    trial.endpoints[0].rules[0].atLeast = {{8, 20}};
    EXPECT_EQ(Results(trial, {.recompute = true}).guidance, Guidance::Continue);
    EXPECT_NEAR(firstStop(), spent, 1e-12);
    trial.endpoints[0].rules.clear();
    trial.endpoints[0].plan = {{70}};
    EXPECT_NEAR(firstStop(), spent, 1e-12);
    trial.looks[0].data["Outcome"].events = {11};
    EXPECT_EQ(Results(trial).guidance, Guidance::StopEfficacy);
}

TEST(Spending, AMeanIsJudgedAsItsTTestWouldBeWhateverItsSpread) {
    const auto advice = [](const char* when, const char* aim, double sd, double t, int n) {
        const auto look = [&](int size, double statistic) {
            return R"("n": )" + std::to_string(size) + R"(, "sd": )" + exactText(sd) + R"(, "mean": )" +
                   exactText(statistic * sd / std::sqrt(size));
        };
        const Trial trial =
            trialWith(1,
                      std::string(R"("type": "normal", "measure": "mean", "planning_sd": 1, "plan": [30, 60],
            "priors": {"name": "Sceptic", "effect": {"normal": [0, 0.2]}}, "conclusions": {"name": "Aim", "above": 0, )") +
                          aim + R"(},
            "rules": {"stop": "efficacy", "when": ")" +
                          when + R"(", "of": "Aim", "spending": {"function": "pocock", "alpha": 0.025, "null": 0}})",
                      n == 30 ? std::vector{look(30, t)} : std::vector{look(30, 0), look(n, t)});
        return Results(trial).guidance;
    };
    // Pocock's function spends 1.55% at half way, which is a t of 2.267 on 29 degrees of freedom.
    for (const double sd : {0.5, 0.7, 1.6}) {
        EXPECT_EQ(advice("posterior", R"("guarantee": 0.9)", sd, 2.26, 30), Guidance::Continue);
        EXPECT_EQ(advice("posterior", R"("guarantee": 0.9)", sd, 2.275, 30), Guidance::StopEfficacy);
        for (const double t : {2.1, 2.22, 2.28, 2.4})
            EXPECT_EQ(advice("posterior", R"("guarantee": 0.9)", sd, t, 60),
                      advice("p_value", R"("alpha": 0.1)", sd, t, 60));
    }
}

TEST(Spending, ThePlanDoesNotQuoteTheGuaranteeThatItOverrides) {
    const Trial trial = spendingOnAnEstimate("[50, 100]", {});
    const std::string plan = listText(planSentences(*makeModel(trial, trial.endpoints[0])));
    EXPECT_FALSE(mentions(plan, "90%"));
    EXPECT_TRUE(mentions(plan, "the spending function sets"));
}

} // namespace
} // namespace midcourse
