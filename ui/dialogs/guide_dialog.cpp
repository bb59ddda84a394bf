#include "ui/dialogs/guide_dialog.h"

#include "core/model/outcome_type.h"
#include "core/model/validation.h"
#include "core/report/design_sections.h"
#include "core/report/posterior_sections.h"
#include "ui/dialogs/live_dialog.h"
#include "ui/forms/controls.h"

#include <QCheckBox>

namespace midcourse {
namespace {

enum Design { OneArm, TwoArms, PlayTheWinner, HistoricalControl };

class GuideDialog : public LiveDialog {
public:
    /// With a trial, it asks only about one more endpoint.
    GuideDialog(QWidget* parent, const Trial* existing)
        : LiveDialog(parent, existing ? "A new endpoint" : "A new trial",
                     existing ? "Add the endpoint" : "Create the trial"),
          existing_(existing) {
        title_->setPlaceholderText("such as Aspirin after stroke");
        outcome_->setPlaceholderText("such as Response, or Bleeding");
        rows->addRow("Title", title_);
        rows->addRow("Design", design_);
        rows->addRow("Treatment", treatment_);
        rows->addRow("Control", control_);
        rows->addRow("What is the outcome?", outcome_);
        rows->addRow("What kind is it?", kind_);
        rows->addRow("", example_);
        rows->addRow("Which is better?", direction_);
        rows->addRow(" ", reference_);
        rows->addRow(" ", hoped_);
        rows->addRow(" ", size_);
        rows->addRow(safety_);
        safety_->setChecked(existing != nullptr);
        rows->setRowVisible(safety_, existing != nullptr);
        for (QWidget* field : std::initializer_list<QWidget*>{title_, design_, treatment_})
            rows->setRowVisible(field, existing == nullptr);
        if (existing)
            design_->setCurrentIndex(existing->arms.size() == 1 ? OneArm : TwoArms);
        questions->addWidget(new Text("Everything can be changed later, on the Plan page.", Text::Small));
        connect(design_, &QComboBox::currentIndexChanged, this, &GuideDialog::listKinds);
        connect(kind_, &QComboBox::currentIndexChanged, this, &GuideDialog::askAboutKind);
        connect(direction_, &QComboBox::currentIndexChanged, this, &GuideDialog::mirrorHope);
        listKinds();
        onAnyChange(this, [this] { recompute(); });
        recompute();
    }

    const Trial& trial() const { return trial_; }

private:
    const Family& family() const { return *kinds_[kind_->currentIndex()]; }
    Units units() const {
        return family().guide.rates                 ? Units::percent()
               : isRatio(family().measures.front()) ? Units::positive()
                                                    : Units();
    }

    void listKinds() {
        const int design = design_->currentIndex();
        rows->setRowVisible(control_, design != OneArm && !existing_);
        kinds_.clear();
        const QSignalBlocker quiet(kind_);
        kind_->clear();
        for (const OutcomeType& type : outcomeTypes())
            for (const Family& family : type.families)
                if (family.arms == (design == OneArm ? 1U : 2U) && (design != PlayTheWinner || type.yesNo) &&
                    (design != HistoricalControl || type.makeControlHistorical)) {
                    kinds_.push_back(&family);
                    kind_->addItem(family.guide.title);
                }
        askAboutKind();
    }

    void askAboutKind() {
        const Guide& guide = family().guide;
        const QSignalBlocker quietDirection(direction_);
        const QSignalBlocker quietSize(size_);
        example_->setText(guide.example);
        direction_->setCurrentIndex(guide.hoped > guide.reference ? 0 : 1);
        reference_->set(guide.reference, units());
        hoped_->set(guide.hoped, units());
        size_->setValue(guide.size);
        // What is watched for harm is nearly always something that patients should have less of.
        if (safety_->isChecked()) {
            direction_->setCurrentIndex(1);
            mirrorHope();
        }
        for (const auto& [field, label] : {std::pair<QWidget*, QString>{reference_, guide.referenceLabel},
                                           {hoped_, guide.hopedLabel},
                                           {size_, guide.sizeLabel}}) {
            static_cast<QLabel*>(rows->labelForField(field))->setText(label);
            field->setAccessibleName(label);
        }
    }

