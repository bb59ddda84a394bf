#include "core/files/json_keys.h"
#include "core/outcomes/shared/plan_words.h"
#include "core/outcomes/shared/starters.h"
#include "core/outcomes/shared/three_rates/three_rate_sections.h"
#include "core/outcomes/table/cell_sections.h"
#include "core/outcomes/table/table_words.h"
#include "core/outcomes/types.h"

namespace midcourse {
namespace {

template <std::size_t arms>
Endpoint tableStarter(const Intent& intent) {
    Endpoint endpoint =
        withOnePrior(intent, typeNamed("table"), arms == 1 ? Measure::Implication : Measure::Difference,
                     Size::filled(arms, intent.size), {.parts = TablePrior{Dirichlet{{0.5, 0.5, 0.5, 0.5}}}});
    endpoint.parts =
        TablePlan{{"Sign", "Outcome"}, arms == 1 ? std::nullopt : std::optional(TableIndex::Implication), 2};
    return endpoint;
}

/// Until the user says more, the second fact is as often true as not.
void planCells(Endpoint& endpoint, double share) {
    partOf<TablePlan>(endpoint).planningCells = {50 * share, 50 * share, 50 - 50 * share, 50 - 50 * share};
}

constexpr FurtherQuestion shareQuestion{FurtherQuestion::Rate, "Share expected with the first fact", 0.5, planCells};

std::vector<std::string> tableAssumptions(const Model& model) {
    return {"the claim " + inQuotes(indexName(model.endpoint())),
            "cells in the proportions " + plannedNumbers(partOf<TablePlan>(model.endpoint()).planningCells)};
}

std::string tableMethod(const Model& /*model*/) {
    return "The cells of the table are multinomial, with a Dirichlet prior.";
}

void removeEarlierCells(Data& now, const Data& then, std::size_t arm) {
    auto& cells = partOf<TableData>(now).controlCells;
    std::ranges::transform(cells, cellsOf(then, arm), cells.begin(), std::minus());
}

constexpr SeveralArms severalTables{describeCells, removeEarlierCells};

std::vector<Composer> tableSections() {
    std::vector<Composer> all = threeRateSections("each row’s share");
    all.insert(all.end(),
               {{"groups", Topic::Overview, groupsSection},
                {.id = "cells", .topic = Topic::Overview, .compose = cellsSection, .printed = true},
                {"indexes", Topic::Estimates, indexesSection},
                {.id = "ignorance", .topic = Topic::Evidence, .compose = ignoranceSection, .printed = true}});
    return all;
}

} // namespace

OutcomeType tableType() {
    constexpr const char* title = "Two yes/no facts about each patient";
    constexpr const char* example = "such as whether an infarction foretells death";
    return {.name = "table",
            .parts = {partForm<TablePlan>(), partForm<TablePrior>(), partForm<TableData>()},
            .families = {{1,
                          {Measure::Implication, Measure::Equivalence, Measure::PairedDifference},
                          modelOf<TableModel>,
                          {title, example, "Index to beat (0: no link; 1: perfect)", "Index hoped for", "Patients",
                           false, 0, 0.3, 120},
                          tableStarter<1>,
                          shareQuestion},
                         {2,
                          {Measure::Difference},
                          modelOf<TableModel>,
                          {title, example, "Difference in the index to beat", "Difference hoped for",
                           "Patients in each arm", false, 0, 0.3, 200},
                          tableStarter<2>,
                          shareQuestion}},
            .words = {.prior = describeTablePrior,
                      .data = describeTableData,
                      .method = tableMethod,
                      .assumptions = tableAssumptions},
            .sections = tableSections,
            .severalArms = &severalTables};
}

} // namespace midcourse
