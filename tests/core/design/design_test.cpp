#include "core/design/calibration.h"
#include "core/design/exact/stopping_prior.h"
#include "core/design/sample_size.h"
#include "core/design/scenarios.h"
#include "core/numerics/count_mass.h"
#include "core/numerics/job.h"
#include "tests/core/support.h"

#include <boost/random/binomial_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>

#include <boost/math/distributions/binomial.hpp>

namespace midcourse {
namespace {

struct Design {
    explicit Design(Trial given)
        : trial(std::move(given)), model(makeModel(trial, trial.endpoints[0])),
          protocol(*model, designTimetable(*model)), boundaries(protocol) {}
    Performance at(const Truth& truth) const { return operate(protocol, boundaries, beliefsAt({truth})).front(); }

    Trial trial;
    std::unique_ptr<Model> model;
    Protocol protocol;
    Boundaries boundaries;
};

Trial oneArm(const std::string& plan, const std::string& rules,
             const std::string& aim = R"("above": 0.2, "guarantee": 0.9)", const std::vector<std::string>& data = {}) {
    return trialWith(
        1,
        R"("type": "binary", "measure": "rate", "plan": [)" + plan +
            R"(], "priors": [{"name": "P", "arms": {"beta": [0.5, 0.5]}}, {"name": "Pilot", "arms": {"beta": [10.5, 0.5]}}],
        "conclusions": {"name": "Aim", )" +
            aim + R"(}, "rules": [)" + rules + "]",
        data);
}

Trial adopted(Trial trial, const DesignGoal& goal) {
    trial.endpoints[0] = calibrate(trial, 0, goal).endpoint;
    return parseTrial(trialText(trial));
}

/// Runs whole trials and asks for the advice at each look, as a committee would. It shares no step with a cohort.
class Simulation {
public:
    Simulation(const Design& design, const Truth& truth, int trials) : design_(design), truth_(truth) {
        for (int i = 0; i < trials; ++i)
            runOne(1.0 / trials);
    }

    std::map<Guidance, double> stops;
    double success = 0;
    double size = 0;
    double estimate = 0;
    double covered = 0;

private:
    void grow(Data& data, const Size& to) {
        for (std::size_t arm = 0; arm < to.size(); ++arm) {
            data.events[arm] += boost::random::binomial_distribution<>(to[arm] - data.n[arm], truth_[arm])(engine_);
            data.n[arm] = to[arm];
        }
    }

    Guidance guidanceAt(const Data& data, Stage::Kind kind, std::size_t reached) {
        const auto [known, added] =
            advice_.try_emplace({data.n[0], data.events[0], data.events[1], static_cast<int>(kind)});
        if (added)
            known->second = *advise(design_.protocol, {{kind, &data, 0, reached, reached}}, data).guidance;
        return known->second;
    }

    void runOne(double weight) {
        const Protocol& protocol = design_.protocol;
        Data data = design_.model->noData();
        Guidance guidance = Guidance::Continue;
        std::size_t look = 0;
        for (; look < protocol.interims() && guidance == Guidance::Continue; ++look) {
            grow(data, protocol.size(look));
            data.pending = protocol.lag;
            guidance = guidanceAt(data, Stage::Kind::Interim, look + 1);
        }
        stops[guidance] += weight;
        const Size end = protocol.enrolled(guidance == Guidance::Continue ? look : look - 1);
        size += weight * end.total();
        if (guidance == Guidance::Continue || guidance == Guidance::StopEnrolment) {
            grow(data, end);
            data.pending = {};
            guidance = guidanceAt(data, Stage::Kind::Final, look);
        }
        success += guidance == Guidance::StopEfficacy || guidance == Guidance::FinalMet ? weight : 0;
        estimate +=
            weight * (1.0 * data.events[0] / data.n[0] - (truth_.size() == 2 ? 1.0 * data.events[1] / data.n[1] : 0));
        const auto [known, added] = intervals_.try_emplace({data.n[0], data.events[0], data.events[1], 0});
        if (added)
            known->second = design_.model->posterior(design_.trial.endpoints[0].priors[0], data)->equalTails(0.9);
        covered += known->second.contains(design_.model->measureOf(truth_)) ? weight : 0;
    }

