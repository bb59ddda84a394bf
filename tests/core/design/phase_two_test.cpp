#include "core/design/calibration.h"
#include "core/design/exact/operating.h"
#include "core/design/first_design.h"
#include "core/design/judge.h"
#include "core/design/named/named_design.h"
#include "core/design/present_goal.h"
#include "core/outcomes/binary/named/simon.h"
#include "tests/core/support.h"

#include <boost/math/distributions/binomial.hpp>
#include <numeric>

namespace midcourse {
namespace {

const std::string twoLookDual =
    R"("type": "estimate", "measure": "difference", "unit_sd": 124.45079348883237, "plan": [20, 40],
    "priors": [{"name": "P"}], "no_go": "Small",
    "conclusions": [{"name": "Go", "all": ["Better", "Relevant"]}, {"name": "Better", "above": 0, "guarantee": 0.975},
                    {"name": "Relevant", "above": 50, "guarantee": 0.5}, {"name": "Small", "below": 40, "guarantee": 0.9}],
    "rules": [{"stop": "efficacy", "all": [{"when": "posterior", "of": "Better", "at_least": 0.975}, {"when": "posterior", "of": "Relevant", "at_least": 0.5}]},
              {"stop": "futility", "when": "posterior", "of": "Small", "at_least": 0.9}])";

FoundDesign foundWith(const std::string& name, const std::map<std::string, double>& numbers,
                      std::vector<int> looks = {}) {
    const NamedDesign& design = *std::ranges::find(namedDesigns(), name, &NamedDesign::name);
    DesignAnswers answers = suggestedAnswers(design, design.blank());
    for (const auto& [key, value] : numbers)
        answers.numbers[key] = value;
    answers.looks = looks.empty() ? answers.looks : std::move(looks);
    return findDesign(design, design.blank(), answers);
}

Performance performanceAt(const Trial& trial, const Truth& truth, const JudgeOptions& options = {}) {
    const TrialDesign design = TrialDesign::whole(trial);
    return Judge(design)(worldWith(design, {nullptr, truth}), options);
}

// Gerber and Gsponer, Journal of Statistical Software 2016.
TEST(CompoundDesign, HasTheVerdictsOfADualCriterionAtTwoLooks) {
    const Trial trial = trialWith(2, twoLookDual);
    for (const bool simulated : {false, true}) {
        const JudgeOptions options{.simulation = {8000}, .force = simulated};
        const double tolerance = simulated ? 0.016 : 2e-4;
        EXPECT_NEAR(performanceAt(trial, {0}, options).verdict(FinalVerdict::NoGo), 0.8066, tolerance);
        EXPECT_NEAR(performanceAt(trial, {60}, options).verdict(FinalVerdict::Go), 0.7605, tolerance);
        EXPECT_NEAR(performanceAt(trial, {60}, options).stop(Stop::Efficacy), 0.5777, tolerance);
    }
}

TEST(CompoundDesign, ErrsMostWhereOnePartFails) {
    const Trial trial = example("response-toxicity");
    const TrialDesign design = TrialDesign::whole(trial);
    const std::vector<World> worlds = errorWorlds(design);
    ASSERT_EQ(worlds.size(), 3U);
    const std::vector<Performance> summed = Judge(design)(worlds);
    EXPECT_NEAR(summed[0].success, 0.0911730234851, 1e-9);
    // With independent events, each endpoint must keep within its own column of BOP2's table.
    const auto passes = [](double rate, const std::vector<int>& least) {
        std::vector<double> mass{1};
        for (int n = 1; n <= 40; ++n) {
            mass.push_back(0);
            for (int count = n; count >= 0; --count)
                mass[count] = mass[count] * (1 - rate) + (count > 0 ? mass[count - 1] * rate : 0);
            if (n >= 10 && n % 5 == 0)
                std::fill_n(mass.begin(), least[n / 5 - 2], 0);
        }
        return std::accumulate(mass.begin(), mass.end(), 0.0);
    };
    const std::vector responses{3, 6, 8, 11, 14, 17, 20};
    const std::vector unharmed{6, 10, 13, 17, 21, 25, 29};
    EXPECT_NEAR(summed[1].success, passes(0.45, responses) * passes(0.8, unharmed), 1e-9);
    EXPECT_NEAR(summed[2].success, passes(0.6, responses) * passes(0.7, unharmed), 1e-9);
    const std::vector<Performance> simulated = Judge(design)(worlds, {.simulation = {5000}, .force = true});
    for (std::size_t i = 0; i < worlds.size(); ++i)
        EXPECT_NEAR(simulated[i].success, summed[i].success, 4 * simulated[i].chance(summed[i].success).standardError);
}

TEST(CompoundDesign, IsCalibratedWhereverOnePartFails) {
    Trial trial = example("response-toxicity");
    calibrate(trial, 0, {{{0.45}}, 0.1, true}).applyTo(trial, 0);
    const TrialDesign design = TrialDesign::whole(trial);
    const std::vector<Performance> errors = Judge(design)(errorWorlds(design));
    EXPECT_LE(std::ranges::max(errors, {}, &Performance::success).success, 0.1);
    EXPECT_GT(std::min(errors[1].success, errors[2].success), 0.03);
}

TEST(CompoundDesign, IsCalibratedToAFalseGoAndAFalseNoGo) {
    Trial trial = trialWith(2, twoLookDual);
    trial.endpoints.front().rules.clear();
    calibrate(trial, 0, {.nulls = {{0}}, .alpha = 0.05, .alternative = Truth{40}, .power = 0, .falseNoGo = 0.2})
        .applyTo(trial, 0);
    // With a flat prior and each cut at its own truth, a guarantee is one less its error.
    EXPECT_NEAR(*trial.endpoints.front().findConclusion("Better")->guarantee, 0.95, 1e-4);
    EXPECT_NEAR(*trial.endpoints.front().findConclusion("Small")->guarantee, 0.8, 2e-4);
}

TEST(CompoundDesign, KnowsAConclusionThatTheStopsRuleOut) {
    const auto barred = [](int below) {
        const Trial trial = trialWith(
            1,
            R"("type": "binary", "measure": "rate", "plan": [30, 40], "priors": [{"name": "P", "arms": [{"beta": [1, 1]}]}],
            "conclusions": [{"name": "Good", "above": 0.2, "guarantee": 0.9}, {"name": "Bad", "below": 0.2, "guarantee": 0.9}],
            "rules": [{"stop": "futility", "when": "events", "below": )" +
                std::to_string(below) + "}]");
        const TrialDesign design = TrialDesign::whole(trial);
        return unreachable(design.leader(), Boundaries(design.leader()), 1);
    };
    // "Bad" needs at most 4 of 40.
    EXPECT_FALSE(barred(4));
    EXPECT_TRUE(barred(5));
}

// Simon, Controlled Clinical Trials 1989, tables 1 and 2.
TEST(NamedDesigns, FindSimonsTables) {
    struct Row {
        double null, hoped, alpha, power;
        std::array<int, 4> optimal, minimax;
    };
    for (const Row& row : {Row{0.05, 0.25, 0.05, 0.8, {0, 9, 2, 17}, {0, 12, 2, 16}},
                           Row{0.2, 0.4, 0.1, 0.9, {3, 17, 10, 37}, {3, 19, 10, 36}},
                           Row{0.2, 0.4, 0.05, 0.8, {3, 13, 12, 43}, {4, 18, 10, 33}},
                           Row{0.3, 0.5, 0.05, 0.9, {8, 24, 24, 63}, {7, 24, 21, 53}}})
        for (const SimonCriterion criterion : {SimonCriterion::Optimal, SimonCriterion::Minimax}) {
            const TwoStages found = simonDesign(row.null, row.hoped, row.alpha, row.power, criterion).value();
            EXPECT_EQ((std::array{found.firstBound, found.firstSize, found.bound, found.size}),
                      criterion == SimonCriterion::Optimal ? row.optimal : row.minimax);
        }
}

TEST(NamedDesigns, AdviseAsSimonDoesWhicheverWayIsBetter) {
    const double stops = cdf(boost::math::binomial(17, 0.2), 3);
    for (const auto& [null, hoped] : {std::pair(0.2, 0.4), {0.8, 0.6}}) {
        const Performance idle =
            performanceAt(foundWith("simon-optimal", {{"null", null}, {"hoped", hoped}}).trial, {null});
        EXPECT_NEAR(idle.expectedSize, 37 - 20 * stops, 1e-9);
        EXPECT_NEAR(idle.success, 0.0948, 1e-4);
    }
}

TEST(NamedDesigns, EachKeepTheirErrorAsDoesTheSearchesBest) {
    for (const NamedDesign& design : namedDesigns()) {
        const FoundDesign found = foundWith(design.name, {});
        EXPECT_EQ(parseTrial(trialText(found.trial)), found.trial) << design.name;
        const double alpha = suggestedAnswers(design, design.blank())["alpha"];
        const auto better = betterThan(found);
        for (const Trial& trial : {found.trial, better ? better->trial : found.trial}) {
            const TrialDesign whole = TrialDesign::whole(trial);
            const Performance idle =
                Judge(whole)(worldsOf(whole).front(), {.simulation = {2000, false}, .force = true});
            const bool watches = std::string(design.name) == "toxicity";
            EXPECT_LT(watches ? idle.harm() : idle.success, alpha + 3 * idle.chance(alpha).standardError)
                << design.name;
            EXPECT_GE(scoreOf(trial, found.goal, found.endpoint).power, found.goal.power - 1e-12) << design.name;
        }
    }
}

/// The chance of an alarm and the mean size, where `counts` has the toxicities that raise it after each patient.
std::pair<double, double> alarmsAndSize(const std::vector<int>& counts, double rate) {
    std::vector<double> mass{1};
    double size = 0;
    for (const int alarm : counts) {
        size = std::accumulate(mass.begin(), mass.end(), size);
        mass.push_back(0);
        for (std::size_t count = mass.size(); count-- > 0;)
            mass[count] = mass[count] * (1 - rate) + (count > 0 ? mass[count - 1] * rate : 0);
        mass.resize(std::min<std::size_t>(mass.size(), alarm));
    }
    return {1 - std::accumulate(mass.begin(), mass.end(), 0.0), size};
}

TEST(NamedDesigns, OfferTheBestOfAllBoundariesForToxicity) {
    constexpr int end = 12;
    const NamedDesign& design = *std::ranges::find(namedDesigns(), std::string("toxicity"), &NamedDesign::name);
    Trial trial = design.blank();
    trial.endpoints[0].plan = {{end}};
    int improved = 0;
    for (const double alpha : {0.03, 0.05, 0.08, 0.15}) {
        const FoundDesign found = findDesign(design, trial, {{{"null", 0.2}, {"hoped", 0.5}, {"alpha", alpha}}});
        double least = infinity;
        std::vector<int> counts;
        // A count that rose by two could be raised by one before, to no other effect than a later stop.
        for (int first = 1; first <= 6; ++first)
            for (unsigned rises = 0; rises < 1U << (end - 1); ++rises) {
                counts = {first};
                for (int patient = 1; patient < end; ++patient)
                    counts.push_back(counts.back() + static_cast<int>((rises >> (patient - 1)) & 1U));
                if (const auto [detection, size] = alarmsAndSize(counts, 0.5);
                    size < least && detection >= found.goal.power - 1e-12 && alarmsAndSize(counts, 0.2).first <= alpha)
                    least = size;
            }
        const DesignScore best = scoreOf(found.rival(), found.goal, found.endpoint);
        EXPECT_NEAR(best.expectedSize, least, 1e-9) << alpha;
        EXPECT_LE(best.error, alpha);
        EXPECT_GE(best.power, found.goal.power - 1e-12);
        improved += betterThan(found) ? 1 : 0;
    }
    EXPECT_GT(improved, 0);
}

TEST(NamedDesigns, KeepAHarmRuleAndSaveAsMuchBesideIt) {
    const Trial watched = foundWith("toxicity", {}).trial;
    const NamedDesign& simon = *std::ranges::find(namedDesigns(), std::string("simon-optimal"), &NamedDesign::name);
    const auto beside = betterThan(findDesign(simon, watched, suggestedAnswers(simon, watched)));
    const auto alone = betterThan(foundWith("simon-optimal", {}));
    ASSERT_TRUE(beside && alone);
    EXPECT_NEAR(beside->saved, alone->saved, 1e-9);
    EXPECT_EQ(beside->trial.endpoints.at(1).rules, watched.endpoints[1].rules);
    EXPECT_EQ(alone->trial.title, simon.title);
}

TEST(NamedDesigns, LimitADualCriterionsFalseNoGoIfAsked) {
    const auto falseNoGo = [](const FoundDesign& found) {
        return performanceAt(found.trial, {0.5, 0.3}).verdict(FinalVerdict::NoGo);
    };
    const FoundDesign free = foundWith("dual-criterion", {}, {20});
    const FoundDesign limited = foundWith("dual-criterion", {{"false-no-go", 0.1}}, {20});
    EXPECT_GT(falseNoGo(free), 0.1);
    EXPECT_LE(falseNoGo(limited), 0.1);
    EXPECT_GT(falseNoGo(limited), 0.05);
    EXPECT_EQ(performanceAt(limited.trial, {0.3, 0.3}).success, performanceAt(free.trial, {0.3, 0.3}).success);
}

TEST(PresentLimits, AreThoseThatTheDesignWasMadeFor) {
    const DesignGoal truths{.nulls = {{0.2}}, .alternative = Truth{0.4}};
    Trial trial = blankTrial(1, "Response", 0.2, 0.4);
    trial.endpoints[0].plan = {{15}, {30}, {45}};
    for (const FirstGoal goal : {FirstGoal{0.1, 0.9}, {0.025, 0.75}}) {
        const PresentLimits limits = presentLimits(firstDesign(trial, goal).trial, 0, truths);
        EXPECT_EQ(limits.alpha, goal.alpha);
        EXPECT_EQ(limits.power, goal.power);
    }
    EXPECT_EQ(presentLimits(foundWith("simon-optimal", {}).trial, 0, truths).alpha, 0.1);
}

TEST(NamedDesigns, SayWhichAnswerIsOutOfReach) {
    EXPECT_TRUE(mentions(refusalOf([] { foundWith("lee-liu", {}, {5, 10}); }), "looks"));
    EXPECT_TRUE(mentions(refusalOf([] { foundWith("simon-optimal", {{"hoped", 0.21}}); }), "hoped"));
    EXPECT_TRUE(mentions(refusalOf([] { foundWith("bop2", {{"power", 0.9}}); }), "does not apply"));
    EXPECT_TRUE(mentions(refusalOf([] { foundWith("bop2-nested", {{"second-null", 0.1}}); }), "second-null"));
}

TEST(NamedDesigns, ListNinetyPercentPowerAmongTheBindingDesigns) {
    const Trial trial = foundWith("bop2", {}, {10, 20, 30, 40}).trial;
    const auto designs = powerSizeTrade(trial, 0, {{{0.2}}, 0.1, true, Truth{0.4}, 0.8});
    EXPECT_TRUE(std::ranges::any_of(
        designs, [](const Calibration& each) { return each.score.power >= 0.9 && each.score.expectedSize < 25.55; }));
}

} // namespace
} // namespace midcourse
