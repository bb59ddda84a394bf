#include "ui/reports/report_files.h"

#include "core/files/disk.h"
#include "ui/reports/report_docx.h"
#include "ui/reports/report_markup.h"
#include "ui/reports/report_pages.h"

#include <QFileInfo>

namespace midcourse {

void exportReport(const Report& report, const PaperOptions& paper, const QString& path) {
    const QString ending = QFileInfo(path).suffix().toLower();
    const Readers readers = report.confidential ? Readers::Owner : Readers::Usual;
    if (ending == "pdf")
        writeFile(path, ReportPages(report, paper).pdf(), readers);
    else if (ending == "docx")
        writeFile(path, reportDocx(report, paper), readers);
    else if (ending == "html")
        writeFile(path, reportHtml(report, paper), readers);
    else if (ending == "odt")
        writeFile(path, reportOdt(report, paper), readers);
    else
        throw Refusal("the output file", path.toStdString(), "must end in .pdf, .docx, .html or .odt");
}

} // namespace midcourse
