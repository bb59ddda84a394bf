#pragma once

#include <QByteArray>
#include <QString>

namespace midcourse {

/// Who may read a new file.
enum class Readers {
    Owner, ///< for whatever may hold unblinded results
    Usual  ///< whoever may read the user's other new files
};

/// Throws a Refusal that names the file if it cannot be read or has more than `limit` bytes.
QByteArray readFile(const QString& path, long long limit);
/// Replaces the file in one step, or throws a Refusal and leaves it as it was. A file that exists keeps its group and
/// its permissions.
void writeFile(const QString& path, QByteArrayView bytes, Readers readers = Readers::Owner);
/// The same for every name of a file, also of one that is yet to be written.
QString canonicalPath(const QString& path);

} // namespace midcourse
