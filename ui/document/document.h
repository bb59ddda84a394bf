#pragma once

#include "core/files/claim.h"
#include "core/report/meeting/shown_look.h"
#include "core/trial/problem.h"
#include "ui/document/recovery.h"

#include <QTimer>
#include <QUndoStack>

#include <functional>

namespace midcourse {

using TrialPtr = std::shared_ptr<const Trial>;

/// The trial that a window edits, its file, and which look, endpoint and arm the pages show. An edit replaces the whole
/// value. The value may be invalid while the user types; it is then neither analysed nor saved.
class Document : public QObject {
    Q_OBJECT
public:
    enum class Origin {
        Example,
        Unsaved, ///< closing it asks about saving
        Scratch  ///< never saved, and never kept for recovery
    };
    /// A trial that has no file yet.
    Document(Trial trial, Origin origin);
    /// Throws a Refusal if the file cannot be read as a trial.
    explicit Document(const QString& path);
    /// Belongs to its file again, unless that has changed since.
    explicit Document(const Recovery::Abandoned& work);
    ~Document() override;

    const Trial& trial() const { return *trial_; }
    /// For a job on another thread.
    TrialPtr snapshot() const { return trial_; }
    /// As it was opened, or when it last took a design that a search had found. Null if it was not valid then.
    TrialPtr asDesigned() const { return designed_; }
    const std::vector<Problem>& problems() const { return problems_; }
    bool valid() const { return problems_.empty(); }

    /// One step of undo. Successive edits with the same `mergeKey` make one step. If `change` throws, nothing changes.
    void edit(const QString& description, const std::function<void(Trial&)>& change, const void* mergeKey = nullptr);
    /// An edit that takes a design which a search has found.
    void adopt(const QString& description, const std::function<void(Trial&)>& change);
    /// An entry in the record, which neither it nor anything before it can undo.
    void enter(const std::function<void(Trial&)>& change);
    QUndoStack& undoStack() { return undo_; }
    bool modified() const { return !undo_.isClean(); }

    std::size_t endpoint() const { return std::min(endpoint_, trial_->endpoints.size() - 1); }
    /// Of those that are judged.
    std::size_t arm() const;
    /// Absent before the first look.
    std::optional<std::size_t> look() const;
    void selectEndpoint(std::size_t endpoint);
    void selectArm(std::size_t arm);
    void selectLook(std::size_t look);
    /// As the user has chosen, but revised while there are changes to record.
    LookView lookView() const;
    void selectLookView(LookView view);

    /// Empty until the trial has a file.
    QString path() const { return file_ ? file_->path() : QString(); }
    /// The SHA-256 of the file as it was last read or written.
    std::string fileDigest() const { return file_ ? file_->digest() : ""; }
    /// Where the file was open first, so that this window may only save under another name.
    std::optional<std::string> openElsewhere() const { return file_ ? file_->rival() : std::nullopt; }
    /// Throws a Refusal if the file is still in use there.
    void takeOver();
    /// Throws a Refusal, and changes no file, if the trial is invalid or the save would overwrite someone else's work.
    void save(const QString& path);

signals:
    /// The trial or the selection.
    void changed();
    void fileChanged();
    void recoveryFailed();

private:
    class Step;
    void setUp();
    void replace(TrialPtr trial);

    TrialPtr trial_;
    TrialPtr designed_;
    std::vector<Problem> problems_;
    QUndoStack undo_;
    std::size_t endpoint_ = 0;
    std::size_t arm_ = 0;
    std::optional<std::size_t> look_; ///< the last if absent
    LookView lookView_ = LookView::AsLocked;
    std::unique_ptr<FileClaim> file_;
    Recovery recovery_;
    QTimer recoveryTimer_;
};

} // namespace midcourse
