#pragma once

#include "ui/figures/plot_frame.h"

class QPainter;

namespace midcourse {

/// Boxes and arrows that fill the rectangle. Text shrinks to fit its box.
void paintFlow(QPainter& painter, const QRectF& area, const std::vector<FlowBox>& boxes, const FigureStyle& style);

} // namespace midcourse
