#include "ui/document/document.h"

#include "core/files/disk.h"
#include "core/files/record.h"
#include "core/files/trial_file.h"
#include "core/model/validation.h"
#include "core/trial/limits.h"

#include <QDir>

namespace midcourse {
namespace {

QString canonical(const QString& path) {
    const QFileInfo file(path);
    return file.exists() ? file.canonicalFilePath() : QDir(file.dir().canonicalPath()).filePath(file.fileName());
}

std::string digestOf(const QByteArray& bytes) {
    return sha256Of({bytes.constData(), static_cast<std::size_t>(bytes.size())});
}

/// Null if another window holds the file. A folder that takes no lock file takes no save either, so needs none.
std::unique_ptr<QLockFile> claim(const QString& path) {
    const QFileInfo file(path);
    auto lock = std::make_unique<QLockFile>(file.dir().filePath("." + file.fileName() + ".lock"));
    lock->setStaleLockTime(0);
    return lock->tryLock() || lock->error() != QLockFile::LockFailedError ? std::move(lock) : nullptr;
}

} // namespace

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

Document::Document(const QString& path) {
    const QByteArray bytes = readFile(path, limits::fileBytes);
    trial_ = std::make_shared<Trial>(parseTrial({bytes.constData(), static_cast<std::size_t>(bytes.size())}));
    path_ = canonical(path);
    digest_ = digestOf(bytes);
    lock_ = claim(path_);
    setUp();
}

// The file may have changed since the crash, so recovered work is saved only where the user then says.
Document::Document(const Recovery::Abandoned& work) : Document(work.trial, Origin::Unsaved) {
    if (recovery_.keep(*trial_, work.original))
        Recovery::remove(work.copy);
}

Document::~Document() {
    undo_.disconnect();
}

void Document::setUp() {
    undo_.setUndoLimit(500);
    recoveryTimer_.setSingleShot(true);
    recoveryTimer_.setInterval(1000);
    connect(&recoveryTimer_, &QTimer::timeout, this, [this] {
        if (!modified())
            recovery_.discard();
        else if (!recovery_.keep(*trial_, path_))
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

void Document::selectLook(std::size_t look) {
    if (look < trial_->looks.size() && look != this->look()) {
        look_ = look;
        emit changed();
    }
}

void Document::save(const QString& path) {
    const QString target = canonical(path);
    const std::string name = QFileInfo(path).fileName().toStdString();
    const bool own = target == path_;
    auto lock = own && lock_ ? nullptr : claim(target);
    if (!lock && !(own && lock_))
        throw Refusal(name, "", "is open in another window. Save under another name, or close that window first");
    if (own && QFileInfo::exists(target) && digestOf(readFile(target, limits::fileBytes)) != digest_)
        throw Refusal(
            name, "",
            "was changed by another program since it was opened. Save under another name to keep both versions");
    saveTrial(*trial_, path);
    path_ = canonical(path);
    digest_ = sha256Of(trialText(*trial_));
    if (lock)
        lock_ = std::move(lock);
    undo_.setClean();
    recovery_.discard();
    emit fileChanged();
}

} // namespace midcourse
