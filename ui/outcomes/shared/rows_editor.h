#pragma once

#include "ui/forms/typed_numbers.h"

#include <QTableWidget>

#include <functional>

namespace midcourse {

/// A list of named rows of numbers, typed or pasted from a spreadsheet. It always ends with blank rows.
class RowsEditor : public QTableWidget {
public:
    struct Column {
        QString title;
        Units units;
        bool whole = false;
    };
    struct Row {
        std::string name;
        std::vector<double> numbers{};
    };

    /// `noun` is what a row is, such as "Study".
    RowsEditor(const QString& noun, std::vector<Column> columns, const std::vector<Row>& rows,
               std::function<void()> changed);

    /// Leaves out blank rows and names those without a name. Throws Unreadable, naming the row and the column.
    std::vector<Row> rows() const;
    /// Fills cells from the current one on, with lines of tab-separated text.
    void paste(const QString& text);

    static Column count(const QString& title);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QString textAt(int row, int column) const;
    void put(int row, int column, const QString& text);
    void keepBlankRows();

    std::vector<Column> columns_;
    std::function<void()> changed_;
    bool filling_ = false;
};

} // namespace midcourse
