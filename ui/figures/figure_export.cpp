#include "ui/figures/figure_export.h"

#include "core/files/disk.h"
#include "core/report/figures/edited_figure.h"
#include "core/report/figures/figure_csv.h"
#include "ui/figures/drawing.h"
#include "ui/figures/figure_painter.h"

#include <QApplication>
#include <QBuffer>
#include <QFileInfo>
#include <QFontDatabase>
#include <QImageWriter>
#include <QPainter>
#include <QPdfWriter>

namespace midcourse {
namespace {

constexpr double layoutDots = 96;
constexpr double millimetresPerInch = 25.4;

QSizeF millimetresOf(const FigureFormat& format) {
    return {format.wide(), format.high()};
}

Drawing drawingOf(const Section& section, const FigureFormat& format) {
    std::vector<Problem> problems;
    checkFigureFormat(format, Checker(problems));
    (Checker(problems) / "font")
        .that(format.font.empty() || QFontDatabase::hasFamily(qt(format.font)), "is not installed on this computer",
              format.font);
    if (!problems.empty())
        throw Refusal(std::move(problems));

    // Fonts come in whole pixels, so the figure is laid out with one of these and scaled to the points wanted.
    constexpr int fontPixels = 14;
    constexpr double axisPixels = 13;
    QFont font = format.font.empty() ? QApplication::font() : QFont(qt(format.font));
    font.setPixelSize(fontPixels);
    font.setHintingPreference(QFont::PreferNoHinting);
    const double scale =
        format.points.value_or(std::clamp(format.wide() / 20, 6.0, 14.0)) * layoutDots / 72 / axisPixels;
    const QSizeF size = millimetresOf(format) * layoutDots / millimetresPerInch;
    return {size, font, [&, size, scale, style = FigureStyle{Theme::paper(format.grey), font}](QPainter& painter) {
                painter.fillRect(QRectF({}, size), Qt::white);
                painter.scale(scale, scale);
                const QRectF box = QRectF({}, size / scale).adjusted(8, 6, -6, -6);
                const PlotFrame frame = format.untitled ? paintFigure(painter, box, *section.figure, style)
                                                        : paintTitledFigure(painter, box, section, style);
                if (!frame.hasRoom())
                    throw Refusal("the figure", "", "has no room for its plot: make it larger, or its text smaller");
            }};
}

QByteArray figurePdf(const Section& section, const FigureFormat& format) {
    const Drawing drawing = drawingOf(section, format);
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setResolution(static_cast<int>(layoutDots));
    writer.setPageSize(QPageSize(millimetresOf(format), QPageSize::Millimeter, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    writer.setTitle(qt(section.title));
    writer.setCreator("Midcourse");
    QPainter painter(&writer);
    drawing.paint(painter);
    painter.end();
    return buffer.data();
}

QByteArray figureRaster(const Section& section, const FigureFormat& format, const QByteArray& kind) {
    constexpr int lzw = 1;
    QBuffer buffer;
    QImageWriter writer(&buffer, kind);
    if (kind != "png")
        writer.setCompression(lzw);
    if (!writer.write(figureImage(section, format)))
        throw Refusal("the image", "", "could not be made: " + writer.errorString().toStdString());
    return buffer.data();
}

} // namespace

QImage figureImage(const Section& section, const FigureFormat& format) {
    const Drawing drawing = drawingOf(section, format);
    const double scale = format.dots() / layoutDots;
    if (drawing.size.width() * drawing.size.height() * scale * scale > 1e8)
        throw Refusal("dpi", std::to_string(format.dots()), "at this size the image would pass 100 million pixels");
    QImage image = drawing.image(scale);
    const int dotsPerMetre = static_cast<int>(std::lround(format.dots() * 1000 / millimetresPerInch));
    image.setDotsPerMeterX(dotsPerMetre);
    image.setDotsPerMeterY(dotsPerMetre);
    return image;
}

QByteArray figureSvg(const Section& section, const FigureFormat& format) {
    return drawingOf(section, format).svg();
}

void exportFigure(const Section& section, const FigureFormat& format, const QString& path) {
    const QString ending = QFileInfo(path).suffix().toLower();
    if (QStringList{"png", "tif", "tiff"}.contains(ending))
        writeFile(path, figureRaster(section, format, ending.toUtf8()));
    else if (ending == "svg" || ending == "pdf")
        writeFile(path, ending == "svg" ? figureSvg(section, format) : figurePdf(section, format));
    else if (ending == "csv")
        writeFile(path, figureCsv(*section.figure));
    else
        throw Refusal("the output file", path.toStdString(), "must end in .svg, .pdf, .png, .tiff or .csv");
}

QStringList exportAllFigures(const std::vector<Section>& sections, const FigureChoices& choices, const QString& path) {
    const QFileInfo pattern(path);
    QStringList written;
    for (const Section& section : sections) {
        const QString number = QString::number(written.size() + 1).rightJustified(2, '0');
        written.append(pattern.path() + "/" + pattern.completeBaseName() + "-" + number +
                       (section.id.empty() ? "" : "-" + qt(section.id)) + "." + pattern.suffix());
        exportFigure(edited(section, editFor(section, choices)), choices.format, written.back());
    }
    return written;
}

} // namespace midcourse
