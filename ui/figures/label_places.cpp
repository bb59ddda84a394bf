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
            for (int down = -12; down <= 12; ++down)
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

QRectF LabelPlaces::beside(Point at, Label::Place place, double width) const {
    QRectF rect(0, 0, std::min(width, room_.width()), line_);
    const QPointF offset(rect.width() / 2 + 9 * unit_, line_ / 2 + 6 * unit_);
    const std::array<QPointF, 5> shifts{{{-offset.x(), 0}, {offset.x(), 0}, {0, -offset.y()}, {0, offset.y()}, {}}};
    rect.moveCenter(frame_.place(at) + shifts[static_cast<std::size_t>(place)]);
    return rect;
}

double LabelPlaces::costOf(const QRectF& rect, QPointF wanted, const std::vector<QLineF>& strokes) const {
    constexpr double ofLine = 14;
    constexpr double ofWrongSide = 30;
    constexpr double ofMarker = 40;
    constexpr double ofLabel = 1000;
    const auto covered = [&](const std::vector<QRectF>& others, double margin) {
        return static_cast<double>(std::ranges::count_if(
            others, [&](const QRectF& other) { return other.adjusted(-margin, 0, margin, 0).intersects(rect); }));
    };
    // A label that stepped over a boundary would name the wrong side of it.
    const QLineF step(wanted, rect.center());
    const bool steps = std::ranges::any_of(strokes, [&](const QLineF& stroke) { return cross(stroke, step); });
    const bool struck = std::ranges::any_of(strokes, [&](const QLineF& stroke) { return runsThrough(stroke, rect); });
    return ofLabel * covered(taken_, 6 * unit_) + ofMarker * std::min(covered(markers_, 0), 3.0) +
           (steps ? ofWrongSide : 0) + (struck ? ofLine : 0);
}

QRectF LabelPlaces::take(const Label& label, double width) {
    constexpr double ofOtherSide = 3;
    std::vector<Label::Place> places{label.place};
    if (label.place == Label::Place::Left || label.place == Label::Place::Right)
        places.push_back(label.place == Label::Place::Left ? Label::Place::Right : Label::Place::Left);
    QRectF best;
    double least = infinity;
    for (const Label::Place place : places) {
        const QRectF wanted = beside(label.at, place, width);
        const QRectF reach = inside(wanted).adjusted(-5 * line_, -7 * line_, 5 * line_, 7 * line_);
        std::vector<QLineF> near;
        std::ranges::copy_if(strokes_, std::back_inserter(near),
                             [&](const QLineF& stroke) { return nears(stroke, reach); });
        for (const QPointF nudge : nudges()) {
            const double away = QPointF::dotProduct(nudge, nudge) + (place == label.place ? 0 : ofOtherSide);
            if (away >= least)
                break;
            const QRectF rect = inside(wanted.translated(nudge * line_));
            if (const double cost = away + costOf(rect, inside(wanted).center(), near); cost < least) {
                least = cost;
                best = rect;
            }
        }
    }
    return taken_.emplace_back(best);
}

} // namespace midcourse
