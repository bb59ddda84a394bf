#pragma once

#include "ui/import/pickers.h"

class QLineEdit;

namespace midcourse {

/// The questions that make up a `Source`, apart from its sheet and encoding.
class MappingForm : public QWidget {
public:
    MappingForm(const PickerContext& context, const Trial& trial, const Endpoint& endpoint, const Source& source);

    /// Throws NoResult with what is still to choose.
    Source source() const;
    /// What each chosen column is read as, by its place in the table.
    std::map<std::size_t, QString> roles() const;

private:
    void addFilter(const CodedColumn& filter);
    QComboBox* addColumn(const QString& name, const std::string& chosen);
    QComboBox* addChoice(const QString& name, const QStringList& options, int chosen);

    PickerContext context_;
    QFormLayout* rows_;
    ArmPicker* arm_ = nullptr;
    OutcomePicker* outcome_;
    SubsetPicker* lost_;
    QWidget* filters_;
    std::vector<SubsetPicker*> filterPickers_;
    QComboBox* id_;
    QComboBox* entry_;
    QComboBox* date_;
    QComboBox* time_;
    QLineEdit* window_ = nullptr;
    QComboBox* dateOrder_;
    QComboBox* decimal_;
};

/// A form whose labels are as wide as those of the mapping, so that the two line up.
QFormLayout* alignedForm(QWidget* parent = nullptr);
void addQuestion(QFormLayout* form, const QString& label, QWidget* field);

/// Makes Tab follow the layout, however late a control was added to it.
void orderTabs(QWidget& window);

/// The choices that reverse a result if they are wrong, as a sentence to confirm.
QString meaningOf(const Source& source, const std::vector<std::string>& arms, EndpointType type);
/// A refusal with the keys of the trial file replaced by the form's names for them.
QString inFormWords(QString message);

} // namespace midcourse