    void mirrorHope() {
        try {
            const Unbounding scale{units().allowed};
            const double reference = reference_->value();
            const double mirrored = scale.fromLine(2 * scale.toLine(reference) - scale.toLine(hoped_->value()));
            if (mirrored != reference && (mirrored > reference) == (direction_->currentIndex() == 0))
                hoped_->set(
                    roundValue(mirrored,
                               std::min(std::abs(mirrored - reference), mirrored > 0 ? mirrored : infinity) / 4),
                    units());
        } catch (const Unreadable&) { // NOLINT(bugprone-empty-catch): the recomputation that follows explains it
        }
    }

    Intent intent() {
        const auto name = outcome_->text().trimmed().toStdString();
        const bool higher = direction_->currentIndex() == 0;
        Intent intent{name.empty() ? unusedName(trial_.endpoints, "Outcome") : name,
                      higher,
                      reference_->value(),
                      hoped_->value(),
                      size_->value(),
                      safety_->isChecked(),
                      design_->currentIndex() == PlayTheWinner};
        rows->setRowVisible(hoped_, !intent.safety);
        rows->setRowVisible(size_, !intent.safety);
        if (!intent.safety && (intent.hoped == intent.reference || (intent.hoped > intent.reference) != higher))
            throw Unreadable(hoped_->accessibleName().toStdString() + ": must be " + (higher ? "above " : "below ") +
                             reference_->text().toStdString() + ", since " + (higher ? "higher" : "lower") +
                             " is better.");
        return intent;
    }

    void start() override {
        const auto named = [](const Entry* entry) { return entry->text().trimmed().toStdString(); };
        const int design = design_->currentIndex();
        trial_ = existing_
                     ? *existing_
                     : Trial{.title = named(title_),
                             .arms = {named(treatment_), named(control_)},
                             .allocation = design == PlayTheWinner ? Allocation::PlayTheWinner : Allocation::Fixed};
        trial_.arms.resize(design == OneArm ? 1 : 2);
        const Intent answers = intent();
        try {
            trial_.endpoints.push_back(family().starter(answers));
        } catch (const NoResult& reason) {
            throw Unreadable(reason.what());
        }
        if (design == HistoricalControl)
            typeOf(trial_.endpoints.back()).makeControlHistorical(trial_.endpoints.back(), answers.reference);
        runner.run([this, trial = trial_](const Runner::Post& post) {
            requireValid(trial);
            const EndpointResults results(trial, trial.endpoints.size() - 1, {});
            const Study study(results);
            Section plan{.title = "The plan that this begins with"};
            for (const Conclusion& conclusion : study.endpoint().conclusions)
                plan.sentences.push_back(study.words().conclusion(conclusion));
            for (const Rule& rule : study.endpoint().rules)
                plan.sentences.push_back(study.words().rule(rule));
            post([this, plan] { present({plan}); });
            if (const auto power = ifDefined([&] { return powerSection(study); }); power && *power)
                post([this, plan, figure = **power] { present({plan, figure}); });
        });
    }

    const Trial* existing_;
    Trial trial_;
    std::vector<const Family*> kinds_;
    Entry* title_ = new Entry("Title");
    QComboBox* design_ = choiceBox(
        "Design", {"One arm", "Two arms, randomised", "Two arms, play-the-winner", "One arm and a historical control"});
    Entry* treatment_ = filled(new Entry("Treatment"), "Treatment");
    Entry* control_ = filled(new Entry("Control"), "Control");
    Entry* outcome_ = new Entry("Outcome");
    QComboBox* kind_ = choiceBox("Kind of outcome", {});
    Text* example_ = new Text({}, Text::Small);
    QComboBox* direction_ =
        choiceBox("Which is better", {"Higher, as for a response", "Lower, as for an adverse event"});
    NumberEntry* reference_ = new NumberEntry({}, 0);
    NumberEntry* hoped_ = new NumberEntry({}, 0);
    QSpinBox* size_ = countBox({}, 4);
    QCheckBox* safety_ = new QCheckBox("A safety endpoint, watched only for harm");

    static Entry* filled(Entry* entry, const QString& text) {
        entry->setText(text);
        return entry;
    }
};

} // namespace

std::optional<Trial> guideNewTrial(QWidget* parent) {
    GuideDialog dialog(parent, nullptr);
    return dialog.exec() == QDialog::Accepted ? std::optional(dialog.trial()) : std::nullopt;
}

std::optional<Endpoint> guideNewEndpoint(QWidget* parent, const Trial& trial) {
    GuideDialog dialog(parent, &trial);
    return dialog.exec() == QDialog::Accepted ? std::optional(dialog.trial().endpoints.back()) : std::nullopt;
}

} // namespace midcourse
