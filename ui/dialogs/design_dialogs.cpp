#include "ui/dialogs/design_dialogs.h"

#include "core/design/harm_calibration.h"
#include "core/design/present_goal.h"
#include "core/model/family.h"
#include "core/report/design_sections.h"
#include "core/report/search_sections.h"
#include "ui/dialogs/live_dialog.h"
#include "ui/forms/plan_forms.h"

#include <QGridLayout>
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

    /// Each under its arm's name, three to a line.
    TruthEntry(const QString& name, const Truth& truth, const Units& units, std::span<const std::string> arms) {
        constexpr int perLine = 3;
        auto* grid = new QGridLayout(this);
        grid->setContentsMargins({});
        grid->setVerticalSpacing(2);
        for (int arm = 0; arm < static_cast<int>(truth.size()); ++arm) {
            auto* caption = new Text(qt(arms[arm]), Text::Small);
            grid->addWidget(caption, arm / perLine * 2, arm % perLine, Qt::AlignBottom);
            entries_.push_back(new NumberEntry(name + ", " + qt(arms[arm]), truth[arm], units));
            grid->addWidget(entries_.back(), arm / perLine * 2 + 1, arm % perLine);
        }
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

Units unitsOf(const Trial& trial, std::size_t index, const Truth& truth) {
    const bool whole = truth.size() == makeModel(trial, trial.endpoints[index])->traits().truthWidth;
    return whole ? truthUnits(trial, index) : measureUnits(trial, index);
}

TruthEntry* truthEntry(const QString& name, const Truth& truth, const Trial& trial, std::size_t index) {
    const Units units = unitsOf(trial, index, truth);
    return isJudgedByArm(trial) ? new TruthEntry(name, truth, units, trial.arms) : new TruthEntry(name, truth, units);
}

/// What a safety endpoint watches for, or else as far on the wrong side of the aim's cut as the hope is beyond it.
Truth harmfulTruth(const Model& model) {
    const Truth hoped = hopedTruth(model);
    if (isSafetyEndpoint(model.endpoint()))
        return hoped;
    const Unbounding scale{model.traits().support};
    const Conclusion& aim = model.endpoint().aim();
    const double cut = aim.best ? model.measureOf(nullTruth(model)) : aim.cut();
    const double mirrored = scale.fromLine(2 * scale.toLine(cut) - scale.toLine(model.measureOf(hoped)));
    Truth truth = model.truthWith(mirrored, isJudgedByArm(model.trial()) ? nullTruth(model) : hoped);
    constexpr double shownShare = 0.02;
    if (truth[0] != 0 && std::isfinite(truth[0]))
        truth[0] = roundValue(truth[0], shownShare * std::abs(truth[0]));
    return truth;
}

PresentLimits limitsOf(const Trial& trial, std::size_t index, bool harm) {
    const auto model = makeModel(trial, trial.endpoints[index]);
    if (model->endpoint().conclusions.empty())
        return {};
    return ifDefined([&] {
               return presentLimits(trial, index,
                                    {.nulls = {nullTruth(*model)},
                                     .alternative = harm ? harmfulTruth(*model) : hopedTruth(*model),
                                     .harm = harm});
           })
        .value_or(PresentLimits());
}

std::optional<Section> curvesOf(Trial trial, std::size_t index, const Calibration& calibration) {
    calibration.applyTo(trial, index);
    return ifDefined([&] { return powerSection(Study(trial, index)); }).value_or(std::nullopt);
}

/// Each simulated null costs a whole search, so the ends of a range and its middle stand for it.
DesignGoal withFewSimulatedNulls(const Trial& trial, std::size_t index, DesignGoal goal) {
    if (goal.nulls.size() <= 3)
        return goal;
    const TrialDesign design = TrialDesign::alone(trial, index);
    const auto sums = [&](const Truth& truth) { return Judge(design).sums(worldWith(design, {nullptr, truth})); };
    if (!std::ranges::all_of(goal.nulls, sums) || !sums(*goal.alternative))
        goal.nulls = {goal.nulls.front(), goal.nulls[goal.nulls.size() / 2], goal.nulls.back()};
    return goal;
}

/// The first values of a dialog's entries may need what the plan does not yet say.
void unlessUnanswered(QWidget* parent, const std::function<void()>& search) {
    try {
        search();
    } catch (const NoResult& reason) {
        showFailure(parent, "The search needs an answer on the Plan page.", reason.what());
    }
}

class CalibrationDialog : public LiveDialog {
public:
    CalibrationDialog(QWidget* parent, const Document& document)
        : LiveDialog(parent, "Calibrate the plan", "Adopt this design"), trial_(document.snapshot()),
          designed_(document.asDesigned()), index_(document.endpoint()),
          model_(makeModel(*trial_, trial_->endpoints[index_])) {
        const Endpoint& endpoint = model_->endpoint();
        const Truth null = nullTruth(*model_);
        const auto entry = [&](const QString& name, const Truth& truth) {
            return truthEntry(name, truth, *trial_, index_);
        };
        const bool safety = isSafetyEndpoint(endpoint);
        subject_->setCurrentIndex(safety || endpoint.plan.empty() ? 1 : 0);
        rows->addRow("Calibrate", subject_);
        rows->setRowVisible(subject_, !harm() && endpoint.stopsFor(Stop::Harm));
        rows->addRow("No harm at", harmless_ = entry("No harm at", null));
        rows->addRow("False alarms at most", alarms_);
        rows->addRow("Harm to detect", harmful_ = entry("Harm to detect", harmfulTruth(*model_)));
        rows->addRow("Chance of detection wanted", detection_);
        joint_ = !endpointsBehind(*trial_, endpoint, endpoint.conclusions.front()).empty();
        overControlRates_ = null.size() == 2 && !model_->needsSimulation() && !joint_ && !endpoint.aim().between();
        if (overControlRates_)
            rows->addRow("Control rates from",
                         null_ = new TruthEntry("Control rate",
                                                {roundValue(std::max(null[1] - 0.15, null[1] / 3), 0.02),
                                                 roundValue(std::min(null[1] + 0.15, (2 + null[1]) / 3), 0.02)},
                                                Units::percent(), "to"));
        else
            rows->addRow("No benefit at", null_ = entry("No benefit at", null));
        const double usualAlpha = !hasControl(*trial_) ? 0.05 : 0.025;
        alpha_->set(hasNoGo() ? 0.1 : usualAlpha, Units::percent());
        const char* error = isJudgedByArm(*trial_) ? "Any false success at most" : "Type I error at most";
        rows->addRow(hasNoGo() ? "False go at most" : error, alpha_);
        rows->addRow("Counted", counted_);
        rows->addRow("Efficacy stops", spending_);
        rows->addRow(hasNoGo() ? "Worth having at" : "Power at", alternative_ = entry("Power at", hopedTruth(*model_)));
        rows->addRow("Power wanted", power_);
        rows->addRow("False no-go at most", falseNoGo_);
        rows->addRow(binding_);
        binding_->setToolTip(
            "Leave this off if the committee may override a futility stop; the error then holds either way.");
        questions->addSpacing(6);
        questions->addWidget(caption_);
        questions->addWidget(list_);
        list_->setAccessibleName("Designs");
        connect(list_, &QListWidget::currentRowChanged, this, &CalibrationDialog::showChosen);
        onAnyChange(this, [this] { recompute(); });
        recompute();
    }

    const Calibration& chosen() const { return designs_[designs_.size() == 1 ? 0 : list_->currentRow()]; }

private:
    bool harm() const { return subject_->currentIndex() == 1; }
    bool hasNoGo() const { return !model_->endpoint().noGo.empty(); }

    void start() override {
        list_->clear();
        for (QWidget* field : std::initializer_list<QWidget*>{harmless_, alarms_, harmful_, detection_})
            rows->setRowVisible(field, harm());
        for (QWidget* field : std::initializer_list<QWidget*>{alpha_, alternative_})
            rows->setRowVisible(field, !harm());
        const bool looks = model_->endpoint().plan.size() > 1;
        const bool trades = !harm() && !hasNoGo();
        rows->setRowVisible(null_, !harm() && !joint_);
        rows->setRowVisible(counted_, !harm() && joint_);
        rows->setRowVisible(spending_, !harm() && !joint_ && looks && model_->traits().hasBoundaries &&
                                           !model_->endpoint().aim().best);
        rows->setRowVisible(binding_, !harm() && looks);
        rows->setRowVisible(power_, trades);
        rows->setRowVisible(falseNoGo_, !harm() && hasNoGo());
        caption_->setVisible(trades);
        list_->setVisible(trades);
        if (!begun_)
            beginFromPresentDesign();
        else
            harm() ? calibrateHarmRule() : calibrateAim();
    }

    /// Edits since the design was found are why it is calibrated again, so they have no say in the limits.
    void beginFromPresentDesign() {
        const bool kept = designed_ && index_ < designed_->endpoints.size() &&
                          designed_->endpoints[index_].name == model_->endpoint().name;
        runner.run([trial = kept ? designed_ : trial_, index = index_,
                    forHarm = harm()] { return limitsOf(*trial, index, forHarm); },
                   [this, forHarm = harm()](const PresentLimits& limits) {
                       const auto suggest = [](NumberEntry* entry, std::optional<double> limit) {
                           if (limit && !entry->isModified())
                               entry->set(*limit, Units::percent());
                       };
                       suggest(forHarm ? alarms_ : alpha_, limits.alpha);
                       suggest(forHarm ? detection_ : power_, limits.power);
                       suggest(falseNoGo_, limits.falseNoGo);
                       begun_ = true;
                       recompute();
                   });
    }

    void calibrateHarmRule() {
        goal_ = {.nulls = {harmless_->value()},
                 .alpha = alarms_->value(),
                 .alternative = harmful_->value(),
                 .power = detection_->value(),
                 .harm = true};
        runner.run([this, trial = trial_, index = index_, goal = goal_](const Runner::Post& post) {
            const Calibration design = calibrateHarm(*trial, index, goal);
            Section plan = calibrationSection(*trial, index, goal, design);
            if (design.score.power < goal.power)
                plan.sentences.push_back("With so few false alarms, no threshold detects this harm " +
                                         thresholdText(goal.power) +
                                         " of the time: allow more of them, or enrol more patients.");
            std::vector<Section> sections{plan};
            if (isSafetyEndpoint(design.endpoint))
                if (const auto curve = curvesOf(*trial, index, design))
                    sections.push_back(*curve);
            post([this, design, sections] {
                designs_ = {design};
                present(sections);
            });
        });
    }

    void calibrateAim() {
        goal_ = {{null_->value()}, alpha_->value(), binding_->isChecked(), alternative_->value(), power_->value()};
        if (const Truth rates = goal_.nulls.front(); overControlRates_)
            goal_.nulls = nullsOver(*model_, {std::min(rates[0], rates[1]), std::max(rates[0], rates[1])},
                                    rates[0] == rates[1] ? 1 : 9);
        if (spending_->currentIndex() > 0)
            goal_.spending = static_cast<SpendingFunction>(spending_->currentIndex() - 1);
        goal_.everyPartAtCut = counted_->currentIndex() == 1;
        if (hasNoGo())
            return calibrateVerdicts();
        runner.run([this, trial = trial_, index = index_, asked = goal_](const Runner::Post& post) {
            const DesignGoal goal = withFewSimulatedNulls(*trial, index, asked);
            DesignGoal rough = goal;
            rough.rough = true;
            post([this, first = powerSizeTrade(*trial, index, rough)] { listDesigns(first, false); });
            post([this, designs = powerSizeTrade(*trial, index, goal)] { listDesigns(designs, true); });
        });
    }

    void listDesigns(const std::vector<Calibration>& designs, bool final) {
        list_->clear();
        designs_ = designs;
        final_ = final;
        int smallest = 0;
        for (const Calibration& design : designs) {
            smallest = design.score.power >= goal_.power ? list_->count() : smallest;
            list_->addItem(qt("Power " + designChance(design.score.power) + " · " +
                              fixedText(design.score.expectedSize, 1) + " " + Wording(*model_).unit() + "s · error " +
                              chanceText(Chance{shortOfCertain(design.score.error), design.errorError}, goal_.alpha)));
        }
        list_->setCurrentRow(smallest);
    }

    void calibrateVerdicts() {
        goal_.power = 0;
        goal_.falseNoGo = falseNoGo_->value();
        runner.run([this, trial = trial_, index = index_, goal = goal_](const Runner::Post& post) {
            const Calibration design = calibrate(*trial, index, withFewSimulatedNulls(*trial, index, goal));
            std::vector<Section> sections{calibrationSection(*trial, index, goal, design)};
            if (const auto curves = curvesOf(*trial, index, design))
                sections.insert(sections.begin(), *curves);
            post([this, design, sections] {
                designs_ = {design};
                present(sections);
            });
        });
    }

    void showChosen(int row) {
        if (row < 0)
            return;
        Section plan = calibrationSection(*trial_, index_, goal_, designs_[row]);
        if (final_ && designs_.front().score.power < goal_.power)
            plan.sentences.push_back("No design of this size reaches a power of " + thresholdText(goal_.power) +
                                     ": find a larger sample size first.");
        plan.title += final_ ? "" : " (a first answer, before any stop for futility is sought)";
        present({tradeSection(*model_, designs_, row), plan}, final_);
    }

    TrialPtr trial_;
    TrialPtr designed_;
    std::size_t index_;
    std::unique_ptr<Model> model_;
    bool begun_ = false; ///< whether the limits have been taken from the design
    bool final_ = false;
    bool overControlRates_;
    bool joint_; ///< the aim rests on other endpoints too, whose truths the scenarios give
    QComboBox* counted_ = choiceBox("Where the error is counted",
                                    {"where any one part fails", "with every endpoint at its limit (BOP2)"});
    NumberEntry* falseNoGo_ = new NumberEntry("False no-go at most", 0.1, Units::percent());
    QComboBox* subject_ = choiceBox("What to calibrate", {"the aim and futility", "the harm rule"});
    TruthEntry* harmless_;
    TruthEntry* harmful_;
    NumberEntry* alarms_ = new NumberEntry("False alarms at most", 0.1, Units::percent());
    NumberEntry* detection_ = new NumberEntry("Chance of detection wanted", 0.8, Units::percent());
    Text* caption_ = new Text("Designs that keep this error", Text::Caption);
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
        rows->addRow("Chance of success", target_);
        rows->addRow("Taken as", basis_);
        rows->addRow("True value", truth_ = truthEntry("True value", hopedTruth(*model), *trial_, index_));
        const std::string where = endpoint.plan.back().size() > 1 ? " on " + trial_->arms.front() : "";
        rows->addRow("Search up to", row({greatest_, new Text(qt(Wording(*model).unit() + ("s" + where)))}));
        rows->addRow("Adopt", which_);
        rows->addRow(new Text("Every planned stop is counted, also another endpoint’s for harm, with the looks at the "
                              "same fractions of the size.",
                              Text::Small));
        rows->addRow(new Text("To predict from a pilot study, add its data as a prior on the Plan page.", Text::Small));
        onAnyChange(this, [this] { recompute(); });
        recompute();
    }

    const Trial& resized() const { return resized_; }

private:
    void start() override {
        const int basis = basis_->currentIndex();
        truth_->setEnabled(basis == 0);
        const SizeGoal goal{target_->value(), basis == 0 ? "" : trial_->endpoints[index_].priors[basis - 1].name,
                            basis == 0 ? truth_->value() : Truth{}, greatest_->value()};
        runner.run([this, trial = trial_, index = index_, goal](const Runner::Post& post) {
            SizeGoal rough = goal;
            rough.rough = true;
            post([this, goal, first = sampleSize(*trial, index, rough)] { showCurve(goal, first, false); });
            post([this, goal, curve = sampleSize(*trial, index, goal)] { showCurve(goal, curve, true); });
        });
    }

    void showCurve(const SizeGoal& goal, const SizeCurve& curve, bool final) {
        const auto found = which_->currentIndex() == 0 ? curve.stays : curve.first;
        Section section = sampleSizeSection(*makeModel(*trial_, trial_->endpoints[index_]), goal, curve);
        resized_ = *trial_;
        const bool fits = found && midcourse::resize(resized_, index_, curve.sizes[*found]);
        if (found && !fits)
            section.sentences.emplace_back("That size has no room for the plan’s looks: remove some first.");
        section.title += final ? "" : " (a first rough answer)";
        present({section}, fits && final);
    }

    TrialPtr trial_;
    std::size_t index_;
    NumberEntry* target_ = new NumberEntry("Chance of success", 0.8, Units::percent());
    QComboBox* basis_ = choiceBox("Basis", {"power at a true value"});
    TruthEntry* truth_;
    QSpinBox* greatest_ = countBox("Greatest size", 1);
    QComboBox* which_ =
        choiceBox("Size to adopt", {"the least size beyond which all suffice", "the first size that suffices"});
    Trial resized_;
};

} // namespace

bool canCalibrate(const Document& document) {
    const Endpoint& endpoint = document.trial().endpoints[document.endpoint()];
    return document.valid() && canBeJudged(document.trial(), endpoint) &&
           (!endpoint.plan.empty() || endpoint.stopsFor(Stop::Harm));
}

bool canFindSampleSize(const Document& document) {
    const Endpoint& endpoint = document.trial().endpoints[document.endpoint()];
    return canCalibrate(document) && !endpoint.plan.empty() && !isSafetyEndpoint(endpoint);
}

void calibrateDesign(Document& document, QWidget* parent) {
    unlessUnanswered(parent, [&] {
        CalibrationDialog dialog(parent, document);
        if (dialog.exec() == QDialog::Accepted)
            document.adopt("Adopt a calibrated design",
                           [&](Trial& trial) { dialog.chosen().applyTo(trial, document.endpoint()); });
    });
}

void findSampleSize(Document& document, QWidget* parent) {
    unlessUnanswered(parent, [&] {
        SizeDialog dialog(parent, document);
        if (dialog.exec() == QDialog::Accepted)
            document.edit("Adopt a sample size", [&](Trial& trial) { trial = dialog.resized(); });
    });
}

} // namespace midcourse
