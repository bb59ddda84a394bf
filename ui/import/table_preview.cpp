#include "ui/import/table_preview.h"

#include "ui/theme.h"

#include <QHeaderView>

#include <numeric>

namespace midcourse {

class TablePreview::Cells : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// Whether anything has changed.
    bool set(const PatientTable* table, const std::map<std::size_t, QString>& roles) {
        if (table == table_ && roles == roles_)
            return false;
        beginResetModel();
        table_ = table;
        roles_ = roles;
        order_.resize(table ? table->columns() : 0);
        std::iota(order_.begin(), order_.end(), 0);
        std::ranges::sort(order_, {}, [&](std::size_t column) { return std::pair(!roles.contains(column), column); });
        endResetModel();
        return true;
    }

    int rowCount(const QModelIndex& /*parent*/) const override { return table_ ? static_cast<int>(table_->rows()) : 0; }
    int columnCount(const QModelIndex& /*parent*/) const override { return static_cast<int>(order_.size()); }

    QVariant data(const QModelIndex& index, int role) const override {
        const std::size_t column = order_[index.column()];
        if (role == Qt::BackgroundRole && roles_.contains(column))
            return Theme::screen().wash(Tone::Favourable, 0.09);
        if (role != Qt::DisplayRole)
            return {};
        const std::string_view text = table_->cell(index.row(), column);
        const auto& labels = table_->notes(column).valueLabels;
        const auto label = labels.find(text);
        return shortened(text) + (label == labels.end() ? "" : " = " + shortened(label->second));
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (role != Qt::DisplayRole || !table_)
            return {};
        if (orientation == Qt::Vertical)
            return QString::number(table_->rowNumber(section));
        const auto used = roles_.find(order_[section]);
        return shortened(table_->name(order_[section])) + "\n" + (used == roles_.end() ? "" : "→ " + used->second);
    }

private:
    static QString shortened(std::string_view text) { return QString::fromUtf8(text.substr(0, 200)).simplified(); }

    const PatientTable* table_ = nullptr;
    std::map<std::size_t, QString> roles_;
    std::vector<std::size_t> order_;
};

TablePreview::TablePreview() : cells_(new Cells(this)) {
    setAccessibleName("Rows of the file");
    QTableView::setModel(cells_);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);
    horizontalHeader()->setResizeContentsPrecision(30);
    horizontalHeader()->setMaximumSectionSize(220);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    horizontalHeader()->setStretchLastSection(true);
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    setMinimumHeight(110);
}

void TablePreview::setTable(const PatientTable* table, const std::map<std::size_t, QString>& roles) {
    if (cells_->set(table, roles))
        resizeColumnsToContents();
}

} // namespace midcourse
