#pragma once

#include "ui/figures/figure_export.h"

class QWidget;

namespace midcourse {

/// Lets the user choose one of these figures, its format and its size, and save or copy it.
void exportFigures(QWidget* parent, const std::vector<Section>& sections);
/// As an image and as SVG, for whichever the receiving program prefers.
void copyFigure(const Section& section, const ExportOptions& options);

} // namespace midcourse
