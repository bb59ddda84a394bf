#pragma once

#include "ui/figures/plot_frame.h"

#include <QPixmap>
#include <QWidget>

#include <functional>

namespace midcourse {

/// A figure on screen, with values on hover and region cuts that can be dragged.
class FigureView : public QWidget {
public:
    explicit FigureView(QWidget* parent = nullptr);

    void setFigure(const Figure& figure);
    /// Where the plot was last painted.
    const PlotFrame& frame() const { return frame_; }
    /// Empty if nothing is there.
    QString tipAt(QPointF position) const;

    /// Called with the cut's index and its new value as shown. Cuts can be dragged only if it is set.
    std::function<void(std::size_t, double)> onCutDragged;

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    std::optional<std::size_t> cutAt(QPointF position) const;

    Figure figure_;
    PlotFrame frame_;
    QPixmap painted_;
    std::optional<std::size_t> dragged_;
};

} // namespace midcourse
