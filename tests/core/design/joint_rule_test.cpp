#include "core/design/calibration.h"
#include "core/design/judge.h"
#include "core/files/record.h"
#include "core/files/results_json.h"
#include "core/model/validation.h"
#include "core/report/advice_words.h"
#include "core/report/plain_text.h"
#include "core/report/rule_sections.h"
#include "tests/core/support.h"

#include <boost/math/distributions/beta.hpp>

namespace midcourse {
namespace {

/// Patients with both events, a response alone, toxicity alone, and neither.
using Kinds = std::array<int, 4>;

constexpr double jointThreshold = 0.2;

Trial withJointRule(std::vector<Size> plan) {
    Trial trial = example("response-toxicity");
    trial.looks.clear();
    trial.endpoints[0].plan = std::move(plan);
    trial.endpoints[0].rules = {{.of = "Promising", .below = {{jointThreshold}}}};
    requireValid(trial);
    return trial;
}

int patientsIn(const Kinds& kinds) {
    return kinds[0] + kinds[1] + kinds[2] + kinds[3];
}

Kinds withOneMore(Kinds kinds, std::size_t kind) {
    ++kinds[kind];
    return kinds;
}

/// The example's aim, predicted by drawing from Pólya's urn one patient at a time.
class Urn {
public:
    explicit Urn(int end) : end_(end) {}

