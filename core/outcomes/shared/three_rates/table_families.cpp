#include "core/model/family.h"
#include "core/outcomes/diagnosis/diagnosis_model.h"
#include "core/outcomes/table/table_model.h"

namespace midcourse {
namespace {

Endpoint planned(const Intent& intent, EndpointType type, Measure measure, const Size& size, Prior prior) {
    Endpoint endpoint = plannedEndpoint(intent, intent.reference, size);
    endpoint.type = type;
    endpoint.measure = measure;
    prior.name = "Jeffreys";
    prior.note = "Lets the data speak";
    endpoint.priors = {std::move(prior)};
    endpoint.regions = regionsBetween(intent.reference, intent.hoped);
    return finished(std::move(endpoint), intent);
}

Endpoint oneTable(const Intent& intent) {
    Endpoint endpoint = planned(intent, EndpointType::Table, Measure::Implication, {intent.size},
                                {.table = {.cells = Dirichlet{{0.5, 0.5, 0.5, 0.5}}}});
    endpoint.table = {.attributes = {"Sign", "Outcome"}, .rareCell = 2};
    return endpoint;
}

Endpoint twoTables(const Intent& intent) {
    const Endpoint one = oneTable(intent);
    Endpoint endpoint =
        planned(intent, EndpointType::Table, Measure::Difference, {intent.size, intent.size}, one.priors.front());
    endpoint.table = one.table;
    endpoint.table.index = TableIndex::Implication;
    return endpoint;
}

Endpoint diagnosis(const Intent& intent) {
    return planned(intent, EndpointType::Diagnosis, Measure::PositivePredictiveValue, Size::filled(3, intent.size),
                   {.table = {.rates = std::vector(3, BetaMixture{{1, {0.5, 0.5}}})}});
}

} // namespace

std::vector<Family> tableFamilies() {
    constexpr const char* title = "Two yes/no facts about each patient";
    constexpr const char* example = "such as whether an infarction foretells death";
    return {
        {EndpointType::Table,
         1,
         {Measure::Implication, Measure::Equivalence, Measure::PairedDifference},
         modelOf<TableModel>,
         {title, example, "Index to beat (0: no link; 1: perfect)", "Index hoped for", "Patients", false, 0, 0.3, 120},
         oneTable},
        {EndpointType::Table,
         2,
         {Measure::Difference},
         modelOf<TableModel>,
         {title, example, "Difference in the index to beat", "Difference hoped for", "Patients in each arm", false, 0,
          0.3, 200},
         twoTables},
        {EndpointType::Diagnosis,
         1,
         {Measure::PositivePredictiveValue, Measure::NegativePredictiveValue},
         modelOf<DiagnosisModel>,
         {"A diagnostic test", "how far a positive or a negative result can be trusted", "Predictive value to beat",
          "Predictive value hoped for", "People in each of the three samples", true, 0.5, 0.75, 80},
         diagnosis}};
}

} // namespace midcourse
