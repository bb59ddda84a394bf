#include "ui/document/document.h"

#include "core/files/disk.h"
#include "core/files/trial_file.h"
#include "core/model/validation.h"
#include "core/trial/history.h"

namespace midcourse {

class Document::Step : public QUndoCommand {
public:
    Step(Document& document, const QString& text, TrialPtr after, const void* mergeKey)
        : QUndoCommand(text), document_(document), before_(document.trial_), after_(std::move(after)),
          mergeKey_(mergeKey) {}

    void undo() override { document_.replace(before_); }
    void redo() override { document_.replace(after_); }
    int id() const override { return mergeKey_ ? 1 : -1; }
    bool mergeWith(const QUndoCommand* other) override {
        const auto* next = static_cast<const Step*>(other);
        if (next->mergeKey_ != mergeKey_ || next->text() != text())
            return false;
        after_ = next->after_;
        return true;
    }

private:
    Document& document_;
    TrialPtr before_;
    TrialPtr after_;
    const void* mergeKey_;
};

Document::Document(Trial trial, Origin origin)
    : trial_(std::make_shared<Trial>(std::move(trial))), problems_(validate(*trial_)) {
    setUp();
    recoveryTimer_.blockSignals(origin == Origin::Scratch);
    if (origin == Origin::Unsaved) {
        undo_.resetClean();
        recoveryTimer_.start();
    }
}

Document::Document(const QString& path) : file_(std::make_unique<FileClaim>(path, FileClaim::Claimant::Window)) {
    trial_ = std::make_shared<Trial>(parseTrial(file_->read().toStdString()));
    setUp();
}

Document::Document(const Recovery::Abandoned& work) : Document(work.trial, Origin::Unsaved) {
    if (work.originalIsUnchanged()) {
        file_ = std::make_unique<FileClaim>(work.original, FileClaim::Claimant::Window);
        file_->read();
    }
    if (recovery_.keep(*trial_, work.original, work.digest))
        Recovery::remove(work.copy);
}

Document::~Document() {
    undo_.disconnect();
}

void Document::setUp() {
    designed_ = valid() ? trial_ : nullptr;
    undo_.setUndoLimit(500);
    recoveryTimer_.setSingleShot(true);
    recoveryTimer_.setInterval(1000);
    connect(&recoveryTimer_, &QTimer::timeout, this, [this] {
        if (!modified())
            recovery_.discard();
        else if (!recovery_.keep(*trial_, path(), fileDigest()))
            emit recoveryFailed();
    });
    connect(&undo_, &QUndoStack::cleanChanged, this, &Document::fileChanged);
}

void Document::edit(const QString& description, const std::function<void(Trial&)>& change, const void* mergeKey) {
    auto next = std::make_shared<Trial>(*trial_);
    change(*next);
    if (*next != *trial_)
        undo_.push(new Step(*this, description, std::move(next), mergeKey));
}

void Document::adopt(const QString& description, const std::function<void(Trial&)>& change) {
    edit(description, change);
    designed_ = valid() ? trial_ : nullptr;
}

void Document::enter(const std::function<void(Trial&)>& change) {
    auto next = std::make_shared<Trial>(*trial_);
    change(*next);
    undo_.clear();
    undo_.resetClean();
    replace(std::move(next));
}

void Document::replace(TrialPtr trial) {
    if (trial->looks.size() != trial_->looks.size())
        look_.reset();
    trial_ = std::move(trial);
    problems_ = validate(*trial_);
    if (!recoveryTimer_.isActive())
        recoveryTimer_.start();
    emit changed();
}

std::optional<std::size_t> Document::look() const {
    return trial_->looks.empty() ? std::nullopt : std::optional(look_.value_or(trial_->looks.size() - 1));
}

void Document::selectEndpoint(std::size_t endpoint) {
    if (std::exchange(endpoint_, endpoint) != endpoint)
        emit changed();
}

std::size_t Document::arm() const {
    return std::min(arm_, std::max<std::size_t>(judgedArms(*trial_), 1) - 1);
}

void Document::selectArm(std::size_t arm) {
    if (std::exchange(arm_, arm) != arm)
        emit changed();
}

void Document::selectLook(std::size_t look) {
    if (look < trial_->looks.size() && look != this->look()) {
        look_ = look;
        lookView_ = LookView::AsLocked;
        emit changed();
    }
}

LookView Document::lookView() const {
    return unrecorded(*trial_).any() ? LookView::Revised : lookView_;
}

void Document::selectLookView(LookView view) {
    if (std::exchange(lookView_, view) != view)
        emit changed();
}

void Document::takeOver() {
    file_->takeOver();
    emit fileChanged();
}

void Document::save(const QString& path) {
    if (file_ && file_->path() == canonicalPath(path)) {
        file_->save(*trial_);
    } else {
        auto file = std::make_unique<FileClaim>(path, FileClaim::Claimant::Window);
        file->save(*trial_);
        file_ = std::move(file);
    }
    undo_.setClean();
    recovery_.discard();
    emit fileChanged();
}

} // namespace midcourse
