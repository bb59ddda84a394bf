#include "ui/document/recovery.h"

#include "core/files/disk.h"
#include "core/files/record.h"
#include "core/files/trial_file.h"
#include "core/trial/limits.h"
#include "core/trial/problem.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

namespace midcourse {
namespace {

QDir folder() {
    return {QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery"};
}

} // namespace

Recovery::Recovery()
    : copy_(folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".draft")), lock_(copy_ + ".lock") {
    lock_.setStaleLockTime(0);
}

Recovery::~Recovery() {
    discard();
}

// The first line of a copy has the path and the digest of the trial's own file.
bool Recovery::keep(const Trial& trial, const QString& path, const std::string& digest) {
    folder().mkpath(".");
    // The copies hold unblinded data.
    QFile::setPermissions(folder().path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    if (!lock_.isLocked() && !lock_.tryLock())
        return false;
    try {
        writeFile(copy_, path.toUtf8().toPercentEncoding() +
                             QByteArray::fromStdString(" " + digest + "\n" + trialText(trial)));
        return true;
    } catch (const Refusal&) {
        return false;
    }
}

void Recovery::discard() {
    remove(copy_);
    lock_.unlock();
}

void Recovery::remove(const QString& copy) {
    QFile::remove(copy);
}

bool Recovery::Abandoned::originalIsUnchanged() const {
    try {
        return !original.isEmpty() && sha256Of(readFile(original, limits::fileBytes).toStdString()) == digest;
    } catch (const Refusal&) {
        return false;
    }
}

std::vector<Recovery::Abandoned> Recovery::abandoned() {
    std::vector<Abandoned> found;
    for (const QFileInfo& file : folder().entryInfoList({"*.draft"}, QDir::Files, QDir::Time)) {
        QLockFile lock(file.filePath() + ".lock");
        lock.setStaleLockTime(0);
        if (!lock.tryLock())
            continue;
        try {
            const QByteArray bytes = readFile(file.filePath(), limits::fileBytes);
            const qsizetype end = bytes.indexOf('\n');
            const QByteArrayList head = bytes.left(end).split(' ');
            found.push_back({file.filePath(), QString::fromUtf8(QByteArray::fromPercentEncoding(head.value(0))),
                             head.value(1).toStdString(), file.lastModified(),
                             parseDraft(bytes.mid(end + 1).toStdString())});
        } catch (const Refusal&) { // NOLINT(bugprone-empty-catch): it stays on disk, for a version that can read it
        }
    }
    return found;
}

} // namespace midcourse
