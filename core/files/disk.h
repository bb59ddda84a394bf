#pragma once

#include <QByteArray>
#include <QString>

namespace midcourse {

/// Throws a Refusal that names the file if it cannot be read or has more than `limit` bytes.
QByteArray readFile(const QString& path, long long limit);
/// Replaces the file in one step, or throws a Refusal and leaves it as it was.
void writeFile(const QString& path, QByteArrayView bytes);

} // namespace midcourse
