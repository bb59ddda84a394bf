#include "ui/import/log_table.h"

#include "core/trial/problem.h"
#include "ui/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QRegularExpression>
#include <QScopedValueRollback>
#include <set>

namespace midcourse {
namespace {

/// "P-010" after "P-009".
std::string numberAfter(const std::string& last, int row) {
    static const QRegularExpression ending(R"(^(.*?)(\d{1,9})$)");
    const QRegularExpressionMatch match = ending.match(qt(last));
    if (!match.hasMatch())
        return std::to_string(row + 1);
    const QString next = QString::number(match.captured(2).toInt() + 1).rightJustified(match.capturedLength(2), '0');
    return (match.captured(1) + next).toStdString();
}

} // namespace

LogTable::LogTable(const LogGrid& grid, const std::vector<LoggedPatient>& log, Day today,
                   std::function<void(const QString&)> changed)
    : QTableWidget(static_cast<int>(log.size()) + 1, static_cast<int>(grid.columns())), grid_(grid), today_(today),
      changed_(std::move(changed)) {
    setAccessibleName("Patients");
    setTabKeyNavigation(false);
    setWordWrap(false);
    QStringList headings;
    for (std::size_t column = 0; column < grid.columns(); ++column)
        headings << qt(grid.heading(column));
    setHorizontalHeaderLabels(headings);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    horizontalHeader()->setMinimumSectionSize(6 * fontMetrics().height());
    horizontalHeader()->setTextElideMode(Qt::ElideRight);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 9);
    const std::vector<LogGrid::Row> rows = grid.rowsOf(log);
    for (int row = 0; row < std::ssize(rows); ++row)
        for (int column = 0; column < columnCount(); ++column)
            put(row, column, rows[row][column]);
    setCurrentCell(rowCount() - 1, LogGrid::EnteredColumn + 1);
    connect(this, &QTableWidget::cellChanged, this, [this](int row, int column) {
        if (writing_)
            return;
        put(row, column, textAt(row, column));
        complete(row, true);
        changed_({});
    });
}

std::string LogTable::textAt(int row, int column) const {
    return item(row, column) ? item(row, column)->text().trimmed().toStdString() : "";
}

void LogTable::put(int row, int column, const std::string& text) {
    const QScopedValueRollback quiet(writing_, true);
    if (row + 1 >= rowCount() && !text.empty())
        setRowCount(row + 2);
    if (row >= rowCount())
        return;
    if (!item(row, column))
        setItem(row, column, new QTableWidgetItem);
    item(row, column)->setText(qt(row + 1 == rowCount() ? text : grid_.tidied(column, text)));
}

void LogTable::complete(int row, bool dated) {
    if (row + 1 >= rowCount())
        return;
    if (textAt(row, LogGrid::PatientColumn).empty())
        put(row, LogGrid::PatientColumn, numberAfter(row > 0 ? textAt(row - 1, LogGrid::PatientColumn) : "", row));
    if (dated && textAt(row, LogGrid::EnteredColumn).empty())
        put(row, LogGrid::EnteredColumn, isoDate(today_));
    for (int column = 0; column < columnCount(); ++column)
        put(row, column, textAt(row, column));
}

std::vector<LogGrid::Row> LogTable::cells() const {
    std::vector<LogGrid::Row> rows(rowCount());
    for (int row = 0; row < rowCount(); ++row)
        for (int column = 0; column < columnCount(); ++column)
            rows[row].push_back(textAt(row, column));
    return rows;
}

void LogTable::mark(const std::vector<LogGrid::Fault>& faults) {
    const QScopedValueRollback quiet(writing_, true);
    std::set<std::pair<std::size_t, std::size_t>> places;
    for (const LogGrid::Fault& fault : faults)
        places.emplace(fault.row, fault.column);
    for (int row = 0; row < rowCount(); ++row)
        for (int column = 0; column < columnCount(); ++column)
            if (QTableWidgetItem* cell = item(row, column))
                cell->setData(Qt::BackgroundRole, places.contains({row, column})
                                                      ? QVariant(Theme::screen().wash(Tone::Harm, 0.2))
                                                      : QVariant());
}

void LogTable::tidyAll() {
    for (int row = 0; row < rowCount(); ++row)
        complete(row, false);
    changed_({});
}

void LogTable::paste() {
    try {
        const std::vector<LogGrid::Row> rows = grid_.pasted(QApplication::clipboard()->text().toStdString());
        int width = 0;
        for (const LogGrid::Row& row : rows)
            width = std::max(width, static_cast<int>(row.size()));
        if (width > columnCount())
            throw Refusal("What was pasted", "",
                          "has " + std::to_string(width) + " columns, and the log has " +
                              std::to_string(columnCount()));
        // Cells that would overflow the row are meant to end with it.
        const int left = std::min(std::max(currentColumn(), 0), columnCount() - width);
        const int top = std::max(currentRow(), 0);
        for (int row = 0; row < std::ssize(rows); ++row)
            for (int column = 0; column < std::ssize(rows[row]); ++column)
                put(top + row, left + column, rows[row][column]);
        tidyAll();
    } catch (const Refusal& refusal) {
        changed_(QString(refusal.what()) + ". Nothing was changed.");
    }
}

void LogTable::removeSelected() {
    std::set<int, std::greater<>> rows{currentRow()};
    for (const QModelIndex& index : selectedIndexes())
        rows.insert(index.row());
    rows.erase(rowCount() - 1);
    for (const int row : rows)
        removeRow(row);
    if (!rows.empty())
        setCurrentCell(*rows.rbegin(), currentColumn());
    changed_({});
}

void LogTable::moveOn() {
    if (currentColumn() + 1 < columnCount())
        setCurrentCell(currentRow(), currentColumn() + 1);
    else
        setCurrentCell(std::min(currentRow() + 1, rowCount() - 1), LogGrid::EnteredColumn + 1);
}

void LogTable::closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint) {
    const bool onwards = hint == QAbstractItemDelegate::SubmitModelCache || hint == QAbstractItemDelegate::EditNextItem;
    QTableWidget::closeEditor(editor, onwards ? QAbstractItemDelegate::NoHint : hint);
    if (onwards)
        moveOn();
}

void LogTable::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Paste)) {
        paste();
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        // While a cell is open, closing it moves on.
        if (state() != EditingState)
            moveOn();
    } else if (event->matches(QKeySequence::Delete) || event->key() == Qt::Key_Backspace) {
        for (const QModelIndex& index : selectedIndexes())
            put(index.row(), index.column(), {});
        changed_({});
    } else {
        QTableWidget::keyPressEvent(event);
    }
}

} // namespace midcourse
