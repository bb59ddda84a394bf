#include "ui/outcomes/shared/rows_editor.h"

#include "core/outcomes/shared/hierarchy/centres.h"
#include "core/trial/limits.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>

namespace midcourse {
namespace {

constexpr int leastRows = 10;
/// One more than a model takes, so that a list that is too long is refused and not cut short.
constexpr int mostRows = mostGroups + 1;

} // namespace

RowsEditor::RowsEditor(const QString& noun, std::vector<Column> columns, const std::vector<Row>& rows,
                       std::function<void()> changed)
    : QTableWidget(leastRows, static_cast<int>(columns.size()) + 1), columns_(std::move(columns)),
      changed_(std::move(changed)) {
    setAccessibleName(noun + " list");
    QStringList titles{noun};
    for (const Column& column : columns_)
        titles.append(column.title);
    setHorizontalHeaderLabels(titles);
    horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    setMinimumHeight(leastRows * verticalHeader()->defaultSectionSize() + horizontalHeader()->sizeHint().height() + 4);
    // Tab moves between cells while one is being edited, and otherwise leaves the list.
    setTabKeyNavigation(false);
    for (int row = 0; row < std::ssize(rows); ++row) {
        put(row, 0, QString::fromStdString(rows[row].name));
        for (int column = 0; column < std::ssize(columns_); ++column)
            put(row, column + 1, numberText(rows[row].numbers[column], columns_[column].units));
    }
    keepBlankRows();
    setCurrentCell(0, 0);
    connect(this, &QTableWidget::itemChanged, this, [this] {
        if (filling_)
            return;
        keepBlankRows();
        changed_();
    });
}

RowsEditor::Column RowsEditor::count(const QString& title) {
    return {title, {{0, limits::patients}, true}, true};
}

QString RowsEditor::textAt(int row, int column) const {
    return item(row, column) ? item(row, column)->text().trimmed() : QString();
}

void RowsEditor::put(int row, int column, const QString& text) {
    const QScopedValueRollback filling(filling_, true);
    setRowCount(std::max(rowCount(), row + 1));
    setItem(row, column, new QTableWidgetItem(text));
}

void RowsEditor::keepBlankRows() {
    for (int column = 0; column < columnCount() && rowCount() < mostRows; ++column)
        if (!textAt(rowCount() - 1, column).isEmpty())
            insertRow(rowCount());
}

std::vector<RowsEditor::Row> RowsEditor::rows() const {
    std::vector<Row> read;
    for (int row = 0; row < rowCount(); ++row) {
        QString all;
        for (int column = 0; column < columnCount(); ++column)
            all += textAt(row, column);
        if (all.isEmpty())
            continue;
        const QString unnamed = horizontalHeaderItem(0)->text() + " " + QString::number(row + 1);
        Row& entry = read.emplace_back(Row{(textAt(row, 0).isEmpty() ? unnamed : textAt(row, 0)).toStdString()});
        for (int column = 0; column < std::ssize(columns_); ++column) {
            try {
                const double value = readNumber(textAt(row, column + 1), columns_[column].units);
                if (columns_[column].whole && value != std::floor(value))
                    throw Unreadable("must be a whole number");
                entry.numbers.push_back(value);
            } catch (const Unreadable& reason) {
                throw Unreadable("Row " + std::to_string(row + 1) + ", " + columns_[column].title.toStdString() + ": " +
                                 reason.what() + ".");
            }
        }
    }
    return read;
}

void RowsEditor::paste(const QString& text) {
    int row = std::max(currentRow(), 0);
    const int first = std::max(currentColumn(), 0);
    for (const QString& line : text.split('\n', Qt::SkipEmptyParts)) {
        if (row >= mostRows)
            break;
        const QStringList cells = line.split('\t');
        for (int i = 0; i < cells.size() && first + i < columnCount(); ++i)
            put(row, first + i, cells[i].trimmed());
        ++row;
    }
    keepBlankRows();
    changed_();
}

void RowsEditor::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Paste)) {
        paste(QApplication::clipboard()->text());
    } else if (event->key() == Qt::Key_Delete || event->key() == Qt::Key_Backspace) {
        for (const QModelIndex& cell : selectedIndexes())
            put(cell.row(), cell.column(), {});
        changed_();
    } else {
        QTableWidget::keyPressEvent(event);
    }
}

} // namespace midcourse