    double chance(const Kinds& kinds) {
        if (const auto known = known_.find(kinds); known != known_.end())
            return known->second;
        const int n = patientsIn(kinds);
        double sum = 0;
        if (n == end_) {
            const auto below = [&](int events, double cut) {
                return cdf(boost::math::beta_distribution(cut + events, 1 - cut + n - events), cut);
            };
            sum = 1 - below(kinds[0] + kinds[1], 0.45) >= 0.645 && below(kinds[0] + kinds[2], 0.3) >= 0.645 ? 1 : 0;
        }
        constexpr std::array prior{0.135, 0.315, 0.165, 0.385};
        for (std::size_t kind = 0; n < end_ && kind < 4; ++kind)
            sum += (prior[kind] + kinds[kind]) / (1 + n) * chance(withOneMore(kinds, kind));
        return known_[kinds] = sum;
    }

private:
    int end_;
    std::map<Kinds, double> known_;
};

Look lookWith(const Kinds& kinds, bool paired = true) {
    const int n = patientsIn(kinds);
    return {
        .data = {{"Response", {.n = {n}, .events = {kinds[0] + kinds[1]}}},
                 {"Toxicity", {.n = {n}, .events = {kinds[0] + kinds[2]}, .both = paired ? Size{kinds[0]} : Size()}}}};
}

TEST(JointRule, AdvisesAsTheUrnDoesAndAsksForPairsOnlyWhereTheyCouldMatter) {
    Trial trial = withJointRule({{6}, {16}});
    Urn urn(16);
    int unanswered = 0;
    for (int responses = 0; responses <= 6; ++responses)
        for (int toxic = 0; toxic <= 3; ++toxic)
            for (int both = std::max(responses + toxic - 6, 0); both <= std::min(responses, toxic); ++both) {
                const Kinds kinds{both, responses - both, toxic - both, 6 - responses - toxic + both};
                const Guidance expected =
                    urn.chance(kinds) < jointThreshold ? Guidance::StopFutility : Guidance::Continue;
                trial.looks = {lookWith(kinds)};
                const Results paired(trial);
                EXPECT_NEAR(paired.endpoints[0].advice().rules[0].value.value().value, urn.chance(kinds), 1e-10);
                EXPECT_EQ(paired.guidance, expected);
                Trial counted = trial;
                counted.looks = {lookWith(kinds, false)};
                const Results unpaired(counted);
                EXPECT_EQ(unpaired.guidance.value_or(expected), expected);
                if (!unpaired.guidance && unanswered++ == 0) {
                    EXPECT_TRUE(mentions(verdictOf(unpaired).overall.reason, "how many patients had both"));
                }
            }
    EXPECT_GT(unanswered, 0);
    trial.looks = {lookWith({0, 0, 3, 3}, false)};
    EXPECT_EQ(Results(trial).guidance, Guidance::StopFutility);
}

TEST(JointRule, HasTheErrorOfEveryOrderOfPatients) {
    const Trial trial = withJointRule({{4}, {8}, {14}});
    const TrialDesign design = TrialDesign::whole(trial);
    Urn urn(14);
    for (const auto& [scenario, patient] :
         {std::pair(0, std::array{0.15, 0.3, 0.15, 0.4}), {1, {0.18, 0.42, 0.02, 0.38}}}) {
        std::map<Kinds, double> running{{Kinds{}, 1}};
        double size = 0;
        for (int n = 1; n <= 14; ++n) {
            std::map<Kinds, double> next;
            for (const auto& [kinds, mass] : running) {
                size += mass;
                for (std::size_t kind = 0; kind < 4; ++kind)
                    next[withOneMore(kinds, kind)] += mass * patient[kind];
            }
            std::erase_if(
                next, [&](const auto& cell) { return (n == 4 || n == 8) && urn.chance(cell.first) < jointThreshold; });
            running = next;
        }
        double success = 0;
        for (const auto& [kinds, mass] : running)
            success += mass * urn.chance(kinds);
        const World world = worldsOf(design).at(scenario);
        const Performance summed = Judge(design)(world);
        EXPECT_NEAR(summed.success, success, 1e-12);
        EXPECT_NEAR(summed.expectedSize, size, 1e-10);
        const Performance simulated = Judge(design)(world, {.simulation = {2000, false}, .force = true});
        EXPECT_NEAR(simulated.success, success, 4 * simulated.chance(success).standardError);
        EXPECT_NEAR(simulated.expectedSize, size, 4 * simulated.expectedSizeError);
    }
}

TEST(JointRule, HasABoundaryAtEachCountOfTheOtherEndpoint) {
    const Trial trial = withJointRule({{8}, {20}});
    const TrialDesign design = TrialDesign::whole(trial);
    const Boundaries boundaries(design.leader());
    const Json rows = boundariesJson(design.leader(), boundaries)["looks"][0]["rules"][0]["by_count"];
    ASSERT_EQ(rows.size(), 9U);
    Urn urn(20);
    int doubtful = 0;
    for (int toxic = 0; toxic <= 8; ++toxic)
        for (int responses = 0; responses <= 8; ++responses) {
            std::set<bool> stops;
            for (int both = std::max(responses + toxic - 8, 0); both <= std::min(responses, toxic); ++both)
                stops.insert(urn.chance({both, responses - both, toxic - both, 8 - responses - toxic + both}) <
                             jointThreshold);
            const Json& row = rows[toxic];
            const Json perhaps = row.value("perhaps", Json::array());
            EXPECT_EQ(!row["at_most"].is_null() && responses <= row["at_most"].get<int>(), stops == std::set{true});
            EXPECT_EQ(std::ranges::any_of(
                          perhaps, [&](const Json& span) { return span[0] <= responses && span[1] >= responses; }),
                      stops.size() == 2);
            doubtful += stops.size() == 2 ? 1 : 0;
        }
    ASSERT_GT(doubtful, 0);
    EXPECT_TRUE(mentions(sectionText(boundaryTable(design.leader(), boundaries)), "; perhaps "));
}

TEST(JointRule, IsCalibratedToAnErrorAndAPower) {
    Trial trial = withJointRule({{6}, {12}, {20}});
    const Calibration found = calibrate(
        trial, 0, {.nulls = {{0.45}}, .alpha = 0.15, .alternative = Truth{0.6}, .power = 0.3, .everyPartAtCut = true});
    found.applyTo(trial, 0);
    ASSERT_EQ(trial.endpoints[0].rules.size(), 1U);
    EXPECT_EQ(trial.endpoints[0].rules[0].of, "Promising");
    const TrialDesign design = TrialDesign::whole(trial);
    const auto simulated = Judge(design)(worldsOf(design), {.simulation = {1500}, .force = true});
    EXPECT_LT(simulated[0].successIfFutilityIgnored, 0.15 + 3 * simulated[0].chance(0.15).standardError);
    EXPECT_GE(found.score.power, 0.3);
    EXPECT_NEAR(simulated[1].success, found.score.power, 4 * simulated[1].chance(0.3).standardError);
    EXPECT_GT(simulated[0].stop(Stop::Futility), 0.5);
}

TEST(JointRule, StopsASimulatedTrialJustWhereARealOneWouldStop) {
    const std::string rates =
        R"("type": "binary", "measure": "difference", "priors": [{"name": "P", "arms": [{"beta": [1, 1]}, {"beta": [1, 1]}]}])";
    const std::string means =
        R"("type": "normal", "measure": "difference", "variances": "common", "planning_sd": 1, "priors": [{"name": "P"}])";
    const std::string upToSecond = R"({"format": 2, "arms": ["A", "B"], "endpoints": [{"name": "First", )" + rates +
                                   R"(, "plan": [[6, 6], [14, 14]],
            "conclusions": [{"name": "Both", "all": ["Better", {"endpoint": "Second", "of": "Better"}]}, {"name": "Better", "above": 0, "guarantee": 0.8}],
            "rules": [{"stop": "futility", "when": "predictive", "of": "Both", "below": 0.3}]},
            {"name": "Second", )";
    for (const auto& [keys, truth] : {std::pair(rates, "[0.6, 0.3]"), {means, "0.7"}}) {
        const Trial trial = parseTrial(upToSecond + keys +
                                       R"(, "conclusions": [{"name": "Better", "above": 0, "guarantee": 0.8}]}],
            "scenarios": [{"name": "S", "correlation": 0.6, "at": {"First": [0.6, 0.3], "Second": )" +
                                       truth + "}}]}");
        const TrialDesign design = TrialDesign::whole(trial);
        Simulator simulator(design);
        std::set<bool> endings;
        for (int number = 0; number < 40; ++number) {
            Trial replayed = trial;
            replayed.looks = simulator.trial(worldsOf(design).front(), number).looks;
            const bool stopped = replayed.looks.size() == 1;
            EXPECT_EQ(Results(replayed, {.look = 0}).guidance, stopped ? Guidance::StopFutility : Guidance::Continue)
                << number;
            endings.insert(stopped);
        }
        EXPECT_EQ(endings.size(), 2U);
    }
}

TEST(JointRule, KeepsItsAdviceOnceLockedAndIsRefusedAsAConditionalPower) {
    Trial trial = withJointRule({{6}, {16}});
    const Kinds kinds{1, 3, 0, 2};
    trial.looks = {lookWith(kinds)};
    lockLooks(trial, 0, stampNow("A statistician"), "test");
    trial.endpoints[1].conclusions.front().below = 0.05;
    recordChanges(trial, stampNow("A statistician"), "A stricter plan");
    EXPECT_EQ(Results(trial, {.recompute = true}).guidance, Guidance::Continue);
    EXPECT_NEAR(Results(trial, {.recompute = true}).endpoints[0].advice().rules[0].value.value().value,
                Urn(16).chance(kinds), 1e-10);
    trial.endpoints[0].rules = {
        {.when = Quantity::Conditional, .of = "Promising", .at = Assumption{}, .below = {{0.1}}}};
    EXPECT_TRUE(mentions(refusalOf([&] { requireValid(trial); }), "a condition for each endpoint"));
}

} // namespace
} // namespace midcourse
