#pragma once

#include "ui/figures/plot_frame.h"

class QPainter;

namespace midcourse {

/// The one paint path, for screen and export alike. Gives where the plot came to lie. A job may call it, while the
/// window's thread runs its events.
PlotFrame paintFigure(QPainter& painter, const QRectF& box, const Figure& figure, const FigureStyle& style);
/// A figure under its section's title.
PlotFrame paintTitledFigure(QPainter& painter, QRectF box, const Section& section, const FigureStyle& style);

} // namespace midcourse
