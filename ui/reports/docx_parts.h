#pragma once

#include "ui/reports/paper.h"

// The pieces of WordprocessingML (ECMA-376) that do not depend on a report's content.
namespace midcourse::docx {

/// Twentieths of a point.
inline int twips(double pixels) {
    return static_cast<int>(15 * pixels);
}
/// The size of a run, for this scale of the body's.
QString sizeOf(double scale);
QString colourOf(const Theme& theme, Tone tone);
QString styleId(Style style);

/// `properties` are those of the run. A line end becomes a break.
QString run(const std::string& text, const QString& properties = {});
QString paragraph(const QString& style, const QString& runs, const QString& properties = {});
/// A field that the word processor works out, such as PAGE.
QString field(const QString& instruction);
/// A picture whose parts have the relationships `png` and `svg` with this number.
QString picture(int number, int place, QSizeF size);

/// The whole file. `pictures` are pairs of a PNG and an SVG, numbered from 1.
QByteArray package(const Report& report, const Paper& paper, const QString& body,
                   const std::vector<std::pair<QByteArray, QByteArray>>& pictures);

} // namespace midcourse::docx
