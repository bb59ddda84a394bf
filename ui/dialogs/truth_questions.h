#pragma once

#include "core/model/family.h"
#include "ui/forms/controls.h"

#include <QCheckBox>
#include <QFormLayout>

namespace midcourse {

/// Which way is better for a new endpoint, its value to beat, and the one hoped for or feared.
class TruthQuestions : public QObject {
public:
    /// `safety` says whether the endpoint is watched only for harm.
    TruthQuestions(QFormLayout& rows, QCheckBox& safety);

    void suggestFor(const Family& family);
    /// Gives the intent its direction and its two values. Throws Unreadable.
    void answer(Intent& intent);

private:
    Units units() const;
    /// Whether the second value lies above the first: a hope where higher is better, or a fear where lower is.
    bool expectsHigher() const { return (direction_->currentIndex() == 0) != safety_.isChecked(); }
    void mirrorHope();

    QFormLayout& rows_;
    QCheckBox& safety_;
    const Family* family_ = nullptr;
    bool directionChosen_ = false;
    QComboBox* direction_ =
        choiceBox("Which is better", {"Higher, as for a response", "Lower, as for an adverse event"});
    NumberEntry* reference_ = new NumberEntry({}, 0);
    NumberEntry* hoped_ = new NumberEntry({}, 0);
};

} // namespace midcourse
