#pragma once

#include "ui/figures/plot_frame.h"

#include <QImage>

namespace midcourse {

struct ExportOptions {
    QSizeF millimetres{170, 105};
    int dotsPerInch = 300; ///< for PNG and the clipboard
    bool grey = false;
    bool titled = true;
};

/// The size at 96 pixels to the inch, in which every export is laid out.
QSizeF layoutSize(const ExportOptions& options);
FigureStyle paperStyle(const ExportOptions& options);

// The section must have a figure. Sizes past the limits are refused.
QImage figureImage(const Section& section, const ExportOptions& options);
QByteArray figureSvg(const Section& section, const ExportOptions& options);
/// SVG, PDF or PNG, by the ending of `path`.
void exportFigure(const Section& section, const ExportOptions& options, const QString& path);

/// Each figure to a file whose name is that of `path` with a number and the section's id. Gives those paths.
QStringList exportAllFigures(const std::vector<Section>& sections, const ExportOptions& options, const QString& path);

} // namespace midcourse
