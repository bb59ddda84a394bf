#include "core/design/exact/operating.h"
#include "core/numerics/special.h"
#include "core/outcomes/binary/linked_contrast.h"
#include "core/outcomes/binary/play_the_winner_model.h"
#include "core/outcomes/binary/two_arm_tests.h"
#include "core/report/catalogue.h"
#include "tests/core/support.h"

#include "core/report/posterior_sections.h"
#include <boost/math/quadrature/gauss_kronrod.hpp>

namespace midcourse {
namespace {

constexpr std::array contrasts{Contrast::Difference, Contrast::Ratio, Contrast::OddsRatio};
const std::string jeffreys = R"({"name": "Jeffreys", "arms": [{"beta": [0.5, 0.5]}, {"beta": [0.5, 0.5]}]})";
const std::string sceptic = R"({"name": "Sceptic", "effect": {"normal": [0.1, 0.4]}, "control": {"beta": [2, 3]}})";

bool holds(const Boundary& region, Span at) {
    return std::ranges::any_of(
        region, [&](const Span& span) { return span.row == at.row && span.low <= at.low && at.low <= span.high; });
}

TEST(TwoArms, LecoutresIntervalsAndJointStatement) {
    Trial trial = example("play-the-winner");
    EXPECT_NEAR(*EndpointResults(trial, 0, {}).prior(0).conclusions[0].posterior, 0.984, 5e-4);
    EXPECT_TRUE(mentions(compose(Study(EndpointResults(trial, 0, {})), "arms")->sentences.at(0),
                         "above 69.7% on Treatment 1 and below 74.3%"));
    trial.endpoints[0].conclusions.clear();
    trial.endpoints[0].rules.clear();
    trial.endpoints[0].regions = {};
    for (const auto& [measure, low, high, digit] : {std::tuple{Measure::Difference, 0.013, 0.312, 1e-3},
                                                    {Measure::Ratio, 1.02, 1.62, 1e-2},
                                                    {Measure::OddsRatio, 1.07, 4.63, 1e-2}}) {
        trial.endpoints[0].measure = measure;
        const Range interval = *EndpointResults(trial, 0, {}).prior(0).interval;
        EXPECT_NEAR(interval.low, low, digit / 2);
        EXPECT_NEAR(interval.high, high, digit / 2);
    }
}

TEST(TwoArms, ArmsOfAHundredThousandAreNearlyNormal) {
    const Trial trial = trialWith(
        2,
        R"("type": "binary", "measure": "difference", "plan": [[50000, 50000], [100000, 100000]], "priors": [)" +
            jeffreys + R"(],
        "conclusions": {"name": "Aim", "above": 0.001, "guarantee": 0.975})",
        {R"("n": [50000, 50000], "events": [25300, 25000])"});
    const ConclusionResult result = EndpointResults(trial, 0, {}).prior(0).conclusions[0];
    const double z = 0.005 / std::sqrt(0.5 / 50000);
    EXPECT_NEAR(*result.posterior, normalTails(z).below, 1e-4);
    EXPECT_NEAR(result.predictive->value, normalTails(z * std::sqrt(2.0) - 1.959964).below, 2e-3);
}

TEST(TwoArms, TwoPointMassesHaveADifferenceButNoRatio) {
    const auto withNoEvents = [](const std::string& measure) {
        return trialWith(
            2,
            R"("type": "binary", "plan": [[20, 20], [40, 40]], "priors": {"name": "P", "arms": [{"beta": [0, 0]}, {"beta": [0, 0]}]},
            "conclusions": {"name": "Aim", "above": 0.5, "guarantee": 0.9}, "rules": {"stop": "futility", "when": "predictive", "of": "Aim", "below": 0.1}, "measure": )" +
                measure,
            {R"("n": [20, 20], "events": [0, 0])"});
    };
    const Trial difference = withNoEvents(R"("difference")");
    EXPECT_EQ(EndpointResults(difference, 0, {}).prior(0).interval, (Range{0, 0}));
    EXPECT_EQ(Results(difference).guidance, Guidance::StopFutility);
    const Trial ratio = withNoEvents(R"("ratio")");
    EXPECT_FALSE(Results(ratio).guidance);
}

