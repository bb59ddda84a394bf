#include "ui/figures/flow_painter.h"

#include <QPainter>

namespace midcourse {
namespace {

void paintArrow(QPainter& painter, QPointF from, QPointF to, const FigureStyle& style) {
    const double head = 3.5 * style.unit();
    const double middle = (from.y() + to.y() - head) / 2;
    painter.setPen(style.pen(Tone::Muted, Stroke::Solid, 0.55));
    painter.drawPolyline(QPolygonF({from, {from.x(), middle}, {to.x(), middle}, to - QPointF(0, head)}));
    painter.setPen(Qt::NoPen);
    painter.setBrush(style.theme.of(Tone::Muted));
    painter.drawPolygon(QPolygonF({to, to + QPointF(head, -1.7 * head), to + QPointF(-head, -1.7 * head)}));
}

} // namespace

void paintFlow(QPainter& painter, const QRectF& area, const std::vector<FlowBox>& boxes, const FigureStyle& style) {
    const double line = (area.height() - 2) / boxes.back().down.high;
    const double padding = 6 * style.unit();
    const auto rectOf = [&](const FlowBox& box) {
        return QRectF(area.left() + box.across.low * area.width(), area.top() + 1 + box.down.low * line,
                      box.across.width() * area.width(), box.down.width() * line);
    };
    double scale = std::min(1.0, line / QFontMetricsF(style.font).height());
    for (const FlowBox& box : boxes) {
        const double room = rectOf(box).width() - 2 * padding;
        scale = std::min(scale,
                         room / QFontMetricsF(scaledFont(style.font, 1.05, true)).horizontalAdvance(qt(box.heading)));
    }
    scale = std::max(scale, 0.6);
    for (const FlowBox& box : boxes) {
        const QRectF rect = rectOf(box);
        if (box.from)
            paintArrow(painter, {rectOf(boxes[*box.from]).center().x(), rectOf(boxes[*box.from]).bottom()},
                       {rect.center().x(), rect.top()}, style);
        painter.setPen(style.pen(box.tone, Stroke::Solid, 0.55));
        painter.setBrush(style.theme.wash(box.tone, 0.06));
        painter.drawRoundedRect(rect, padding / 2, padding / 2);
        painter.setPen(style.theme.of(Tone::Plain));
        QRectF text(rect.left() + padding, rect.top() + 0.4 * line, rect.width() - 2 * padding, line);
        for (std::size_t i = 0; i <= box.lines.size(); ++i, text.translate(0, line)) {
            painter.setFont(scaledFont(style.font, i == 0 ? scale : 0.93 * scale, i == 0));
            painter.drawText(
                text, Qt::AlignCenter | Qt::TextSingleLine | Qt::TextDontClip,
                QFontMetricsF(painter.font())
                    .elidedText(qt(i == 0 ? box.heading : box.lines[i - 1]), Qt::ElideMiddle, text.width()));
        }
    }
}

} // namespace midcourse
