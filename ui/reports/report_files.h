#pragma once

#include "ui/reports/paper.h"

namespace midcourse {

/// PDF, DOCX, HTML or ODT, by the ending of `path`.
void exportReport(const Report& report, const PaperOptions& paper, const QString& path);

} // namespace midcourse
