#include "ui/dialogs/record_dialogs.h"

#include "core/files/record.h"
#include "core/report/meeting/record_sections.h"
#include "core/trial/arms.h"
#include "core/trial/days.h"
#include "core/trial/history.h"
#include "ui/dialogs/live_dialog.h"
#include "ui/forms/controls.h"

#include <QApplication>
#include <QCheckBox>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QSettings>

namespace midcourse {
namespace {

/// The entry being made is the last, and must be in view.
std::vector<Section> latestRecord(const Trial& trial) {
    constexpr std::ptrdiff_t mostMeetings = 4;
    std::vector<Section> sections = recordSections(trial);
    for (Section& section : sections)
        if (auto& rows = section.table->rows; section.id == "meetings" && std::ssize(rows) > mostMeetings) {
            rows.erase(rows.begin(), rows.end() - mostMeetings);
            section.subtitle = "the latest looks";
            section.notes.clear();
        }
    return sections;
}

/// Shows the record as it will stand, and enters it if the user agrees.
class RecordDialog : public LiveDialog {
public:
    using Change = std::function<void(Trial&, const Stamp&)>;

    RecordDialog(QWidget* parent, Document& document, const QString& title, const QString& acceptText,
                 const QString& explanation)
        : LiveDialog(parent, title, acceptText), document_(document) {
        rows->addRow(new Text(explanation));
        rows->addRow(new Text(document.path().isEmpty()
                                  ? "The trial has no file yet. Save it afterwards, or this entry is lost."
                                  : "The trial is saved with this entry, which keeps your name and the time.",
                              Text::Small));
        name_->setText(QSettings().value("name", qt(userName())).toString());
        connect(this, &QDialog::accepted, this, [this] { QSettings().setValue("name", name_->text().trimmed()); });
        rows->addRow("Your name", name_);
        questions->parentWidget()->setMaximumWidth(430);
        resize(1120, 540);
    }

    void addRow(const QString& label, QWidget* field) { rows->addRow(label, field); }
    QPlainTextEdit* addWriting(const QString& name, const std::string& text) {
        auto* writing = new QPlainTextEdit(qt(text));
        writing->setAccessibleName(name);
        writing->setTabChangesFocus(true);
        connect(writing, &QPlainTextEdit::textChanged, this, [this] { refresh(); });
        rows->addRow(name, writing);
        return writing;
    }
    const Trial& preview() const { return *preview_; }
    /// What is shown until the fields make an entry, in place of the record as it stands.
    std::vector<Section> untilComplete;
    std::function<std::vector<Section>(const Trial&)> shown = latestRecord;

