#include "ui/dialogs/guide_dialog.h"

#include "core/design/trial_edits.h"
#include "core/model/arm_edits.h"
#include "core/model/outcome_type.h"
#include "core/model/validation.h"
#include "core/report/plan/first_sections.h"
#include "ui/dialogs/goal_questions.h"
#include "ui/dialogs/live_dialog.h"
#include "ui/dialogs/timing_questions.h"
#include "ui/dialogs/truth_questions.h"
#include "ui/forms/plan_forms.h"

#include <QCheckBox>

namespace midcourse {
namespace {

enum Design { OneArm, TwoArms, PlayTheWinner, HistoricalControl, ArmsAndControl, ArmsAlone };

constexpr int mostFirstLooks = 20;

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
        safety_->setChecked(existing != nullptr);
        truths_.emplace(*rows, *safety_);
        timing_.emplace(*rows, existing, *size_);
        rows->addRow("Allocation", allocation_);
        rows->addRow(" ", sizes_);
        timing_->addMostPatients();
        rows->addRow(safety_);
        rows->addRow("Patients between checks", every_);
        rows->setVerticalSpacing(5);
        looks_->setRange(0, mostFirstLooks);
        looks_->setValue(Intent().interimLooks);
        if (!existing) {
            goals_.emplace(*rows);
            resize(1240, 680);
        }
        every_->setSpecialValueText("looks");
        every_->setToolTip("Harm is also checked at every planned look. With 0, only there.");
        every_->setValue(existing ? usualPatientsBetweenChecks(*existing) : 0);
        rows->setRowVisible(safety_, existing != nullptr);
        for (QWidget* field : std::initializer_list<QWidget*>{title_, design_, treatment_})
            rows->setRowVisible(field, existing == nullptr);
        if (existing)
            design_->setCurrentIndex(hasControl(*existing) ? TwoArms : OneArm);
        questions->addWidget(grow_, 0, Qt::AlignLeft);
        questions->addWidget(new Text("Everything can be changed later, on the Plan page.", Text::Small));
        connect(design_, &QComboBox::currentIndexChanged, this, &GuideDialog::listKinds);
        connect(kind_, &QComboBox::currentIndexChanged, this, &GuideDialog::askAboutKind);
        listKinds();
        onAnyChange(this, [this] { recompute(); });
        recompute();
    }

    /// The questions are about one comparison, which stands for every arm.
    Trial trial() const {
        if (existing_)
            return isJudgedByArm(*existing_) ? withLastEndpointOf(*existing_, trial_) : trial_;
        return withArms(trial_, treatments());
    }

private:
    const Family& family() const { return *kinds_[kind_->currentIndex()]; }

    /// How many arms one comparison has.
    std::size_t armsCompared() const {
        return design_->currentIndex() == OneArm || design_->currentIndex() == ArmsAlone ? 1 : 2;
    }

    /// The names of the arms that are judged.
    std::vector<std::string> treatments() const {
        if (design_->currentIndex() < ArmsAndControl)
            return {treatment_->text().trimmed().toStdString()};
        std::vector<std::string> names;
        for (const QString& name : treatment_->text().split(','))
            names.push_back(name.trimmed().toStdString());
        if (names.size() < 2 || names.size() + armsCompared() - 1 > limits::arms)
            throw Unreadable("Arms: name from 2 to " + std::to_string(limits::arms + 1 - armsCompared()) +
                             ", with commas between them.");
        return names;
    }

