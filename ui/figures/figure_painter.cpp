#include "ui/figures/figure_painter.h"

#include "ui/figures/chart_layer.h"
#include "ui/figures/flow_painter.h"
#include "ui/figures/label_places.h"

#include <QFontMetricsF>
#include <QPainter>

#include <span>

namespace midcourse {
namespace {

struct LegendEntry {
    QString text;
    Tone tone;
    std::optional<Stroke> stroke; ///< a swatch if absent
    double strength = 1;
};

class FigurePainter {
public:
    FigurePainter(QPainter& painter, const QRectF& box, const Figure& figure, const FigureStyle& style)
        : painter_(painter), box_(box), figure_(figure), style_(style), unit_(style.unit()),
          font_(scaledFont(style.font, 0.93)), metrics_(font_), line_(metrics_.height()),
          frame_{box, figure.x, figure.y} {}

    PlotFrame paint() {
        painter_.save();
        painter_.setRenderHint(QPainter::Antialiasing);
        painter_.setFont(font_);
        layOut();
        if (!figure_.boxes.empty()) {
            paintFlow(painter_, box_, figure_.boxes, style_);
        } else if (frame_.hasRoom()) {
            heatmap();
            paintCurves(painter_, figure_, frame_, style_);
            painter_.setFont(font_);
            guidelines();
            axes();
            for (const Series& series : figure_.series)
                marks(series);
            labels();
            rows();
            columns();
            legend();
            headlines();
        }
        painter_.restore();
        return frame_;
    }

private:
    double widthOf(const QString& text) const { return metrics_.horizontalAdvance(text); }
    double widthOf(const LegendEntry& entry) const { return widthOf(entry.text) + (entry.stroke ? 44 : 30) * unit_; }

    void text(const QRectF& rect, Qt::Alignment alignment, const QString& text, Tone tone) {
        painter_.setPen(style_.theme.of(tone));
        const QString fitted = QFontMetricsF(painter_.font()).elidedText(text, Qt::ElideRight, rect.width() + 2);
        painter_.drawText(rect, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine | Qt::TextDontClip,
                          fitted);
    }

    /// One line, or two if it is too long for one. What is then cut is from the middle, since units come last.
    QStringList linesOf(const std::string& words, double width) const {
        const QString whole = qt(words);
        if (widthOf(whole) <= width + 2)
            return whole.isEmpty() ? QStringList() : QStringList{whole};
        qsizetype split = -1;
        for (qsizetype space = whole.indexOf(' '); space > 0 && widthOf(whole.first(space)) <= width;
             space = whole.indexOf(' ', space + 1))
            if (split < 0 || widthOf(whole.sliced(split + 1)) > std::min(width, widthOf(whole.first(space))))
                split = space;
        QStringList lines = split < 0 ? QStringList{whole} : QStringList{whole.first(split), whole.sliced(split + 1)};
        lines.back() = metrics_.elidedText(lines.back(), Qt::ElideMiddle, width);
        return lines;
    }

    /// Downwards from the top of `rect`.
    void lines(QRectF rect, Qt::Alignment alignment, const QStringList& all) {
        for (const QString& each : all) {
            text({rect.left(), rect.top(), rect.width(), line_}, alignment, each, Tone::Muted);
            rect.translate(0, line_);
        }
    }

    double widthOf(const QStringList& all) const {
        double widest = 0;
        for (const QString& each : all)
            widest = std::max(widest, widthOf(each));
        return widest;
    }

    double belowAxis() const { return (1.35 + xTitle_.size()) * line_; }
    double legendHeight() const { return legendRows_.empty() ? 0 : (legendRows_.size() + 0.25) * line_; }

