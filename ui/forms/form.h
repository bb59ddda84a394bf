#pragma once

#include "ui/document/document.h"
#include "ui/forms/controls.h"
#include "ui/widgets/basics.h"

#include <QCheckBox>

namespace midcourse {

/// Reads and writes one value of a trial. `set` may throw Unreadable.
template <class Value>
struct Binding {
    std::function<Value(const Trial&)> get;
    std::function<void(Trial&, const Value&)> set;
};

/// The binding of whatever member `lens(trial)` refers to.
template <class Value, class Lens>
Binding<Value> member(const Lens& lens) {
    return {[lens](const Trial& trial) { return lens(trial); },
            [lens](Trial& trial, const Value& value) { lens(trial) = value; }};
}

/// Makes fields that are bound to a document: each edit goes to it at once, and each change of it comes back. A field
/// has a name, which users and screen readers see, and the path under which validation reports it.
class Form : public QWidget {
public:
    explicit Form(Document& document);

    Document& document() const { return document_; }
    const Trial& trial() const { return document_.trial(); }
    QVBoxLayout* body() const { return body_; }

    /// The general field. Text that `set` finds Unreadable is explained, and never reaches the trial.
    Entry* entry(const QString& name, const FieldPath& path, const Binding<QString>& binding, int characters = 0);
    Entry* text(const QString& name, const FieldPath& path, const Binding<std::string>& binding, int characters = 0);
    /// Empty, or written year-month-day.
    Entry* date(const QString& name, const FieldPath& path, const Binding<std::string>& binding, int characters = 0);
    Entry* number(const QString& name, const FieldPath& path, const Binding<double>& binding, const Units& units = {});
    /// An empty field is an absent value.
    Entry* optionalNumber(const QString& name, const FieldPath& path, const Binding<std::optional<double>>& binding,
                          const Units& units = {});
    Entry* optionalCount(const QString& name, const FieldPath& path, const Binding<std::optional<int>>& binding);
    QSpinBox* count(const QString& name, const FieldPath& path, const Binding<int>& binding);
    QComboBox* choice(const QString& name, const FieldPath& path,
                      const std::function<QStringList(const Trial&)>& options, const Binding<int>& binding);
    QComboBox* choice(const QString& name, const FieldPath& path, const QStringList& options,
                      const Binding<int>& binding);
    QCheckBox* check(const QString& name, const Binding<bool>& binding);
    /// `name` is also what Undo calls it.
    QPushButton* action(const QString& name, const std::function<void(Trial&)>& change);
    QWidget* remover(const QString& name, const std::function<void(Trial&)>& change);

    /// Explains what is wrong with the fields made since the last call, and any other problem at or below `scope`.
    Text* messages(const FieldPath& scope = {});
    /// Runs now and after each change that leaves the form standing.
    void onRefresh(const std::function<void()>& refresh);
    void refresh();
    /// Stops the form from editing, before it is replaced.
    void retire() { retired_ = true; }

private:
    struct Field {
        QWidget* widget;
        std::string path;
        QString unreadable;
    };
    struct Group {
        Text* label;
        std::string scope;
        std::size_t begin;
        std::size_t end;
    };
    std::size_t track(QWidget* widget, const FieldPath& path);
    void commit(const QString& description, QWidget* merging, const std::function<void(Trial&)>& change);
    void showProblems();

    Document& document_;
    QVBoxLayout* body_;
    std::vector<Field> fields_;
    std::vector<Group> groups_;
    std::vector<std::function<void()>> refreshers_;
    QWidget* editing_ = nullptr;
    bool retired_ = false;
};

/// Whether a field's path is `scope`, or lies below it.
bool liesWithin(const std::string& field, const std::string& scope);

/// Marks a control as the one that gives what a MissingAssumption with this `field` asks for.
template <class Control>
Control* answering(const char* field, Control* control) {
    control->setObjectName(field);
    return control;
}

/// Shows a form while it is visible, and builds it anew whenever `shape` changes, which must happen before any of its
/// bindings could point at something that is gone.
class FormHost : public QWidget {
public:
    FormHost(Document& document, std::function<std::string()> shape, std::function<void(Form&)> build);

    /// Call when the shape has changed for a reason other than the document.
    void follow();

protected:
    void showEvent(QShowEvent* event) override;

private:
    Document& document_;
    std::function<std::string()> shape_;
    std::function<void(Form&)> build_;
    std::string built_;
    Form* form_ = nullptr;
};

} // namespace midcourse
