#include "ui/forms/controls.h"

#include "core/trial/limits.h"
#include "ui/theme.h"

#include <QAbstractButton>
#include <QKeyEvent>
#include <QPainter>

namespace midcourse {
namespace {

/// Undo belongs to the document, and a text field would keep those keys for itself.
bool isUndoOverride(const QEvent* event) {
    const auto* key = event->type() == QEvent::ShortcutOverride ? static_cast<const QKeyEvent*>(event) : nullptr;
    return key && (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo));
}

template <class Control>
class Steady : public Control {
public:
    explicit Steady(const QString& name) {
        this->setAccessibleName(name);
        this->setFocusPolicy(Qt::StrongFocus);
    }

protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
    bool event(QEvent* event) override { return !isUndoOverride(event) && Control::event(event); }
};

} // namespace

Entry::Entry(const QString& name, int characters) {
    setAccessibleName(name);
    setMaxLength(200000);
    if (characters > 0)
        setFixedWidth(fontMetrics().horizontalAdvance('0') * characters + 14);
}

void Entry::setSuffix(const QString& suffix) {
    const int margin = suffix.isEmpty() ? 0 : fontMetrics().horizontalAdvance(suffix) + 4;
    if (minimumWidth() == maximumWidth())
        setFixedWidth(minimumWidth() + margin - textMargins().right());
    suffix_ = suffix;
    setTextMargins(0, 0, margin, 0);
}

void Entry::paintEvent(QPaintEvent* event) {
    QLineEdit::paintEvent(event);
    QPainter painter(this);
    painter.setPen(Theme::screen().of(Tone::Muted));
    painter.drawText(rect().adjusted(0, 0, -6, 0), Qt::AlignRight | Qt::AlignVCenter, suffix_);
}

bool Entry::event(QEvent* event) {
    return !(isUndoOverride(event) && !window()->isModal()) && QLineEdit::event(event);
}

NumberEntry::NumberEntry(const QString& name, double value, const Units& units) : Entry(name, 9) {
    set(value, units);
}

void NumberEntry::set(double value, const Units& units) {
    units_ = units;
    setSuffix(units.suffix());
    setText(numberText(value, units));
}

template <class Read>
auto NumberEntry::checked(const Read& read) {
    try {
        auto result = read();
        markInvalid(this, false);
        return result;
    } catch (const Unreadable& reason) {
        markInvalid(this, true);
        throw Unreadable(accessibleName().toStdString() + ": " + reason.what() + ".");
    }
}

double NumberEntry::value() {
    return checked([&] { return readNumber(text(), units_); });
}

std::vector<double> NumberEntry::values() {
    return checked([&] { return readList(text(), units_); });
}

QSpinBox* countBox(const QString& name, int least) {
    auto* box = new Steady<QSpinBox>(name);
    box->setRange(least, limits::patients);
    box->setAlignment(Qt::AlignRight);
    box->setFixedWidth(box->fontMetrics().horizontalAdvance("000000") + 26);
    return box;
}

QComboBox* choiceBox(const QString& name, const QStringList& options) {
    auto* box = new Steady<QComboBox>(name);
    box->addItems(options);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMinimumWidth(60);
    return box;
}

void markInvalid(QWidget* field, bool invalid) {
    if (field->property("invalid").toBool() == invalid)
        return;
    field->setProperty("invalid", invalid);
    QPalette colours;
    if (invalid)
        colours.setColor(QPalette::Base, Theme::screen().wash(Tone::Harm, 0.2));
    field->setPalette(colours);
}

void onAnyChange(QWidget* parent, const std::function<void()>& changed) {
    for (QWidget* child : parent->findChildren<QWidget*>()) {
        if (auto* entry = dynamic_cast<Entry*>(child))
            QObject::connect(entry, &QLineEdit::textEdited, parent, changed);
        else if (auto* box = qobject_cast<QSpinBox*>(child))
            QObject::connect(box, &QSpinBox::valueChanged, parent, changed);
        else if (auto* choice = qobject_cast<QComboBox*>(child))
            QObject::connect(choice, &QComboBox::currentIndexChanged, parent, changed);
        else if (auto* toggle = qobject_cast<QAbstractButton*>(child); toggle && toggle->isCheckable())
            QObject::connect(toggle, &QAbstractButton::clicked, parent, changed);
    }
}

} // namespace midcourse