    void layOut() {
        for (const Series& series : figure_.series)
            if (series.inLegend)
                legend_.push_back({qt(series.name), series.tone,
                                   series.kind == Series::Kind::Line ? std::optional(series.stroke) : std::nullopt,
                                   series.strength});
        for (const auto& [tone, meaning] :
             figure_.heatmap ? figure_.heatmap->meanings : std::vector<std::pair<Tone, std::string>>{})
            legend_.push_back({qt(meaning), tone, std::nullopt});
        double used = infinity;
        for (std::size_t i = 0; i < legend_.size(); ++i) {
            if (used + widthOf(legend_[i]) > box_.width() + 14 * unit_) {
                legendRows_.push_back(i);
                used = 0;
            }
            used += widthOf(legend_[i]);
        }
        QRectF& area = frame_.area;
        legendTop_ = figure_.legendAbove ? box_.top() : box_.bottom() - legendRows_.size() * line_;
        if (figure_.legendAbove)
            box_.setTop(box_.top() + legendHeight());
        else
            box_.setBottom(box_.bottom() - legendHeight());
        xTitle_ = linesOf(figure_.x.title, box_.width());
        yTitle_ = linesOf(figure_.y.title, box_.height());
        area.setTop(box_.top() + (figure_.headlines.empty() ? 0.6 : 2.9) * line_ +
                    (figure_.columns.empty() ? 0 : 0.6 * line_));
        area.setBottom(box_.bottom() - belowAxis() - rowsHeight());
        const auto ticks = ticksOf(figure_.y, area.height() / (1.9 * line_));
        const bool roomToWrap = area.height() >= 2.1 * line_ * ticks.size();
        for (const auto& [value, label] : ticks) {
            const double most = (roomToWrap ? 0.3 : 0.4) * box_.width();
            yTicks_.emplace_back(value, roomToWrap
                                            ? linesOf(label, most)
                                            : QStringList{metrics_.elidedText(qt(label), Qt::ElideMiddle, most)});
            tickWidth_ = std::max(tickWidth_, widthOf(yTicks_.back().second));
        }
        const double titleWidth = yTitle_.isEmpty() ? 0 : (yTitle_.size() + 0.3) * line_;
        area.setLeft(box_.left() +
                     (figure_.y.hidden ? std::max(line_, titleWidth) : tickWidth_ + 8 * unit_ + titleWidth));
        // A row's first entry may be centred on the plot's edge.
        for (const Margin& row : figure_.rows)
            area.setLeft(std::max(area.left(),
                                  box_.left() + std::min(widthOf(qt(row.heading)), 0.3 * box_.width()) + overhang()));
        area.setRight(box_.right() - line_);
        for (const Margin& column : figure_.columns)
            area.setRight(area.right() - widthOf(column));
    }

    double overhang() const { return 2 * line_; }
    double rowsHeight() const { return figure_.rows.empty() ? 0 : (figure_.rows.size() + 0.2) * line_; }
    double naturalWidthOf(const Margin& column) const {
        double widest = widthOf(qt(column.heading));
        for (const auto& entry : column.entries)
            widest = std::max(widest, widthOf(qt(entry.second)));
        return widest + line_;
    }

    /// The columns' text shrinks before it is cut, since half an interval is worse than a small one.
    double columnScale() const {
        double total = 0;
        for (const Margin& column : figure_.columns)
            total += naturalWidthOf(column);
        return std::min(1.0, 0.58 * box_.width() / total);
    }
    double widthOf(const Margin& column) const { return naturalWidthOf(column) * columnScale(); }

    void rows() {
        double y = frame_.area.bottom() + belowAxis() + 0.1 * line_;
        for (const Margin& row : figure_.rows) {
            text({box_.left(), y, frame_.area.left() - overhang() - box_.left(), line_}, Qt::AlignLeft, qt(row.heading),
                 row.tone);
            for (const auto& [value, entry] : row.entries)
                text({frame_.place({value, 0}).x() - 3 * line_, y, 6 * line_, line_}, Qt::AlignHCenter, qt(entry),
                     row.tone);
            y += line_;
        }
    }

