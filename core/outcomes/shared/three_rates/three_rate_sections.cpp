#include "core/outcomes/shared/three_rates/three_rate_sections.h"
#include "core/report/curves.h"
#include "core/report/prediction_sections.h"

namespace midcourse {
namespace {

bool predictsThreeRates(const Study& study) {
    return study.hasFuture() && study.hasDesign();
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
    chances.push_back(certain ? open : shortOfCertain(open));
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

/// Each true value is a sum over thousands of futures, so the curve has few points.
std::optional<Section> sparseConditionalSection(const Study& study, const std::string& held) {
    if (!predictsThreeRates(study))
        return std::nullopt;
    const Endpoint& endpoint = study.endpoint();
    const Wording& words = study.words();
    const PriorResult& main = study.results().prior(0);
    if (!main.interval || study.model().isEmpty(study.data()))
        throw NoResult("Conditional power needs data, from which to estimate the rates that the truth leaves open.");
    const double cut = endpoint.conclusions.front().cut();
    const Range range = rangeAround({*main.interval, {cut, cut}}, study.model().traits().support, words.scale());
    Figure figure{measureAxis(words, range), {"Chance of the conclusion (%)", {-3, 103}}};
    figure.x.title = "If the truth is: " + figure.x.title;
    figure.guidelines.push_back({.value = words.scale().shown(*main.median), .stroke = Stroke::Dashed});
    figure.labels.push_back({{words.scale().shown(*main.median), 50}, "estimate now", Tone::Muted});
    constexpr int steps = 10;
    for (std::size_t c = 0; c < endpoint.conclusions.size(); ++c) {
        Series dots{.kind = Series::Kind::Markers, .tone = words.toneOf(endpoint.conclusions[c]), .width = 0.6};
        for (int i = 0; i < steps; ++i) {
            const double truth = range.low + range.width() * (i + 0.5) / steps;
            if (const auto chance =
                    study.results().chanceAtEnd(study.results().protocol().claims[c], {nullptr, {truth}})) {
                dots.points.push_back({words.scale().shown(truth), 100 * chance->value});
                dots.tips.push_back("At " + words.value(truth, range.width()) + ": " + chanceText(chance));
            }
        }
        figure.series.push_back({.tone = dots.tone,
                                 .points = dots.points,
                                 .name = endpoint.conclusions[c].name,
                                 .stroke = strokeOf(c),
                                 .inLegend = true});
        figure.series.push_back(std::move(dots));
    }

    return Section{
        .title = "Conditional power",
        .subtitle = held + (study.model().arms() == 2 ? " and the second arm" : "") + " held as estimated",
        .figure = figure,
        .sentences = {"The chance of each conclusion at the end if the true " + words.measure() + " were known."}};
}

} // namespace

std::vector<Composer> threeRateSections(const std::string& held) {
    return {{"predictive", Topic::Overview, endingBarsSection},
            {"conditional", Topic::Prediction,
             [held](const Study& study) { return sparseConditionalSection(study, held); }}};
}

} // namespace midcourse
