#pragma once

#include "core/report/meeting/outline.h"
#include "ui/figures/drawing.h"
#include "ui/figures/table_layout.h"

#include <QPageSize>

// How a report looks, in every format. Lengths are pixels at 96 to the inch.
namespace midcourse {

struct PaperOptions {
    QPageSize::PageSizeId size = QPageSize::A4;
    bool grey = false;
};

struct TextLook {
    double scale = 1; ///< of the body's size
    Tone tone = Tone::Plain;
    bool bold = false;
    double spaceBefore = 0;
};
TextLook lookOf(Style style);

struct Paper {
    static constexpr double sideMargin = 68;
    static constexpr double topMargin = 72;
    static constexpr double bottomMargin = 68;

    explicit Paper(const PaperOptions& options);
    double width() const { return size.width() - 2 * sideMargin; }
    double height() const { return size.height() - topMargin - bottomMargin; }

    // Each refers to what it draws.
    Drawing drawing(const Figure& figure) const;
    /// One cell of a table's drawn column, or its heading.
    Drawing drawing(const Table& table, const TableLayout& layout, std::optional<std::size_t> row) const;

    QSizeF size;
    FigureStyle style;
};

/// The headline, the conflicts and the other lines of an advice.
std::vector<std::pair<std::string, TextLook>> adviceLines(const TrialVerdict& verdict);

} // namespace midcourse
