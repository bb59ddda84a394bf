#pragma once

#include <QFont>
#include <QImage>
#include <functional>

class QPainter;

namespace midcourse {

/// Something to paint on white, at 96 pixels to the inch.
struct Drawing {
    QSizeF size;
    QFont font;
    std::function<void(QPainter&)> paint;

    QImage image(double scale) const;
    QByteArray png(double scale) const;
    QByteArray svg() const;
};

} // namespace midcourse
