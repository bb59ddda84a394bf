#include "ui/reports/paper.h"

#include "ui/figures/figure_painter.h"
#include "ui/reports/pages.h"
#include "ui/widgets/advice_banner.h"

#include <QApplication>
#include <QPainter>

namespace midcourse {

TextLook lookOf(Style style) {
    // In the order of Style.
    constexpr std::array<TextLook, 8> looks{{{1.2, Tone::Favourable, true, 26},
                                             {2.1, Tone::Plain, true, 4},
                                             {1.1, Tone::Muted, false, 4},
                                             {1.45, Tone::Favourable, true, 24},
                                             {1.1, Tone::Plain, true, 16},
                                             {0.93, Tone::Muted, false, 1},
                                             {1, Tone::Plain, false, 6},
                                             {0.9, Tone::Muted, false, 3}}};
    return looks[static_cast<std::size_t>(style)];
}

Paper::Paper(const PaperOptions& options)
    : size(QPageSize(options.size).size(QPageSize::Inch) * Pages::dots),
      style{Theme::paper(options.grey), QApplication::font()} {
    style.font.setPixelSize(11);
    style.font.setHintingPreference(QFont::PreferNoHinting);
    // A digest that is copied from the page must not hold a ligature.
    style.font.setStyleStrategy(QFont::PreferNoShaping);
}

Drawing Paper::drawing(const Figure& figure) const {
    constexpr double tallest = 700;
    const std::size_t rows = figure.y.ticks.size();
    QSizeF box(width(), figure.headlines.empty() ? 205 : 235);
    if (figure.lines > 0)
        box.setHeight(std::min((figure.boxes.empty() ? 13.0 : 15.0) * figure.lines, tallest));
    else if (rows > 0)
        box.setHeight(std::clamp(60.0 + 19 * rows, 100.0, tallest));
    return {box + QSizeF(0, 10), style.font, [&figure, box, own = style](QPainter& painter) {
                paintFigure(painter, {QPointF(0, 6), box}, figure, own);
            }};
}

Drawing Paper::drawing(const Table& table, const TableLayout& layout, std::optional<std::size_t> row) const {
    const QSizeF box(layout.columns[table.curves->column], row ? layout.line - 2 : layout.heading);
    // The format draws its own line above the row.
    return {box, style.font, [&table, box, row, own = style](QPainter& painter) {
                paintCell(painter, {QPointF(0, -1), box + QSizeF(0, 1)}, table, row, table.curves->column, own.theme,
                          own.font);
            }};
}

std::vector<std::pair<std::string, TextLook>> adviceLines(const TrialVerdict& verdict) {
    const Tone tone = verdict.overall.tone;
    std::vector<std::pair<std::string, TextLook>> lines{
        {symbolOf(verdict.guidance).toStdString() + "  " + verdict.overall.headline,
         {1.6, tone == Tone::Neutral ? Tone::Muted : tone, true}}};
    for (const std::string& conflict : verdict.conflicts)
        lines.emplace_back("▲ " + conflict, TextLook{1, Tone::Harm, true});
    for (const auto& [line, own] : linesOf(verdict))
        lines.emplace_back(line, TextLook{1, own});
    return lines;
}

} // namespace midcourse