TEST(TwoArms, FishersTestIsAPosteriorProbability) {
    const Trial trial = trialWith(
        2,
        R"("type": "binary", "measure": "difference", "priors": {"name": "P", "arms": [{"beta": [0, 1]}, {"beta": [1, 0]}]},
        "regions": {"cuts": 0})",
        {R"("n": [4, 4], "events": [3, 1])"});
    const ExactTest test = fisherTest({3, 1}, {4, 4}, Side::Above);
    EXPECT_NEAR(test.inclusive, 17. / 70, 1e-13);
    EXPECT_NEAR(test.exclusive, 1. / 70, 1e-13);
    EXPECT_NEAR(EndpointResults(trial, 0, {}).prior(0).regions[0], 17. / 70, 1e-11);
}

TEST(TwoArms, TheScoreTestIsPearsonsAtTheLikeliestRates) {
    for (const auto& [events, n] : {std::pair<Size, Size>{{27, 52}, {295, 307}}, {{0, 3}, {10, 12}}, {{9, 2}, {9, 30}}})
        for (const Contrast contrast : contrasts)
            for (const double margin : {0.0, -0.12, 0.3}) {
                const double value = contrast == Contrast::Difference ? margin : std::exp(margin);
                const auto rates = [&](double second) {
                    return std::array{std::clamp(firstRateFor(contrast, value, second), 1e-13, 1 - 1e-13), second};
                };
                const Size x = events;
                const Size size = n;
                const auto likelihood = [&](double second) {
                    const auto p = rates(second);
                    return x[0] * std::log(p[0]) + (size[0] - x[0]) * std::log1p(-p[0]) + x[1] * std::log(p[1]) +
                           (size[1] - x[1]) * std::log1p(-p[1]);
                };
                const Range possible = contrast == Contrast::Difference
                                           ? Range{std::max(-value, 0.0), std::min(1 - value, 1.0)}
                                           : Range{0, contrast == Contrast::Ratio ? std::min(1 / value, 1.0) : 1};
                const double second = findPeak(likelihood, possible);
                const auto p = rates(second);
                if (std::min(p[0], 1 - p[0]) < 1e-4)
                    continue;
                const double pearson = square(x[0] - size[0] * p[0]) / (size[0] * p[0] * (1 - p[0])) +
                                       square(x[1] - size[1] * p[1]) / (size[1] * p[1] * (1 - p[1]));
                EXPECT_NEAR(square(scoreStatistic(contrast, value, events, n)), pearson, 1e-4 * pearson);
            }
}

/// P(contrast > value) under a normal prior on the log odds ratio, by adaptive integration on both logits.
double linkedReference(Contrast contrast, double value, Normal effect, Beta control, Size events, Size n) {
    using Rule = boost::math::quadrature::gauss_kronrod<double, 31>;
    const auto kernel = [](double a, double b, double s) {
        return std::exp(-a * std::log1p(std::exp(-s)) - b * std::log1p(std::exp(s)));
    };
    const auto mass = [&](bool onlyAbove) {
        const auto slice = [&](double v) {
            const double centre = v + effect.mean;
            const double edge = onlyAbove ? logit(std::min(firstRateFor(contrast, value, expit(v)), 1.0)) : -infinity;
            const double from = std::clamp(edge, centre - 9 * effect.sd, centre + 9 * effect.sd);
            const auto inner = [&](double u) {
                return kernel(events[0], n[0] - events[0], u) * normalDensity((u - centre) / effect.sd);
            };
            return kernel(control.a + events[1], control.b + n[1] - events[1], v) *
                   Rule::integrate(inner, from, centre + 9 * effect.sd, 4, 1e-9);
        };
        return Rule::integrate(slice, -45, -6, 5, 1e-9) + Rule::integrate(slice, -6, 8, 9, 1e-9);
    };
    return mass(true) / mass(false);
}

