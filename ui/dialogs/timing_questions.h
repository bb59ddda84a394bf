#pragma once

#include "core/model/family.h"
#include "ui/forms/controls.h"

#include <QFormLayout>
#include <QSpinBox>

namespace midcourse {

/// A new endpoint's one further question and, where that is a time, those on the trial's calendar. Reading them may
/// throw Unreadable.
class TimingQuestions : public QObject {
public:
    /// `size` holds the planned size. `existing` is null for a new trial.
    TimingQuestions(QFormLayout& rows, const Trial* existing, QSpinBox& size);

    /// Its row comes after that of the size.
    void addMostPatients();
    void nameMostPatients(const QString& label);
    void ask(const FurtherQuestion& question);
    /// Absent if nothing is asked.
    std::optional<double> answer();
    /// Gives the trial the calendar that its new endpoint needs.
    void addCalendar(Trial& trial);

private:
    TimeUnit unit() const { return static_cast<TimeUnit>(unit_->currentIndex()); }
    void suggestMostPatients();
    void followUnit();
    void labelTimes();

    QFormLayout& rows_;
    const Trial* existing_;
    QSpinBox& size_;
    bool asksTime_ = false;
    QComboBox* unit_;
    TimeUnit shownUnit_ = TimeUnit::Months;
    NumberEntry* answer_ = new NumberEntry({}, 0);
    NumberEntry* pace_ = new NumberEntry({}, 0);
    QSpinBox* most_ = countBox("Most patients", 1);
};

} // namespace midcourse
