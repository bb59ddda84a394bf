#include "core/outcomes/shared/three_rates/three_rate_sections.h"
#include "core/report/curves.h"
#include "core/report/prediction_sections.h"

namespace midcourse {
namespace {

bool predictsThreeRates(const Study& study) {
    return study.hasFuture() && study.hasDesign();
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
    const double cut = endpoint.aim().cut();
    const Range range = rangeAround({*main.interval, {cut, cut}}, study.model().traits().support, words.scale());
    Figure figure{measureAxis(words, range), {"Chance of the conclusion (%)", {-3, 103}}};
    figure.x.title = words.truthTitle();
    figure.guidelines.push_back({.value = words.scale().shown(*main.median), .stroke = Stroke::Dashed});
    figure.labels.push_back({{words.scale().shown(*main.median), 50}, "posterior median", Tone::Muted});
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
    return {{"conditional", Topic::Prediction,
             [held](const Study& study) { return sparseConditionalSection(study, held); }}};
}

} // namespace midcourse