TEST(LinkedRates, AgreeWithAdaptiveIntegration) {
    for (const auto& [effect, events, n] : {std::tuple<Normal, Size, Size>{{0, 0.35}, {13, 23}, {63, 58}},
                                            {{0, 2}, {0, 0}, {25, 30}},
                                            {{-0.5, 0.1}, {20, 3}, {22, 40}},
                                            {{0.3, 1}, {1, 2}, {200, 8}}})
        for (const Contrast contrast : contrasts) {
            const LinkedContrast posterior(
                contrast, LinkedRates({{1, effect}}, {{1, {0.5, 1}}}, {events[0], events[1]}, {n[0], n[1]}));
            for (const double probability : {0.03, 0.8}) {
                const double x = posterior.quantile(probability);
                EXPECT_NEAR(linkedReference(contrast, x, effect, {0.5, 1}, events, n), 1 - probability, 2e-7)
                    << effect.sd << ' ' << static_cast<int>(contrast);
                const double step = 1e-4 * std::abs(x);
                EXPECT_NEAR(posterior.density(x),
                            (posterior.tails(x + step).below - posterior.tails(x - step).below) / (2 * step),
                            1e-4 * posterior.density(x));
            }
        }
}

TEST(LinkedRates, WithNoDataTheOddsRatioIsItsPrior) {
    for (const Beta control : {Beta{0.001, 0.001}, Beta{0.5, 0.5}, Beta{3000, 7000}}) {
        const LinkedContrast prior(Contrast::OddsRatio,
                                   LinkedRates({{3, {0.2, 0.3}}, {1, {0, 2}}}, {{1, control}}, {0, 0}, {0, 0}));
        EXPECT_NEAR(prior.tails(std::exp(0.5)).below, 0.75 * normalTails(1).below + 0.25 * normalTails(0.25).below,
                    1e-9);
    }
}

TEST(TwoArms, AnEnthusiastIsDrawnAboutTheDifferenceHopedFor) {
    const Trial trial =
        trialWith(2, R"("type": "binary", "measure": "difference", "scenarios": {"name": "Alike", "at": [0.2, 0.2]},
        "priors": {"name": "Keen", "effect": {"normal": [0.98083, 0.6]}, "control": {"beta": [0.5, 0.5]}})");
    const Section drawn = priorSection(*makeModel(trial, trial.endpoints[0]), trial.endpoints[0].priors[0]);
    EXPECT_TRUE(mentions(drawn.sentences.at(0), "At a control rate of 20%: median 20.0 points"));
}

TEST(LinkedTable, AgreesWithEachResultIntegratedAlone) {
    const std::array n{300, 260};
    const BetaMixture control{{1, {1, 0.5}}};
    std::mt19937 random(2);
    for (const NormalMixture& effect :
         {NormalMixture{{1, {0, 0.5}}}, NormalMixture{{0.8, {0.3, 0.02}}, {0.2, {0, 5}}}}) {
        LinkedTable table(Contrast::Difference, -0.1, effect, control);
        for (int i = 0; i < 24; ++i) {
            const int second = i < 4 ? i / 2 * n[1] : static_cast<int>(random() % n[1]);
            const std::array events{
                i < 4 ? i % 2 * n[0] : std::clamp(second + static_cast<int>(random() % 61) - 30, 0, n[0]), second};
            EXPECT_NEAR(table.at(events, n).above,
                        LinkedContrast(Contrast::Difference, LinkedRates(effect, control, events, n)).tails(-0.1).above,
                        1e-9)
                << events[0] << " " << events[1];
        }
    }
}

TEST(LinkedTable, SmallerTrialsFollowFromALargerOne) {
    const BetaMixture control{{1, {1, 0.5}}};
    const NormalMixture effect{{1, {0.2, 0.5}}};
    LinkedTable table(Contrast::Difference, -0.1, effect, control);
    for (const std::array n : {std::array{60, 50}, std::array{41, 23}, std::array{70, 70}, std::array{90, 81}}) {
        const ResultLines& lines = table.whole(n);
        for (const std::array events : {std::array{0, 0}, std::array{n[0] / 3, n[1] / 2}, n})
            EXPECT_NEAR(lines[events[1]].outlook[events[0]],
                        LinkedContrast(Contrast::Difference, LinkedRates(effect, control, events, n)).tails(-0.1).above,
                        1e-9)
                << n[0] << " " << events[0];
    }
}

