#include "core/outcomes/table/cell_sections.h"

#include "core/numerics/rate_distribution.h"
#include "core/outcomes/shared/three_rates/summary_cells.h"
#include "core/outcomes/table/table_words.h"
#include "core/report/curves.h"

namespace midcourse {
namespace {

const TableModel* tableModel(const Study& study) {
    return dynamic_cast<const TableModel*>(&study.model());
}

bool isWatched(const TableModel& model, std::size_t cell) {
    return indexOf(model.endpoint()) == TableIndex::Implication ? cell == model.rareCell() : cell == 1 || cell == 2;
}

std::string meaningOf(const TableModel& model) {
    switch (indexOf(model.endpoint())) {
    case TableIndex::Implication:
        return "The index is 1 if nobody has " + inQuotes(cellName(model.endpoint(), model.rareCell())) +
               ", and 0 if as many do as chance would give.";
    case TableIndex::Equivalence:
        return "The index is 1 if the two never disagree, and 0 if they agree only as often as chance would give.";
    default: return "Only the patients in whom the two disagree move the difference.";
    }
}

std::vector<Cell> indexRow(const Study& study, const TableModel& model, const Cell& name, std::size_t arm) {
    const Wording words(model);
    const auto observed = model.observed(study.data(), arm);
    return withSummary({name, observed ? words.value(*observed, 0.5) : noValue}, study, words, [&] {
        return std::make_shared<RateFunctionDistribution>(
            model.armPosterior(study.endpoint().priors.front(), model.countsOf(study.data(), arm), arm));
    });
}

} // namespace

std::optional<Section> cellsSection(const Study& study) {
    const TableModel* model = tableModel(study);
    if (!model)
        return std::nullopt;
    const auto name = [&](std::size_t attribute, bool yes) { return attributeName(study.endpoint(), attribute, yes); };
    const bool two = model->arms() == 2;
    Table table{{"", capitalised(name(1, true)), capitalised(name(1, false)), "With " + name(1, true)}};
    for (std::size_t arm = 0; arm < model->arms(); ++arm) {
        const auto& cells = cellsOf(study.data(), arm);
        const auto count = [&](std::size_t cell) {
            return Cell(groupedText(cells[cell]), Tone::Plain, isWatched(*model, cell));
        };
        for (const std::size_t first : {0U, 2U}) {
            const double total = cells[first] + cells[first + 1];
            table.rows.push_back({capitalised((two ? model->trial().arms[arm] + ", " : "") + name(0, first == 0)),
                                  count(first),
                                  count(first + 1),
                                  {total > 0 ? percentText(cells[first] / total) : noValue, Tone::Muted}});
        }
    }
    Section section{.title = "The table",
                    .subtitle = indexName(study.endpoint()),
                    .table = table,
                    .sentences = {meaningOf(*model)}};
    for (std::size_t arm = 0; arm < model->arms() && !model->isEmpty(study.data()); ++arm)
        for (std::size_t cell = 0; cell < 4; ++cell)
            if (cellsOf(study.data(), arm)[cell] + dirichletOf(study.endpoint().priors.front(), arm).weights[cell] == 0)
                section.notes = {"The posterior is improper: a cell with no patient and no prior weight counts as "
                                 "certainly empty."};
    return section;
}

std::optional<Section> groupsSection(const Study& study) {
    const TableModel* model = tableModel(study);
    // While the trial runs, its prediction takes this place.
    if (!model || model->isEmpty(study.data()) || (study.hasFuture() && study.hasDesign()))
        return std::nullopt;
    const Endpoint& endpoint = study.endpoint();
    const Prior& prior = endpoint.priors.front();
    const bool two = model->arms() == 2;
    const auto groupOf = [&](std::size_t i) -> DistributionPtr {
        if (two)
            return std::make_shared<RateFunctionDistribution>(
                model->armPosterior(prior, model->countsOf(study.data(), i), i));
        const auto& cells = partOf<TableData>(study.data()).cells;
        const auto& weights = partOf<TablePrior>(prior).cells->weights;
        return std::make_shared<RateDistribution>(
            updated({{1, {weights[2 * i], weights[2 * i + 1]}}}, cells[2 * i], cells[2 * i] + cells[2 * i + 1]));
    };
    const std::array groups{groupOf(0), groupOf(1)};
    if (!groups[0]->proper() || !groups[1]->proper())
        return std::nullopt;
    const Scale scale(two ? endpoint : Endpoint{});
    const std::vector bulks{bulkOf(*groups[0]), bulkOf(*groups[1])};
    const Range range = rangeAround(bulks, groups[0]->support(), scale);
    const std::string outcome = capitalised(attributeName(endpoint, 1, true));
    Figure figure{{two ? indexName(endpoint) : outcome + " (%)", scale.shown(range)}};
    for (std::size_t i = 0; i < 2; ++i) {
        const Tone tone = i == 0 ? Tone::FirstArm : Tone::SecondArm;
        const auto curve = densityCurve(*groups[i], samplesOver(range, bulks[i], scale), scale);
        figure.series.push_back({.kind = Series::Kind::Area, .tone = tone, .points = curve, .faint = true});
        figure.series.push_back({.tone = tone,
                                 .points = curve,
                                 .name = two ? model->trial().arms[i] : capitalised(attributeName(endpoint, 0, i == 0)),
                                 .stroke = strokeOf(i),
                                 .inLegend = true});
    }
    figure.y = densityAxis(figure);
    return Section{.title = two ? "The index in each arm"
                                : outcome + ", with and without " + attributeName(endpoint, 0, true),
                   .figure = figure};
}

std::optional<Section> indexesSection(const Study& study) {
    const TableModel* model = tableModel(study);
    if (!model || model->isEmpty(study.data()))
        return std::nullopt;
    Section section{.subtitle = "under " + inQuotes(study.endpoint().priors.front().name),
                    .table = Table{summaryHeader(study, {"", "Observed"})}};
    if (model->arms() == 2) {
        section.title = indexName(study.endpoint()) + ", in each arm";
        for (std::size_t arm = 0; arm < 2; ++arm)
            section.table->rows.push_back(indexRow(study, *model, model->trial().arms[arm], arm));
        return section;
    }
    section.title = "Every reading of the table";
    Endpoint other = study.endpoint();
    const auto add = [&](Measure measure, int rareCell) {
        other.measure = measure;
        partOf<TablePlan>(other).rareCell = rareCell;
        const std::string name = indexName(other);
        section.table->rows.push_back(indexRow(study, TableModel(model->trial(), other),
                                               {name, Tone::Plain, name == indexName(study.endpoint())}, 0));
    };
    for (const int rareCell : {2, 3, 1, 4})
        add(Measure::Implication, rareCell);
    add(Measure::Equivalence, 2);
    add(Measure::PairedDifference, 2);
    section.notes = {"Only the reading in bold was planned, and only it bears on the advice."};
    return section;
}

std::optional<Section> ignoranceSection(const Study& study) {
    const TableModel* model = tableModel(study);
    if (!model || model->arms() == 2 || model->isEmpty(study.data()))
        return std::nullopt;
    const Wording& words = study.words();
    const Classical classical = model->classical({Side::Above, 0}, study.data(), study.results().options().level);
    const bool paired = indexOf(study.endpoint()) == TableIndex::PairedDifference;
    // One patient in each of these cells tells against a positive value; one in each of the others tells for it.
    const auto against = [&](std::size_t cell) { return paired ? cell == 2 : (cell ^ model->rareCell()) % 3 == 0; };

    Table table{summaryHeader(study, {"Prior"})};
    table.header.insert(table.header.end(), {"P(" + words.inequality(Side::Below, 0) + ")", "Exact test", "p"});
    table.textColumns = {0, 4};
    const auto add = [&](const std::string& name, double unfavourable, std::size_t test) {
        Prior prior{.parts = TablePrior{Dirichlet{}}};
        for (std::size_t cell = 0; cell < 4; ++cell)
            partOf<TablePrior>(prior).cells->weights.push_back(paired && cell % 3 == 0 ? 0.5
                                                               : against(cell)         ? unfavourable
                                                                                       : 1 - unfavourable);
        auto row = withSummary({name + " · " + describeTablePrior(study.endpoint(), prior)}, study, words,
                               [&] { return model->posterior(prior, study.data()); });
        const auto tails = ifDefined([&] { return model->statement(prior, study.data(), 0); });
        const bool tested = !classical.tests.empty();
        row.insert(row.end(),
                   {tails ? decimalText(tails->below) : noValue, tested ? classical.tests[test].name : noValue,
                    tested ? decimalText(classical.tests[test].p) : noValue});
        table.rows.push_back(std::move(row));
    };
    add("Least favourable", 1, 0);
    add("Jeffreys", 0.5, 2);
    add("Most favourable", 0, 1);
    Section section{.title = "The ignorance zone",
                    .table = table,
                    .sentences = {"Every prior that claims no knowledge lies between the first and the last of these. "
                                  "Where they disagree, the data are too few to settle the question."}};
    if (!classical.intervals.empty())
        section.sentences.push_back("The exact conditional " + thresholdText(study.results().options().level) +
                                    " confidence interval is " + words.interval(classical.intervals.front().range) +
                                    ".");
    return section;
}

} // namespace midcourse
