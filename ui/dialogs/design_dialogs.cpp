#include "ui/dialogs/design_dialogs.h"

#include "core/model/family.h"
#include "core/report/design_sections.h"
#include "core/report/search_sections.h"
#include "ui/dialogs/live_dialog.h"
#include "ui/forms/plan_forms.h"

#include <QListWidget>

namespace midcourse {
namespace {

/// Entries for the numbers of a true value.
class TruthEntry : public QWidget {
public:
    TruthEntry(const QString& name, const Truth& truth, const Units& units, const QString& between = "against") {
        std::vector<QWidget*> parts;
        for (std::size_t arm = 0; arm < truth.size(); ++arm) {
            if (arm > 0)
                parts.push_back(word(between));
            parts.push_back(entries_.emplace_back(new NumberEntry(
                truth.size() == 1 ? name : QString("%1 %2").arg(name).arg(arm + 1), truth[arm], units)));
        }
        parts.push_back(nullptr);
        setLayout(row(parts));
    }

    Truth value() const {
        Truth truth;
        for (NumberEntry* entry : entries_)
            truth.push_back(entry->value());
        return truth;
    }

private:
    std::vector<NumberEntry*> entries_;
};

class CalibrationDialog : public LiveDialog {
public:
    CalibrationDialog(QWidget* parent, const Document& document)
        : LiveDialog(parent, "Calibrate the plan", "Adopt this design"), trial_(document.snapshot()),
          index_(document.endpoint()), model_(makeModel(*trial_, trial_->endpoints[index_])) {
        const Units units = truthUnits(*trial_, index_);
        const Truth null = nullTruth(*model_);
        if (null.size() == 2)
            rows->addRow("Control rates from",
                         null_ = new TruthEntry("Control rate",
                                                {roundValue(std::max(null[1] - 0.15, null[1] / 3), 0.02),
                                                 roundValue(std::min(null[1] + 0.15, (2 + null[1]) / 3), 0.02)},
                                                Units::percent(), "to"));
        else
            rows->addRow("No benefit at", null_ = new TruthEntry("No benefit at", null, units));
        alpha_->set(trial_->arms.size() == 1 ? 0.05 : 0.025, Units::percent());
        rows->addRow("Type I error at most", alpha_);
        rows->addRow("Efficacy stops", spending_);
        rows->addRow("Power at", alternative_ = new TruthEntry("Power at", hopedTruth(*model_), units));
        rows->addRow("Power wanted", power_);
        rows->addRow(binding_);
        binding_->setToolTip(
            "Leave this off if the committee may override a futility stop; the error then holds either way.");
        questions->addSpacing(6);
        questions->addWidget(new Text("Designs that keep this error", Text::Caption));
        questions->addWidget(list_);
        list_->setAccessibleName("Designs");
        connect(list_, &QListWidget::currentRowChanged, this, &CalibrationDialog::showChosen);
        onAnyChange(this, [this] { recompute(); });
        recompute();
    }

    const Endpoint& chosen() const { return designs_[list_->currentRow()].endpoint; }

private:
    void start() override {
        list_->clear();
        goal_ = {{null_->value()}, alpha_->value(), binding_->isChecked(), alternative_->value(), power_->value()};
        if (const Truth rates = goal_.nulls.front(); rates.size() == 2)
            goal_.nulls = nullsOver(*model_, {std::min(rates[0], rates[1]), std::max(rates[0], rates[1])},
                                    rates[0] == rates[1] ? 1 : 9);
        if (spending_->currentIndex() > 0)
            goal_.spending = static_cast<SpendingFunction>(spending_->currentIndex() - 1);
        runner.run([trial = trial_, index = index_, goal = goal_] { return powerSizeTrade(*trial, index, goal); },
                   [this](const std::vector<Calibration>& designs) {
                       designs_ = designs;
                       int smallest = 0;
                       for (const Calibration& design : designs) {
                           smallest = design.score.power >= goal_.power ? list_->count() : smallest;
                           list_->addItem(qt("Power " + designChance(design.score.power) + " · " +
                                             fixedText(design.score.expectedSize, 1) + " " + Wording(*model_).unit() +
                                             "s · error " +
                                             percentText(shortOfCertain(design.score.error), goal_.alpha)));
                       }
                       list_->setCurrentRow(smallest);
                   });
    }

