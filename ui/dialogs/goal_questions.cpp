#include "ui/dialogs/goal_questions.h"

#include "core/design/trial_edits.h"
#include "core/model/outcome_type.h"
#include "ui/widgets/basics.h"

#include <QFormLayout>

namespace midcourse {

GoalQuestions::GoalQuestions(QFormLayout& rows)
    : rows_(rows), rates_(row({acceptable_, word("and feared"), feared_, nullptr})) {
    harm_->setText("Toxicity");
    rows.addRow("Type I error, one-sided", row({alpha_, word("and power"), power_, nullptr}));
    efficacy_->setToolTip("At an O’Brien–Fleming boundary, which spends little of the error early");
    rows.addRow("Also stop early", row({efficacy_, watched_, nullptr}));
    rows.addRow("The harm", harm_);
    rows.addRow("Its acceptable rate", rates_);
}

void GoalQuestions::suggestFor(std::size_t arms) {
    if (!alpha_->isModified())
        alpha_->set(arms == 1 ? 0.05 : 0.025, Units::percent());
}

FirstGoal GoalQuestions::goal(const Model& primary) {
    efficacy_->setEnabled(primary.endpoint().plan.size() > 1 && primary.traits().hasBoundaries);
    const FirstGoal goal{.alpha = alpha_->value(),
                         .power = power_->value(),
                         .stopsForEfficacy = efficacy_->isEnabled() && efficacy_->isChecked()};
    if (goal.power <= goal.alpha)
        throw Unreadable("Power: must be above the type I error.");
    return goal;
}

void GoalQuestions::addSafety(Trial& trial) {
    rows_.setRowVisible(harm_, watched_->isChecked());
    rows_.setRowVisible(rates_, watched_->isChecked());
    if (!watched_->isChecked())
        return;
    const std::string name = harm_->text().trimmed().toStdString();
    if (name.empty() || name == trial.endpoints.front().name)
        throw Unreadable("The harm: needs a name of its own.");
    if (feared_->value() <= acceptable_->value())
        throw Unreadable("Feared rate: must be above the acceptable one.");
    const OutcomeType& yesNo = *std::ranges::find_if(outcomeTypes(), &OutcomeType::yesNo);
    Intent intent{name, false, acceptable_->value(), feared_->value(), trial.endpoints.front().plan.back().total(),
                  true};
    if (const int every = usualPatientsBetweenChecks(trial); every > 0)
        intent.checkEvery = every;
    addEndpoint(trial, *std::ranges::find(yesNo.families, trial.arms.size(), &Family::arms), intent);
}

} // namespace midcourse
