#pragma once

#include "core/report/section.h"

#include <QTableView>
#include <functional>

namespace midcourse {

/// A section's table. It fits its columns to its width, wrapping text, and scrolls only when it is long.
class TableView : public QTableView {
public:
    TableView();

    void setTable(const Table& table);
    const Table& table() const;
    /// The width at which nothing wraps.
    int naturalWidth() const { return naturalWidth_; }
    QSize sizeHint() const override { return {200, std::min(height_, 420)}; }
    QSize minimumSizeHint() const override { return {120, std::min(height_, leastHeight_)}; }
    /// Lets a table that is taller than this scroll.
    void setLeastHeight(int height) { leastHeight_ = height; }
    /// Makes each row lead somewhere, by a click or the Enter key.
    void onRowChosen(std::function<void(std::size_t)> choose, const QString& hint = "Choose a row to see it in depth.");
    /// Whether the mouse is on this row, where rows can be chosen.
    bool isPointedAt(int row) const;

protected:
    bool viewportEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Cells;

    void fit();
    void layOut();

    Cells* cells_;
    std::function<void(std::size_t)> choose_;
    int hovered_ = -1;
    int naturalWidth_ = 0;
    int height_ = 0;
    bool fitting_ = false;
    int leastHeight_ = 420;
};

} // namespace midcourse
