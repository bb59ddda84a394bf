#include "core/files/disk.h"

#include "core/trial/problem.h"

#include <QFile>
#include <QSaveFile>

namespace midcourse {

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

void writeFile(const QString& path, QByteArrayView bytes) {
    QSaveFile file(path);
    // commit() alone reports success after a failed write, and would replace the good file.
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), bytes.size()) != bytes.size() || !file.flush() ||
        !file.commit())
        throw Refusal(path.toStdString(), "", "cannot be written: " + file.errorString().toStdString());
}

} // namespace midcourse
