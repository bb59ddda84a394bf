#pragma once

#include "core/data/suggestion.h"
#include "core/model/row_form.h"

#include <QWidget>

#include <functional>

class QCheckBox;
class QComboBox;
class QFormLayout;

namespace midcourse {

/// What every picker shares: the table, which must outlive it, and whom to tell of a change.
struct PickerContext {
    const PatientTable& table;
    std::function<void()> changed;
};

/// A choice as wide as there is room for, however long its options are.
QComboBox* narrowBox(const QString& name, const QStringList& options);
/// A choice among the table's columns. A name that the table lacks stays on offer, marked as such.
QComboBox* columnBox(const PickerContext& context, const QString& name, const std::string& chosen);
std::string chosenText(const QComboBox& box);

/// A column, and beneath it what its values mean, picked from those found.
class CodePicker : public QWidget {
public:
    std::string column() const { return chosenText(*columnBox_); }

protected:
    CodePicker(const PickerContext& context, const QString& name, const std::string& column);

    /// Replaces the rows about values, after the user has chosen another column.
    virtual void columnChosen(std::optional<std::size_t> column) = 0;
    void clearValues();
    /// Clears the rows about values and finds them anew. Codes of `kept` that this file lacks stay, with no rows.
    void findValues(const Codes& kept);
    static QString describe(const FoundValue& value);

    PickerContext context;
    QFormLayout* rows;
    std::vector<FoundValue> values;

private:
    std::optional<std::size_t> index() const;

    QComboBox* columnBox_;
};

class ArmPicker : public CodePicker {
public:
    /// `othersLeftOut` says that a filter keeps just the arms' values.
    ArmPicker(const PickerContext& context, std::vector<std::string> arms, const CodedColumn& arm, bool othersLeftOut);
    /// Sets the arm, and its filter if there is one. Throws NoResult with what is still to choose.
    void fill(Source& source, bool needed) const;

private:
    void columnChosen(std::optional<std::size_t> column) override;
    void offer(const Codes& chosen, bool othersLeftOut);

    std::vector<std::string> arms_;
    std::vector<QComboBox*> boxes_;
    QCheckBox* leaveOut_ = nullptr;
};

class OutcomePicker : public CodePicker {
public:
    OutcomePicker(const PickerContext& context, Endpoint endpoint, const OutcomeColumn& outcome, Codes missing);
    /// Throws NoResult with what is still to choose.
    OutcomeColumn outcome() const;

private:
    void columnChosen(std::optional<std::size_t> column) override;
    void offer(const OutcomeColumn& outcome);

    Endpoint endpoint_;
    OutcomeKind type_;
    Codes missing_;
    bool dated_ = false;
    std::vector<QComboBox*> boxes_;
};

/// Ticks some of a column's values.
class SubsetPicker : public CodePicker {
public:
    SubsetPicker(const PickerContext& context, const QString& name, const CodedColumn& subset);
    /// Absent if no column is chosen. Throws NoResult if no value is.
    std::optional<CodedColumn> subset() const;

private:
    void columnChosen(std::optional<std::size_t> column) override;
    void offer(const Codes& ticked);

    std::vector<QCheckBox*> boxes_;
};

} // namespace midcourse
