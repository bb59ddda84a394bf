#include "core/math/rate_distribution.h"
#include "core/models/tables/diagnosis_model.h"
#include "core/report/catalogue.h"
#include "core/report/prediction_sections.h"
#include "core/report/tables/cell_sections.h"
#include "core/report/tables/hierarchy_sections.h"
#include "core/report/tables/summary_cells.h"
#include "core/report/tables/table_words.h"

namespace midcourse {
namespace {

bool predictsThreeRates(const Study& study) {
    return dynamic_cast<const ThreeRateModel*>(&study.model()) && study.hasFuture() && study.hasDesign();
}

/// Whether no data can meet two of the claims, so that their chances add up.
bool exclusive(const std::vector<Claim>& claims) {
    if (claims.size() != 2)
        return claims.size() == 1;
    const auto [below, above] =
        std::minmax(claims[0], claims[1], [](const Claim& one, const Claim& other) { return one.side < other.side; });
    return below.side != above.side && below.cut <= above.cut && below.prior == above.prior &&
           below.level + above.level > 1;
}

std::optional<Section> endingBarsSection(const Study& study) {
    if (!predictsThreeRates(study))
        return std::nullopt;
    const auto& claims = study.results().protocol().claims;
    const auto& results = study.results().prior(0).conclusions;
    if (!std::ranges::all_of(results, [](const auto& result) { return result.predictive.has_value(); }))
        throw NoResult("This prior predicts nothing until there are data.");
    const bool adds = exclusive(claims);
    std::vector<double> chances;
    std::vector<double> places;
    double open = 1;
    for (std::size_t i = 0; i < claims.size(); ++i) {
        open -= chances.emplace_back(results[i].predictive->value);
        places.push_back(!adds ? 1.0 * i : claims[i].side == Side::Above ? 1 : -1);
    }
    const bool certain = std::ranges::all_of(chances, [](double chance) { return chance == 0 || chance == 1; });
    chances.push_back(certain ? open : uncertain(open));
    places.push_back(0);
    Section section = endingSection(study, chances.back(), places);
    Figure& figure = *section.figure;
    if (!adds) {
        figure.headlines.pop_back();
        section.sentences = {"More than one of these conclusions may be drawn at the end."};
    }
    for (std::size_t i = 0; i < figure.headlines.size(); ++i) {
        const Headline& headline = figure.headlines[i];
        figure.series.push_back({.kind = Series::Kind::Bars,
                                 .tone = headline.tone,
                                 .points = {{headline.x, 100 * chances[i]}},
                                 .name = headline.caption,
                                 .width = 0.6,
                                 .tips = {headline.caption + ": " + headline.value}});
        figure.x.ticks.emplace_back(headline.x, headline.caption);
    }
    std::ranges::sort(figure.x.ticks);
    figure.x.range = {figure.x.ticks.front().first - 0.5, figure.x.ticks.back().first + 0.5};
    figure.x.title = "The result at " + study.words().counted(study.model().finalSize(study.data()));
    figure.y = {"Chance (%)", {0, 100}};
    return section;
}

/// Each true value is a sum over thousands of futures, so there are a few rows in place of a curve.
std::optional<Section> conditionalRowsSection(const Study& study) {
    if (!predictsThreeRates(study))
        return std::nullopt;
    const Endpoint& endpoint = study.endpoint();
    const Wording& words = study.words();
    std::map<double, std::string> truths;
    for (const Scenario& scenario : endpoint.scenarios)
        truths.emplace(scenario.at[0], scenario.name + " · " + words.chosen(scenario.at[0]));
    for (const double cut : endpoint.regions.cuts)
        truths.emplace(cut, words.chosen(cut));
    truths.emplace(endpoint.conclusions.front().cut(), words.chosen(endpoint.conclusions.front().cut()));
    if (const PriorResult& main = study.results().prior(0); main.interval && !study.model().isEmpty(study.data()))
        truths.emplace(*main.median, "The median now · " + words.value(*main.median, main.interval->width()));
    Table table{{"If the " + words.measure() + " is"}};
    for (const Conclusion& conclusion : endpoint.conclusions)
        table.header.push_back("Ends " + inQuotes(conclusion.name));
    for (const auto& [value, name] : truths) {
        auto& row = table.rows.emplace_back(1, name);
        for (const Claim& claim : study.results().protocol().claims)
            row.emplace_back(chanceText(study.results().chanceAtEnd(claim, {nullptr, {value}})));
    }
    return Section{
        .title = "Conditional power",
        .table = table,
        .notes = {std::string(endpoint.type == EndpointType::Table ? "The share of each row" : "The prevalence") +
                  (study.model().arms() == 2 ? ", and the second arm, are" : " is") +
                  " held at the current estimate."}};
}

std::optional<Section> diagnosisSection(const Study& study) {
    if (study.endpoint().type != EndpointType::Diagnosis)
        return std::nullopt;
    const Data& data = study.data();
    const Prior& prior = study.endpoint().priors.front();
    Table table{summaryHeader(study, {"", "Data"})};
    for (std::size_t i = 0; i < 3; ++i)
        table.rows.push_back(withSummary(
            {diagnosisSamples[i].rate, groupedText(data.events[i]) + " of " + groupedText(data.n[i])}, study,
            study.words(), [&] {
                return std::make_shared<RateDistribution>(updated(prior.table.rates[i], data.events[i], data.n[i]));
            }));
    Endpoint either = study.endpoint();
    for (const auto& [measure, name] : {std::pair(Measure::PositivePredictiveValue, "Ill, if positive"),
                                        std::pair(Measure::NegativePredictiveValue, "Well, if negative")}) {
        either.measure = measure;
        table.rows.push_back(
            withSummary({{name, Tone::Plain, measure == study.endpoint().measure}, ""}, study, study.words(),
                        [&] { return DiagnosisModel(study.model().trial(), either).posterior(prior, data); }));
    }
    return Section{.title = "The test’s rates",
                   .table = table,
                   .notes = {"The last two rows are the positive and the negative predictive value."}};
}

} // namespace

FamilySections tableSections() {
    return {{{"predictive", Topic::Overview, endingBarsSection},
             {"cells", Topic::Overview, cellsSection},
             {"diagnosis", Topic::Overview, diagnosisSection},
             {"indexes", Topic::Estimates, indexesSection},
             {"centres", Topic::Estimates, centresSection},
             {"centre-table", Topic::Estimates, centreTableSection},
             {"conditional", Topic::Prediction, conditionalRowsSection},
             {"ignorance", Topic::Evidence, ignoranceSection}},
            describeTablePrior,
            describeTableData};
}

} // namespace midcourse