    void listKinds() {
        const int design = design_->currentIndex();
        rows->setRowVisible(control_, armsCompared() == 2 && !existing_);
        if (!treatment_->isModified())
            treatment_->setText(std::array{"Treatment", "Low dose, High dose",
                                           "Cohort 1, Cohort 2, Cohort 3"}[std::max(design - HistoricalControl, 0)]);
        static_cast<QLabel*>(rows->labelForField(treatment_))
            ->setText(design >= ArmsAndControl ? "Arms, with commas" : "Treatment");
        if (goals_)
            goals_->suggestFor(armsCompared());
        const bool several = existing_ ? isJudgedByArm(*existing_) : design >= ArmsAndControl;
        const QString chosen = kind_->currentText();
        kinds_.clear();
        const QSignalBlocker quiet(kind_);
        kind_->clear();
        for (const OutcomeType& type : outcomeTypes())
            for (const Family& family : type.families)
                if (family.arms == armsCompared() &&
                    (!several || (type.severalArms && comparesArms(family.measures.front()) == (family.arms == 2))) &&
                    (design != PlayTheWinner || type.yesNo) &&
                    (design != HistoricalControl || type.makeControlHistorical)) {
                    kinds_.push_back(&family);
                    kind_->addItem(family.guide.title);
                }
        kind_->setCurrentIndex(std::max(kind_->findText(chosen), 0));
        askAboutKind();
    }

    void askAboutKind() {
        const QSignalBlocker quiet(size_);
        example_->setText(family().guide.example);
        size_->setValue(family().guide.size);
        truths_->suggestFor(family());
        timing_->ask(family().question);
    }

    Intent intent() {
        const auto typed = outcome_->text().trimmed().toStdString();
        Intent intent{.name = typed.empty() ? unusedName(trial_.endpoints, "Outcome") : typed,
                      .size = size_->value(),
                      .safety = safety_->isChecked(),
                      .playTheWinner = design_->currentIndex() == PlayTheWinner};
        truths_->answer(intent);
        if (const auto answer = timing_->answer())
            intent.answer = answer;
        intent.interimLooks = intent.safety ? 0 : looks_->value();
        if (every_->value() > 0)
            intent.checkEvery = every_->value();
        return intent;
    }

    void start() override {
        const bool safety = safety_->isChecked();
        rows->setRowVisible(sizes_, !safety);
        grow_->hide();
        rows->setRowVisible(every_, safety);
        const auto named = [](const Entry* entry) { return entry->text().trimmed().toStdString(); };
        const int design = design_->currentIndex();
        trial_ = existing_
                     ? firstComparison(*existing_)
                     : Trial{.title = named(title_),
                             .arms = {treatments().front(), named(control_)},
                             .allocation = design == PlayTheWinner ? Allocation::PlayTheWinner : Allocation::Fixed};
        trial_.arms.resize(armsCompared());
        Intent answers = intent();
        if (std::ranges::count(trial_.endpoints, answers.name, &Endpoint::name) > 0)
            throw Unreadable("Outcome: another endpoint already has that name.");
        try {
            askAboutSize(answers);
            addEndpoint(trial_, family(), answers);
        } catch (const NoResult& reason) {
            throw Unreadable(reason.what());
        }
        timing_->addCalendar(trial_);
        if (design == HistoricalControl)
            typeOf(trial_.endpoints.back()).makeControlHistorical(trial_.endpoints.back(), answers.reference);
        if (goals_)
            goals_->addSafety(trial_);
        goals_ ? calibrateNewTrial(goalOfEach()) : showNewEndpoint();
    }

    /// Dividing the error among the arms holds the chance of any false success to it.
    FirstGoal goalOfEach() {
        FirstGoal goal = goals_->goal(*makeModel(trial_, trial_.endpoints.front()));
        goal.arms = treatments().size();
        goal.alpha /= static_cast<double>(goal.arms);
        return goal;
    }

    /// Only a new trial with a concurrent control, and a type that counts its arms, has an allocation to choose.
    void askAboutSize(Intent& answers) {
        const Endpoint sample = family().starter(answers);
        const bool byArm = !answers.safety && sample.plan.back().size() == 2;
        const bool allocates = !existing_ &&
                               (design_->currentIndex() == TwoArms || design_->currentIndex() == ArmsAndControl) &&
                               (byArm || takesKey(trial_, sample, "allocation_ratio"));
        rows->setRowVisible(allocation_, allocates);
        answers.allocationRatio = allocates ? ratio_->value() : 1;
        QString label = byArm && answers.allocationRatio != 1 ? "Patients on control" : family().guide.sizeLabel;
        const bool several = design_->currentIndex() == ArmsAndControl;
        label.replace("in all", several ? "per comparison" : "in all");
        timing_->nameMostPatients(several ? "Maximum patients per comparison" : "Maximum patients");
        static_cast<QLabel*>(rows->labelForField(sizes_))->setText(label);
        size_->setAccessibleName(label);
    }

