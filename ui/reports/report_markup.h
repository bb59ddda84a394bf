#pragma once

#include "ui/reports/paper.h"

namespace midcourse {

/// One file, with its figures inside it as SVG.
QByteArray reportHtml(const Report& report, const PaperOptions& paper);
QByteArray reportOdt(const Report& report, const PaperOptions& paper);
/// With no style of its own but for its tables, so that it takes that of the document into which it is pasted.
QString sectionsHtml(const std::vector<Section>& sections);

} // namespace midcourse
