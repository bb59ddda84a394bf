#pragma once

#include <QPageSize>

class QPainter;

namespace midcourse {

/// Pages at 96 pixels to the inch. A preview and a PDF both paint these.
class Pages {
public:
    static constexpr int dots = 96;

    virtual ~Pages() = default;
    virtual int count() const = 0;
    virtual QSizeF size() const = 0;
    virtual QString title() const = 0;
    virtual void paint(QPainter& painter, int page) const = 0;

    QByteArray pdf() const;
};

} // namespace midcourse
