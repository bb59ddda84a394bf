#pragma once

#include "core/data/question.h"
#include "core/data/tables.h"
#include "ui/document/runner.h"
#include "ui/import/mapping_form.h"

namespace midcourse {

/// The table, and its mapping, of one endpoint, of the trial's subjects or of their adverse events.
class SourcePanel : public QWidget {
public:
    struct Setting {
        std::shared_ptr<const Tables> tables;
        bool namesTables = false;            ///< or else there is one file, which a source does not name
        std::function<const Trial&()> draft; ///< with the other panels' mappings, as far as they are complete
        std::function<void()> changed;
    };
    /// It starts from the draft's mapping.
    SourcePanel(Setting setting, TableOwner owner);
    ~SourcePanel() override;

    TableOwner owner() const { return owner_; }
    std::optional<std::size_t> endpoint() const { return endpoint_; }
    /// False if the user has chosen no table.
    bool isRead() const { return !setting_.namesTables || !mapping_.source.table.empty(); }
    bool touched() const { return touched_; }
    bool loading() const { return loading_; }
    /// Null until the file has been read.
    const PatientTable* table() const { return table_ ? &*table_ : nullptr; }
    std::map<std::size_t, QString> roles() const { return form_ ? form_->roles() : std::map<std::size_t, QString>(); }

    /// Puts the mapping into a trial. One that the user has not touched stays exactly as it was, so that a further cut
    /// amends nothing. Throws NoResult with what is still to choose, or the Refusal that reading the file gave.
    void fill(Trial& trial);
    void answer(const TableQuestion::Answer& answer);

private:
    void takeForm(bool armNeeded);
    void readFile();
    void showFile(const TableFile& file);
    void showSheet();
    void dropTable();

    Setting setting_;
    TableOwner owner_;
    std::optional<std::size_t> endpoint_;
    TableMapping mapping_;
    bool touched_ = false;
    bool loading_ = false;
    std::exception_ptr fault_;
    const TableFile* file_ = nullptr;
    std::optional<PatientTable> table_;

    QFormLayout* rows_;
    QComboBox* tableBox_;
    QComboBox* sheet_;
    QComboBox* encoding_;
    MappingForm* form_ = nullptr;
    Runner runner_{nullptr};
};

} // namespace midcourse
