#include "core/report/figures/edited_figure.h"

#include "core/data/cell_text.h"
#include "core/report/figures/cropped_figure.h"
#include "core/report/numbers.h"

namespace midcourse {
namespace {

void editAxis(const Figure& figure, Axis& axis, const AxisEdit& edit, const std::string& name) {
    axis.title = edit.title.value_or(axis.title);
    if (!edit.from && !edit.to)
        return;
    const Range range{edit.from.value_or(axis.range.low), edit.to.value_or(axis.range.high)};
    const auto refuse = [&](const char* constraint) {
        return Refusal("the range of the " + name + " axis",
                       shortText(range.low, 6) + " to " + shortText(range.high, 6), constraint);
    };
    if (!hasFreeRange(figure, axis))
        throw refuse("cannot be changed in this figure");
    if (!std::isfinite(range.width()) || range.width() <= 1e-9 * std::abs(range.high))
        throw refuse("must run from a lower number to a higher one");
    if (axis.logarithmic && range.low <= 0)
        throw refuse("must be above 0, since the scale is logarithmic");
    axis.range = range;
    std::erase_if(axis.ticks, [&](const auto& tick) { return !range.contains(tick.first); });
    if (axis.ticks.size() < 2)
        axis.ticks.clear();
}

} // namespace

FigureEdit editFor(const Section& section, const FigureChoices& choices) {
    const FigureEdit none{section.id, section.endpoint, section.arm};
    const auto kept = std::ranges::find_if(choices.edits, [&](const FigureEdit& edit) { return edit.concerns(none); });
    return kept == choices.edits.end() ? none : *kept;
}

Section edited(Section section, const FigureEdit& edit) {
    section.title = edit.title.value_or(section.title);
    Figure& figure = *section.figure;
    if (edit.bare) {
        section.subtitle.clear();
        figure.headlines.clear();
    }
    const std::pair ranges{figure.x.range, figure.y.range};
    editAxis(figure, figure.x, edit.x, "x");
    editAxis(figure, figure.y, edit.y, "y");
    if (ranges != std::pair{figure.x.range, figure.y.range})
        cropToAxes(figure);

    const auto rename = [&](std::string& name) {
        if (const auto found = edit.names.find(name); found != edit.names.end())
            name = found->second;
        return !name.empty() && edit.legend != LegendPlace::None;
    };
    for (Series& series : figure.series)
        series.inLegend = rename(series.name) && series.inLegend;
    if (figure.heatmap)
        for (auto& meaning : std::exchange(figure.heatmap->meanings, {}))
            if (rename(meaning.second))
                figure.heatmap->meanings.push_back(meaning);
    figure.legendAbove = edit.legend == LegendPlace::Above;
    return section;
}

bool hasFreeRange(const Figure& figure, const Axis& axis) {
    return !figure.heatmap && figure.boxes.empty() &&
           std::ranges::all_of(axis.ticks, [](const auto& tick) { return looksNumeric(tick.second); });
}

std::vector<std::string> legendNames(const Figure& figure) {
    std::vector<std::string> names;
    for (const Series& series : figure.series)
        if (series.inLegend)
            names.push_back(series.name);
    if (figure.heatmap)
        std::ranges::transform(figure.heatmap->meanings, std::back_inserter(names),
                               &std::pair<Tone, std::string>::second);
    return names;
}

} // namespace midcourse
