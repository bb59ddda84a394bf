#pragma once

#include "core/data/proposal.h"
#include "ui/import/pickers.h"

class QLineEdit;

namespace midcourse {

/// What any table's form fills in. An endpoint uses only the `source`.
struct TableMapping : Subjects {
    AdverseEventColumns events{};
};

/// The questions about a table, apart from its name, sheet and encoding.
class MappingForm : public QWidget {
public:
    MappingForm(const PickerContext& context, const Trial& trial, TableOwner owner, const TableMapping& mapping);

    /// Throws NoResult with what is still to choose.
    TableMapping mapping(bool armNeeded) const;
    /// What each chosen column is read as, by its place in the table.
    std::map<std::size_t, QString> roles() const;

private:
    using Filler = std::function<void(TableMapping&)>;

    void addOutcomeRows(OutcomeKind kind, const Source& source);
    void addSubjectRows(const Subjects& subjects);
    void addEventRows(const TableMapping& mapping);
    /// Values typed with semicolons between them.
    QLineEdit* addCodes(const QString& name, const Codes& codes);
    void addMissing(const std::optional<Codes>& missing);
    void addFilter(const CodedColumn& filter);
    QComboBox* addColumn(const QString& name, const QString& role, const std::string& chosen);
    void addColumn(const QString& name, const QString& role, std::string Source::* key, const Source& source);
    void addColumns(const QString& name, std::vector<std::string> Subjects::* key, const Subjects& subjects);
    void addToList(const QString& name, QWidget* list, const std::string& chosen);
    /// The first option stands for none, and the others for the values from 0.
    template <class Value>
    void addChoice(const QString& name, const QStringList& options, std::optional<Value> Source::* key,
                   const Source& source);

    PickerContext context_;
    QFormLayout* rows_;
    std::vector<Filler> fillers_;
    std::vector<std::pair<QComboBox*, QString>> columnRoles_;
    ArmPicker* arm_ = nullptr;
    OutcomePicker* outcome_ = nullptr;
    SubsetPicker* lost_ = nullptr;
    QWidget* filters_;
    std::vector<SubsetPicker*> filterPickers_;
};

} // namespace midcourse
