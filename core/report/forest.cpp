#include "core/report/forest.h"

#include "core/numerics/special.h"

namespace midcourse {

void Forest::addOverall(Row row) {
    add(std::move(row));
    hasOverall_ = true;
}

double Forest::shown(double onLine) const {
    return scale_.shown(scale_.logarithmic || scale_.reversed() ? std::exp(onLine) : onLine);
}

Forest::Estimate Forest::estimateOf(Normal own) const {
    const double reach = own.sd * normalQuantile((1 + level_) / 2);
    return {own.mean, {own.mean - reach, own.mean + reach}};
}

std::string Forest::text(const Estimate& estimate) const {
    const auto [low, high] = std::minmax({shown(estimate.interval.low), shown(estimate.interval.high)});
    const int decimals = std::clamp(1 - static_cast<int>(std::floor(std::log10(axisRange().width() / 10))), 0, 6);
    const auto number = [&](double value) {
        if (!scale_.logarithmic)
            return fixedText(value, decimals);
        return value < 0.1 || value >= 100 ? shortText(value, 2) : fixedText(value, value < 10 ? 2 : 1);
    };
    return number(shown(estimate.centre)) + " (" + number(low) + " to " + number(high) + ")";
}

// The widest intervals run off the plot, so that the others can be read.
Range Forest::axisRange() const {
    constexpr double margin = 0.05;
    constexpr double widestKept = 2;
    std::vector<double> errors;
    for (const Row& row : rows_)
        if (row.own)
            errors.push_back(row.own->sd);
    std::ranges::sort(errors);
    Range range{0, 0};
    for (const Row& row : rows_)
        if (row.own) {
            const Range interval =
                estimateOf({row.own->mean, std::min(row.own->sd, widestKept * errors[errors.size() / 2])}).interval;
            range = {std::min(range.low, interval.low), std::max(range.high, interval.high)};
        }
    const auto [low, high] =
        std::minmax({shown(range.low - margin * range.width()), shown(range.high + margin * range.width())});
    return {low, high};
}

Figure Forest::figure(const std::string& axisTitle, const std::string& heading) const {
    const bool paired = std::ranges::any_of(rows_, [](const Row& row) { return row.shrunken.has_value(); });
    constexpr double apart = 0.18;
    Figure figure{{axisTitle, axisRange(), scale_.logarithmic}};
    figure.guidelines.push_back({shown(0)});
    for (const std::string& each : headings_)
        figure.columns.push_back({each, Tone::Muted});
    Margin owns{heading};
    Margin shrunken{"Shrunken", Tone::Favourable};
    Series ownMarks{.kind = Series::Kind::Markers, .name = "Subgroup alone", .width = 0.8, .inLegend = paired};
    Series shrunkenMarks{.kind = Series::Kind::Markers,
                         .tone = Tone::Favourable,
                         .name = "Shrunken towards the others",
                         .width = 0.8,
                         .inLegend = paired};
    double y = 0;
    const auto draw = [&](const Estimate& estimate, double at, Series& marks, Margin& column) {
        figure.series.push_back({.tone = marks.tone,
                                 .points = {{shown(estimate.interval.low), at}, {shown(estimate.interval.high), at}},
                                 .width = 0.8});
        marks.points.push_back({shown(estimate.centre), at});
        marks.tips.push_back(column.entries.emplace_back(y, text(estimate)).second);
    };
    for (const Row& row : rows_) {
        const bool overall = hasOverall_ && &row == &rows_.back();
        y -= overall ? 1.4 : 1;
        figure.y.ticks.emplace_back(y, row.name);
        for (std::size_t column = 0; column < row.cells.size(); ++column)
            figure.columns[column].entries.emplace_back(y, row.cells[column]);
        if (row.own)
            draw(estimateOf(*row.own), row.shrunken ? y + apart : y, ownMarks, owns);
        else
            owns.entries.emplace_back(y, noValue);
        if (row.shrunken)
            draw(*row.shrunken, row.own ? y - apart : y, shrunkenMarks, shrunken);
        if (overall && row.own)
            figure.guidelines.push_back({.value = shown(row.own->mean), .stroke = Stroke::Dashed});
    }
    figure.y.range = {y - 0.7, -0.4};
    figure.lines = static_cast<int>(std::ceil(-y * (paired ? 1.6 : 1.25))) + (paired ? 6 : 4);
    figure.columns.push_back(std::move(owns));
    figure.series.push_back(std::move(ownMarks));
    if (paired) {
        figure.columns.push_back(std::move(shrunken));
        figure.series.push_back(std::move(shrunkenMarks));
    }
    return figure;
}

} // namespace midcourse
