#include "core/files/json_keys.h"
#include "core/numerics/rate_distribution.h"
#include "core/outcomes/diagnosis/diagnosis_model.h"
#include "core/outcomes/shared/plan_words.h"
#include "core/outcomes/shared/starters.h"
#include "core/outcomes/shared/three_rates/summary_cells.h"
#include "core/outcomes/shared/three_rates/three_rate_sections.h"
#include "core/outcomes/types.h"

namespace midcourse {
namespace {

Endpoint diagnosisStarter(const Intent& intent) {
    return withOnePrior(intent, typeNamed("diagnosis"), Measure::PositivePredictiveValue, Size::filled(3, intent.size),
                        {.parts = DiagnosisPrior{std::vector(3, BetaMixture{{1, {0.5, 0.5}}})}});
}

void planPrevalence(Endpoint& endpoint, double prevalence) {
    constexpr double usualSensitivity = 0.9;
    constexpr double usualFalsePositives = 0.1;
    partOf<DiagnosisPlan>(endpoint).planningRates = {prevalence, usualSensitivity, usualFalsePositives};
}

std::string describeDiagnosisPrior(const Endpoint& /*endpoint*/, const Prior& prior) {
    std::vector<std::string> rates(3);
    std::ranges::transform(partOf<DiagnosisPrior>(prior).rates, rates.begin(), mixtureText<Beta>);
    return std::ranges::count(rates, rates.front()) == 3 ? rates.front() + " for each rate" : listText(rates);
}

std::string describeSamples(const Model& /*model*/, const Data& data) {
    const auto sample = [&](std::size_t i) { return groupedText(data.events[i]) + " of " + groupedText(data.n[i]); };
    return sample(0) + " ill; " + sample(1) + " ill and " + sample(2) + " well test positive";
}

std::vector<std::string> diagnosisAssumptions(const Model& model) {
    return {"a prevalence, sensitivity and false positive rate of " +
            plannedNumbers(partOf<DiagnosisPlan>(model.endpoint()).planningRates, 100, "%")};
}

std::string diagnosisMethod(const Model& /*model*/) {
    return "Prevalence and the two rates of positive tests are independent binomial rates, each with a Beta prior.";
}

std::optional<Section> diagnosisSection(const Study& study) {
    const Data& data = study.data();
    const Prior& prior = study.endpoint().priors.front();
    Table table{summaryHeader(study, {"", "Data"})};
    for (std::size_t i = 0; i < 3; ++i)
        table.rows.push_back(
            withSummary({diagnosisSamples[i].rate, groupedText(data.events[i]) + " of " + groupedText(data.n[i])},
                        study, study.words(), [&] {
                            return std::make_shared<RateDistribution>(
                                updated(partOf<DiagnosisPrior>(prior).rates[i], data.events[i], data.n[i]));
                        }));
    Endpoint either = study.endpoint();
    for (const auto& [measure, name] : {std::pair(Measure::PositivePredictiveValue, "Positive predictive value"),
                                        std::pair(Measure::NegativePredictiveValue, "Negative predictive value")}) {
        either.measure = measure;
        table.rows.push_back(
            withSummary({{name, Tone::Plain, measure == study.endpoint().measure}, ""}, study, study.words(),
                        [&] { return DiagnosisModel(study.model().trial(), either).posterior(prior, data); }));
    }
    return Section{.title = "The test’s rates", .table = table};
}

std::vector<Composer> diagnosisSections() {
    std::vector<Composer> all = threeRateSections("the prevalence");
    all.push_back({.id = "diagnosis", .topic = Topic::Overview, .compose = diagnosisSection, .printed = true});
    return all;
}

} // namespace

OutcomeType diagnosisType() {
    return {.name = "diagnosis",
            .parts = {partForm<DiagnosisPlan>(), partForm<DiagnosisPrior>()},
            .families = {{1,
                          {Measure::PositivePredictiveValue, Measure::NegativePredictiveValue},
                          modelOf<DiagnosisModel>,
                          {"A diagnostic test", "how far a positive or a negative result can be trusted",
                           "Predictive value to beat", "Predictive value hoped for",
                           "People in each of the three samples", true, 0.5, 0.75, 80},
                          diagnosisStarter,
                          {FurtherQuestion::Rate, "Prevalence expected", 0.3, planPrevalence}}},
            .words = {.prior = describeDiagnosisPrior,
                      .data = describeSamples,
                      .method = diagnosisMethod,
                      .assumptions = diagnosisAssumptions},
            .sections = diagnosisSections};
}

} // namespace midcourse
