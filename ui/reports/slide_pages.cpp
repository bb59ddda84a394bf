#include "ui/reports/slide_pages.h"

#include "core/report/numbers.h"
#include "ui/figures/figure_painter.h"
#include "ui/figures/table_layout.h"

#include <QApplication>
#include <QPainter>

namespace midcourse {
namespace {

QFont sized(QFont font, double pixels, bool bold = false) {
    font.setPixelSize(std::max(static_cast<int>(pixels), 6));
    font.setBold(bold);
    return font;
}

/// Writes at the top of `box` and takes that room from it, in smaller type if it would need more than `share` of it.
void writeAtTop(QPainter& painter, QRectF& box, const std::string& text, QFont font, const QColor& colour,
                double share) {
    if (text.empty())
        return;
    const auto height = [&] { return QFontMetricsF(font).boundingRect(box, Qt::TextWordWrap, qt(text)).height(); };
    while (height() > share * box.height() && font.pixelSize() > 10)
        font.setPixelSize(font.pixelSize() - 1);
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawText(box, Qt::TextWordWrap, qt(text));
    box.setTop(box.top() + height() + 0.4 * font.pixelSize());
}

/// In the largest type at which it fits.
void paintFitted(QPainter& painter, const QRectF& box, const Table& table, FigureStyle style) {
    const double smallestUnwrapped = 0.7 * style.font.pixelSize();
    TableLayout layout;
    double height = 0;
    for (int pixels = style.font.pixelSize(); pixels >= 6; --pixels) {
        layout = TableLayout(table, style.font = sized(style.font, pixels), box.width());
        const bool densities = table.curves && table.curves->whiskers.empty();
        layout.line = std::clamp((box.height() - layout.heading) / static_cast<double>(table.rows.size()),
                                 densities ? 1.8 * pixels : layout.line, std::max(layout.line, 2.8 * pixels));
        height = layout.heading;
        for (std::size_t row = 0; row < table.rows.size(); ++row)
            height += layout.rowHeight(row);
        if (height <= box.height() + 1 && layout.width() <= box.width() &&
            (layout.rows.empty() || (!table.curves && pixels < smallestUnwrapped)))
            break;
    }
    QPointF at(box.left(), box.top() + std::max(box.height() - height, 0.0) / 3);
    paintRow(painter, at, table, std::nullopt, layout, style);
    at.ry() += layout.heading;
    for (std::size_t row = 0; row < table.rows.size(); at.ry() += layout.rowHeight(row++))
        paintRow(painter, at, table, row, layout, style);
}

void paintSection(QPainter& painter, QRectF box, const Section& section, double unit, bool shared,
                  const FigureStyle& style) {
    const QFont small = sized(style.font, 0.72 * unit);
    if (const std::string notes = listText(section.notes, " ", " "); !notes.empty()) {
        QRectF foot = box;
        foot.setTop(box.bottom() -
                    std::min(QFontMetricsF(small).boundingRect(box, Qt::TextWordWrap, qt(notes)).height(),
                             0.25 * box.height()));
        box.setBottom(foot.top() - 0.3 * unit);
        writeAtTop(painter, foot, notes, small, style.theme.of(Tone::Muted), 1.01);
    }
    if (section.figure)
        paintFigure(painter, box, *section.figure, {style.theme, sized(style.font, 0.98 * unit)});
    else if (section.table)
        paintFitted(painter, box, *section.table, {style.theme, sized(style.font, (shared ? 0.85 : 1.15) * unit)});
}

} // namespace

void paintSlide(QPainter& painter, const QRectF& area, const Slides& slides, std::size_t index,
                const FigureStyle& style, const QString& hint) {
    const auto& [theme, font] = style;
    const Slide& slide = slides.slides[index];
    const double unit = std::min(area.height() / 36, area.width() / 60);
    painter.fillRect(area, theme.card);
    QRectF box = area.adjusted(2.6 * unit, 1.2 * unit, -2.6 * unit, -0.7 * unit);
    painter.setFont(sized(font, 0.62 * unit));
    painter.setPen(theme.of(Tone::Muted));
    painter.drawText(box, Qt::AlignBottom,
                     QFontMetricsF(painter.font()).elidedText(qt(slides.caption), Qt::ElideMiddle, 0.65 * box.width()));
    painter.drawText(box, Qt::AlignBottom | Qt::AlignRight,
                     hint + QString("%1 of %2").arg(index + 1).arg(slides.slides.size()));
    painter.setFont(sized(font, 0.62 * unit, true));
    painter.setPen(theme.of(Tone::Harm));
    painter.drawText(area.adjusted(0, 0.35 * unit, -2.6 * unit, 0), Qt::AlignTop | Qt::AlignRight, qt(slides.mark));
    box.setBottom(box.bottom() - 1.4 * unit);

    writeAtTop(painter, box, slide.topic, sized(font, 0.95 * unit, true), theme.of(Tone::Muted), 0.06);
    writeAtTop(painter, box, slide.finding, sized(font, 1.8 * unit, true),
               theme.of(slide.tone == Tone::Neutral ? Tone::Plain : slide.tone), 0.15);
    writeAtTop(painter, box, slide.detail, sized(font, 1.02 * unit), theme.of(Tone::Plain), 0.2);
    for (std::size_t i = 0; i < slide.sections.size(); ++i) {
        const Section& section = slide.sections[i];
        QRectF own(box.topLeft() + QPointF(0, 0.3 * unit),
                   QSizeF(box.width(), box.height() / static_cast<double>(slide.sections.size() - i) - 0.3 * unit));
        box.setTop(own.bottom());
        if (slide.titled) {
            writeAtTop(painter, own, section.title, sized(font, 1.05 * unit, true), theme.of(Tone::Plain), 0.2);
            own.translate(0, -0.3 * unit);
            writeAtTop(painter, own, section.subtitle, sized(font, 0.78 * unit), theme.of(Tone::Muted), 0.2);
        }
        paintSection(painter, own, section, unit, slide.sections.size() > 1, style);
    }
}

void SlidePages::paint(QPainter& painter, int page) const {
    QFont font = QApplication::font();
    font.setHintingPreference(QFont::PreferNoHinting);
    paintSlide(painter, {{}, size()}, slides_, page, {Theme::paper(grey_), font});
}

} // namespace midcourse
