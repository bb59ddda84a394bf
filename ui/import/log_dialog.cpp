#include "ui/import/log_dialog.h"

#include "core/data/log_looks.h"
#include "core/files/record.h"
#include "core/model/row_form.h"
#include "core/report/numbers.h"
#include "ui/document/runner.h"
#include "ui/forms/controls.h"
#include "ui/import/log_table.h"
#include "ui/widgets/basics.h"

#include <QCheckBox>
#include <QDialog>
#include <QMessageBox>

namespace midcourse {
namespace {

/// What has been typed can be kept even if it allows no analysis yet.
LogProposal looksOrLogAlone(const Trial& logged, Day today, bool alsoNow) {
    try {
        return proposeLooks(logged, today, alsoNow);
    } catch (const Refusal&) {
        return {logged,
                logged.looks.size(),
                {"Caution: no look can be formed from it, since its data allow no analysis, as when all measurements "
                 "are equal."}};
    }
}

class LogDialog : public QDialog {
public:
    LogDialog(QWidget* parent, TrialPtr trial, bool lookNow)
        : QDialog(parent), trial_(std::move(trial)), grid_(*trial_, today_),
          table_(new LogTable(grid_, trial_->log, today_, [this](const QString& refused) { recompute(refused); })),
          opened_(table_->cells()) {
        setWindowTitle("Patient log");
        alsoNow_->setChecked(lookNow);
        notice_->body()->addWidget(message_);
        auto* layout = new QVBoxLayout(this);
        layout->addWidget(table_, 1);
        layout->addWidget(hint_);
        layout->addWidget(notice_);
        layout->addLayout(row({button("&Paste", [this] { table_->paste(); }),
                               button("&Remove the patient", [this] { table_->removeSelected(); }), order_, alsoNow_,
                               nullptr, button("Cancel", [this] { reject(); }), accept_}));
        // Enter moves from cell to cell.
        for (QPushButton* each : findChildren<QPushButton*>())
            each->setAutoDefault(false);
        connect(table_, &QTableWidget::currentCellChanged, this, [this] { showHint(); });
        connect(alsoNow_, &QCheckBox::toggled, this, [this] { recompute(); });
        connect(order_, &QComboBox::currentIndexChanged, this, [this](int index) {
            grid_.dateOrder = index > 0 ? std::optional(static_cast<DateOrder>(index - 1)) : std::nullopt;
            table_->tidyAll();
        });
        connect(&runner_, &Runner::failed, this, [this](const QString& why) { say(why, Tone::Harm); });
        resize(940, 600);
        table_->setFocus();
        showHint();
        recompute();
    }

    const LogProposal& proposal() const { return *proposal_; }

    void reject() override {
        if (table_->cells() == opened_ || QMessageBox::question(this, "Patient log", "Discard your changes to the log?",
                                                                QMessageBox::Discard | QMessageBox::Cancel,
                                                                QMessageBox::Cancel) == QMessageBox::Discard)
            QDialog::reject();
    }

private:
    void showHint() {
        hint_->setText(qt(grid_.hint(std::max(table_->currentColumn(), 0))) +
                       " Enter moves on. A new patient gets the next number and today’s date.");
    }

    void say(const QString& message, Tone tone) {
        message_->setText(message);
        notice_->setTone(tone);
    }

    void recompute(const QString& refused = {}) {
        if (!refused.isEmpty())
            return say(refused, Tone::Harm);
        runner_.cancel();
        proposal_.reset();
        const LogGrid::Reading reading = grid_.read(table_->cells());
        table_->mark(reading.faults);
        accept_->setEnabled(reading.faults.empty());
        if (!reading.faults.empty()) {
            const auto& [row, column, why] = reading.faults.front();
            return say(qt("Row " + std::to_string(row + 1) + ", " + grid_.heading(column) + ": " + why), Tone::Caution);
        }
        runner_.run(
            [trial = trial_, log = reading.log, today = today_, now = alsoNow_->isChecked()] {
                Trial logged = *trial;
                logged.log = log;
                return std::make_shared<const LogProposal>(looksOrLogAlone(logged, today, now));
            },
            [this](const std::shared_ptr<const LogProposal>& proposal) { present(proposal); });
    }

    void present(const std::shared_ptr<const LogProposal>& proposal) {
        proposal_ = proposal;
        const bool forms = proposal->firstFormed < proposal->trial.looks.size();
        say(qt(countText(std::ssize(proposal->trial.log), "patient") + " in the log. " +
               listText(proposal->sentences, " ", " ")),
            proposal->harm ? Tone::Harm
            : forms        ? Tone::Favourable
                           : Tone::Neutral);
        if (std::exchange(acceptOnceReady_, false))
            accept();
    }

    /// The click that keeps the log may be the one that closes its last cell.
    void keep() {
        table_->setFocus();
        acceptOnceReady_ = !proposal_ && runner_.busy();
        if (proposal_)
            accept();
    }

    TrialPtr trial_;
    Day today_ = *dayOf(stampNow().date());
    LogGrid grid_;
    LogTable* table_;
    std::vector<LogGrid::Row> opened_;
    std::shared_ptr<const LogProposal> proposal_;
    bool acceptOnceReady_ = false;
    Text* hint_ = new Text({}, Text::Small, Tone::Muted);
    Card* notice_ = new Card;
    Text* message_ = new Text;
    QComboBox* order_ = choiceBox("Date format", {"Date format…", "Day first", "Month first", "Year first"});
    QCheckBox* alsoNow_ = new QCheckBox("&Add a look now");
    QPushButton* accept_ = primary(button("&Keep the log", [this] { keep(); }));
    Runner runner_{nullptr};
};

} // namespace

void editLog(Document& document, QWidget* parent, bool lookNow) {
    if (!document.valid())
        return showFailure(parent, "The log cannot be opened.", "Put the marked entry right first.");
    if (std::ranges::none_of(document.trial().endpoints, readsTables))
        return showFailure(parent, "This trial has no patient log.",
                           "A log holds a yes/no outcome, a measurement, a scale or a time to an event, and the trial "
                           "has no such endpoint.");
    LogDialog dialog(parent, document.snapshot(), lookNow);
    if (dialog.exec() != QDialog::Accepted || dialog.proposal().trial == document.trial())
        return;
    const LogProposal& proposal = dialog.proposal();
    document.edit("Change the patient log", [&](Trial& trial) { trial = proposal.trial; });
    if (proposal.firstFormed < proposal.trial.looks.size())
        document.selectLook(proposal.trial.looks.size() - 1);
}

} // namespace midcourse
