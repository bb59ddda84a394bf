#include "ui/figures/table_layout.h"
#include "core/report/meeting/outline.h"

#include <QFontMetricsF>
#include <QPainter>

#include <numeric>
#include <unordered_set>

namespace midcourse {
namespace {

constexpr std::size_t sampledRows = 80;

QFont faceOf(const QFont& font, bool heading, bool strong) {
    return scaledFont(font, heading ? 0.93 : 1, strong);
}

double paddingOf(const QFont& font) {
    return 0.4 * QFontMetricsF(font).height();
}

/// An inequality is not broken across lines.
QString textOf(const Cell& cell) {
    return qt(cell.text).replace(" > ", "\u00a0>\u00a0").replace(" < ", "\u00a0<\u00a0");
}

double indentOf(const Cell& cell, const QFont& font) {
    return cell.indented ? 3 * paddingOf(font) : 0;
}

/// For each column, the width of its longest entry, or of its longest word.
std::vector<double> widthsOf(const Table& table, const QFont& font, std::size_t measured, bool byWord) {
    const std::array metrics{QFontMetricsF(faceOf(font, false, false)), QFontMetricsF(faceOf(font, false, true)),
                             QFontMetricsF(faceOf(font, true, false))};
    const double margin = 2 * paddingOf(font) + 2;
    std::vector<double> widths(table.header.size());
    for (std::size_t column = 0; column < widths.size(); ++column) {
        const auto measure = [&](const Cell& cell, std::size_t face) {
            const QString text = textOf(cell);
            for (const QString& piece : (byWord ? QString(text).replace(' ', '\n') : text).split('\n'))
                widths[column] = std::max(
                    widths[column], std::ceil(metrics[face].horizontalAdvance(piece) + margin + indentOf(cell, font)));
        };
        measure(table.header[column], 2);
        std::array<std::unordered_set<std::string_view>, 2> seen;
        std::array<std::size_t, 2> longest{};
        const std::size_t stride = (table.rows.size() + measured) / (measured + 1);
        for (std::size_t i = 0; i < table.rows.size(); ++i) {
            if (column >= table.rows[i].size())
                continue;
            const Cell& cell = table.rows[i][column];
            const std::size_t face = cell.strong ? 1 : 0;
            if ((i % stride == 0 || cell.text.size() > longest[face]) && seen[face].insert(cell.text).second)
                measure(cell, face);
            longest[face] = std::max(longest[face], cell.text.size());
        }
    }
    return widths;
}

/// A circle, a square, a diamond and a triangle in turn, so that they differ in grey too.
void paintWhiskers(QPainter& painter, const QRectF& area, const std::vector<Whisker>& whiskers, double text,
                   const Theme& theme) {
    const double step = std::min(area.height() / static_cast<double>(whiskers.size()), 0.55 * text);
    const double size = 0.19 * text;
    for (std::size_t i = 0; i < whiskers.size(); ++i) {
        const Whisker& whisker = whiskers[i];
        const double y =
            area.center().y() + step * (static_cast<double>(i) - static_cast<double>(whiskers.size() - 1) / 2);
        const auto at = [&](double share) { return QPointF(area.left() + share * area.width(), y); };
        painter.setPen(QPen(theme.of(whisker.tone), text / 11));
        painter.drawLine(at(whisker.interval.low), at(whisker.interval.high));
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme.of(whisker.tone));
        const std::array<QPolygonF, 3> shapes{
            QPolygonF(QRectF(-size, -size, 2 * size, 2 * size)),
            QPolygonF({{-1.3 * size, 0}, {0, 1.3 * size}, {1.3 * size, 0}, {0, -1.3 * size}}),
            QPolygonF({{-1.2 * size, size}, {1.2 * size, size}, {0, -1.2 * size}})};
        if (i % 4 == 0)
            painter.drawEllipse(at(whisker.centre), 1.1 * size, 1.1 * size);
        else
            painter.drawPolygon(shapes[i % 4 - 1].translated(at(whisker.centre)));
    }
}

/// Without a cell, the numbers along the column's axis.
void paintCurve(QPainter& painter, const QRectF& rect, const CurveColumn& column, const Cell* cell,
                const Theme& theme) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.of(Tone::Muted));
    const Axis& axis = column.axis;
    const QFontMetricsF metrics(painter.font());
    double taken = rect.left() - metrics.height();
    for (const auto& [value, label] : cell ? std::vector<std::pair<double, std::string>>()
                                           : ticksOf(axis, rect.width() / (1.7 * metrics.height()))) {
        const double part = PlotFrame::fraction(axis, value);
        const double width = metrics.horizontalAdvance(qt(label));
        const QRectF box(rect.left() + part * rect.width() - width / 2, rect.bottom() - 1.3 * metrics.height(), width,
                         1.3 * metrics.height());
        if (box.left() > taken + 4 && box.right() < rect.right() + paddingOf(painter.font())) {
            painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, qt(label));
            taken = box.right();
        }
    }
    const QRectF area = rect.adjusted(0, 4, 0, -3);
    if (cell && !cell->curve.empty()) {
        QPolygonF line;
        for (const auto& [x, y] : cell->curve)
            line.append({area.left() + x * area.width(), area.bottom() - y * area.height()});
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme.wash(cell->tone, 0.22));
        painter.drawPolygon(QPolygonF(line)
                            << QPointF(line.back().x(), area.bottom()) << QPointF(line.front().x(), area.bottom()));
        painter.setPen(QPen(theme.of(cell->tone), metrics.height() / 12));
        painter.drawPolyline(line);
    }
    if (cell && column.mark) {
        painter.setPen(QPen(theme.of(Tone::Muted), metrics.height() / 17));
        painter.drawLine(
            QLineF(0, area.top(), 0, area.bottom()).translated(area.left() + *column.mark * area.width(), 0));
    }
    if (cell && !cell->whiskers.empty())
        paintWhiskers(painter, area, cell->whiskers, metrics.height(), theme);
    painter.restore();
}

} // namespace

