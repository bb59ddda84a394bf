#pragma once

#include <QByteArray>
#include <vector>

namespace midcourse {

/// A zip archive of these names and contents, in their order.
QByteArray zipped(const std::vector<std::pair<QByteArray, QByteArray>>& parts);

} // namespace midcourse
