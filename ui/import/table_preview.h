#pragma once

#include "core/data/patient_table.h"

#include <QTableView>

namespace midcourse {

/// Every row of a table, as read. The columns in use come first, tinted and headed by what they are read as.
class TablePreview : public QTableView {
public:
    TablePreview();

    /// The table, which may be null, must stay until the next call.
    void setTable(const PatientTable* table, const std::map<std::size_t, QString>& roles);

private:
    class Cells;
    Cells* cells_;
};

} // namespace midcourse
