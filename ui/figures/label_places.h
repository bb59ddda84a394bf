#pragma once

#include "ui/figures/plot_frame.h"

#include <QLineF>

namespace midcourse {

/// Finds each label of a figure a place near its point: clear of the others, and if it can be of lines and markers too.
class LabelPlaces {
public:
    LabelPlaces(const Figure& figure, const PlotFrame& frame, double lineHeight, double unit);

    QRectF take(const Label& label, double width);

private:
    QRectF inside(QRectF rect) const;
    QRectF beside(Point at, Label::Place place, double width) const;
    /// For what a label would cover there, as the square of the lines of text that it is worth moving to avoid that.
    double costOf(const QRectF& rect, QPointF wanted, const std::vector<QLineF>& strokes) const;

    const PlotFrame& frame_;
    double line_;
    double unit_;
    QRectF room_;
    std::vector<QLineF> strokes_;
    std::vector<QRectF> markers_; ///< and whatever else a label may step over
    std::vector<QRectF> taken_;
};

} // namespace midcourse