    const Design& design_;
    Truth truth_;
    boost::random::mt19937 engine_{7};
    std::map<std::array<int, 4>, Guidance> advice_;
    std::map<std::array<int, 4>, Range> intervals_;
};

void expectAgreement(const Design& design, const Truth& truth) {
    constexpr int trials = 100000;
    Simulation simulated(design, truth, trials);
    const Performance exact = design.at(truth);
    const auto margin = [](double p) { return 4 * std::sqrt(p * (1 - p) / trials) + 2e-5; };
    for (const Stop reason : {Stop::Efficacy, Stop::Futility, Stop::Harm, Stop::Enrolment})
        EXPECT_NEAR(simulated.stops[static_cast<Guidance>(reason)], exact.stop(reason), margin(exact.stop(reason)))
            << spell(reason);
    EXPECT_NEAR(simulated.success, exact.success, margin(exact.success));
    EXPECT_NEAR(simulated.size, exact.expectedSize, 0.005 * exact.expectedSize);
    const Accuracy accuracy = accuracyAt(design.protocol, design.boundaries, truth, 0.9);
    EXPECT_NEAR(simulated.covered, accuracy.coverage.value, margin(accuracy.coverage.value));
    EXPECT_NEAR(simulated.estimate - design.model->measureOf(truth), accuracy.bias.value, 0.002);
}

const std::string everyRule =
    R"("rules": [{"stop": "efficacy", "when": "posterior", "of": "Aim", "at_least": [null, 0.995]},
    {"stop": "enrolment", "when": "predictive_enrolled", "of": "Aim", "at_least": 0.85}, {"stop": "futility", "when": "predictive", "of": "Aim", "below": 0.1},
    {"stop": "harm", "when": "posterior", "of": "Worse", "at_least": 0.93}])";

TEST(Operating, OneArmAgreesWithSimulation) {
    const Design design(trialWith(
        1,
        R"("type": "binary", "measure": "rate", "plan": [15, 110, 150], "lag": 8, "priors": {"name": "P", "arms": {"beta": [1, 2]}},
        "conclusions": [{"name": "Aim", "above": 0.3, "guarantee": 0.95}, {"name": "Worse", "below": 0.3, "guarantee": 0.9}], )" +
            everyRule));
    expectAgreement(design, {0.3});
    expectAgreement(design, {0.41});
}

TEST(Operating, TwoArmsAgreeWithSimulation) {
    const Design design(
        trialWith(2, R"("type": "binary", "measure": "difference", "plan": [[12, 8], [30, 16], [48, 24]], "lag": [6, 3],
        "priors": {"name": "P", "arms": [{"beta": [1, 1]}, {"mixture": [{"weight": 1, "beta": [6, 14]}, {"weight": 1, "beta": [1, 1]}]}]},
        "conclusions": [{"name": "Aim", "above": -0.05, "guarantee": 0.95}, {"name": "Worse", "below": 0, "guarantee": 0.9}], )" +
                         everyRule));
    expectAgreement(design, {0.25, 0.3});
    expectAgreement(design, {0.5, 0.35});
}

TEST(Operating, MatchesSimonsOptimalDesign) {
    const Design design(
        oneArm("13, 43", R"({"stop": "futility", "when": "events", "below": 4})", R"("above": 0.2, "alpha": 0.08)"));
    EXPECT_NEAR(design.at({0.2}).expectedSize, 20.6, 0.05);
    EXPECT_NEAR(design.at({0.2}).stop(Stop::Futility), 0.75, 0.005);
    EXPECT_NEAR(design.at({0.2}).success, 0.0496, 1e-4);
    EXPECT_NEAR(design.at({0.4}).success, 0.800, 1e-3);
    EXPECT_EQ(design.at({1}).success, 1);
    EXPECT_EQ(design.at({0}).expectedSize, 13);
}

