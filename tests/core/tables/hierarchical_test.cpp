#include "core/model/validation.h"
#include "core/numerics/beta.h"
#include "core/outcomes/binary/binary_keys.h"
#include "core/outcomes/shared/hierarchy/centre_results.h"
#include "core/outcomes/shared/hierarchy/centres.h"
#include "tests/core/tables/table_support.h"

namespace midcourse {
namespace {

const std::vector<EarlierStudy> placebos{{"", 107, 23}, {"", 44, 12}, {"", 51, 19}, {"", 39, 9},
                                         {"", 139, 39}, {"", 20, 6},  {"", 78, 9},  {"", 35, 10}};

TEST(Hierarchy, PredictsANewRateFromEightStudies) {
    const BorrowedPrior result = borrow({.studies = placebos});
    EXPECT_NEAR(result.mean, 0.25828, 6e-6);
    EXPECT_NEAR(result.sd, 0.08741, 6e-6);
    EXPECT_NEAR(result.predicted.interval.low, 0.11085, 6e-6);
    EXPECT_NEAR(result.predicted.interval.high, 0.47144, 6e-6);
}

TEST(Hierarchy, EffectiveSizeOfAMixture) {
    EXPECT_NEAR(*effectiveSize({{0.63, {7.3, 15.9}}, {0.37, {1.1, 1.3}}}), 10.2613, 6e-5);
    // One study of 400, and studies that barely differ: the prior's variance is 1/400 + 2/256 of a patient's.
    const BorrowedPrior single = borrow({false, {{"", 400, 0, 5, 1}}, 0.0625, 0});
    EXPECT_NEAR(square(single.sd), 400 * (1.0 / 400 + 2.0 / 256), 1e-4);
    // No distribution has less information than the normal with its variance.
    EXPECT_GT(*single.worth, 400 / square(single.sd));
    EXPECT_LT(*single.worth, 400);
}

TEST(Hierarchy, TheMixtureFollowsThePredictionAndAVaguePartWeakensIt) {
    const BorrowedPrior plain = borrow({.studies = placebos, .vagueWeight = 0});
    EXPECT_NEAR(mixtureMean(plain.rate), 0.25828, 5e-4);
    EXPECT_NEAR(betaTails(plain.rate, UnitPoint::at(0.11085)).below, 0.025, 0.003);
    EXPECT_NEAR(betaTails(plain.rate, UnitPoint::at(0.47144)).above, 0.025, 0.003);
    const BorrowedPrior robust = borrow({.studies = placebos, .vagueWeight = 0.3});
    EXPECT_EQ(robust.rate.back(), (Weighted<Beta>{0.3, {1, 1}}));
    EXPECT_NEAR(mixtureMean(robust.rate), 0.7 * 0.25828 + 0.3 * 0.5, 5e-4);
    EXPECT_LT(*robust.worth, *plain.worth);
}

TEST(Hierarchy, TheExampleHoldsThePriorThatItsNoteDescribes) {
    const BetaMixture shipped = partOf<RatePriors>(example("borrowed-control").endpoints[0].priors[0]).arms[1];
    const BetaMixture derived = borrow({.studies = placebos}).rate;
    for (const double rate : {0.1, 0.2, 0.3, 0.5})
        EXPECT_NEAR(betaTails(shipped, UnitPoint::at(rate)).below, betaTails(derived, UnitPoint::at(rate)).below, 1e-3);
}

// Given the spread, everything about normal estimates is in closed form, which leaves one plain sum.
TEST(Hierarchy, NormalEstimatesAgreeWithTheClosedForm) {
    const std::vector<EarlierStudy> studies{{"", 100, 0, 128, 2}, {"", 25, 0, 119, 4}, {"", 400, 0, 124, 1}};
    const BorrowedPrior result = borrow({.rates = false, .studies = studies, .vagueWeight = 0});
    double total = 0;
    double belowNew = 0;
    double belowOwn = 0;
    for (int i = 0; i < 8000; ++i) {
        const double tau = 0.01 * (i + 0.5);
        double precision = 0;
        double mean = 0;
        for (const EarlierStudy& study : studies) {
            precision += 1 / (square(study.se) + square(tau));
            mean += study.estimate / (square(study.se) + square(tau));
        }
        mean /= precision;
        // One patient's standard deviation is 20 in every study, so the prior's scale is 10.
        double weight = normalDensity(tau / 10) / std::sqrt(precision);
        for (const EarlierStudy& study : studies)
            weight *= normalDensity((study.estimate - mean) / std::hypot(study.se, tau)) / std::hypot(study.se, tau);
        const double pull = 16 / (16 + square(tau));
        total += weight;
        belowNew +=
            weight * normalTails((result.predicted.interval.low - mean) / std::sqrt(1 / precision + square(tau))).below;
        belowOwn += weight * normalTails((result.shrunken[1].interval.low - std::lerp(119, mean, pull)) /
                                         std::sqrt(16 * (1 - pull) + square(pull) / precision))
                                 .below;
    }
    EXPECT_NEAR(belowNew / total, 0.025, 1e-6);
    EXPECT_NEAR(belowOwn / total, 0.025, 1e-6);
    EXPECT_LT(result.gap, 0.005);
}

TEST(Hierarchy, ExtremeStudiesGiveAUsablePrior) {
    for (const auto& studies : std::vector<std::vector<EarlierStudy>>{
             {{"", 1, 0}},
             {{"", 500, 0}, {"", 900, 0}},
             {{"", 5000, 5000}, {"", 5000, 0}},
             {{"", 1'000'000, 300'000}, {"", 1'000'000, 300'100}, {"", 1'000'000, 299'800}}})
        for (const double heterogeneity : {0.0625, 1.0}) {
            const BorrowedPrior result = borrow({true, studies, heterogeneity, 0});
            SCOPED_TRACE(studies.front().n);
            EXPECT_NEAR(betaTails(result.rate, UnitPoint::at(result.predicted.median)).below, 0.5, 0.03);
            EXPECT_LT(result.gap, 0.05);
        }
}

TEST(Hierarchy, RefusalsNameTheStudy) {
    EXPECT_TRUE(mentions(refusalOf([] { borrow({}); }), "studies needs at least one"));
    EXPECT_TRUE(mentions(refusalOf([] { borrow({true, {{"", 9, 1}, {"", 9, 10}}}); }), "studies[2].events is 10"));
    EXPECT_TRUE(mentions(refusalOf([] { borrow({false, {{"", 9, 0, 1, 0}}}); }), "studies[1].se is 0"));
    EXPECT_TRUE(mentions(refusalOf([] { borrow({true, placebos, 0.5, 1}); }), "vague_weight is 1"));
    EXPECT_TRUE(mentions(refusalOf([] { borrow({true, std::vector(201, placebos[0])}); }), "at most 200"));
}

// Importance sampling: rates drawn from the model's prior, weighed by the binomial likelihood.
TEST(Centres, AgreeWithWeightedDraws) {
    const Centres data{{"A", "B", "C", "D"}, {12, 8, 5, 0}, {1, 5, 2, 0}, 0.3};
    const CentreResults results({}, data);
    boost::random::mt19937 engine(11);
    const auto normal = [&] { return normalQuantile((static_cast<double>(engine()) + 0.5) / 4294967296.0); };
    double total = 0;
    std::array<double, 4> above{};
    for (int draw = 0; draw < 400'000; ++draw) {
        const double mean = 2 * normal();
        const double spread = normal();
        double weight = 1;
        std::array<double, 4> rates{};
        for (std::size_t i = 0; i < 4; ++i) {
            rates[i] = expit(mean + spread * normal());
            weight *= std::pow(rates[i], data.events[i]) * std::pow(1 - rates[i], data.n[i] - data.events[i]);
        }
        total += weight;
        for (std::size_t i = 0; i < 4; ++i)
            above[i] += rates[i] > 0.3 ? weight : 0;
    }
    for (std::size_t i = 0; i < 4; ++i)
        EXPECT_NEAR(results.centres[i].beside.above, above[i] / total, 0.01);
    EXPECT_NEAR(results.centres[3].shrunken.interval.high, results.newCentre.interval.high, 1e-5);
}

// Six deaths among 18 look worse than 55 among 240, but only the large hospital's excess is clear.
TEST(Centres, ASmallCentreIsNotSingledOutByChance) {
    const std::string text = textOfSection(example("hospital-centres"), "centres");
    EXPECT_TRUE(mentions(text, "above the standard of 15% at Hospital B."));
    EXPECT_TRUE(mentions(text, "below the standard of 15% at Hospital D."));
}

TEST(Centres, MustAgreeWithTheLook) {
    const auto problem = [](const Centres& centres) {
        std::vector<Problem> problems;
        checkCentres({.n = {30}, .events = {9}, .parts = ByCentre{centres}}, Checker(problems));
        return problems.empty() ? "(accepted)" : problems.front().message();
    };
    EXPECT_EQ(problem({{"A", "B"}, {10, 20}, {4, 5}}), "(accepted)");
    EXPECT_TRUE(mentions(problem({{"A", "B"}, {10, 21}, {4, 5}}), "centres.n is 31 in all"));
    EXPECT_TRUE(mentions(problem({{"A", "B"}, {3, 27}, {4, 5}}), "centres.events[1] is 4"));
    EXPECT_TRUE(mentions(problem({{"A", "A"}, {10, 20}, {4, 5}}), "centres.name[2]"));
    EXPECT_TRUE(mentions(problem({{"A", "B"}, {30}, {4, 5}}), "centres.n must have one entry"));
    EXPECT_TRUE(mentions(problem({{"A", "B"}, {10, 20}, {4, 5}, 15}), "centres.standard is 15"));
    Trial other = example("diagnostic-test");
    partOf<ByCentre>(other.looks.back().data.begin()->second).centres = {{"A", "B"}, {10, 20}, {4, 5}};
    EXPECT_TRUE(mentions(refusalOf([&] { requireValid(other); }), "centres does not apply"));
}

} // namespace
} // namespace midcourse