    void showNewEndpoint() {
        runner.run([this, trial = trial_](const Runner::Post& post) {
            requireValid(trial);
            Trial shown = trial;
            // A design that cannot be judged, or is too small for the limit, keeps the usual rule.
            try {
                limitFalseAlarms(shown, shown.endpoints.size() - 1);
            } catch (const NoResult&) { // NOLINT(bugprone-empty-catch)
            } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch)
            }
            showNewEndpointSections(shown, [&](std::vector<Section> sections) {
                post([this, shown, sections = std::move(sections)] {
                    trial_ = shown;
                    present(sections);
                });
            });
        });
    }

    void calibrateNewTrial(const FirstGoal& goal) {
        runner.run([this, trial = trial_, goal, all = this->trial()](const Runner::Post& post) {
            requireValid(all);
            // Calibrating by simulation takes some seconds, in which there is the plan to read.
            if (makeModel(trial, trial.endpoints.front())->needsSimulation())
                post([this, waiting = uncalibratedSections(trial)] { present(waiting, false); });
            const FirstDesign design = firstDesign(trial, goal);
            showFirstSections(design, goal, [&](std::vector<Section> sections) {
                post([this, design, sections = std::move(sections)] {
                    trial_ = design.trial;
                    grow_->setVisible(!design.reachesPower);
                    present(sections);
                });
            });
        });
    }

    void findSize() {
        const int total = trial_.endpoints.front().plan.back().total();
        runner.run([trial = trial_, goal = goalOfEach()] { return sizeForPower(trial, goal); },
                   [this, total](int needed) {
                       size_->setFocus();
                       size_->setValue(static_cast<int>(std::ceil(1.0 * size_->value() * needed / total)));
                   });
    }

    const Trial* existing_;
    Trial trial_;
    std::vector<const Family*> kinds_;

    Entry* title_ = new Entry("Title");
    QComboBox* design_ = choiceBox("Design", {"One arm", "Two arms, randomised", "Two arms, play-the-winner",
                                              "One arm and a historical control", "Several arms against a control",
                                              "Several arms, each judged alone"});
    Entry* treatment_ = filled(new Entry("Treatment"), "Treatment");
    Entry* control_ = filled(new Entry("Control"), "Control");
    Entry* outcome_ = new Entry("Outcome");
    QComboBox* kind_ = choiceBox("Kind of outcome", {});
    Text* example_ = new Text({}, Text::Small);
    QSpinBox* size_ = countBox({}, 4);
    QSpinBox* every_ = countBox("Patients between checks");
    QCheckBox* safety_ = new QCheckBox("A safety endpoint, watched only for harm");
    QSpinBox* looks_ = countBox("Interim looks");
    QLayout* sizes_ = row({size_, word("with interim looks:"), looks_, nullptr});
    NumberEntry* ratio_ = new NumberEntry("Allocation ratio", 1, {{0.1, 10}, true});
    QLayout* allocation_ = row({ratio_, word("on treatment to 1 on control"), nullptr});
    QPushButton* grow_ = button("Find the size for this power", [this] { findSize(); });
    std::optional<TruthQuestions> truths_;
    std::optional<TimingQuestions> timing_;
    std::optional<GoalQuestions> goals_; ///< for a new trial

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

std::optional<Trial> guideNewEndpoint(QWidget* parent, const Trial& trial) {
    GuideDialog dialog(parent, &trial);
    return dialog.exec() == QDialog::Accepted ? std::optional(dialog.trial()) : std::nullopt;
}

} // namespace midcourse