    void columns() {
        if (figure_.columns.empty())
            return;
        painter_.setFont(scaledFont(font_, std::max(columnScale(), 0.7)));
        double x = frame_.area.right() + line_;
        for (const Margin& column : figure_.columns) {
            const double width = widthOf(column);
            const auto write = [&](double y, const std::string& entry, Tone tone) {
                text({x, y - line_ / 2, width, line_}, Qt::AlignRight, qt(entry), tone);
            };
            write(frame_.area.top() - 0.6 * line_, column.heading, Tone::Muted);
            for (const auto& [value, entry] : column.entries)
                write(frame_.place({0, value}).y(), entry, column.tone);
            x += width;
        }
        painter_.setFont(font_);
    }

    void heatmap() {
        if (!figure_.heatmap || figure_.heatmap->cells.empty())
            return;
        const auto& [columns, cells, meanings] = *figure_.heatmap;
        const int rows = static_cast<int>(cells.size()) / columns;
        QImage image(columns, rows, QImage::Format_RGB32);
        for (int i = 0; i < rows * columns; ++i)
            image.setPixel(i % columns, rows - 1 - i / columns,
                           style_.theme.wash(cells[i].tone, cells[i].strength).rgb());
        // Viewers of SVG and PDF smooth a small image into a blur.
        const auto enlarged = [](int count) { return count * std::max(1, 480 / count); };
        painter_.drawImage(frame_.area, image.scaled(enlarged(columns), enlarged(rows)));
    }

    void guidelines() {
        const QRectF& area = frame_.area;
        for (const Guideline& guide : figure_.guidelines) {
            if (!(guide.vertical ? figure_.x : figure_.y).range.contains(guide.value))
                continue;
            painter_.setPen(style_.pen(guide.tone, guide.stroke, 0.55));
            const QPointF at = frame_.place({guide.value, guide.value});
            painter_.drawLine(guide.vertical ? QLineF(at.x(), area.top(), at.x(), area.bottom())
                                             : QLineF(area.left(), at.y(), area.right(), at.y()));
        }
    }

    void axes() {
        const QRectF& area = frame_.area;
        const QPen pen(style_.theme.wash(Tone::Muted, 0.6), unit_);
        const double tick = 4 * unit_;
        const auto rough = ticksOf(figure_.x, 6);
        const double labelWidth =
            rough.empty() ? 0 : std::max(widthOf(qt(rough.front().second)), widthOf(qt(rough.back().second)));
        for (const auto& [value, label] : ticksOf(figure_.x, area.width() / (labelWidth + 32 * unit_))) {
            const double x = frame_.place({value, 0}).x();
            const double width = widthOf(qt(label));
            painter_.setPen(pen);
            painter_.drawLine(QLineF(x, area.bottom(), x, area.bottom() + tick));
            text({std::clamp(x - width / 2, box_.left(), std::max(box_.right() - width, box_.left())),
                  area.bottom() + tick, width, line_},
                 Qt::AlignHCenter, qt(label), Tone::Muted);
        }
        for (const auto& [value, label] : yTicks_) {
            const double y = frame_.place({0, value}).y();
            painter_.setPen(pen);
            painter_.drawLine(QLineF(area.left() - tick, y, area.left(), y));
            lines({area.left() - tickWidth_ - 7 * unit_, y - label.size() * line_ / 2, tickWidth_, 0}, Qt::AlignRight,
                  label);
        }
        painter_.setPen(pen);
        painter_.drawLine(area.bottomLeft(), area.bottomRight());
        if (!figure_.y.hidden || !yTitle_.isEmpty())
            painter_.drawLine(area.topLeft(), area.bottomLeft());
        const QRectF across = widthOf(xTitle_) < area.width() ? area : box_;
        lines({across.left(), area.bottom() + 1.35 * line_, across.width(), 0}, Qt::AlignHCenter, xTitle_);
        const QRectF up = widthOf(yTitle_) < area.height() ? area : box_;
        painter_.save();
        painter_.translate(box_.left(), up.bottom());
        painter_.rotate(-90);
        lines({0, 0, up.height(), 0}, Qt::AlignHCenter, yTitle_);
        painter_.restore();
    }

