#include "core/files/claim.h"

#include "core/files/disk.h"
#include "core/files/entry_json.h"
#include "core/files/trial_file.h"
#include "core/trial/limits.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QSysInfo>
#include <chrono>

namespace midcourse {
namespace {

constexpr std::chrono::seconds longestWait(30);
/// QLockFile's own pauses double, which would leave a queue of commands idle for seconds.
constexpr int pauseMilliseconds = 20;

QString hiddenBeside(const QString& path, const char* ending) {
    const QFileInfo file(path);
    return file.dir().filePath("." + file.fileName() + ending);
}

/// False only if another has it: a folder that takes no lock file takes no save either, so needs none.
bool acquire(QLockFile& lock, const QString& guarded, int milliseconds = 0) {
    if (lock.isLocked())
        return true;
    if (!lock.tryLock(milliseconds))
        return lock.error() != QLockFile::LockFailedError;
    // Whoever may write the trial must be able to clear this lock after a crash.
    QFile::setPermissions(lock.fileName(), QFile::permissions(lock.fileName()) | QFile::permissions(guarded));
    return true;
}

std::optional<std::string> otherComputer(const QLockFile& lock) {
    QString host;
    if (!lock.getLockInfo(nullptr, &host, nullptr) || host == QSysInfo::machineHostName())
        return std::nullopt;
    return "on the computer “" + host.toStdString() + "”";
}

std::string clearingAdvice(const QLockFile& lock) {
    return ". If Midcourse no longer runs there, open the file in the window and choose “Take over”, or delete " +
           QDir::toNativeSeparators(lock.fileName()).toStdString();
}

} // namespace

FileClaim::FileClaim(const QString& path, Claimant claimant)
    : path_(canonicalPath(path)), turn_(hiddenBeside(path_, ".turn")), lock_(hiddenBeside(path_, ".lock")) {
    // A window may hold its file for days, so age says nothing. A lock whose process has ended is still cleared.
    turn_.setStaleLockTime(0);
    lock_.setStaleLockTime(0);
    const QDeadlineTimer deadline(longestWait);
    while (claimant == Claimant::Command && !acquire(turn_, path_, pauseMilliseconds))
        if (deadline.hasExpired()) {
            const auto computer = otherComputer(turn_);
            throw refusal("is still being changed by another command" +
                          (computer ? " " + *computer + clearingAdvice(turn_) : ". Try again when that has ended"));
        }
    attempt();
}

void FileClaim::attempt() {
    if (acquire(lock_, path_))
        rival_.reset();
    else if (!turn_.isLocked() && QFileInfo::exists(turn_.fileName()))
        rival_ = otherComputer(lock_).value_or("in a command");
    else
        rival_ = otherComputer(lock_).value_or("in another window");
}

Refusal FileClaim::refusal(const std::string& why) const {
    return {QFileInfo(path_).fileName().toStdString(), "", why};
}

void FileClaim::require() {
    attempt();
    if (rival_)
        throw refusal("is open " + *rival_ + ". Close it there first" +
                      (otherComputer(lock_) ? clearingAdvice(lock_) : ""));
}

void FileClaim::takeOver() {
    // Neither is removed while the system knows that a process holds it.
    for (QLockFile* lock : {&turn_, &lock_})
        if (!lock->isLocked())
            lock->removeStaleLockFile();
    require();
}

QByteArray FileClaim::read() {
    QByteArray bytes = readFile(path_, limits::fileBytes);
    digest_ = sha256Of(bytes.toStdString());
    return bytes;
}

void FileClaim::save(const Trial& trial) {
    require();
    // An editor or R takes no lock.
    if (!digest_.empty() && QFileInfo::exists(path_) &&
        sha256Of(readFile(path_, limits::fileBytes).toStdString()) != digest_)
        throw refusal(
            "was changed by another program since it was opened. Save under another name to keep both versions");
    digest_ = sha256Of(saveTrial(trial, path_));
}

} // namespace midcourse
