#include "ui/widgets/table_view.h"

#include "core/report/plain_text.h"
#include "ui/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

#include <numeric>

namespace midcourse {
namespace {

/// Only so many rows are measured, so that a long table costs no more than a short one.
constexpr std::size_t measuredRows = 80;
constexpr int padding = 6;

void paintCell(QPainter& painter, const QRect& rect, const QString& text, int alignment, const QColor& colour,
               bool ruled) {
    painter.setPen(colour);
    painter.drawText(rect.adjusted(padding, 0, -padding, 0), alignment | Qt::TextWordWrap, text);
    painter.setPen(Theme::screen().border);
    if (ruled)
        painter.drawLine(rect.topLeft(), rect.topRight());
}

class CellPainter : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        if (option.state & (QStyle::State_Selected | QStyle::State_HasFocus))
            painter->fillRect(option.rect, Theme::screen().wash(Tone::Favourable, 0.14));
        painter->setFont(scaledFont(option.font, 1, index.data(Qt::UserRole + 1).toBool()));
        // A row that leaves its first cell empty continues the one above.
        paintCell(*painter, option.rect, index.data().toString(), index.data(Qt::TextAlignmentRole).toInt(),
                  Theme::screen().of(static_cast<Tone>(index.data(Qt::UserRole).toInt())),
                  !index.siblingAtColumn(0).data().toString().isEmpty());
    }
};

class Heading : public QHeaderView {
public:
    Heading() : QHeaderView(Qt::Horizontal) { setMinimumSectionSize(10); }

protected:
    void paintSection(QPainter* painter, const QRect& rect, int column) const override {
        painter->fillRect(rect, Theme::screen().card);
        painter->setFont(scaledFont(parentWidget()->font(), 0.93));
        paintCell(*painter, rect, model()->headerData(column, Qt::Horizontal).toString(),
                  model()->headerData(column, Qt::Horizontal, Qt::TextAlignmentRole).toInt(),
                  Theme::screen().of(Tone::Muted), false);
    }
};

} // namespace

class TableView::Cells : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void set(const Table& next) {
        const bool reshaped = next.rows.size() != table.rows.size() || next.header != table.header;
        if (reshaped)
            beginResetModel();
        table = next;
        if (reshaped)
            endResetModel();
        else
            emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    }
    int rowCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(table.rows.size()); }
    int columnCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(table.header.size()); }

    QVariant data(const QModelIndex& index, int role) const override {
        const auto& row = table.rows[index.row()];
        const Cell cell = index.column() < std::ssize(row) ? row[index.column()] : Cell();
        switch (role) {
        case Qt::DisplayRole: return qt(cell.text);
        case Qt::UserRole: return static_cast<int>(cell.tone);
        case Qt::UserRole + 1: return cell.strong;
        case Qt::TextAlignmentRole: return headerData(index.column(), Qt::Horizontal, role);
        default: return {};
        }
    }
    QVariant headerData(int column, Qt::Orientation orientation, int role) const override {
        if (orientation != Qt::Horizontal || column >= columnCount({}))
            return {};
        if (role == Qt::TextAlignmentRole)
            return static_cast<int>(
                Qt::AlignVCenter |
                (std::ranges::count(table.textColumns, column) > 0 ? Qt::AlignLeft : Qt::AlignRight));
        return role == Qt::DisplayRole ? qt(table.header[column]) : QVariant();
    }

    Table table;
};

TableView::TableView() : cells_(new Cells(this)) {
    setHorizontalHeader(new Heading);
 horizontalHeader()->setStretchLastSection(true);
    setModel(cells_);
    setItemDelegate(new CellPainter(this));
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(10);
    setShowGrid(false);
    setFrameShape(QFrame::NoFrame);
    setSelectionMode(NoSelection);
    setFocusPolicy(Qt::TabFocus);
    setTabKeyNavigation(false);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollMode(ScrollPerPixel);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Maximum);
}

const Table& TableView::table() const {
    return cells_->table;
}

void TableView::setTable(const Table& table) {
    if (table == cells_->table)
        return;
    cells_->set(table);
    fit();
}

std::vector<int> TableView::widths(bool byWord) const {
    const std::array metrics{fontMetrics(), QFontMetrics(scaledFont(font(), 1, true)),
                             QFontMetrics(scaledFont(font(), 0.93))};
    std::vector<int> all(table().header.size());
    const auto measure = [&](std::size_t column, const std::string& text, std::size_t face) {
        for (const QString& piece : byWord ? qt(text).split(' ') : QStringList(qt(text)))
            all[column] = std::max(all[column], metrics[face].horizontalAdvance(piece) + 2 * padding + 2);
    };
    const auto& rows = table().rows;
    for (std::size_t column = 0; column < all.size(); ++column) {
        measure(column, table().header[column], 2);
        for (std::size_t i = 0; i < std::min(rows.size(), measuredRows); ++i)
            if (const auto& row = rows[rows.size() > measuredRows ? i * (rows.size() - 1) / (measuredRows - 1) : i];
                column < row.size())
                measure(column, row[column].text, row[column].strong ? 1 : 0);
    }
    return all;
}

int TableView::naturalWidth() const {
    const auto all = widths(false);
    return std::reduce(all.begin(), all.end());
}

void TableView::fit() {
    const auto& rows = table().rows;
    std::vector<int> chosen = widths(false);
    if (chosen.empty())
        return;
    const int room = viewport()->width();
    const auto total = [&] { return std::reduce(chosen.begin(), chosen.end()); };
    const bool wraps = total() > room && rows.size() <= measuredRows;
    // The widest columns give way first, each down to its longest word.
    const std::vector<int> least = wraps ? widths(true) : chosen;
    for (int cap = std::ranges::max(chosen); cap > 0 && total() > room; cap -= 4)
        for (std::size_t column = 0; column < chosen.size(); ++column)
            chosen[column] = std::max(std::min(chosen[column], cap), least[column]);
    const int spare = std::max(room - total(), 0) / static_cast<int>(chosen.size());

    const int line = fontMetrics().height();
    const int air = line * 3 / 4;
    const auto heightOf = [&](const std::string& text, std::size_t column, const QFont& face) {
        return QFontMetrics(face)
            .boundingRect(0, 0, chosen[column] - 2 * padding, 0, Qt::TextWordWrap, qt(text))
            .height();
    };
    int heading = line;
    for (std::size_t column = 0; column < chosen.size(); ++column) {
        setColumnWidth(static_cast<int>(column), chosen[column] += spare);
        heading = std::max(heading, heightOf(table().header[column], column, scaledFont(font(), 0.93)));
    }
    horizontalHeader()->setFixedHeight(heading + air / 2);
    verticalHeader()->setDefaultSectionSize(line + air);
    for (std::size_t i = 0; wraps && i < rows.size(); ++i) {
        int height = line;
        for (std::size_t column = 0; column < rows[i].size(); ++column)
            height =
                std::max(height, heightOf(rows[i][column].text, column, scaledFont(font(), 1, rows[i][column].strong)));
        setRowHeight(static_cast<int>(i), height + air);
    }
    const int height =
        std::min(horizontalHeader()->height() + verticalHeader()->length() + (total() > room ? line : 0), 2000);
    if (std::exchange(height_, height) != height)
        updateGeometry();
}

void TableView::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        fit();
}

void TableView::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy))
        QApplication::clipboard()->setText(qt(spreadsheetText(table())));
    else
        QTableView::keyPressEvent(event);
}

} // namespace midcourse