    QColor swatchOf(const LegendEntry& entry) const {
        if (!figure_.heatmap)
            return entry.strength < 1 ? style_.theme.wash(entry.tone, entry.strength) : fillOf(entry.tone);
        return style_.theme.wash(entry.tone, entry.tone == Tone::Neutral ? 0.22 : 0.55);
    }

    QColor fillOf(Tone tone) const { return style_.theme.wash(tone, tone == Tone::Neutral ? 0.55 : 1); }

    void block(const Series& series, std::size_t i) {
        constexpr double strongFill = 0.62;
        const QRectF rect = QRectF(frame_.place(series.lower[i]), frame_.place(series.points[i])).normalized();
        painter_.setPen(QPen(style_.theme.card, rect.width() > 3 * unit_ ? unit_ : 0.2 * unit_));
        painter_.setBrush(style_.theme.wash(series.tone, series.strength));
        painter_.drawRect(rect);
        if (i >= series.captions.size() || widthOf(qt(series.captions[i])) + 3 * unit_ > rect.width())
            return;
        painter_.setPen(series.strength > strongFill ? style_.theme.card : style_.theme.of(Tone::Plain));
        painter_.drawText(rect, Qt::AlignCenter | Qt::TextSingleLine | Qt::TextDontClip, qt(series.captions[i]));
    }

    void marks(const Series& series) {
        const auto& points = series.points;
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(fillOf(series.tone));
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (series.kind == Series::Kind::Bars) {
                const QRectF bar(
                    frame_.place({points[i].x - series.width / 2, points[i].y}),
                    frame_.place({points[i].x + series.width / 2, series.lower.empty() ? 0 : series.lower[i].y}));
                if (std::abs(bar.height()) > 0.05)
                    painter_.drawRect(bar.normalized());
            } else if (series.kind == Series::Kind::Markers) {
                painter_.drawEllipse(frame_.place(points[i]), 4.2 * series.width * unit_, 4.2 * series.width * unit_);
            } else if (series.kind == Series::Kind::Blocks) {
                block(series, i);
            } else if (series.kind == Series::Kind::Ticks) {
                const QPointF reach(0, 3.5 * unit_);
                painter_.setPen(style_.pen(series.tone, Stroke::Solid, 0.5));
                painter_.drawLine(frame_.place(points[i]) - reach, frame_.place(points[i]) + reach);
            } else if (series.kind == Series::Kind::Segments && i % 2 == 1) {
                painter_.setPen(style_.pen(series.tone, Stroke::Solid, 3.4 * series.width));
                painter_.drawLine(frame_.place(points[i - 1]), frame_.place(points[i]));
            }
        }
    }

    void labels() {
        if (figure_.labels.empty())
            return;
        LabelPlaces places(figure_, frame_, line_, unit_);
        for (const Label& label : figure_.labels) {
            const QString words = qt(label.text);
            const QRectF rect = places.take(label, widthOf(words));
            QColor halo = style_.theme.card;
            halo.setAlphaF(0.72F);
            painter_.setPen(Qt::NoPen);
            painter_.setBrush(halo);
            painter_.drawRoundedRect(rect.adjusted(-2 * unit_, 0, 2 * unit_, 0), 3 * unit_, 3 * unit_);
            text(rect, Qt::AlignHCenter, words, label.tone);
        }
    }