TEST(Operating, AssuranceIsPowerAveragedOverThePrior) {
    const Design design(example("heparin"));
    const Prior& prior = design.trial.endpoints[0].priors[1];
    const auto belief = design.model->posterior(prior, design.model->noData());
    double mean = 0;
    for (int i = 0; i < 400; ++i)
        mean += design.at({(i + 0.5) / 400}).success * belief->density((i + 0.5) / 400) / 400;
    EXPECT_NEAR(operate(design.protocol, design.boundaries, {{&prior}}).front().success, mean, 1e-6);
}

TEST(Operating, ARuleOnThoseEnrolledNeedsALag) {
    EXPECT_TRUE(mentions(
        refusalOf([] {
            Design(oneArm("10, 30",
                          R"({"stop": "enrolment", "when": "predictive_enrolled", "of": "Aim", "at_least": 0.9})"));
        }),
        "lag is needed"));
}

TEST(Operating, ThoseEnrolledFollowTheCalendarOrTheLookThatWasHeld) {
    // The least count among n at which the beta-binomial chance of concluding with so many more reaches 90%.
    const auto leastCount = [](int n, int more) {
        const auto concludes = [&](int x) { return boost::math::ibetac(0.5 + x, 0.5 + n + more - x, 0.2) >= 0.9; };
        for (int x = 0;; ++x) {
            double chance = 0;
            for (int y = 0; y <= more; ++y)
                chance += concludes(x + y) ? boost::math::binomial_coefficient<double>(more, y) *
                                                 boost::math::beta(0.5 + x + y, 0.5 + n - x + more - y) /
                                                 boost::math::beta(0.5 + x, 0.5 + n - x)
                                           : 0;
            if (chance >= 0.9)
                return x;
        }
    };
    const std::string rule = R"({"stop": "enrolment", "when": "predictive_enrolled", "of": "Aim", "at_least": 0.9})";
    Trial trial =
        oneArm("20, 50, 120", rule, R"("above": 0.2, "guarantee": 0.9)", {R"("n": 20, "events": 6, "pending": 1)"});
    trial.endpoints[0].lag = {0};
    trial.endpoints[0].delay = 10;
    trial.timing = {.accrual = {{{0, 1}, {40, 4}}}};
    const Design planned(trial);
    EXPECT_EQ(planned.boundaries.rules[0][0].front().low, leastCount(20, 10));
    EXPECT_EQ(planned.boundaries.rules[0][1].front().low, leastCount(50, 40));
    const Boundaries held(Protocol(*planned.model, designTimetable(*planned.model, Looks::AsTheyFell)));
    EXPECT_EQ(held.rules[0][0].front().low, leastCount(20, 1));
    EXPECT_NE(leastCount(20, 1), leastCount(20, 10));
}

TEST(Operating, CasesGoOnToTheirPlannedNumberAfterEnrolmentEnds) {
    Trial trial = example("vaccine");
    trial.looks.clear();
    trial.endpoints[0].rules.clear();
    const Performance unstopped = Design(trial).at({0.4});
    trial.endpoints[0].rules = {
        {.stop = Stop::Enrolment, .when = Quantity::PredictiveEnrolled, .of = "Effective", .atLeast = {{0.9}}}};
    const Performance stopped = Design(trial).at({0.4});
    EXPECT_GT(stopped.stops[static_cast<int>(Stop::Enrolment)].front(), 0.1);
    EXPECT_NEAR(stopped.success, unstopped.success, 1e-9);
    EXPECT_NEAR(stopped.expectedSize, 164, 1e-9);
}

