#include "ui/dialogs/timing_questions.h"

#include "ui/dialogs/live_dialog.h"
#include "ui/forms/plan_forms.h"

namespace midcourse {
namespace {

constexpr double usualMonthlyPace = 20;
constexpr double usualPatientsPerEvent = 1.5;

double inUnit(double time, TimeUnit from, TimeUnit to) {
    return time * daysIn(from) / daysIn(to);
}

/// To three significant digits.
double tidied(double value) {
    return QString::number(value, 'g', 3).toDouble();
}

bool followsInTime(const Trial& trial) {
    return std::ranges::any_of(trial.endpoints,
                               [&](const Endpoint& endpoint) { return makeModel(trial, endpoint)->followsInTime(); });
}

} // namespace

TimingQuestions::TimingQuestions(QFormLayout& rows, const Trial* existing, QSpinBox& size)
    : rows_(rows), existing_(existing), size_(size), unit_(choiceBox("Unit of time", timeUnitTitles())) {
    rows.addRow("Times are in", unit_);
    rows.addRow(" ", answer_);
    rows.addRow(" ", pace_);
    const bool timed = existing && (existing->timing || followsInTime(*existing));
    shownUnit_ = timed ? existing->timing.value_or(Timing()).unit : TimeUnit::Months;
    unit_->setCurrentIndex(static_cast<int>(shownUnit_));
    unit_->setEnabled(!timed);
    pace_->set(tidied(usualMonthlyPace / inUnit(1, TimeUnit::Months, unit())), Units::positive());
    connect(unit_, &QComboBox::currentIndexChanged, this, &TimingQuestions::followUnit);
    connect(&size, &QSpinBox::valueChanged, this, &TimingQuestions::suggestMostPatients);
}

void TimingQuestions::addMostPatients() {
    rows_.addRow("Maximum patients", most_);
}

void TimingQuestions::nameMostPatients(const QString& label) {
    nameRow(rows_, most_, label);
}

void TimingQuestions::suggestMostPatients() {
    const QSignalBlocker quiet(most_);
    most_->setValue(static_cast<int>(tidied(usualPatientsPerEvent * size_.value())));
}

void TimingQuestions::followUnit() {
    const double factor = inUnit(1, std::exchange(shownUnit_, unit()), unit());
    try {
        pace_->set(tidied(pace_->value() / factor), Units::positive());
        answer_->set(tidied(answer_->value() * factor), Units::positive());
    } catch (const Unreadable&) { // NOLINT(bugprone-empty-catch): the recomputation that follows explains it
    }
    labelTimes();
}

void TimingQuestions::labelTimes() {
    nameRow(rows_, pace_, "Patients enrolled " + perTimeUnit(unit()));
    if (asksTime_)
        answer_->setSuffix(unit_->currentText());
}

void TimingQuestions::ask(const FurtherQuestion& question) {
    asksTime_ =
        question.kind == FurtherQuestion::Time || (question.kind == FurtherQuestion::TimeBesideOthers && existing_);
    nameRow(rows_, answer_, question.label);
    answer_->set(asksTime_ ? tidied(inUnit(question.suggested, TimeUnit::Months, unit())) : question.suggested,
                 question.kind == FurtherQuestion::Rate ? Units::percent() : Units::positive());
    rows_.setRowVisible(answer_, asksTime_ || question.kind == FurtherQuestion::Positive ||
                                     question.kind == FurtherQuestion::Rate);
    rows_.setRowVisible(unit_, asksTime_);
    rows_.setRowVisible(pace_, asksTime_ && !(existing_ && existing_->timing && !existing_->timing->accrual.empty()));
    labelTimes();
    suggestMostPatients();
}

std::optional<double> TimingQuestions::answer() {
    return answer_->isHidden() ? std::nullopt : std::optional(answer_->value());
}

void TimingQuestions::addCalendar(Trial& trial) {
    const bool countsEvents = !existing_ && makeModel(trial, trial.endpoints.front())->traits().plansEvents;
    rows_.setRowVisible(most_, asksTime_ && countsEvents);
    if (!asksTime_)
        return;
    Timing& timing = trial.timing ? *trial.timing : trial.timing.emplace(Timing{unit()});
    if (timing.accrual.empty())
        timing.accrual.steps = {{0, pace_->value()}};
    if (!countsEvents)
        return;
    if (most_->value() < size_.value())
        throw Unreadable("Maximum patients: must be at least the number of events.");
    timing.patients = most_->value();
}

} // namespace midcourse