    void legend() {
        for (std::size_t row = 0; row < legendRows_.size(); ++row) {
            const std::span entries(legend_.begin() + legendRows_[row], row + 1 < legendRows_.size()
                                                                            ? legend_.begin() + legendRows_[row + 1]
                                                                            : legend_.end());
            double total = -14 * unit_;
            for (const LegendEntry& entry : entries)
                total += widthOf(entry);
            double x = std::max(box_.center().x() - total / 2, box_.left());
            const double y = legendTop_ + (row + 0.5) * line_;
            for (const LegendEntry& entry : entries) {
                painter_.setPen(style_.pen(entry.tone, entry.stroke.value_or(Stroke::Solid), 0.9));
                if (entry.stroke)
                    painter_.drawLine(QLineF(x, y, x + 25 * unit_, y));
                else
                    painter_.fillRect(QRectF(x, y - 5.5 * unit_, 11 * unit_, 11 * unit_), swatchOf(entry));
                const double start = x + (entry.stroke ? 30 : 16) * unit_;
                text({start, y - line_ / 2, box_.right() - start, line_}, Qt::AlignLeft, entry.text, Tone::Muted);
                x += widthOf(entry);
            }
        }
    }

    void headlines() {
        std::vector<Headline> all = figure_.headlines;
        std::ranges::stable_sort(all, {}, &Headline::x);
        const QFont large = scaledFont(style_.font, all.size() > 5 ? 1.1 : 1.5, true);
        std::vector<Range> slotsTaken;
        double total = 0;
        for (const Headline& headline : all) {
            const double width =
                std::max(widthOf(qt(headline.caption)), QFontMetricsF(large).horizontalAdvance(qt(headline.value))) +
                14 * unit_;
            const double centre = frame_.place({headline.x, 0}).x();
            slotsTaken.push_back({centre - width / 2, centre + width / 2});
            total += width;
        }
        // Each is pushed clear of its left neighbour, and then back inside the figure.
        const double squeeze = std::min(1.0, box_.width() / total);
        double edge = box_.left();
        for (Range& slot : slotsTaken) {
            slot = {std::max(slot.low, edge), std::max(slot.low, edge) + slot.width() * squeeze};
            edge = slot.high;
        }
        edge = box_.right();
        for (std::size_t i = all.size(); i-- > 0;) {
            const QRectF rect(std::min(slotsTaken[i].high, edge) - slotsTaken[i].width(), box_.top(),
                              slotsTaken[i].width(), 1.6 * line_);
            edge = rect.left();
            painter_.setFont(large);
            text(rect, Qt::AlignHCenter, qt(all[i].value), all[i].tone == Tone::Neutral ? Tone::Muted : all[i].tone);
            painter_.setFont(font_);
            text({rect.left(), rect.bottom(), rect.width(), line_}, Qt::AlignHCenter, qt(all[i].caption), Tone::Muted);
        }
    }

    QPainter& painter_;
    QRectF box_;
    const Figure& figure_;
    const FigureStyle& style_;
    double unit_;
    QFont font_;
    QFontMetricsF metrics_;
    double line_;
    PlotFrame frame_;
    std::vector<LegendEntry> legend_;
    std::vector<std::size_t> legendRows_; ///< the first entry of each row
    double legendTop_ = 0;
    QStringList xTitle_;
    QStringList yTitle_;
    std::vector<std::pair<double, QStringList>> yTicks_;
    double tickWidth_ = 0;
};

} // namespace

PlotFrame paintFigure(QPainter& painter, const QRectF& box, const Figure& figure, const FigureStyle& style) {
    return FigurePainter(painter, box, figure, style).paint();
}

PlotFrame paintTitledFigure(QPainter& painter, QRectF box, const Section& section, const FigureStyle& style) {
    for (const bool title : {true, false}) {
        const QString text = qt(title ? section.title : section.subtitle);
        if (text.isEmpty())
            continue;
        QRectF used;
        painter.setFont(scaledFont(style.font, title ? 1.15 : 0.93, title));
        painter.setPen(style.theme.of(title ? Tone::Plain : Tone::Muted));
        painter.drawText(box, Qt::TextWordWrap | Qt::TextDontClip, text, &used);
        box.setTop(used.bottom() + 3 * style.unit());
    }
    return paintFigure(painter, box.adjusted(0, 3 * style.unit(), 0, 0), *section.figure, style);
}

} // namespace midcourse
