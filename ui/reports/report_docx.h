#pragma once

#include "ui/reports/paper.h"

namespace midcourse {

/// A Word document. Each figure is an SVG, with a PNG for programs that cannot draw one.
QByteArray reportDocx(const Report& report, const PaperOptions& options);

} // namespace midcourse