    void showChosen(int row) {
        if (row < 0)
            return;
        Section plan = calibrationSection(*trial_, index_, goal_, designs_[row]);
        if (designs_.front().score.power < goal_.power)
            plan.sentences.push_back("No design of this size reaches a power of " + thresholdText(goal_.power) +
                                     ": find a larger sample size first.");
        present({tradeSection(*model_, designs_, row), plan});
    }

    TrialPtr trial_;
    std::size_t index_;
    std::unique_ptr<Model> model_;
    TruthEntry* null_;
    TruthEntry* alternative_;
    NumberEntry* alpha_ = new NumberEntry("Type I error", 0);
    NumberEntry* power_ = new NumberEntry("Power wanted", 0.8, Units::percent());
    QComboBox* spending_ =
        choiceBox("Efficacy stops", {"as the plan has them", "O’Brien–Fleming spending", "Pocock spending"});
    QCheckBox* binding_ = new QCheckBox("Futility stops are binding");
    QListWidget* list_ = new QListWidget;
    DesignGoal goal_;
    std::vector<Calibration> designs_;
};

class SizeDialog : public LiveDialog {
public:
    SizeDialog(QWidget* parent, const Document& document)
        : LiveDialog(parent, "Find the sample size", "Adopt this size"), trial_(document.snapshot()),
          index_(document.endpoint()) {
        const Endpoint& endpoint = trial_->endpoints[index_];
        for (const Prior& prior : endpoint.priors)
            basis_->addItem("prediction from " + qt(inQuotes(prior.name)));
        const auto model = makeModel(*trial_, endpoint);
        greatest_->setValue(usualGreatestSize(*model));
        rows->addRow("Chance wanted", target_);
        rows->addRow("By", basis_);
        rows->addRow("True value",
                     truth_ = new TruthEntry("True value", hopedTruth(*model), truthUnits(*trial_, index_)));
        rows->addRow(endpoint.plan.back().size() > 1 ? "Try first arms up to" : "Try sizes up to", greatest_);
        rows->addRow("Adopt", which_);
        rows->addRow(new Text("To predict from a pilot study, add its data as a prior on the Plan page.", Text::Small));
        onAnyChange(this, [this] { recompute(); });
        recompute();
    }

    Size chosen() const { return chosen_; }

private:
    void start() override {
        const int basis = basis_->currentIndex();
        truth_->setEnabled(basis == 0);
        const SizeGoal goal{target_->value(), basis == 0 ? "" : trial_->endpoints[index_].priors[basis - 1].name,
                            basis == 0 ? truth_->value() : Truth{}, greatest_->value()};
        runner.run([trial = trial_, index = index_, goal] { return sampleSize(*trial, index, goal); },
                   [this, goal](const SizeCurve& curve) {
                       const auto found = which_->currentIndex() == 0 ? curve.stays : curve.first;
                       chosen_ = found ? curve.sizes[*found] : Size{};
                       present({sampleSizeSection(*makeModel(*trial_, trial_->endpoints[index_]), goal, curve)},
                               found.has_value());
                   });
    }

    TrialPtr trial_;
    std::size_t index_;
    NumberEntry* target_ = new NumberEntry("Chance wanted", 0.8, Units::percent());
    QComboBox* basis_ = choiceBox("Basis", {"power at a true value"});
    TruthEntry* truth_;
    QSpinBox* greatest_ = countBox("Greatest size", 1);
    QComboBox* which_ =
        choiceBox("Size to adopt", {"the size from which it stays there", "the first size that reaches it"});
    Size chosen_;
};

} // namespace

void calibrateDesign(Document& document, QWidget* parent) {
    CalibrationDialog dialog(parent, document);
    if (dialog.exec() == QDialog::Accepted)
        document.edit("Adopt a calibrated design",
                      [&](Trial& trial) { trial.endpoints[document.endpoint()] = dialog.chosen(); });
}

void findSampleSize(Document& document, QWidget* parent) {
    SizeDialog dialog(parent, document);
    if (dialog.exec() == QDialog::Accepted)
        document.edit("Adopt a sample size",
                      [&](Trial& trial) { resize(trial, document.endpoint(), dialog.chosen()); });
}

} // namespace midcourse