    /// `read` turns the fields into a change, which is previewed off the window's thread. Once the user agrees it is
    /// made again, at the true time, or `enter` is in its place.
    bool run(const std::function<Change()>& read, const Change& enter = {}) {
        read_ = read;
        onAnyChange(this, [this] { refresh(); });
        refresh();
        if (exec() != Accepted)
            return false;
        document_.enter([&](Trial& trial) { (enter ? enter : read())(trial, stamp()); });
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
    Stamp stamp() const { return stampNow(name_->text().trimmed().toStdString()); }

    void refresh() {
        previewing_ = false;
        recompute();
        if (!previewing_)
            present(untilComplete.empty() ? latestRecord(document_.trial()) : untilComplete, false);
    }

    void start() override {
        if (stamp().by.empty())
            throw Unreadable("Give your name.");
        runner.run(
            [trial = document_.snapshot(), change = read_(), now = stamp()] {
                auto after = std::make_shared<Trial>(*trial);
                change(*after, now);
                return TrialPtr(after);
            },
            [this](const TrialPtr& after) {
                preview_ = after;
                present(shown(*after));
            });
        previewing_ = true;
    }

    Document& document_;
    Entry* name_ = new Entry("Your name");
    std::function<Change()> read_;
    TrialPtr preview_;
    bool previewing_ = false;
};

/// A box for each open arm, beside the advice that the lock keeps. None is ticked for the committee.
std::vector<std::pair<std::string, QCheckBox*>> addClosures(RecordDialog& dialog, const Trial& trial,
                                                            std::size_t look) {
    std::vector<std::pair<std::string, QCheckBox*>> boxes;
    if (judgedArms(trial) < 2)
        return boxes;
    const Look& own = trial.looks[look];
    const ArmSet closed = closedByLook(trial)[look];
    const ArmSet decided = own.decision ? armsNamed(trial, look, own.decision->close) : ArmSet();
    auto* list = new QWidget;
    auto* layout = new QVBoxLayout(list);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    for (std::size_t arm = 0; arm < judgedArms(trial); ++arm) {
        if (closed[arm])
            continue;
        std::string advice;
        for (const LockedArm& kept : own.locked ? own.locked->arms : std::vector<LockedArm>())
            advice = armsNamed(trial, look, {kept.name})[arm] ? " (advice: " + kept.advice + ")" : advice;
        auto* box = new QCheckBox(literal(trial.arms[arm] + advice));
        box->setAccessibleName("Close " + qt(trial.arms[arm]));
        box->setChecked(decided[arm]);
        layout->addWidget(box);
        boxes.emplace_back(trial.arms[arm], box);
    }
    dialog.addRow("Close", list);
    return boxes;
}

} // namespace

bool askToRecordChanges(Document& document, QWidget* parent) {
    const Unrecorded found = unrecorded(document.trial());
    if (!found.any())
        return true;
    if (const auto fault = amendmentFault(document.trial())) {
        showFailure(parent, "This amendment cannot be recorded.", qt(fault->constraint));
        return false;
    }
    QStringList entries;
    if (found.plan)
        entries.append("an amendment");
    if (!found.looks.empty())
        entries.append("a correction");
    RecordDialog dialog(parent, document, "Record " + entries.join(" and "), "Record it",
                        "A look is locked, so this change stands in the record with its date and its reason, beside "
                        "what was reported.");
    QPlainTextEdit* writing = dialog.addWriting("Reason", "");
    writing->setFocus();
    Trial pending = document.trial();
    recordChanges(pending, stampNow(userName()), "To be given");
    dialog.shown = [](const Trial& trial) { return std::vector{*revisionsSection(trial, true)}; };
    dialog.untilComplete = dialog.shown(pending);
    return dialog.run([&]() -> RecordDialog::Change {
        const std::string reason = writing->toPlainText().trimmed().toStdString();
        if (reason.empty())
            throw Unreadable("Say why the change was made.");
        return [=](Trial& trial, const Stamp& stamp) { recordChanges(trial, stamp, reason); };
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
    dialog.run(
        [&]() -> RecordDialog::Change {
            return [=, version = QApplication::applicationVersion().toStdString()](Trial& trial, const Stamp& stamp) {
                lockLooks(trial, look, stamp, version);
            };
        },
        [&](Trial& trial, const Stamp& stamp) {
            for (std::size_t each = 0; each <= look; ++each)
                if (!trial.looks[each].locked)
                    enterLock(trial, each, *dialog.preview().looks[each].locked, stamp);
        });
}

void askForDecision(Document& document, QWidget* parent) {
    const std::size_t look = *document.look();
    const std::optional<Decision> before = document.trial().looks[look].decision;
    RecordDialog dialog(parent, document, "The committee’s decision", "Record it",
                        before ? "This look has a decision already. It stays in the record beside any change."
                               : "The decision is the committee’s own. It is kept apart from the program’s advice, and "
                                 "need not follow it.");
    QComboBox* resolution = choiceBox("Decision", {});
    resolution->setPlaceholderText("Choose…");
    for (const Resolution each :
         {Resolution::Continue, Resolution::Modify, Resolution::Stop, Resolution::StopEnrolment})
        resolution->addItem(qt(decisionText({each})));
    const int recorded = before ? static_cast<int>(before->resolution) : -1;
    resolution->setCurrentIndex(recorded);
    dialog.addRow("Decision", resolution);
    const std::vector<std::pair<std::string, QCheckBox*>> closures = addClosures(dialog, document.trial(), look);
    const auto enableClosures = [&closures](int chosen) {
        for (const auto& closure : closures)
            closure.second->setEnabled(chosen != static_cast<int>(Resolution::Stop));
    };
    enableClosures(recorded);
    QObject::connect(resolution, &QComboBox::currentIndexChanged, resolution, enableClosures);
    auto* date = new Entry("Decided on", 12);
    const auto proposeDate = [&, date] {
        const bool unchanged = before && resolution->currentIndex() == recorded;
        if (!date->isModified())
            date->setText(qt(unchanged ? before->date : stampNow().date()));
    };
    proposeDate();
    QObject::connect(resolution, &QComboBox::currentIndexChanged, date, proposeDate);
    dialog.addRow("Decided on", date);
    const QPlainTextEdit* minutes = dialog.addWriting("Minutes", before ? before->minutes : "");
    auto* reason = before ? new Entry("Reason for the change") : nullptr;
    if (reason)
        dialog.addRow("Reason", reason);
    resolution->setFocus();
    dialog.run([&]() -> RecordDialog::Change {
        if (resolution->currentIndex() < 0)
            throw Unreadable("Choose what the committee decided.");
        Decision decision{static_cast<Resolution>(resolution->currentIndex()), date->text().trimmed().toStdString(),
                          minutes->toPlainText().trimmed().toStdString(),
                          reason ? reason->text().trimmed().toStdString() : ""};
        for (const auto& [arm, box] : closures)
            if (box->isChecked() && decision.resolution != Resolution::Stop)
                decision.close.push_back(arm);
        if (!decision.date.empty() && !dayOf(decision.date))
            throw Unreadable("The date must be written as year-month-day, such as 2026-03-02.");
        if (const std::string& held = document.trial().looks[look].date;
            date->isModified() && !decision.date.empty() && decision.date < held)
            throw Unreadable("The decision cannot come before the look’s date, " + dateText(held) + ".");
        if (before && decision.reason.empty())
            throw Unreadable("To change the decision or its minutes, say why.");
        return [=](Trial& trial, const Stamp& stamp) {
            if (!recordDecision(trial, look, decision, stamp))
                throw Refusal("this decision", "", "is on record already");
        };
    });
}

} // namespace midcourse
