#pragma once

#include "core/data/log_grid.h"

#include <QTableWidget>

namespace midcourse {

/// The cells of the patient log, with an empty row at the end for the next patient. Typing replaces a cell, and Enter
/// moves on to the next one that needs typing.
class LogTable : public QTableWidget {
public:
    /// It refers to the grid. `changed` gets a sentence if something was refused.
    LogTable(const LogGrid& grid, const std::vector<LoggedPatient>& log, Day today,
             std::function<void(const QString&)> changed);

    std::vector<LogGrid::Row> cells() const;
    void mark(const std::vector<LogGrid::Fault>& faults);
    /// After a change of what the grid can read.
    void tidyAll();
    void paste();
    void removeSelected();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint) override;

private:
    std::string textAt(int row, int column) const;
    void put(int row, int column, const std::string& text);
    /// Gives a new patient the next number, and with `dated` today's date.
    void complete(int row, bool dated);
    void moveOn();

    const LogGrid& grid_;
    Day today_;
    std::function<void(const QString&)> changed_;
    bool writing_ = false;
};

} // namespace midcourse
