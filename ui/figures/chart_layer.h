#pragma once

#include "ui/figures/plot_frame.h"

class QPainter;

namespace midcourse {

/// Draws a figure's areas and lines with Qt Charts. No other file uses that module.
void paintCurves(QPainter& painter, const Figure& figure, const PlotFrame& frame, const FigureStyle& style);

} // namespace midcourse
