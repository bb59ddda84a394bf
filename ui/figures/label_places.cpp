#include "ui/figures/label_places.h"

namespace midcourse {
namespace {

bool cross(const QLineF& first, const QLineF& second) {
    return first.intersects(second) == QLineF::BoundedIntersection;
}

bool nears(const QLineF& stroke, const QRectF& rect) {
    return QRectF(stroke.p1(), stroke.p2()).normalized().adjusted(-0.5, -0.5, 0.5, 0.5).intersects(rect);
}

bool runsThrough(const QLineF& stroke, const QRectF& rect) {
    return nears(stroke, rect) &&
           (rect.contains(stroke.p1()) || rect.contains(stroke.p2()) ||
            cross(stroke, {rect.topLeft(), rect.bottomRight()}) || cross(stroke, {rect.topRight(), rect.bottomLeft()}));
}

/// In lines of text, nearest first.
const std::vector<QPointF>& nudges() {
    static const std::vector<QPointF> all = [] {
        std::vector<QPointF> steps;
        for (int across = -4; across <= 4; ++across)
            for (int down = -6; down <= 6; ++down)
                steps.emplace_back(across, down / 2.0);
        std::ranges::stable_sort(steps, {}, [](QPointF step) { return QPointF::dotProduct(step, step); });
        return steps;
    }();
    return all;
}

} // namespace

LabelPlaces::LabelPlaces(const Figure& figure, const PlotFrame& frame, double lineHeight, double unit)
    : frame_(frame), line_(lineHeight), unit_(unit),
      room_(frame.area.adjusted(3 * unit, -0.5 * lineHeight, 0, -2 * unit)) {
    for (const Series& series : figure.series)
        for (std::size_t i = 0; i < series.points.size() && !series.faint; ++i) {
            const QPointF at = frame.place(series.points[i]);
            const QPointF radius = QPointF(4.2, 4.2) * series.width * unit;
            if (series.kind == Series::Kind::Markers)
                markers_.emplace_back(at - radius, at + radius);
            else if (series.kind == Series::Kind::Segments && i % 2 == 1)
                markers_.push_back(QRectF(frame.place(series.points[i - 1]), at)
                                       .normalized()
                                       .adjusted(-3 * unit, -3 * unit, 3 * unit, 3 * unit));
            else if (series.kind == Series::Kind::Line && i > 0)
                strokes_.emplace_back(frame.place(series.points[i - 1]), at);
        }
    for (const Guideline& guide : figure.guidelines)
        if (guide.vertical)
            markers_.emplace_back(frame.place({guide.value, 0}).x() - unit, frame.area.top(), 2 * unit,
                                  frame.area.height());
}

QRectF LabelPlaces::inside(QRectF rect) const {
    rect.moveTo(std::max(std::min(rect.left(), room_.right() - rect.width()), room_.left()),
                std::max(std::min(rect.top(), room_.bottom() - line_), room_.top()));
    return rect;
}

bool LabelPlaces::isFree(const QRectF& rect) const {
    return std::ranges::none_of(taken_, [&](const QRectF& other) { return other.intersects(rect); });
}

QRectF LabelPlaces::take(const Label& label, double width) {
    QRectF wanted(0, 0, std::min(width, room_.width()), line_);
    const QPointF offset(wanted.width() / 2 + 9 * unit_, line_ / 2 + 6 * unit_);
    const std::array<QPointF, 5> shifts{{{-offset.x(), 0}, {offset.x(), 0}, {0, -offset.y()}, {0, offset.y()}, {}}};
    wanted.moveCenter(frame_.place(label.at) + shifts[static_cast<std::size_t>(label.place)]);

    std::vector<QLineF> near;
    const QRectF reach = inside(wanted).adjusted(-5 * line_, -4 * line_, 5 * line_, 4 * line_);
    std::ranges::copy_if(strokes_, std::back_inserter(near),
                         [&](const QLineF& stroke) { return nears(stroke, reach); });
    // A label that stepped over a boundary would name the wrong side of it.
    const auto isClear = [&](const QRectF& rect) {
        const QLineF step(inside(wanted).center(), rect.center());
        return std::ranges::none_of(markers_, [&](const QRectF& marker) { return marker.intersects(rect); }) &&
               std::ranges::none_of(
                   near, [&](const QLineF& stroke) { return runsThrough(stroke, rect) || cross(stroke, step); });
    };
    for (const QPointF nudge : nudges())
        if (const QRectF rect = inside(wanted.translated(nudge * line_)); isFree(rect) && isClear(rect))
            return taken_.emplace_back(rect);
    QRectF rect;
    for (int attempt = 0; attempt < 12 && (attempt == 0 || !isFree(rect)); ++attempt) {
        const int rowsAway = attempt % 2 == 1 ? -(attempt + 1) / 2 : attempt / 2;
        rect = inside(wanted.translated(0, rowsAway * (line_ + 1)));
    }
    return taken_.emplace_back(rect);
}

} // namespace midcourse
