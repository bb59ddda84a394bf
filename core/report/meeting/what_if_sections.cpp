#include "core/report/meeting/what_if_sections.h"

#include "core/model/outcome_type.h"
#include "core/report/advice_words.h"
#include "core/report/arms/arm_sections.h"
#include "core/report/arms/arm_words.h"
#include "core/report/arms/overview.h"
#include "core/report/catalogue.h"
#include "core/report/curves.h"
#include "core/report/meeting/trial_sections.h"
#include "core/report/prediction_sections.h"
#include "core/report/subgroup_sections.h"

namespace midcourse {
namespace {

Section marked(Section section) {
    section.id = "what-if-" + section.id;
    section.title = "What if: " + section.title;
    if (section.table)
        section.table->header.front() =
            whatIfMark + (section.table->header.front().empty() ? "" : " · " + section.table->header.front());
    if (section.figure)
        section.figure->labels.insert(
            section.figure->labels.begin(),
            {{section.figure->x.range.low, std::lerp(section.figure->y.range.low, section.figure->y.range.high, 0.85)},
             whatIfMark,
             Tone::Caution});
    return section;
}

/// The data, the estimate, the aim's probability now and at the end, and the advice.
std::vector<Cell> keyFigures(const EndpointResults& results) {
    const Study study(results);
    const Wording& words = study.words();
    const PriorResult& main = results.prior(0);
    const auto guidance = results.advice().guidance;
    std::vector<Cell> row{
        describeData(results.model(), results.data()) + (results.carried() ? ", from " + carriedFrom(results) : ""),
        main.interval ? capitalised(study.analysedMeasure()) + " " + words.value(*main.median, main.interval->width()) +
                            " (" + words.interval(*main.interval) + ")"
                      : noValue,
        noValue,
        noValue,
        {guidance ? headlineOf(results.endpoint(), guidance, results.advice().verdict) : noValue,
         toneOf(results.endpoint(), guidance, results.advice().verdict), true}};
    if (main.conclusions.empty() || !main.conclusions[results.protocol().lead].posterior)
        return row;
    const Claim& aim = results.protocol().aim();
    row[2] = percentText(*main.conclusions[results.protocol().lead].posterior,
                         thresholdOn(study, Quantity::Posterior, aim)) +
             " that " + words.statement(aim);
    if (study.hasFuture())
        row[3] = chanceText(main.conclusions.front().predictive,
                            thresholdOn(study, Quantity::Predictive, results.protocol().claims.front())) +
                 " of " + inQuotes(results.endpoint().conclusions.front().name);
    return row;
}

void addRealCurve(const EndpointResults& real, Figure& figure) {
    const PriorResult& result = real.prior(0);
    if (!result.interval || !result.posterior->proper())
        return;
    const Scale scale(real.endpoint());
    const auto [low, high] = std::minmax({scale.stored(figure.x.range.low), scale.stored(figure.x.range.high)});
    const auto samples =
        samplesOver({low, high}, bulkOf(result.posterior->support(), *result.median, *result.interval), scale);
    figure.series.back().name = "What if";
    figure.series.back().inLegend = true;
    figure.series.push_back({.tone = Tone::Muted,
                             .points = densityCurve(*result.posterior, samples, scale),
                             .name = "As it is",
                             .stroke = Stroke::Dashed,
                             .inLegend = true});
    figure.y = densityAxis(figure);
}

} // namespace

std::vector<Section> whatIfSections(const EndpointResults& real, const EndpointResults& imagined) {
    Table table{{"", "As it is", "What if"},
                {{"Data"}, {"Median (95% interval)"}, {"Probability now"}, {"Chance at the end"}, {"Advice"}},
                {0, 1, 2}};
    for (const EndpointResults* results : {&real, &imagined}) {
        const auto cells = keyFigures(*results);
        for (std::size_t i = 0; i < cells.size(); ++i)
            table.rows[i].push_back(cells[i]);
    }
    std::vector<Section> sections{marked({.id = "comparison", .title = "beside the real result", .table = table})};
    ViewOptions alone;
    for (const Prior& prior : imagined.endpoint().priors)
        alone.hiddenPriors.insert(prior.name);
    const Study study(imagined, alone);
    for (const std::string id : {"posterior", "predictive"})
        if (auto section = compose(study, id); section && section->figure) {
            if (id == "posterior")
                addRealCurve(real, *section->figure);
            section->sentences.clear();
            sections.push_back(marked(std::move(*section)));
        }
    return sections;
}

std::vector<Section> whatIfSections(const TrialResults& real, const TrialResults& imagined, std::size_t endpoint) {
    std::vector<Section> sections{marked(overviewSection(imagined, endpoint)), overviewSection(real, endpoint)};
    sections.back().title = "As it is: " + sections.back().title;
    for (const char* id : {"together", "ranks"})
        if (auto section = composeArms(imagined, endpoint, id))
            sections.push_back(marked(std::move(*section)));
    return sections;
}

Section triedSubgroupSection(const EndpointResults& results, const Subgrouping& tried, const std::string& comparison) {
    Section section = subgroupsSection(results.model(), results.data(), {&tried, 1}, results.options().level);
    section.id = "subgroups";
    section.title = (comparison.empty() ? "" : comparison + ", ") + "subgroups by " + tried.column;
    section.subtitle = "not named in the plan";
    section.sentences.emplace_back(
        "Among subgroups that are tried after seeing the data, some stand out by chance alone.");
    return marked(std::move(section));
}

Section missingOutcomesSection(const Model& model, const MissingOutcomes& grid) {
    const Endpoint& endpoint = model.endpoint();
    const auto& arms = model.trial().arms;
    const auto among = [&](std::size_t arm, int count) {
        return groupedText(count) + " of " + groupedText(grid.missing[arm]);
    };
    const auto probability = [&](const MissingOutcomes::Cell& cell) {
        return cell.aim
                   ? percentText(*cell.aim, endpoint.spendsOn(endpoint.aim()) ? std::nullopt : endpoint.aim().guarantee)
                   : noValue;
    };
    const std::string statement =
        endpoint.conclusions.empty() ? "" : "P(" + Wording(model).inequality(claimOf(endpoint, endpoint.aim())) + ")";
    Table table{arms.size() == 1 ? std::vector<std::string>{endpoint.name, "How likely", statement, "Advice"}
                                 : std::vector{arms[0]}};
    for (std::size_t j = 0; arms.size() == 2 && j < grid.events[1].size(); ++j)
        table.header.push_back(arms[1] + " " + among(1, grid.events[1][j]));
    const BadOutcomes* bad = typeOf(endpoint).badOutcomes;
    if (bad && arms.size() == 1)
        table.header.erase(table.header.begin() + 1);
    const bool weighed = grid.cells.front().chance.has_value();
    auto cell = grid.cells.begin();
    for (const int first : grid.events[0]) {
        auto& row = table.rows.emplace_back(1, among(0, first));
        for (std::size_t j = 0; j < grid.events[1].size(); ++j, ++cell) {
            const Cell advice{headlineOf(endpoint, cell->guidance), toneOf(endpoint, cell->guidance)};
            const std::string chance = cell->chance ? percentText(shortOfCertain(*cell->chance)) : "";
            if (arms.size() == 2) {
                row.emplace_back(advice.text + " · " + probability(*cell) + (weighed ? " (" + chance + ")" : ""),
                                 advice.tone);
                continue;
            }
            if (!bad)
                row.emplace_back(chance);
            row.insert(row.end(), {probability(*cell), advice});
        }
    }
    const std::string key =
        "Each cell gives the advice" +
        (weighed ? ", " + statement + " and, in brackets, how likely it is. " : " and " + statement + ". ");
    return marked(
        {.id = "missing",
         .title = bad ? bad->lostTitle : "those pending or lost had these outcomes",
         .subtitle = "from the best case to the worst",
         .table = table,
         .notes = {(arms.size() == 1 ? "" : key) +
                   (!weighed
                        ? "The outcomes go to patients who are spread evenly among them."
                        : "Likelihoods take the missing patients to be like the others, and count each outcome with "
                          "the nearest one shown.")}});
}

std::vector<Section> missingOutcomesByArm(const TrialResults& results, std::size_t endpoint) {
    std::vector<Section> sections;
    // An arm's advice must not turn on the other arms, whose missing outcomes would matter too.
    if (dependsOnAllArms(results.trial->endpoints[endpoint]))
        return sections;
    for (const ArmResults& arm : results.arms)
        if (const auto grid =
                arm.state == ArmState::Open ? missingOutcomes(*arm.results.trial, endpoint) : std::nullopt) {
            Section& section =
                sections.emplace_back(missingOutcomesSection(arm.results.endpoints[endpoint].model(), *grid));
            section.id += std::to_string(arm.arm);
            section.subtitle = comparisonName(*results.trial, arm.arm) + ", " + section.subtitle;
        }
    return sections;
}

} // namespace midcourse
