#pragma once

#include "ui/reports/pages.h"

#include <QWidget>
#include <map>
#include <memory>

namespace midcourse {

/// Pages, one beneath another, smaller if they would not fit. Only those in view are painted.
class PagePreview : public QWidget {
public:
    PagePreview();
    void setPages(std::shared_ptr<const Pages> pages);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    double scale() const;
    QRect pageRect(int page) const;

    std::shared_ptr<const Pages> pages_;
    std::map<int, QPixmap> painted_;
};

} // namespace midcourse
