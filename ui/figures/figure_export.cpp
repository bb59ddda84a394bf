#include "ui/figures/figure_export.h"

#include "core/files/disk.h"
#include "core/trial/problem.h"
#include "ui/figures/drawing.h"
#include "ui/figures/figure_painter.h"

#include <QApplication>
#include <QBuffer>
#include <QFileInfo>
#include <QPainter>
#include <QPdfWriter>

namespace midcourse {
namespace {

constexpr double layoutDots = 96;
constexpr double millimetresPerInch = 25.4;

void checkOptions(const ExportOptions& options) {
    for (const auto& [name, value] :
         {std::pair{"width", options.millimetres.width()}, std::pair{"height", options.millimetres.height()}})
        if (!Range{40, 500}.contains(value))
            throw Refusal(name, exactText(value), "must be from 40 to 500 mm");
    if (options.dotsPerInch < 30 || options.dotsPerInch > 1200)
        throw Refusal("dpi", std::to_string(options.dotsPerInch), "must be from 30 to 1,200");
}

Drawing drawingOf(const Section& section, const ExportOptions& options) {
    checkOptions(options);
    return {layoutSize(options), paperStyle(options).font, [&](QPainter& painter) {
                const QRectF page({}, layoutSize(options));
                painter.fillRect(page, Qt::white);
                const QRectF box = page.adjusted(8, 6, -6, -6);
                if (options.titled)
                    paintTitledFigure(painter, box, section, paperStyle(options));
                else
                    paintFigure(painter, box, *section.figure, paperStyle(options));
            }};
}

QByteArray figurePdf(const Section& section, const ExportOptions& options) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setResolution(static_cast<int>(layoutDots));
    writer.setPageSize(QPageSize(options.millimetres, QPageSize::Millimeter, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    writer.setTitle(qt(section.title));
    writer.setCreator("Midcourse");
    QPainter painter(&writer);
    drawingOf(section, options).paint(painter);
    painter.end();
    return buffer.data();
}

} // namespace

QSizeF layoutSize(const ExportOptions& options) {
    return options.millimetres * layoutDots / millimetresPerInch;
}

FigureStyle paperStyle(const ExportOptions& options) {
    QFont font = QApplication::font();
    font.setPixelSize(std::clamp(static_cast<int>(layoutSize(options).width() / 52), 9, 20));
    font.setHintingPreference(QFont::PreferNoHinting);
    return {Theme::paper(options.grey), font};
}

QImage figureImage(const Section& section, const ExportOptions& options) {
    checkOptions(options);
    const double scale = options.dotsPerInch / layoutDots;
    const QSize pixels = (layoutSize(options) * scale).toSize();
    if (1.0 * pixels.width() * pixels.height() > 1e8)
        throw Refusal("dpi", std::to_string(options.dotsPerInch),
                      "at this size the image would pass 100 million pixels");
    QImage image = drawingOf(section, options).image(scale);
    const int dotsPerMetre = static_cast<int>(std::lround(options.dotsPerInch * 1000 / millimetresPerInch));
    image.setDotsPerMeterX(dotsPerMetre);
    image.setDotsPerMeterY(dotsPerMetre);
    return image;
}

QByteArray figureSvg(const Section& section, const ExportOptions& options) {
    return drawingOf(section, options).svg();
}

void exportFigure(const Section& section, const ExportOptions& options, const QString& path) {
    checkOptions(options);
    const QString ending = QFileInfo(path).suffix().toLower();
    if (ending == "png") {
        QBuffer buffer;
        figureImage(section, options).save(&buffer, "PNG");
        writeFile(path, buffer.data());
    } else if (ending == "svg" || ending == "pdf") {
        writeFile(path, ending == "svg" ? figureSvg(section, options) : figurePdf(section, options));
    } else {
        throw Refusal("the output file", path.toStdString(), "must end in .svg, .pdf or .png");
    }
}

QStringList exportAllFigures(const std::vector<Section>& sections, const ExportOptions& options, const QString& path) {
    const QFileInfo pattern(path);
    QStringList written;
    for (const Section& section : sections) {
        const QString number = QString::number(written.size() + 1).rightJustified(2, '0');
        written.append(pattern.path() + "/" + pattern.completeBaseName() + "-" + number +
                       (section.id.empty() ? "" : "-" + qt(section.id)) + "." + pattern.suffix());
        exportFigure(section, options, written.back());
    }
    return written;
}

} // namespace midcourse
