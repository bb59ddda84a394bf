#pragma once

#include "ui/figures/plot_frame.h"

class QPainter;

namespace midcourse {

/// The one paint path, for screen and export alike. It must run on the window's thread. Gives where the plot came to
/// lie.
PlotFrame paintFigure(QPainter& painter, const QRectF& box, const Figure& figure, const FigureStyle& style);
/// A figure under its section's title.
void paintTitledFigure(QPainter& painter, QRectF box, const Section& section, const FigureStyle& style);

} // namespace midcourse
