#pragma once

#include "ui/figures/plot_frame.h"

class QPainter;

namespace midcourse {

/// How a table fits a width: on screen, on a page and on a slide alike.
struct TableLayout {
    TableLayout() = default;
    /// Unless `everyRow`, a long table is sized from a sample of its rows and does not wrap, so that it stays quick.
    TableLayout(const Table& table, const QFont& font, double width, bool everyRow = true);

    double width() const;
    double rowHeight(std::size_t row) const { return row < rows.size() ? rows[row] : line; }

    std::vector<double> columns;
    double naturalWidth = 0; ///< at which nothing wraps
    double heading = 0;
    double line = 0;
    std::vector<double> rows; ///< empty if each is one line high
};

/// A cell of the heading if there is no `row`.
void paintCell(QPainter& painter, const QRectF& rect, const Table& table, std::optional<std::size_t> row,
               std::size_t column, const Theme& theme, const QFont& font);
void paintRow(QPainter& painter, QPointF at, const Table& table, std::optional<std::size_t> row,
              const TableLayout& layout, const FigureStyle& style);

} // namespace midcourse
