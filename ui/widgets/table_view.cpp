#include "ui/widgets/table_view.h"

#include "core/report/plain_text.h"
#include "ui/figures/table_layout.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>

namespace midcourse {
namespace {

class CellPainter : public QStyledItemDelegate {
public:
    explicit CellPainter(TableView* view) : QStyledItemDelegate(view), view_(view) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        if (view_->isPointedAt(index.row()))
            painter->fillRect(option.rect, Theme::screen().wash(Tone::Favourable, 0.06));
        if (option.state & QStyle::State_HasFocus)
            painter->fillRect(option.rect, Theme::screen().wash(Tone::Favourable, 0.14));
        paintCell(*painter, option.rect, view_->table(), index.row(), index.column(), Theme::screen(), view_->font());
    }

private:
    TableView* view_;
};

class Heading : public QHeaderView {
public:
    explicit Heading(TableView* view) : QHeaderView(Qt::Horizontal), view_(view) {
        setMinimumSectionSize(10);
        setStretchLastSection(true);
    }

protected:
    void paintSection(QPainter* painter, const QRect& rect, int column) const override {
        painter->fillRect(rect, Theme::screen().card);
        paintCell(*painter, rect, view_->table(), std::nullopt, column, Theme::screen(), view_->font());
    }

private:
    TableView* view_;
};

} // namespace

/// Gives the view its shape, and screen readers its text.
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
        if (role != Qt::DisplayRole || index.column() >= std::ssize(row))
            return {};
        QString text = qt(row[index.column()].text);
        for (const Whisker& whisker : row[index.column()].whiskers)
            text += qt(whisker.text) + ". ";
        return text;
    }
    QVariant headerData(int column, Qt::Orientation orientation, int role) const override {
        return role == Qt::DisplayRole && orientation == Qt::Horizontal && column < columnCount({})
                   ? qt(table.header[column])
                   : QVariant();
    }

    Table table;
};

TableView::TableView() : cells_(new Cells(this)) {
    setHorizontalHeader(new Heading(this));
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
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    viewport()->setAutoFillBackground(false);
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

void TableView::onRowChosen(std::function<void(std::size_t)> choose, const QString& hint) {
    choose_ = std::move(choose);
    setMouseTracking(true);
    viewport()->setCursor(Qt::PointingHandCursor);
    setAccessibleDescription(hint);
    setToolTip(accessibleDescription());
    connect(this, &QAbstractItemView::clicked, this, [this](const QModelIndex& index) { choose_(index.row()); });
}

bool TableView::isPointedAt(int row) const {
    return choose_ && row == hovered_;
}

bool TableView::viewportEvent(QEvent* event) {
    if (choose_ && (event->type() == QEvent::MouseMove || event->type() == QEvent::Leave)) {
        const int row = event->type() == QEvent::Leave ? -1 : rowAt(static_cast<QMouseEvent*>(event)->pos().y());
        if (std::exchange(hovered_, row) != row)
            viewport()->update();
    }
    return QTableView::viewportEvent(event);
}

// A scroll bar that comes or goes changes the width at once, and the new rows may send it back again without end.
void TableView::fit() {
    constexpr int mostPasses = 3;
    if (fitting_)
        return;
    const QScopedValueRollback fitting(fitting_, true);
    for (int pass = 0, width = -1; pass < mostPasses && width != viewport()->width(); ++pass) {
        width = viewport()->width();
        layOut();
    }
}

void TableView::layOut() {
    const TableLayout layout(table(), font(), viewport()->width(), false);
    naturalWidth_ = static_cast<int>(layout.naturalWidth);
    for (std::size_t column = 0; column < layout.columns.size(); ++column)
        setColumnWidth(static_cast<int>(column), static_cast<int>(layout.columns[column]));
    horizontalHeader()->setFixedHeight(static_cast<int>(layout.heading));
    verticalHeader()->setDefaultSectionSize(static_cast<int>(layout.line));
    for (std::size_t row = 0; row < layout.rows.size(); ++row)
        setRowHeight(static_cast<int>(row), static_cast<int>(layout.rows[row]));
    const int scrollBar = layout.width() > viewport()->width() ? fontMetrics().height() : 0;
    const int height = std::min(horizontalHeader()->height() + verticalHeader()->length() + scrollBar, 2000);
    if (std::exchange(height_, height) != height) {
        setMaximumHeight(height);
        updateGeometry();
    }
}

void TableView::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        fit();
}

void TableView::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy))
        QApplication::clipboard()->setText(qt(spreadsheetText(table())));
    else if (choose_ &&
             (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Space))
        choose_(std::max(currentIndex().row(), 0));
    else
        QTableView::keyPressEvent(event);
}

} // namespace midcourse
