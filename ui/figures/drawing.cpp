#include "ui/figures/drawing.h"

#include <QBuffer>
#include <QFontInfo>
#include <QPainter>
#include <QSvgGenerator>

namespace midcourse {

QImage Drawing::image(double scale) const {
    QImage image((size * scale).toSize(), QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    painter.scale(scale, scale);
    paint(painter);
    return image;
}

QByteArray Drawing::png(double scale) const {
    // Little compression, which takes most of the time.
    constexpr int quality = 80;
    QBuffer buffer;
    image(scale).save(&buffer, "PNG", quality);
    return buffer.data();
}

QByteArray Drawing::svg() const {
    constexpr int dots = 96;
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setResolution(dots);
    generator.setSize(size.toSize());
    generator.setViewBox(QRectF({}, size));
    // Some versions of Qt write the title without escaping it, so it holds no text of the user's.
    generator.setTitle("Midcourse figure");
    generator.setDescription({});
    QPainter painter(&generator);
    paint(painter);
    painter.end();
    QByteArray svg = buffer.data();
    // The font may be Qt's own "Sans Serif", or one that the reader lacks, and a browser would then draw serifs.
    svg.replace("font-family=\"" + font.family().toUtf8() + '"',
                "font-family=\"" + QFontInfo(font).family().toHtmlEscaped().toUtf8() + ", sans-serif\"");
    // XML has no way to write these characters.
    std::ranges::replace_if(svg, [](unsigned char byte) { return byte < 0x20 && byte != '\n'; }, ' ');
    return svg;
}

} // namespace midcourse
