#pragma once

#include "core/report/section.h"

#include <QTableView>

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

protected:
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Cells;

    void fit();

    Cells* cells_;
    int naturalWidth_ = 0;
    int height_ = 0;
    int leastHeight_ = 420;
};

} // namespace midcourse
