#pragma once

#include "core/report/meeting/slides.h"
#include "ui/figures/plot_frame.h"
#include "ui/reports/pages.h"

namespace midcourse {

/// Fills `area`, of any size. `hint` stands beside the slide's number.
void paintSlide(QPainter& painter, const QRectF& area, const Slides& slides, std::size_t index,
                const FigureStyle& style, const QString& hint = {});

class SlidePages final : public Pages {
public:
    SlidePages(Slides slides, bool grey) : slides_(std::move(slides)), grey_(grey) {}

    int count() const override { return static_cast<int>(slides_.slides.size()); }
    QSizeF size() const override { return {1280, 720}; }
    QString title() const override { return qt(slides_.caption); }
    void paint(QPainter& painter, int page) const override;

private:
    Slides slides_;
    bool grey_;
};

} // namespace midcourse