TEST(Operating, TheOddPatientOfACheckIsAlwaysInTheSameArm) {
    const Design design(trialWith(2, R"("type": "binary", "measure": "difference", "plan": [[50, 50], [100, 100]],
        "priors": {"name": "P", "arms": {"beta": [1, 1]}}, "conclusions": {"name": "Harm", "above": 0, "guarantee": 0.95},
        "rules": {"stop": "harm", "when": "posterior", "of": "Harm", "at_least": 0.99, "every": 1})"));
    ASSERT_EQ(design.protocol.timetable.size(), 200);
    for (const Analysis& check : design.protocol.timetable)
        EXPECT_EQ(check.size[0] - check.size[1], check.size.total() % 2) << check.size.total();
}

TEST(Operating, AnInformativeControlPriorHidesAWorseErrorElsewhere) {
    const Design design(trialWith(
        2,
        R"("type": "binary", "measure": "difference", "plan": [[40, 40]], "priors": {"name": "P", "arms": [{"beta": [1, 1]}, {"beta": [12, 28]}]},
        "conclusions": {"name": "Aim", "above": 0, "guarantee": 0.975})"));
    const WorstError worst = *worstError(design.protocol, design.boundaries, Futility::Ignored);
    EXPECT_LT(design.at({0.3, 0.3}).success, 0.025);
    EXPECT_GT(worst.error, 0.5);
    for (int percent = 1; percent < 100; ++percent)
        EXPECT_LE(design.at({percent / 100., percent / 100.}).success, worst.error + 1e-3);
}

TEST(StoppingRulePrior, MatchesLecoutre) {
    const Design design(example("heparin"));
    EXPECT_NEAR(stoppingRulePosterior(design.protocol, design.boundaries, 47, 59)->tails(0.7).above, 0.9581355, 5e-8);
    EXPECT_NEAR(design.model->statement(design.trial.endpoints[0].priors[0], {.n = {59}, .events = {47}}, 0.7).above,
                0.9513711, 5e-8);
}

TEST(Calibration, TheGuaranteeIsTheShortestDecimalThatGivesTheExactTestsCount) {
    const Design design(adopted(oneArm("59", "", R"("above": 0.7, "guarantee": 0.5)"), {{{0.7}}, 0.05}));
    EXPECT_EQ(design.boundaries.final.conclusions[0], (Boundary{{0, 48, 59}}));
    const auto attained = [&](int x) {
        return design.model->statement(design.trial.endpoints[0].priors[0], {.n = {59}, .events = {x}}, 0.7).above;
    };
    EXPECT_TRUE(attained(47) < 0.96 && 0.96 < attained(48));
    EXPECT_EQ(design.protocol.claims[0].level, 0.96);
}

/// The least expected size at the null over every table of counts, by plain recursion.
class EveryTable {
public:
    EveryTable(std::vector<int> plan, Range rates, const DesignGoal& goal)
        : plan_(std::move(plan)), rates_(rates), goal_(goal) {
        search(0, {CountMass{}, CountMass{}}, 0, 0);
    }
    double least = infinity;

private:
    void search(std::size_t look, const std::array<CountMass, 2>& before, double size, int floor) {
        const int step = plan_[look] - (look == 0 ? 0 : plan_[look - 1]);
        size += step * before[0].between(0, plan_[look]);
        std::array now{CountMass{0, {}}, CountMass{0, {}}};
        for (int i = 0; i < 2; ++i)
            for (int x = 0; x <= before[i].last(); ++x) {
                CountMass shifted = binomialMass(step, i == 0 ? rates_.low : rates_.high, 0);
                shifted.first += x;
                now[i].add(before[i].at(x), shifted);
            }
        for (int needed = floor; size < least && now[1].between(needed, plan_[look]) >= goal_.power; ++needed) {
            for (int x = 0; x < needed; ++x)
                now[0].mass[x] = now[1].mass[x] = 0;
            const double error = goal_.binding ? now[0].between(needed, plan_[look])
                                               : binomialMass(plan_[look], rates_.low).between(needed, plan_[look]);
            if (look + 1 < plan_.size())
                search(look + 1, now, size, needed);
            else if (error <= goal_.alpha)
                least = size;
        }
    }

    std::vector<int> plan_;
    Range rates_;
    const DesignGoal& goal_;
};

TEST(Calibration, FindsTheLeastExpectedSizeOfAnyTable) {
    for (const auto& [plan, rates, alpha, power] :
         {std::tuple<std::vector<int>, Range, double, double>{{13, 43}, {0.2, 0.4}, 0.05, 0.8},
          {{10, 29}, {0.1, 0.3}, 0.05, 0.8},
          {{15, 30, 46}, {0.3, 0.5}, 0.05, 0.8},
          {{8, 16, 24, 36}, {0.05, 0.25}, 0.1, 0.9},
          {{10, 20, 30, 40}, {0.5, 0.7}, 0.1, 0.85},
          {{10, 15, 20, 25, 30, 35, 40}, {0.2, 0.4}, 0.1, 0.88},
          {{10, 20, 35, 50, 70}, {0.4, 0.55}, 0.1, 0.8}})
        for (const bool binding : {true, false})
            for (const char* rule : {R"({"stop": "futility", "when": "predictive", "of": "Aim", "below": 0.05})",
                                     R"({"stop": "futility", "when": "posterior", "of": "Aim", "below": 0.3})",
                                     R"({"stop": "futility", "when": "events", "below": 1})"}) {
                std::string sizes;
                for (const int size : plan)
                    sizes += (sizes.empty() ? "" : ",") + std::to_string(size);
                const DesignGoal goal{{{rates.low}}, alpha, binding, Truth{rates.high}, power};
                const Trial trial = oneArm(sizes, rule, R"("guarantee": 0.9, "above": )" + exactText(rates.low));
                const double least = EveryTable(plan, rates, goal).least;
                if (std::isinf(least)) {
                    EXPECT_TRUE(mentions(refusalOf([&] { calibrate(trial, 0, goal); }), "power is"));
                    continue;
                }
                const Design design(adopted(trial, goal));
                const Performance null = design.at({rates.low});
                EXPECT_LE(binding ? null.success : null.successIfFutilityIgnored, alpha);
                EXPECT_GE(design.at({rates.high}).success, power);
                EXPECT_NEAR(null.expectedSize, least, 1e-3) << sizes << ' ' << binding << ' ' << rule;
            }
}

TEST(Calibration, TwoArmsKeepTheErrorAtEveryNullAndTradePowerForSize) {
    const Trial trial =
        trialWith(2, R"("type": "binary", "measure": "difference", "plan": [[15, 15], [30, 30], [50, 50]],
        "priors": {"name": "P", "arms": [{"beta": [1, 1]}, {"beta": [2, 8]}]}, "conclusions": {"name": "Aim", "above": 0, "guarantee": 0.5})");
    const DesignGoal goal{{{0.1, 0.1}, {0.2, 0.2}, {0.35, 0.35}}, 0.1, false, Truth{0.45, 0.2}, 0.8};
    const Design design(adopted(trial, goal));
    for (const Truth& null : goal.nulls)
        EXPECT_LE(design.at(null).successIfFutilityIgnored, 0.1);
    EXPECT_GT(design.at(goal.nulls[2]).successIfFutilityIgnored, 0.09);
    EXPECT_NEAR(design.at(*goal.alternative).success, 0.805, 0.005);
    const auto trade = powerSizeTrade(trial, 0, goal);
    ASSERT_GE(trade.size(), 4U);
    EXPECT_NEAR(trade.front().score.expectedSize, 100, 1e-9);
    EXPECT_LT(trade.back().score.expectedSize, 60);
}

TEST(Calibration, BindingStopsNeverMakeTheAimLessThanAnEvenChance) {
    const Trial trial =
        trialWith(2, R"("type": "binary", "measure": "difference", "plan": [[30, 30], [60, 60], [90, 90]],
        "priors": {"name": "P", "arms": [{"beta": [1, 1]}, {"beta": [1, 1]}]}, "conclusions": {"name": "Aim", "above": 0, "guarantee": 0.9})");
    EXPECT_GE(*calibrate(trial, 0, {{{0.2, 0.2}}, 0.05, true, Truth{0.45, 0.2}, 0.8}).endpoint.conclusions[0].guarantee,
              0.5);
}

TEST(Spending, StaysWithinTheFunctionAtTheSizesThatLooksReallyHave) {
    const std::string rule =
        R"({"stop": "efficacy", "when": "posterior", "of": "Aim", "spending": {"function": "pocock", "alpha": 0.05, "null": 0.2}})";
    for (const int first : {30, 41}) {
        const Design design(oneArm("30, 60, 90", rule, R"("above": 0.2, "guarantee": 0.5)",
                                   {R"("events": 9, "n": )" + std::to_string(first)}));
        const double allowed = 0.05 * std::log(1 + (std::exp(1) - 1) * first / 90);
        const int needed = static_cast<int>(design.boundaries.rules[0][0].at(0).low);
        EXPECT_LE(binomialMass(first, 0.2).between(needed, first), allowed);
        EXPECT_GT(binomialMass(first, 0.2).between(needed - 1, first), allowed);
        EXPECT_NEAR(design.at({0.2}).success, 0.043, 0.007);
    }
}

TEST(SampleSize, MatchesLecoutreAndShowsTheSawTooth) {
    const Trial pilot = oneArm("59", "", R"("above": 0.85, "guarantee": 0.95)");
    const SizeCurve predicted = sampleSize(pilot, 0, {0.8, "Pilot", {}, 200});
    EXPECT_NEAR(predicted.chances[69], 0.798, 5e-4);
    EXPECT_EQ(predicted.sizes[*predicted.first], Size{54});
    EXPECT_EQ(predicted.sizes[*predicted.stays], Size{72});
    const SizeCurve power = sampleSize(oneArm("59", "", R"("above": 0.7, "alpha": 0.05)"), 0, {0.8, "", {0.85}, 200});
    EXPECT_NEAR(power.chances[58], 0.834, 5e-4);
    EXPECT_FALSE(sampleSize(pilot, 0, {0.8, "", {0.86}, 50}).first);
}

TEST(Jobs, ASearchReportsProgressAndStopsWhenCancelled) {
    Trial trial = example("indomethacin");
    for (Endpoint& endpoint : trial.endpoints)
        endpoint.rules.clear();
    Job job;
    std::atomic<int> reports = 0;
    job.onProgress = [&](double) { job.cancelled = ++reports >= 2; };
    const JobScope scope(&job);
    EXPECT_THROW(sampleSize(trial, 0, {0.8, "", {0.05, 0.1}, 100000}), Cancelled);
    EXPECT_LT(reports, 100);
}

TEST(Operating, ManyRatesAtOnceHaveTheBinomialTailsOfEach) {
    for (const int size : {60, 3000}) {
        Trial trial = example("heparin");
        trial.looks.clear();
        trial.endpoints[0].plan = {{size}};
        trial.endpoints[0].rules.clear();
        const auto model = makeModel(trial, trial.endpoints[0]);
        const Protocol protocol(*model, plannedTimetable(*model));
        const Boundaries boundaries(protocol);
        std::vector<Truth> truths;
        for (int step = 1; step < 70; ++step)
            truths.push_back({0.65 + step * 0.005});
        const auto all = operate(protocol, boundaries, beliefsAt(truths));
        const double least = boundaries.final.conclusions[0].front().low;
        for (std::size_t i = 0; i < truths.size(); ++i) {
            const boost::math::binomial count(size, truths[i][0]);
            EXPECT_NEAR(all[i].success, cdf(complement(count, least - 1)), 1e-10) << size << " at " << truths[i][0];
        }
    }
}

} // namespace
} // namespace midcourse
