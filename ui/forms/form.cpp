#include "ui/forms/form.h"

#include "core/trial/days.h"
#include "core/trial/limits.h"

#include <QApplication>
#include <QScopedValueRollback>
#include <QToolButton>

#include <span>

namespace midcourse {

bool liesWithin(const std::string& field, const std::string& scope) {
    return !scope.empty() && field.starts_with(scope) &&
           (field.size() == scope.size() || field[scope.size()] == '.' || field[scope.size()] == '[');
}

Form::Form(Document& document) : document_(document), body_(new QVBoxLayout(this)) {
    body_->setContentsMargins({});
    body_->setSpacing(6);
}

std::size_t Form::track(QWidget* widget, const FieldPath& path) {
    fields_.push_back({widget, path.text(), {}});
    return fields_.size() - 1;
}

void Form::commit(const QString& description, QWidget* merging, const std::function<void(Trial&)>& change) {
    if (retired_)
        return;
    const QScopedValueRollback editing(editing_, merging);
    document_.edit(description, change, merging);
}

void Form::onRefresh(const std::function<void()>& refresh) {
    refreshers_.push_back(refresh);
    refresh();
}

void Form::refresh() {
    for (const auto& refresher : refreshers_)
        refresher();
    showProblems();
}

Entry* Form::entry(const QString& name, const FieldPath& path, const Binding<QString>& binding, int characters) {
    auto* field = new Entry(name, characters);
    const std::size_t index = track(field, path);
    const auto show = [this, field, index, get = binding.get] {
        if (const QString text = editing_ == field ? field->text() : get(trial()); text != field->text()) {
            field->setText(text);
            field->setCursorPosition(field->hasFocus() ? static_cast<int>(text.size()) : 0);
            fields_[index].unreadable.clear();
        }
    };
    onRefresh(show);
    // What an entry held on the way is not what the user meant, so each keystroke starts from the trial before the
    // typing.
    const auto before = std::make_shared<TrialPtr>();
    const auto typed = std::make_shared<TrialPtr>();
    connect(field, &QLineEdit::textEdited, this, [=, this, set = binding.set](const QString& text) {
        if (*typed != document_.snapshot())
            *before = document_.snapshot();
        try {
            fields_[index].unreadable.clear();
            commit("Edit " + name, field, [&](Trial& trial) { set(trial = **before, text); });
        } catch (const Unreadable& reason) {
            fields_[index].unreadable = reason.what();
            commit("Edit " + name, field, [&](Trial& trial) { trial = **before; });
        }
        *typed = document_.snapshot();
        showProblems();
    });
    connect(field, &QLineEdit::editingFinished, this, [=, this] {
        typed->reset();
        if (!retired_ && fields_[index].unreadable.isEmpty())
            show();
    });
    return field;
}

Entry* Form::text(const QString& name, const FieldPath& path, const Binding<std::string>& binding, int characters) {
    return entry(name, path,
                 {[get = binding.get](const Trial& trial) { return qt(get(trial)); },
                  [set = binding.set](Trial& trial, const QString& text) { set(trial, text.trimmed().toStdString()); }},
                 characters);
}

Entry* Form::date(const QString& name, const FieldPath& path, const Binding<std::string>& binding, int characters) {
    const auto set = [set = binding.set](Trial& trial, const std::string& typed) {
        if (!typed.empty() && !dayOf(typed))
            throw Unreadable("must be written as year-month-day, such as 2026-03-02");
        set(trial, typed);
    };
    Entry* field = text(name, path, {binding.get, set}, characters);
    field->setPlaceholderText("year-month-day");
    return field;
}

Entry* Form::optionalNumber(const QString& name, const FieldPath& path, const Binding<std::optional<double>>& binding,
                            const Units& units) {
    Entry* field =
        entry(name, path,
              {[units, get = binding.get](const Trial& trial) {
                   return get(trial) ? numberText(*get(trial), units) : QString();
               },
               [units, set = binding.set](Trial& trial, const QString& text) {
                   set(trial, text.trimmed().isEmpty() ? std::nullopt : std::optional(readNumber(text, units)));
               }},
              7);
    field->setSuffix(units.suffix());
    return field;
}

Entry* Form::number(const QString& name, const FieldPath& path, const Binding<double>& binding, const Units& units) {
    return optionalNumber(name, path,
                          {binding.get,
                           [set = binding.set](Trial& trial, const std::optional<double>& value) {
                               set(trial, value ? *value : readNumber({}));
                           }},
                          units);
}

Entry* Form::optionalCount(const QString& name, const FieldPath& path, const Binding<std::optional<int>>& binding) {
    return optionalNumber(name, path,
                          {binding.get,
                           [set = binding.set](Trial& trial, const std::optional<double>& value) {
                               if (value && *value != std::floor(*value))
                                   throw Unreadable("must be a whole number");
                               set(trial, value ? std::optional(static_cast<int>(*value)) : std::nullopt);
                           }},
                          {{1, limits::patients}, true});
}

QSpinBox* Form::count(const QString& name, const FieldPath& path, const Binding<int>& binding) {
    QSpinBox* box = countBox(name);
    track(box, path);
    onRefresh([this, box, get = binding.get] {
        const QSignalBlocker quiet(box);
        if (box->value() != get(trial()))
            box->setValue(get(trial()));
    });
    connect(box, &QSpinBox::valueChanged, this, [=, this, set = binding.set](int value) {
        commit("Edit " + name, box, [&](Trial& trial) { set(trial, value); });
    });
    return box;
}

QComboBox* Form::choice(const QString& name, const FieldPath& path,
                        const std::function<QStringList(const Trial&)>& options, const Binding<int>& binding) {
    QComboBox* box = choiceBox(name, {});
    track(box, path);
    onRefresh([this, box, options, get = binding.get, shown = QStringList()]() mutable {
        const QSignalBlocker quiet(box);
        if (const QStringList wanted = options(trial()); wanted != shown) {
            box->clear();
            box->addItems(shown = wanted);
        }
        box->setCurrentIndex(get(trial()));
    });
    connect(box, &QComboBox::currentIndexChanged, this, [=, this, set = binding.set](int index) {
        if (index >= 0)
            commit("Change " + name, nullptr, [&](Trial& trial) { set(trial, index); });
    });
    return box;
}

QComboBox* Form::choice(const QString& name, const FieldPath& path, const QStringList& options,
                        const Binding<int>& binding) {
    return choice(name, path, [options](const Trial&) { return options; }, binding);
}

QCheckBox* Form::check(const QString& name, const Binding<bool>& binding) {
    auto* box = new QCheckBox(name);
    onRefresh([this, box, get = binding.get] { box->setChecked(get(trial())); });
    connect(box, &QCheckBox::clicked, this, [=, this, set = binding.set](bool checked) {
        commit(box->text(), nullptr, [&](Trial& trial) { set(trial, checked); });
    });
    return box;
}

QPushButton* Form::action(const QString& name, const std::function<void(Trial&)>& change) {
    return button(name, [=, this] { commit(name, nullptr, change); });
}

QWidget* Form::remover(const QString& name, const std::function<void(Trial&)>& change) {
    auto* cross = new QToolButton;
    cross->setText("✕");
    cross->setAutoRaise(true);
    cross->setAccessibleName(name);
    cross->setToolTip(name);
    connect(cross, &QToolButton::clicked, this, [=, this] { commit(name, nullptr, change); });
    return cross;
}

Text* Form::messages(const FieldPath& scope) {
    auto* label = new Text({}, Text::Small, Tone::Harm);
    label->hide();
    groups_.push_back({label, scope.text(), groups_.empty() ? 0 : groups_.back().end, fields_.size()});
    return label;
}

void Form::showProblems() {
    if (retired_)
        return;
    for (const Group& group : groups_) {
        QStringList lines;
        std::vector<bool> explained(document_.problems().size());
        for (const Field& field : std::span(fields_).subspan(group.begin, group.end - group.begin)) {
            QString reason = field.unreadable;
            for (std::size_t i = 0; i < explained.size(); ++i)
                if (liesWithin(document_.problems()[i].field, field.path)) {
                    reason = reason.isEmpty() ? qt(document_.problems()[i].constraint) : reason;
                    explained[i] = true;
                }
            markInvalid(field.widget, !reason.isEmpty());
            field.widget->setAccessibleDescription(reason);
            if (!reason.isEmpty() && (lines.isEmpty() || !lines.back().endsWith(reason + ".")))
                lines.append(field.widget->accessibleName() + ": " + reason + ".");
        }
        for (std::size_t i = 0; i < explained.size(); ++i)
            if (const Problem& problem = document_.problems()[i];
                !explained[i] && liesWithin(problem.field, group.scope))
                lines.append(qt(capitalised(Problem{problem.field.substr(problem.field.rfind('.') + 1), problem.value,
                                                    problem.constraint}
                                                .message())) +
                             ".");
        group.label->say(lines.join('\n'));
    }
}

FormHost::FormHost(Document& document, std::function<std::string()> shape, std::function<void(Form&)> build)
    : document_(document), shape_(std::move(shape)), build_(std::move(build)) {
    (new QVBoxLayout(this))->setContentsMargins({});
    connect(&document, &Document::changed, this, &FormHost::follow);
}

void FormHost::showEvent(QShowEvent* /*event*/) {
    follow();
}

void FormHost::follow() {
    const std::string shape = shape_();
    QString focused;
    if (form_ && shape != built_) {
        const QWidget* focus = QApplication::focusWidget();
        focused = form_->isAncestorOf(focus) ? focus->accessibleName() : QString();
        // One of its own fields may be the cause, and is then still handling its event.
        form_->retire();
        form_->hide();
        layout()->removeWidget(form_);
        std::exchange(form_, nullptr)->deleteLater();
    }
    if (!isVisible())
        return;
    if (!form_) {
        built_ = shape;
        auto* form = new Form(document_);
        build_(*form);
        layout()->addWidget(form_ = form);
        form_->show();
        for (QWidget* field : focused.isEmpty() ? QList<QWidget*>() : form_->findChildren<QWidget*>())
            if (field->accessibleName() == focused)
                field->setFocus();
    }
    form_->refresh();
}

} // namespace midcourse
