#include "ui/dialogs/record_dialogs.h"

#include "core/files/record.h"
#include "core/report/meeting/trial_sections.h"
#include "core/trial/days.h"
#include "core/trial/history.h"
#include "ui/dialogs/live_dialog.h"
#include "ui/forms/controls.h"

#include <QApplication>
#include <QDate>
#include <QMessageBox>
#include <QPlainTextEdit>

namespace midcourse {
namespace {

/// Shows the record as it will stand, and enters it if the user agrees.
class RecordDialog : public LiveDialog {
public:
    using Change = std::function<void(Trial&)>;

    RecordDialog(QWidget* parent, Document& document, const QString& title, const QString& acceptText,
                 const QString& explanation)
        : LiveDialog(parent, title, acceptText), document_(document) {
        date_->setText(QDate::currentDate().toString(Qt::ISODate));
        rows->addRow(new Text(explanation));
        rows->addRow(new Text(document.path().isEmpty()
                                  ? "The trial has no file yet. Save it afterwards, or this entry is lost."
                                  : "The trial is saved with this entry.",
                              Text::Small));
        rows->addRow("Date", date_);
        resize(1120, 440);
    }

    void addRow(const QString& label, QWidget* field) { rows->addRow(label, field); }
    QPlainTextEdit* addWriting(const QString& name, const std::string& text) {
        auto* writing = new QPlainTextEdit(qt(text));
        writing->setAccessibleName(name);
        writing->setTabChangesFocus(true);
        connect(writing, &QPlainTextEdit::textChanged, this, [this] { recompute(); });
        rows->addRow(name, writing);
        writing->setFocus();
        return writing;
    }

    /// `read` turns the fields and the date into a change, which is then made off the window's thread.
    bool run(const std::function<Change(const std::string&)>& read) {
        read_ = read;
        onAnyChange(this, [this] { recompute(); });
        recompute();
        if (exec() != Accepted)
            return false;
        document_.enter([&](Trial& trial) { trial = *after_; });
        // An entry that cannot be undone must not be lost by closing the window either.
        try {
            if (!document_.path().isEmpty() && !unrecorded(document_.trial()).any())
                document_.save(document_.path());
        } catch (const Refusal& refusal) {
            showFailure(parentWidget(), "The entry was made, but the trial was not saved.", refusal.what());
        }
        return true;
    }

    void reject() override {
        const auto* writing = findChild<QPlainTextEdit*>();
        if (!writing || !writing->document()->isModified() ||
            QMessageBox::question(this, "Midcourse", "Discard what you have written?",
                                  QMessageBox::Discard | QMessageBox::Cancel,
                                  QMessageBox::Cancel) == QMessageBox::Discard)
            LiveDialog::reject();
    }

private:
    void start() override {
        const std::string date = date_->text().trimmed().toStdString();
        if (!dayOf(date))
            throw Unreadable("The date must be written as year-month-day, such as 2026-03-02.");
        runner.run(
            [trial = document_.snapshot(), change = read_(date)] {
                auto after = std::make_shared<Trial>(*trial);
                change(*after);
                return TrialPtr(after);
            },
            [this](const TrialPtr& after) {
                after_ = after;
                std::vector<Section> record;
                for (const auto& section : {revisionsSection(*after), meetingsSection(*after)})
                    if (section)
                        record.push_back(*section);
                present(record);
            });
    }

    Document& document_;
    Entry* date_ = new Entry("Date", 12);
    std::function<Change(const std::string&)> read_;
    TrialPtr after_;
};

} // namespace

bool askToRecordChanges(Document& document, QWidget* parent) {
    const Unrecorded found = unrecorded(document.trial());
    if (!found.any())
        return true;
    const QString what = !found.plan           ? "a correction"
                         : found.looks.empty() ? "an amendment"
                                               : "an amendment and a correction";
    RecordDialog dialog(parent, document, "Record " + what, "Record it",
                        "A look is locked, so this change stands in the record with its date and its reason, beside "
                        "what was reported.");
    const QPlainTextEdit* writing = dialog.addWriting("Reason", "");
    return dialog.run([&](const std::string& date) -> RecordDialog::Change {
        const std::string reason = writing->toPlainText().trimmed().toStdString();
        if (reason.empty())
            throw Unreadable("Say why the change was made.");
        return [=](Trial& trial) { recordChanges(trial, date, reason); };
    });
}

void askToLock(Document& document, QWidget* parent) {
    if (!askToRecordChanges(document, parent))
        return;
    const std::size_t look = *document.look();
    RecordDialog dialog(
        parent, document, "Lock this look", "Lock it",
        QString(
            "Locking keeps the data, the plan, the program’s version and the results as the committee sees them. From "
            "then on a change of plan is an amendment, and a change of these data a correction. It cannot be undone.") +
            (look > lockedLooks(document.trial()) ? " The looks before this one are locked with it." : ""));
    dialog.run([&](const std::string& date) -> RecordDialog::Change {
        return [=, version = QApplication::applicationVersion().toStdString()](Trial& trial) {
            lockLooks(trial, look, date, version);
        };
    });
}

void askForDecision(Document& document, QWidget* parent) {
    const std::size_t look = *document.look();
    const Decision before = document.trial().looks[look].decision.value_or(Decision{});
    RecordDialog dialog(
        parent, document, "The committee’s decision", "Record it",
        "The decision is the committee’s own. It is kept apart from the program’s advice, and need not follow it.");
    QComboBox* resolution = choiceBox("Decision", {});
    for (const Resolution each : {Resolution::Continue, Resolution::Modify, Resolution::Stop})
        resolution->addItem(qt(decisionText({each})));
    resolution->setCurrentIndex(static_cast<int>(before.resolution));
    dialog.addRow("Decision", resolution);
    const QPlainTextEdit* minutes = dialog.addWriting("Minutes", before.minutes);
    dialog.run([&](const std::string& date) -> RecordDialog::Change {
        return [look, decision = Decision{static_cast<Resolution>(resolution->currentIndex()), date,
                                          minutes->toPlainText().trimmed().toStdString()}](Trial& trial) {
            recordDecision(trial.looks[look], decision);
        };
    });
}

} // namespace midcourse
