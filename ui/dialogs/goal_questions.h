#pragma once

#include "core/design/first_design.h"
#include "core/model/model.h"
#include "ui/forms/controls.h"

#include <QCheckBox>

class QFormLayout;

namespace midcourse {

/// A new trial's questions on its errors and on safety. Reading them may throw Unreadable.
class GoalQuestions {
public:
    explicit GoalQuestions(QFormLayout& rows);

    /// Suggests the type I error that is usual with so many arms, unless the user has typed one.
    void suggestFor(std::size_t arms);
    FirstGoal goal(const Model& primary);
    /// Adds the harm that the user wants watched, if any, to a trial that has its primary endpoint.
    void addSafety(Trial& trial);

private:
    QFormLayout& rows_;
    NumberEntry* alpha_ = new NumberEntry("Type I error", FirstGoal().alpha, Units::percent());
    NumberEntry* power_ = new NumberEntry("Power", FirstGoal().power, Units::percent());
    QCheckBox* efficacy_ = new QCheckBox("for efficacy");
    QCheckBox* watched_ = new QCheckBox("for a side effect");
    Entry* harm_ = new Entry("The harm");
    NumberEntry* acceptable_ = new NumberEntry("Acceptable rate", 0.2, Units::percent());
    NumberEntry* feared_ = new NumberEntry("Feared rate", 0.4, Units::percent());
    QLayout* rates_;
};

} // namespace midcourse
