#pragma once

#include "ui/theme.h"

#include <QPen>
#include <QRectF>

namespace midcourse {

struct FigureStyle {
    Theme theme;
    QFont font; ///< sized in pixels, so that every device lays text out alike

    double unit() const { return font.pixelSize() / 13.0; }
    QPen pen(Tone tone, Stroke stroke, double weight) const;
};

/// Where a figure's plot lies, and how its values map there.
struct PlotFrame {
    QRectF area;
    Axis x;
    Axis y;

    bool hasRoom() const { return area.width() > 10 && area.height() > 10; }
    /// From 0 to 1 along the axis.
    static double fraction(const Axis& axis, double value);
    static double valueAt(const Axis& axis, double fraction);
    /// Points outside the plot are brought to its edge, because SVG ignores clipping.
    QPointF place(Point point) const;
    Point valueAt(QPointF position) const;
};

/// Round values along an axis, about `room` of them, with their labels.
std::vector<std::pair<double, std::string>> ticksOf(const Axis& axis, double room);

} // namespace midcourse
