#include "ui/reports/pages.h"

#include "core/numerics/job.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>

namespace midcourse {

QByteArray Pages::pdf() const {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setResolution(dots);
    writer.setPageSize(QPageSize(size() / dots, QPageSize::Inch));
    writer.setPageMargins({});
    writer.setTitle(title());
    writer.setCreator("Midcourse");
    QPainter painter(&writer);
    for (int page = 0; page < count(); ++page) {
        checkpoint();
        if (page > 0)
            writer.newPage();
        paint(painter, page);
    }
    painter.end();
    return buffer.data();
}

} // namespace midcourse