TEST(LinkedTable, ItsOutlookIsEachResultsOwnPrediction) {
    const Trial trial =
        trialWith(2, R"("type": "binary", "measure": "difference", "plan": [[60, 50], [130, 110]], "priors": )" +
                         sceptic + R"(, "conclusions": {"name": "Aim", "above": -0.05, "guarantee": 0.9})");
    const TwoArmModel model(trial, trial.endpoints[0]);
    const Claim claim = Protocol(model, plannedTimetable(model)).claims[0];
    LinkedTable table(Contrast::Difference, -0.05, {{1, {0.1, 0.4}}}, {{1, {2, 3}}});
    const LinkedOutlook outlook(table, {60, 50}, {130, 110}, [&](int row) {
        std::vector<double> concluded(131);
        for (const Span& span : model.concludingCells(claim, {130, 110}, row, {0, 130}))
            std::fill(concluded.begin() + static_cast<int>(span.low),
                      concluded.begin() + static_cast<int>(span.high) + 1, 1);
        return concluded;
    });
    for (const auto& [first, second] : {std::pair{0, 0}, {60, 50}, {0, 50}, {30, 25}, {9, 10}, {50, 44}})
        EXPECT_NEAR(outlook.at({first, second}),
                    model.predict(claim, {.n = {60, 50}, .events = {first, second}}, {claim.prior}, {130, 110}).value,
                    1e-9);
}

TEST(TwoArms, BoundariesAgreeWithEveryCellEvenWhereTheyAreNotMonotone) {
    for (const std::string& prior : {jeffreys, sceptic})
        for (const char* aim :
             {R"("measure": "difference", "conclusions": {"name": "Aim", "above": 0.04, "guarantee": 0.7})",
              R"("measure": "ratio", "conclusions": {"name": "Aim", "below": 1, "guarantee": 0.7})",
              R"("measure": "odds_ratio", "conclusions": {"name": "Aim", "below": 1.4, "alpha": 0.1})"}) {
            const Trial trial =
                trialWith(2, R"("type": "binary", "plan": [[6, 5], [13, 11]], "priors": )" + prior + ", " + aim +
                                 R"(, "rules": {"stop": "futility", "when": "predictive", "of": "Aim", "below": 0.2})");
            const auto model = makeModel(trial, trial.endpoints[0]);
            const Protocol protocol(*model, plannedTimetable(*model));
            const Boundaries boundaries(protocol);
            const auto fresh = makeModel(trial, trial.endpoints[0]);
            for (int second = 0; second <= 11; ++second)
                for (int first = 0; first <= 13; ++first) {
                    const Span cell{second, 1.0 * first, 0};
                    ASSERT_EQ(holds(boundaries.final.conclusions[0], cell),
                              fresh->concludes(protocol.claims[0], {.n = {13, 11}, .events = {first, second}}))
                        << aim;
                    if (first <= 6 && second <= 5) {
                        const double chance =
                            fresh
                                ->predict(protocol.claims[0], {.n = {6, 5}, .events = {first, second}},
                                          {protocol.claims[0].prior}, {13, 11})
                                .value;
                        ASSERT_EQ(holds(boundaries.rules[0][0], cell), chance < 0.2) << aim;
                    }
                }
        }
}

TEST(TwoArms, TheMeanOfTheFuturePosteriorIsTodays) {
    const Trial trial = trialWith(2, R"("type": "binary", "measure": "odds_ratio", "priors": )" + sceptic,
                                  {R"("n": [10, 12], "events": [2, 7])"});
    const TwoArmModel model(trial, trial.endpoints[0]);
    const Prior& prior = trial.endpoints[0].priors[0];
    const Data& now = trial.looks[0].data.at("Outcome");
    const Forecast forecast = model.forecast(now, {&prior}, {5, 4});
    double mean = 0;
    for (int first = 0; first <= 5; ++first)
        for (int second = 0; second <= 4; ++second) {
            double mass = 0;
            for (const auto& [weight, arms] : forecast)
                mass += weight * arms[0].at(first) * arms[1].at(second);
            mean += mass * model.statement(prior, {.n = {15, 16}, .events = {2 + first, 7 + second}}, 0.9).below;
        }
    EXPECT_NEAR(mean, model.statement(prior, now, 0.9).below, 1e-9);
}

