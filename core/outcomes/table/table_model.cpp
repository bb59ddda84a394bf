#include "core/outcomes/table/table_model.h"

#include "core/outcomes/table/table_tests.h"
#include "core/trial/arms.h"
#include "core/trial/limits.h"

#include <numeric>

namespace midcourse {
namespace {

/// The rates are the share of the rare cell's row, and the share of its column within that row and within the other.
const RateFunction& tableFunction(TableIndex index) {
    static const TrilinearFraction implication{
        trilinear([](double row, double own, double other) { return (1 - row) * (other - own); }),
        trilinear([](double row, double own, double other) { return row * own + (1 - row) * other; })};
    static const TrilinearFraction converse{
        trilinear([](double row, double own, double other) { return row * (other - own); }),
        trilinear([](double row, double own, double other) { return row * (1 - own) + (1 - row) * (1 - other); })};
    static const TrilinearFraction paired{
        trilinear([](double row, double own, double other) { return row * own - (1 - row) * (1 - other); }),
        trilinear([](double, double, double) { return 1.0; })};
    static const std::array<RateFunction, 3> all{
        {{{implication}, {-infinity, 1}}, {{implication, converse}, {-infinity, 1}}, {{paired}, {-1, 1}}}};
    return all[static_cast<std::size_t>(index)];
}

/// The rare cell, the rest of its row, the rest of its column, and the cell opposite.
template <class Value>
std::array<Value, 4> fromRareCell(const std::vector<Value>& cells, std::size_t rare) {
    return {cells[rare], cells[rare ^ 1U], cells[rare ^ 2U], cells[rare ^ 3U]};
}

void checkDirichlet(const Dirichlet& prior, bool forHarm, const Checker& check) {
    if (!check.that(prior.weights.size() == 4, "must be four weights, one for each cell"))
        return;
    for (const double weight : prior.weights)
        if (check.that(weight == 0 || Range{limits::leastShape, limits::greatestShape}.contains(weight),
                       weight < 0 ? "a weight must not be negative" : "a weight must be 0, or from 1e-12 to 10,000,000",
                       exactText(weight)) &&
            !check.that(!forHarm || weight > 0,
                        "must be proper, with every weight above 0, because a harm rule uses this prior"))
            return;
}

void checkCells(const std::vector<int>& cells, const Checker& check) {
    if (check.that(!cells.empty(), "is needed") &&
        check.that(cells.size() == 4, "must be four counts: yes and yes, yes and no, no and yes, no and no") &&
        std::ranges::all_of(cells, [&](int count) { return check.counts({count}, 1); }))
        check.that(std::reduce(cells.begin(), cells.end()) <= limits::patients,
                   "may hold at most " + groupedText(limits::patients) + " patients");
}

} // namespace

TableIndex indexOf(const Endpoint& endpoint) {
    if (endpoint.measure == Measure::Difference)
        return partOf<TablePlan>(endpoint).index.value_or(TableIndex::Implication);
    return fromSpelling<TableIndex>(spell(endpoint.measure)).value_or(TableIndex::Implication);
}

std::vector<int> cellsOf(const Data& data, std::size_t arm) {
    return partOf<TableData>(data).ofArm(arm);
}

const Dirichlet& dirichletOf(const Prior& prior, std::size_t arm) {
    return arm == 1 && partOf<TablePrior>(prior).controlCells ? *partOf<TablePrior>(prior).controlCells
                                                              : *partOf<TablePrior>(prior).cells;
}

Traits TableModel::traits() const {
    Traits traits{.support = function().support,
                  .planWidth = arms(),
                  .hasTest = false,
                  .hasBoundaries = false,
                  .endpointKeys = {"attributes", "rare_cell", "planning_cells"},
                  .priorKeys = {"cells"},
                  .dataFields = {{"cells", ""}, {"pending", "", arms()}, {"lost", "", arms()}}};
    if (hasControl(trial())) {
        traits.support = {-traits.support.width(), traits.support.width()};
        traits.endpointKeys.emplace_back("index");
        traits.priorKeys.emplace_back("control_cells");
        traits.dataFields.push_back({"control_cells", ""});
    }
    return traits;
}

void TableModel::checkEndpoint(const Checker& check) const {
    const auto& [attributes, index, rare, planned] = partOf<TablePlan>(endpoint());
    (check / "planning_cells")
        .that(planned.empty() || (planned.size() == 4 && std::ranges::min(planned) > 0),
              "must be four numbers above 0, one for each cell");
    (check / "attributes")
        .that(attributes.empty() || (attributes.size() == 2 && !attributes[0].empty() && !attributes[1].empty()),
              "must be two names: of the rows, and of the columns");
    (check / "index").that(!hasControl(trial()) || index, "is needed: implication, equivalence or paired_difference");
    if (rare)
        (check / "rare_cell").that(*rare >= 1 && *rare <= 4, "must be from 1 to 4", std::to_string(*rare));
    else
        (check / "rare_cell")
            .that(indexOf(endpoint()) != TableIndex::Implication,
                  "is needed: the cell, from 1 to 4, that the implication would leave empty");
}

void TableModel::checkPrior(const Prior& prior, bool forHarm, const Checker& check) const {
    if ((check / "cells").that(partOf<TablePrior>(prior).cells.has_value(), "is needed"))
        checkDirichlet(*partOf<TablePrior>(prior).cells, forHarm, check / "cells" / "dirichlet");
    if (partOf<TablePrior>(prior).controlCells)
        checkDirichlet(*partOf<TablePrior>(prior).controlCells, forHarm, check / "control_cells" / "dirichlet");
}

void TableModel::checkData(const Data& data, const Checker& check) const {
    const auto& [cells, controlCells] = partOf<TableData>(data);
    const std::size_t judged = judgedArms(trial());
    if (judged == 1)
        checkCells(cells, check / "cells");
    else if ((check / "cells")
                 .that(cells.size() == 4 * judged,
                       "must be four counts for each of " + std::to_string(judged) + " arms, in turn"))
        for (std::size_t arm = 0; arm < judged; ++arm)
            checkCells(cellsOf(data, arm), check / "cells");
    if (hasControl(trial()))
        checkCells(controlCells, check / "control_cells");
    (check / "pending").counts(data.pending, arms(), true);
    (check / "lost").counts(data.lost, arms(), true);
}

Data TableModel::noData() const {
    return {.parts = TableData{.cells = std::vector(4 * judgedArms(trial()), 0),
                               .controlCells = std::vector(hasControl(trial()) ? 4 : 0, 0)}};
}

Size TableModel::evaluated(const Data& data) const {
    Size size;
    const auto& [cells, controlCells] = partOf<TableData>(data);
    for (std::size_t first = 0; first + 4 <= cells.size(); first += 4)
        size.push_back(std::reduce(cells.begin() + first, cells.begin() + first + 4));
    if (!controlCells.empty())
        size.push_back(std::reduce(controlCells.begin(), controlCells.end()));
    return size;
}

Data TableModel::summary(const Data& data) const {
    Data shown = Model::summary(data);
    shown.n = evaluated(data);
    return shown;
}

const RateFunction& TableModel::function() const {
    return tableFunction(indexOf(endpoint()));
}

std::size_t TableModel::rareCell() const {
    return indexOf(endpoint()) == TableIndex::Implication ? *partOf<TablePlan>(endpoint()).rareCell - 1 : 1;
}

Counts TableModel::countsOf(const Data& data, std::size_t arm) const {
    const auto [a, b, c, d] = fromRareCell(cellsOf(data, arm), rareCell());
    return {{{a + b, a + b + c + d}, {a, a + b}, {c, c + d}}};
}

// A Dirichlet makes a row's share, and the split within each row, independent Betas.
RateMixtures TableModel::priorRates(const Prior& prior, std::size_t arm) const {
    const auto [a, b, c, d] = fromRareCell(dirichletOf(prior, arm).weights, rareCell());
    return {BetaMixture{{1, {a + b, c + d}}}, BetaMixture{{1, {a, b}}}, BetaMixture{{1, {c, d}}}};
}

RateTriple TableModel::plannedRates() const {
    const auto& cells = partOf<TablePlan>(endpoint()).planningCells;
    if (cells.empty())
        throw MissingAssumption("planning_cells", "Give how common you expect each cell of “" + endpoint().name +
                                                      "” to be, since error and power depend on more than the index.");
    const auto [a, b, c, d] = fromRareCell(cells, rareCell());
    return {(a + b) / (a + b + c + d), a / (a + b), c / (c + d)};
}

Data TableModel::dataWith(const std::vector<Counts>& counts, const Data& counted) const {
    Data data{.pending = counted.pending, .lost = counted.lost};
    for (std::size_t arm = 0; arm < counts.size(); ++arm) {
        const auto [row, own, other] = counts[arm];
        const bool control = arm > 0 && arm + 1 == counts.size();
        auto& cells = control ? partOf<TableData>(data).controlCells : partOf<TableData>(data).cells;
        const std::size_t first = cells.size();
        cells.resize(first + 4);
        for (std::size_t place = 0;
             const int count : {own.events, own.n - own.events, other.events, other.n - other.events})
            cells[first + (rareCell() ^ place++)] = count;
    }
    return data;
}

Future TableModel::futureTo(const Size& horizon, const Data& data, std::size_t arm) const {
    return {.more = {std::max(horizon[arm] - evaluated(data)[arm], 0)}, .nested = true};
}

// An index is near 0 when a margin beside the rare cell is, and far below 0 when three cells vanish together.
RateFunctionDistribution::Remarks TableModel::remarksOn(const RateMixtures& rates) const {
    const auto [a, b] = rates[1].front().shape;
    const auto [c, d] = rates[2].front().shape;
    const TableIndex index = indexOf(endpoint());
    if (index == TableIndex::PairedDifference)
        return {.poleAtZero = a + d <= 1};
    const double outside = index == TableIndex::Equivalence ? std::min(a, d) : d;
    const auto diverges = [rest = b + c](double rare) { return rare > 0 && rare + rest <= 1; };
    return {.poleAtZero = a > 0 && outside + std::min(b, c) <= 1,
            .meanDiverges = diverges(a) || (index == TableIndex::Equivalence && diverges(d))};
}

Classical TableModel::classical(const Claim& claim, const Data& data, double level) const {
    return arms() == 1
               ? tableTests(indexOf(endpoint()), fromRareCell(partOf<TableData>(data).cells, rareCell()), claim, level)
               : Classical{};
}

PriorCheck TableModel::priorCheck(const Prior& prior, const Data& /*data*/) const {
    double worth = 0;
    for (std::size_t arm = 0; arm < arms(); ++arm)
        for (const double weight : dirichletOf(prior, arm).weights)
            worth += weight;
    return {worth};
}

} // namespace midcourse
