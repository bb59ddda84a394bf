#pragma once

#include "core/trial/figure_choices.h"
#include "ui/figures/plot_frame.h"

#include <QImage>

// A section must have a figure, with any edits made. A format past the limits is refused.
namespace midcourse {

QImage figureImage(const Section& section, const FigureFormat& format);
QByteArray figureSvg(const Section& section, const FigureFormat& format);
/// SVG, PDF, PNG, TIFF or the data as CSV, by the ending of `path`.
void exportFigure(const Section& section, const FigureFormat& format, const QString& path);

/// Each figure with its edits, to a file whose name is that of `path` with a number and the section's id. Gives those
/// paths.
QStringList exportAllFigures(const std::vector<Section>& sections, const FigureChoices& choices, const QString& path);

} // namespace midcourse