TableLayout::TableLayout(const Table& table, const QFont& font, double room, bool everyRow) {
    const std::size_t measured = everyRow ? table.rows.size() : std::min(table.rows.size(), sampledRows);
    columns = widthsOf(table, font, measured, false);
    const double text = std::ceil(QFontMetricsF(font).height());
    const std::size_t whiskers = table.curves ? table.curves->whiskers.size() : 0;
    const bool densities = table.curves && whiskers == 0;
    if (table.curves)
        columns[table.curves->column] =
            densities ? 9 * text : std::max(columns[table.curves->column] + text, 11 * text);
    const std::vector<double> natural = columns;
    naturalWidth = width();
    if (columns.empty())
        return;
    // Headings wrap before any number does.
    if (naturalWidth + (table.curves ? 7 * text : 0) > room) {
        Table cells = table;
        for (std::string& heading : cells.header)
            heading = heading.substr(0, heading.find(' ', std::min(heading.find('\n'), heading.size()) / 2));
        std::ranges::transform(widthsOf(cells, font, measured, false), widthsOf(table, font, measured, true),
                               columns.begin(), [](double one, double other) { return std::max(one, other); });
        if (table.curves)
            columns[table.curves->column] = natural[table.curves->column];
    }
    // A page or a slide draws a table a little smaller, sooner than wrap its numbers.
    const double bearable = everyRow && (densities || (whiskers == 0 && width() < 1.2 * room)) ? 1.4 * room : room;
    const bool wraps = width() > bearable && measured == table.rows.size();
    // The widest columns give way first, each down to its longest word.
    std::vector<double> least = wraps ? widthsOf(table, font, measured, true) : columns;
    if (table.curves)
        least[table.curves->column] = columns[table.curves->column];
    // A name is wrapped or cut short before a number is.
    for (std::size_t column = 1; whiskers > 0 && column < columns.size(); ++column)
        if (wraps && column != table.curves->column)
            least[column] = std::max(least[column], std::min(columns[column], 5.5 * text));
    if (whiskers > 0)
        least[0] = std::min(columns[0], 12 * text);
    for (int cap = static_cast<int>(std::min(std::ranges::max(columns), room)); cap > 0 && width() > bearable; cap -= 3)
        for (std::size_t column = 0; column < columns.size(); ++column)
            columns[column] = std::max(std::min<double>(columns[column], cap), std::min(least[column], room));
    if (table.curves)
        columns[table.curves->column] += std::floor(std::clamp(0.6 * (room - width()), 0.0, 14 * text));
    const double spare = std::floor(std::max(room - width(), 0.0) / columns.size());
    for (double& column : columns)
        column += spare;

    const double air = std::round(0.7 * text);
    const double padding = paddingOf(font);
    const auto heightOf = [&](const Cell& cell, std::size_t column, const QFont& face) {
        return std::ceil(QFontMetricsF(face)
                             .boundingRect({0, 0, columns[column] - 2 * padding - indentOf(cell, font), 0},
                                           Qt::TextWordWrap, textOf(cell))
                             .height());
    };
    // Curves have the more height, the fewer rows share it.
    constexpr double linesOfCurves = 11;
    line = densities ? std::round(text * std::clamp(linesOfCurves / static_cast<double>(table.rows.size()), 1.7, 3.6))
                     : std::max(text + air, std::round(0.5 * text * static_cast<double>(whiskers) + air));
    for (std::size_t column = 0; (table.curves || hasHeadings(table)) && column < columns.size(); ++column)
        heading =
            std::max({heading, heightOf(table.header[column], column, faceOf(font, true, false)) + std::round(air / 2),
                      whiskers > 0 ? std::round(2.4 * text) : 0});
    for (std::size_t i = 0; wraps && i < table.rows.size(); ++i) {
        double& height = rows.emplace_back(line);
        for (std::size_t column = 0; column < table.rows[i].size(); ++column)
            if (const Cell& cell = table.rows[i][column]; columns[column] < natural[column])
                height = std::max(height, heightOf(cell, column, faceOf(font, false, cell.strong)) + air);
    }
}

