#include "core/numerics/special.h"
#include "core/outcomes/survival/patients.h"
#include "core/report/advice_words.h"
#include "core/report/catalogue.h"
#include "core/report/plain_text.h"
#include "tests/core/support.h"

namespace midcourse {
namespace {

std::optional<double> factorAt(const Trial& trial, double value) {
    const auto model = makeModel(trial, trial.endpoints[0]);
    const Prior& prior = trial.endpoints[0].priors[0];
    const Data& data = *trial.looks[0].find("Outcome");
    return model->pointBayesFactor(prior, data, value, *model->posterior(prior, model->noData()),
                                   *model->posterior(prior, data));
}

Trial twoArms(const std::string& measure, const std::string& prior) {
    return trialWith(2, R"("type": "binary", "measure": ")" + measure + R"(", "priors": {"name": "P", )" + prior + "}",
                     {R"("n": [295, 307], "events": [27, 52])"});
}

std::string textOf(const Trial& trial, const std::string& id) {
    const EndpointResults results(trial, 0, {});
    return sectionText(*compose(Study(results), id));
}

TEST(BayesFactor, OfNoEffectIsTheLikelihoodOfEqualRatesWhateverTheMeasure) {
    for (const double shape : {1.0, 0.5}) {
        // The midpoint rule over the control's logit and the log odds ratio.
        const auto weighed = [&](double first, double second) {
            return std::exp(27 * std::log(expit(first)) + 268 * std::log(expit(-first)) +
                            (52 + shape) * std::log(expit(second)) + (255 + shape) * std::log(expit(-second)) + 230);
        };
        double equal = 0;
        double marginal = 0;
        for (int i = -70; i < 0; ++i) {
            equal += weighed(0.05 * i, 0.05 * i);
            for (int j = -50; j < 50; ++j)
                marginal += weighed(0.05 * (i + j), 0.05 * i) * 0.05 * normalDensity(0.05 * j / 0.45) / 0.45;
        }
        const std::string prior = R"("effect": {"normal": [0, 0.45]}, "control": {"beta": [)" + exactText(shape) +
                                  ", " + exactText(shape) + "]}";
        for (const auto& [measure, none] : {std::pair("difference", 0.0), {"ratio", 1.0}, {"odds_ratio", 1.0}})
            EXPECT_NEAR(*factorAt(twoArms(measure, prior), none), equal / marginal, 1e-7) << measure;
    }
}

TEST(BayesFactor, IsAbsentWhereThePriorsDensityIsInfinite) {
    const std::string jeffreys = R"("arms": [{"beta": [0.5, 0.5]}, {"beta": [0.5, 0.5]}])";
    EXPECT_FALSE(factorAt(twoArms("difference", jeffreys), 0));
    EXPECT_FALSE(factorAt(twoArms("ratio", jeffreys), 1));
    // Given an odds ratio of 1, the common rate is uniform.
    EXPECT_NEAR(*factorAt(twoArms("odds_ratio", jeffreys), 1),
                std::exp(logBeta(80, 524) - logBeta(27.5, 268.5) - logBeta(52.5, 255.5) + 2 * logBeta(0.5, 0.5)), 1e-7);
}

TEST(PriorCheck, AReferencePriorNeverConflicts) {
    const auto oneArm = [](const std::string& beta, const std::string& data) {
        return trialWith(
            1, R"("type": "binary", "measure": "rate", "priors": {"name": "P", "arms": {"beta": )" + beta + "}}",
            {data});
    };
    for (
        const Trial& trial :
        {oneArm("[0.5, 0.5]", R"("n": 100, "events": 50)"),
         trialWith(
             2,
             R"("type": "binary", "measure": "ratio", "priors": {"name": "P", "arms": [{"beta": [0.5, 0.5]}, {"beta": [0.5, 0.5]}]})",
             {R"("n": [90, 90], "events": [45, 30])"}),
         trialWith(2, R"("type": "events", "measure": "ratio", "priors": {"name": "P", "share": {"beta": [0.7, 1]}})",
                   {R"("events": [99, 1])"})})
        EXPECT_FALSE(mentions(textOf(trial, "prior-check"), "In conflict"));
    // Beta(2, 1) gives x of n a chance of 2 (x + 1) / (n + 1)(n + 2).
    EXPECT_TRUE(mentions(textOf(oneArm("[2, 1]", R"("n": 8, "events": 0)"), "prior-check"), "In conflict (0.022"));
}

/// Every cell of every row, judged as the advice judges it.
void expectBoundaryIsTheAdvice(const Trial& trial, const Size& size, const Size& end) {
    const Endpoint& endpoint = trial.endpoints[0];
    const auto model = makeModel(trial, endpoint);
    const Prior* prior = &endpoint.priors[0];
    int valueless = 0;
    for (const Quantity quantity : {Quantity::Posterior, Quantity::Predictive})
        for (const Side side : {Side::Above, Side::Below})
            for (const Comparison comparison : {Comparison::AtLeast, Comparison::Below}) {
                const Criterion criterion{
                    quantity, {side, endpoint.regions.cuts[0], prior, false, 0.8}, {prior}, end, comparison, 0.6};
                const Boundary boundary = model->boundary(size, criterion);
                Data cell;
                for (int row = 0; row < model->rows(size); ++row)
                    for (int column = 0; column <= size[0]; ++column) {
                        model->place(cell, size, row, column);
                        const auto value = ifDefined([&] { return model->quantity(criterion, cell).value; });
                        valueless += value ? 0 : 1;
                        const auto holds = [&](const Span& span) {
                            return span.row == row && span.low <= column && column <= span.high;
                        };
                        EXPECT_EQ(std::ranges::any_of(boundary, holds), value && criterion.metBy(*value))
                            << spell(quantity) << ' ' << row << ' ' << column;
                    }
            }
    EXPECT_GT(valueless, 0);
}

TEST(NoResult, ABoundaryHoldsJustTheResultsOnWhichTheAdviceActs) {
    const std::string mixed = R"({"mixture": [{"weight": 1, "beta": [0, 0]}, {"weight": 1, "beta": [2, 2]}]})";
    expectBoundaryIsTheAdvice(
        trialWith(1,
                  R"("type": "binary", "measure": "rate", "regions": {"cuts": 0.5}, "priors": {"name": "P", "arms": )" +
                      mixed + "}"),
        {12}, {20});
    for (const std::string& arm : {mixed, std::string(R"({"beta": [0, 0]})")})
        for (const char* measure : {R"("difference", "regions": {"cuts": 0})", R"("ratio", "regions": {"cuts": 1.5})"})
            expectBoundaryIsTheAdvice(
                trialWith(2, std::string(R"("type": "binary", "measure": )")
                                 .append(measure)
                                 .append(R"(, "priors": {"name": "P", "arms": [{"beta": [0, 0]}, )")
                                 .append(arm)
                                 .append("]}")),
                {5, 4}, {7, 7});
}

TEST(Events, TheBoundariesShownAreThoseOfTheAdvice) {
    Trial trial = example("vaccine");
    Data& data = trial.looks[0].data.begin()->second;
    for (const double exposure : {2214.0, 1500.0}) {
        data.exposure[0] = exposure;
        data.events = {30, 140};
        while (Results(trial).guidance == Guidance::FinalMet)
            data.events = {data.events[0] + 1, data.events[1] - 1};
        const std::string most = std::to_string(data.events[0] - 1) + " or fewer";
        const EndpointResults results(trial, 0, {});
        const Study study(results, {.actualLooks = true});
        const auto labels = compose(study, "path")->figure->labels;
        EXPECT_EQ(std::ranges::count(labels, "“Effective”: " + most, &Label::text), 1) << most;
        EXPECT_EQ(compose(study, "boundary-table")->table->rows.back().back().text, most);
    }
}

TEST(Survival, TimesThatDifferByRoundingAreTied) {
    const Patients exact{
        {1, 2, 1, 2, 1, 2, 1, 2, 1, 2}, {0, 0, 0.3, 0.3, 3.3, 3.3, 5, 5, 7, 6}, {1, 1, 1, 1, 1, 1, 0, 1, 0, 1}};
    for (const double unit : {1e-12, 1.0, 1e9}) {
        Patients rounded = exact;
        rounded.time = {0.1 + 0.2 - 0.3, 0, 0.1 + 0.2, 0.3, 1.1 + 2.2, 3.3, 5 - 1e-12, 5, 7, 6};
        for (double& time : rounded.time)
            time *= unit;
        EXPECT_EQ(riskSets(rounded).size(), 5U);
        EXPECT_EQ(logRank(riskSets(rounded)).slope, logRank(riskSets(exact)).slope);
    }
    EXPECT_EQ(riskSets({{1, 2}, {1000, 1000.001}, {1, 1}}).size(), 2U);
}

TEST(Survival, ALandmarkBeyondAnArmsFollowUpIsSaidToBeExtrapolated) {
    const auto trialTo = [](const std::string& longest) {
        return trialWith(
            2,
            R"("type": "survival", "measure": "survival_difference", "landmark": 12, "priors": {"name": "P"}, "regions": {"cuts": 0})",
            {R"("patients": {"arm": [1, 1, 2, 2], "time": [3, 13, 2, )" + longest + R"(], "event": [1, 0, 1, 0]})"});
    };
    for (const char* id : {"posterior", "estimates", "regions", "survival"}) {
        EXPECT_TRUE(mentions(textOf(trialTo("5"), id), "no patient on B has been followed beyond time 5.")) << id;
        EXPECT_FALSE(mentions(textOf(trialTo("11.999999999999998"), id), "extrapolated")) << id;
    }
    const Trial early = trialTo("5");
    EXPECT_TRUE(mentions(verdictOf(Results(early)).cautions.at(0), "Survival at time 12 is extrapolated"));
}

} // namespace

} // namespace midcourse
