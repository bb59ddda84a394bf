#include "core/trial/figure_choices.h"

namespace midcourse {

void FigureChoices::keep(const FigureEdit& edit) {
    std::erase_if(edits, [&](const FigureEdit& other) { return other.concerns(edit); });
    if (!edit.figure.empty() && edit != FigureEdit{edit.figure, edit.endpoint, edit.arm})
        edits.push_back(edit);
}

void checkFigureFormat(const FigureFormat& format, const Checker& check) {
    const auto within = [&](const char* key, double value, Range range, const char* unit) {
        return (check / key)
            .that(range.contains(value), "must be from " + exactText(range.low) + " to " + exactText(range.high) + unit,
                  exactText(value));
    };
    if (within("width", format.wide(), {40, 500}, " mm") && format.height)
        within("height", *format.height, {25, 500}, " mm");
    within("dpi", format.dots(), {30, 1200}, "");
    if (format.points)
        within("font_size", *format.points, {4, 36}, " points");
}

} // namespace midcourse