Trial playTheWinner(const std::vector<std::string>& data) {
    return trialWith(2, R"("type": "binary", "measure": "difference", "plan": [6, 12], "priors": )" + jeffreys + R"(,
        "conclusions": {"name": "Aim", "above": 0, "guarantee": 0.8}, "rules": {"stop": "futility", "when": "predictive", "of": "Aim", "below": 0.15})",
                     data, R"("allocation": "play_the_winner", )");
}

/// Follows the rule patient by patient.
double chanceByRecursion(const Model& model, const Claim& claim, const Data& data) {
    if (data.n.total() == 12)
        return model.concludes(claim, data) ? 1 : 0;
    const int arm = *data.next - 1;
    Data failure = data;
    ++failure.n[arm];
    Data success = failure;
    ++success.events[arm];
    failure.next = 2 - arm;
    return std::lerp(chanceByRecursion(model, claim, failure), chanceByRecursion(model, claim, success),
                     (data.events[arm] + 0.5) / (data.n[arm] + 1));
}

TEST(PlayTheWinner, AgreesWithEverySequenceOfOutcomes) {
    const Trial trial = playTheWinner({});
    const auto model = makeModel(trial, trial.endpoints[0]);
    const Protocol protocol(*model, plannedTimetable(*model));
    const Claim& aim = protocol.claims[0];
    const auto likelihood = [](const Data& data) {
        return 0.5 * std::pow(0.7, data.events[0]) * std::pow(0.3, data.n[0] - data.events[0]) *
               std::pow(0.4, data.events[1]) * std::pow(0.6, data.n[1] - data.events[1]);
    };
    const auto sequence = [](unsigned bits, int length) {
        std::vector<bool> outcomes(length);
        for (int i = 0; i < length; ++i)
            outcomes[i] = (bits >> i & 1U) != 0;
        return outcomes;
    };
    double stops = 0;
    double success = 0;
    for (const int start : {1, 2})
        for (unsigned early = 0; early < 64; ++early) {
            const Data interim = dataFromSequence(start, sequence(early, 6));
            const double chance = chanceByRecursion(*model, aim, interim);
            ASSERT_NEAR(model->predict(aim, interim, {aim.prior}, {12}).value, chance, 1e-12);
            stops += chance < 0.15 ? likelihood(interim) : 0;
            for (unsigned late = 0; late < 64 && chance >= 0.15; ++late)
                if (const Data end = dataFromSequence(start, sequence(early | late << 6U, 12));
                    model->concludes(aim, end))
                    success += likelihood(end);
        }
    const Performance performance = operate(protocol, Boundaries(protocol), beliefsAt({{0.7, 0.4}})).front();
    EXPECT_NEAR(performance.stop(Stop::Futility), stops, 1e-12);
    EXPECT_NEAR(performance.success, success, 1e-12);
}

TEST(PlayTheWinner, RefusesCountsThatTheRuleCannotProduce) {
    const auto refusal = [](const char* data) { return refusalOf([&] { playTheWinner({data}); }); };
    EXPECT_TRUE(mentions(refusal(R"("n": [5, 2], "events": [1, 1], "next": 2)"), "differ by at most 1"));
    EXPECT_TRUE(mentions(refusal(R"("n": [2, 2], "events": [2, 2], "next": 1)"), "changes arm only after one"));
    EXPECT_TRUE(mentions(refusal(R"("n": [3, 2], "events": [1, 1], "next": 1)"), "assigns arm 2"));
    EXPECT_TRUE(mentions(refusal(R"("n": [3, 2], "events": [2, 1])"), "next is needed"));
    EXPECT_EQ(refusal(R"("n": [3, 2], "events": [1, 1])"), "(accepted)");
}

} // namespace
} // namespace midcourse
