#pragma once

#include "ui/reports/report_pages.h"

namespace midcourse {

/// One file, with its figures inside it as SVG.
QByteArray reportHtml(const Report& report, bool grey);
/// PDF, HTML or ODT, by the ending of `path`.
void exportReport(const Report& report, const PaperOptions& paper, const QString& path);

} // namespace midcourse
