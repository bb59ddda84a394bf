#include "ui/widgets/page_preview.h"

#include "ui/theme.h"

#include <QPaintEvent>
#include <QPainter>

namespace midcourse {
namespace {

constexpr int gapOfPages = 12;

} // namespace

PagePreview::PagePreview() {
    setAccessibleName("Preview of the report");
}

void PagePreview::setPages(std::shared_ptr<const Pages> pages) {
    pages_ = std::move(pages);
    painted_.clear();
    setMinimumHeight(pageRect(pages_->count()).top());
    update();
}

// In steps, so that a scroll bar that comes or goes seldom changes it.
double PagePreview::scale() const {
    constexpr double steps = 20;
    return std::clamp(std::floor(steps * (width() - 2 * gapOfPages) / pages_->size().width()) / steps, 0.3, 1.0);
}

QRect PagePreview::pageRect(int page) const {
    const QSize size = (scale() * pages_->size()).toSize();
    return {QPoint(std::max((width() - size.width()) / 2, 0), page * (size.height() + gapOfPages)), size};
}

void PagePreview::resizeEvent(QResizeEvent* event) {
    if (pages_ && event->size().width() != event->oldSize().width())
        setPages(pages_);
}

void PagePreview::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    for (int page = 0; pages_ && page < pages_->count(); ++page) {
        if (!pageRect(page).intersects(event->rect()))
            continue;
        std::erase_if(painted_, [&](const auto& entry) { return std::abs(entry.first - page) > 3; });
        QPixmap& picture = painted_[page];
        if (picture.isNull()) {
            picture = QPixmap(pageRect(page).size() * devicePixelRatio());
            picture.setDevicePixelRatio(devicePixelRatio());
            picture.fill(Qt::white);
            QPainter onPage(&picture);
            onPage.scale(scale(), scale());
            pages_->paint(onPage, page);
        }
        painter.drawPixmap(pageRect(page).topLeft(), picture);
        painter.setPen(Theme::screen().border);
        painter.drawRect(pageRect(page));
    }
}

} // namespace midcourse