double TableLayout::width() const {
    return std::reduce(columns.begin(), columns.end());
}

void paintCell(QPainter& painter, const QRectF& rect, const Table& table, std::optional<std::size_t> row,
               std::size_t column, const Theme& theme, const QFont& font) {
    const Cell heading(row ? "" : table.header[column],
                       !row && column < table.headerTones.size() ? table.headerTones[column] : Tone::Muted);
    const Cell& cell = row && column < table.rows[*row].size() ? table.rows[*row][column] : heading;
    const double padding = paddingOf(font);
    painter.setFont(faceOf(font, !row, cell.strong));
    int place = Qt::AlignVCenter | (std::ranges::count(table.textColumns, column) > 0 ? Qt::AlignLeft : Qt::AlignRight);
    if (table.curves && table.curves->column == column) {
        paintCurve(painter, rect.adjusted(3 * padding, 0, -padding, 0), *table.curves, row ? &cell : nullptr, theme);
        place = Qt::AlignTop | Qt::AlignHCenter;
    }
    const QRectF box = rect.adjusted(padding + indentOf(cell, font), 0, -padding, 0);
    const QFontMetricsF metrics(painter.font());
    const bool oneLine = row && column == 0 && box.height() < 2 * metrics.height();
    painter.setPen(theme.of(cell.tone));
    if (!cell.text.empty())
        painter.drawText(box, place | Qt::TextWordWrap | Qt::TextDontClip,
                         oneLine ? metrics.elidedText(textOf(cell), Qt::ElideRight, box.width() + 1) : textOf(cell));
    // A row that leaves its first cell empty continues the one above.
    if (row && !table.rows[*row].front().text.empty())
        painter.fillRect(QRectF(rect.topLeft(), QSizeF(rect.width(), 1)), theme.border);
}

void paintRow(QPainter& painter, QPointF at, const Table& table, std::optional<std::size_t> row,
              const TableLayout& layout, const FigureStyle& style) {
    for (std::size_t column = 0; column < layout.columns.size(); ++column) {
        paintCell(painter, {at, QSizeF(layout.columns[column], row ? layout.rowHeight(*row) : layout.heading)}, table,
                  row, column, style.theme, style.font);
        at.rx() += layout.columns[column];
    }
}

} // namespace midcourse
