#include "ui/widgets/flow.h"

#include <QWidget>

namespace midcourse {

Flow::Flow(const std::vector<QWidget*>& widgets) {
    setContentsMargins({});
    for (QWidget* widget : widgets)
        addWidget(widget);
}

void Flow::setGeometry(const QRect& rect) {
    QLayout::setGeometry(rect);
    arrange(rect, true);
}

int Flow::arrange(const QRect& rect, bool move) const {
    constexpr int gap = 6;
    int line = 0;
    for (const QLayoutItem* item : items_)
        line = std::max(line, item->sizeHint().height());
    QPoint at = rect.topLeft();
    for (QLayoutItem* item : items_) {
        if (item->isEmpty())
            continue;
        const QSize size = item->sizeHint().boundedTo({rect.width(), line});
        if (at.x() + size.width() > rect.left() + rect.width() && at.x() > rect.left())
            at = {rect.left(), at.y() + line + gap};
        if (move)
            item->setGeometry({at + QPoint(0, (line - size.height()) / 2), size});
        at.rx() += size.width() + gap;
    }
    return at.y() + line - rect.top();
}

} // namespace midcourse
