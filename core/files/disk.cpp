#include "core/files/disk.h"

#include "core/trial/problem.h"

#include <QDir>
#include <QSaveFile>

#ifdef Q_OS_UNIX
#include <sys/stat.h>
#include <unistd.h>
#endif
#ifdef Q_OS_LINUX
#include <linux/limits.h>
#include <sys/xattr.h>
#endif

namespace midcourse {
namespace {

/// QSaveFile keeps the mode alone, and under the saver's group that mode would admit other people. False if the
/// replacement cannot be given the readers of the original.
bool keepReaders([[maybe_unused]] const QSaveFile& replacement) {
#ifdef Q_OS_UNIX
    const QByteArray name = QFile::encodeName(replacement.fileName());
    const int handle = replacement.handle();
    struct stat original{};
    if (stat(name, &original) != 0)
        return false;
    // Only an administrator can keep the owner too.
    const bool groupKept = fchown(handle, original.st_uid, original.st_gid) == 0 ||
                           fchown(handle, static_cast<uid_t>(-1), original.st_gid) == 0;
    const bool groupMatters = (original.st_mode & S_IRWXG) >> 3 != (original.st_mode & S_IRWXO);
    if (groupMatters && !groupKept)
        return false;
#endif
#ifdef Q_OS_LINUX
    constexpr const char* accessList = "system.posix_acl_access";
    QByteArray entries(XATTR_SIZE_MAX, Qt::Uninitialized);
    if (const ssize_t size = getxattr(name, accessList, entries.data(), entries.size()); size > 0)
        return fsetxattr(handle, accessList, entries.data(), size, 0) == 0;
    fremovexattr(handle, accessList); // the one inherited from the folder
#endif
    return true;
}

} // namespace

QByteArray readFile(const QString& path, long long limit) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Refusal(path.toStdString(), "", "cannot be read: " + file.errorString().toStdString());
    // A pipe or a device has no size to go by.
    QByteArray bytes;
    while (file.size() <= limit && bytes.size() <= limit) {
        const QByteArray more = file.read(std::max<qint64>(file.size() - bytes.size(), 1 << 16));
        if (file.error() != QFile::NoError)
            throw Refusal(path.toStdString(), "", "cannot be read: " + file.errorString().toStdString());
        if (more.isEmpty())
            return bytes;
        bytes += more;
    }
    throw Refusal(path.toStdString(), "", "is larger than the limit of " + groupedText(limit >> 20) + " MB");
}

void writeFile(const QString& path, QByteArrayView bytes, Readers readers) {
    QSaveFile file(path);
    const auto require = [&](bool done) {
        if (!done)
            throw Refusal(path.toStdString(), "", "cannot be written: " + file.errorString().toStdString());
    };
    require(file.open(QIODevice::WriteOnly));
    if (const QFileInfo original(path); original.exists()) {
        if (!keepReaders(file))
            throw Refusal(path.toStdString(), "",
                          "cannot be replaced without changing who may read it: you are not in its group, " +
                              original.group().toStdString() + ". Save under another name");
    } else if (readers == Readers::Owner) {
        // This fails only on a disk that has no permissions, such as a memory stick.
        file.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
        file.unsetError();
    }
    // commit() alone reports success after a failed write, and would replace the good file.
    require(file.write(bytes.data(), bytes.size()) == bytes.size() && file.flush() && file.commit());
}

QString canonicalPath(const QString& path) {
    const QFileInfo file(path);
    if (file.exists())
        return file.canonicalFilePath();
    return file.dir().exists() ? QDir(file.dir().canonicalPath()).filePath(file.fileName()) : file.absoluteFilePath();
}

} // namespace midcourse
