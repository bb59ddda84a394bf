#pragma once

#include "ui/forms/typed_numbers.h"

#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>

#include <functional>

// Standard controls with an accessible name. They ignore the wheel, so that scrolling a page never changes a trial.
namespace midcourse {

class Entry : public QLineEdit {
public:
    /// `characters` fixes the width; 0 lets it stretch.
    Entry(const QString& name, int characters = 0);
    /// The unit, shown inside the right edge.
    void setSuffix(const QString& suffix);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    QString suffix_;
};

/// An entry for a dialog, which reads it when it needs the value.
class NumberEntry : public Entry {
public:
    NumberEntry(const QString& name, double value, const Units& units = {});
    /// Throws Unreadable, with the entry's name in the message.
    double value();
    std::vector<double> values();
    void set(double value, const Units& units);

private:
    template <class Read>
    auto checked(const Read& read);

    Units units_;
};

QSpinBox* countBox(const QString& name, int least = 0);
QComboBox* choiceBox(const QString& name, const QStringList& options);
void markInvalid(QWidget* field, bool invalid);
/// Calls `changed` whenever the user changes an entry, box or choice inside `parent`.
void onAnyChange(QWidget* parent, const std::function<void()>& changed);

} // namespace midcourse
