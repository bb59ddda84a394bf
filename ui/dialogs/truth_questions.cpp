#include "ui/dialogs/truth_questions.h"

#include "core/design/scenarios.h"
#include "ui/dialogs/live_dialog.h"

namespace midcourse {

TruthQuestions::TruthQuestions(QFormLayout& rows, QCheckBox& safety) : rows_(rows), safety_(safety) {
    rows.addRow("Which is better?", direction_);
    rows.addRow(" ", reference_);
    rows.addRow(" ", hoped_);
    connect(direction_, &QComboBox::currentIndexChanged, this, [this] {
        directionChosen_ = true;
        mirrorHope();
    });
    connect(&safety, &QCheckBox::toggled, this, &TruthQuestions::mirrorHope);
}

Units TruthQuestions::units() const {
    if (family_->guide.rates)
        return Units::percent();
    return isRatio(family_->measures.front()) ? Units::positive() : Units();
}

void TruthQuestions::suggestFor(const Family& family) {
    family_ = &family;
    const Guide& guide = family.guide;
    const QSignalBlocker quiet(direction_);
    // What is watched for harm is nearly always something that patients should have less of.
    if (!directionChosen_)
        direction_->setCurrentIndex(guide.hoped > guide.reference && !safety_.isChecked() ? 0 : 1);
    reference_->set(guide.reference, units());
    hoped_->set(guide.hoped, units());
    mirrorHope();
}

void TruthQuestions::mirrorHope() {
    try {
        const Unbounding scale{units().allowed};
        const double reference = reference_->value();
        const double mirrored = scale.fromLine(2 * scale.toLine(reference) - scale.toLine(hoped_->value()));
        if (mirrored != reference && (mirrored > reference) == expectsHigher())
            hoped_->set(
                roundValue(mirrored, std::min(std::abs(mirrored - reference), mirrored > 0 ? mirrored : infinity) / 4),
                units());
    } catch (const Unreadable&) { // NOLINT(bugprone-empty-catch): the recomputation that follows explains it
    }
}

void TruthQuestions::answer(Intent& intent) {
    const bool safety = safety_.isChecked();
    const Guide& guide = family_->guide;
    nameRow(rows_, reference_, QString(guide.referenceLabel).replace("to beat", safety ? "with no harm" : "to beat"));
    nameRow(rows_, hoped_, QString(guide.hopedLabel).replace("hoped for", safety ? "feared" : "hoped for"));
    intent.higherIsBetter = direction_->currentIndex() == 0;
    intent.reference = reference_->value();
    intent.hoped = hoped_->value();
    if (intent.hoped == intent.reference || (intent.hoped > intent.reference) != expectsHigher())
        throw Unreadable(hoped_->accessibleName().toStdString() + ": must be " +
                         (expectsHigher() ? "above " : "below ") + reference_->text().toStdString() + ", since " +
                         (intent.higherIsBetter ? "higher" : "lower") + " is better.");
}

} // namespace midcourse
