#include "ui/reports/report_docx.h"

#include "core/numerics/job.h"
#include "ui/reports/docx_parts.h"
#include "ui/reports/report_pages.h"

namespace midcourse {
namespace {

constexpr const char* keepWithNext = "<w:keepNext/>";

class WordBody {
public:
    explicit WordBody(const Paper& paper) : paper_(paper) {}

    QString of(const Leaves& leaves, bool onNewPage, double shrink) {
        QString xml;
        shrink_ = shrink;
        opensPage_ = onNewPage;
        for (const Passage& passage : leaves.passages) {
            checkpoint();
            for (const Element& element : passage)
                xml += std::visit([this](const auto& own) { return this->of(own); }, element);
        }
        return xml;
    }

    std::vector<std::pair<QByteArray, QByteArray>> pictures;

private:
    QString lookProperties(Tone tone, bool bold) const {
        return (bold ? "<w:b/>" : "") + docx::colourOf(paper_.style.theme, tone);
    }

    QString of(const Paragraph& paragraph) {
        QString runs =
            docx::run(paragraph.text, shrink_ < 1 ? docx::sizeOf(shrink_ * lookOf(paragraph.style).scale) : "");
        if (paragraph.style == Style::Chapter) {
            runs.prepend(QString(R"(<w:bookmarkStart w:id="%1" w:name="chapter%1"/>)").arg(++chapters_));
            runs += QString(R"(<w:bookmarkEnd w:id="%1"/>)").arg(chapters_);
        }
        return docx::paragraph(docx::styleId(paragraph.style), runs,
                               std::exchange(opensPage_, false) ? "<w:pageBreakBefore/>" : "");
    }

    int keep(const Drawing& drawing) {
        constexpr double sharpness = 2;
        pictures.emplace_back(drawing.png(sharpness), drawing.svg());
        return static_cast<int>(pictures.size());
    }

    QString of(const Figure* figure) {
        const Drawing drawing = paper_.drawing(*figure);
        const int number = keep(drawing);
        return docx::paragraph("Normal", docx::picture(number, ++placed_, shrink_ * drawing.size),
                               R"(<w:jc w:val="center"/>)");
    }

    static QString of(const Contents& contents) {
        QString xml;
        for (std::size_t i = 0; i < contents.chapters.size(); ++i) {
            const QString mark = QString("chapter%1").arg(i + 1);
            xml += docx::paragraph("TOC1", "<w:hyperlink w:anchor=\"" + mark + "\">" + docx::run(contents.chapters[i]) +
                                               "</w:hyperlink><w:r><w:tab/></w:r>" +
                                               docx::field("PAGEREF " + mark + " \\h"));
        }
        return xml;
    }

    QString of(const TrialVerdict* verdict) const {
        const Theme& theme = paper_.style.theme;
        const QString box =
            QString(
                R"(<w:pBdr><w:left w:val="single" w:sz="24" w:space="8" w:color="%1"/></w:pBdr><w:shd w:val="clear" w:color="auto" w:fill="%2"/><w:ind w:left="220"/>)")
                .arg(theme.of(verdict->overall.tone).name().mid(1),
                     theme.wash(verdict->overall.tone, 0.09).name().mid(1));
        QString xml;
        for (const auto& [text, look] : adviceLines(*verdict))
            xml += docx::paragraph(
                "BodyText", docx::run(text, lookProperties(look.tone, look.bold) + docx::sizeOf(shrink_ * look.scale)),
                box);
        return xml;
    }

    /// Rare terms share their counts, and so their picture.
    QString drawnCell(const Table& table, const TableLayout& layout, std::optional<std::size_t> row, double scale,
                      std::map<std::string, int>& known) {
        const Drawing drawing = paper_.drawing(table, layout, row);
        std::string key;
        for (const Whisker& whisker : row ? table.rows[*row][table.curves->column].whiskers : std::vector<Whisker>())
            key += whisker.text;
        if (key.empty() || !known.contains(key))
            known[key] = keep(drawing);
        return docx::picture(known[key], ++placed_, drawing.size * scale * (1 - cellMargins / drawing.size.width()));
    }

    QString of(const Table* given) {
        constexpr std::size_t shortRows = 12;
        const Table& table = *given;
        const TableLayout layout(table, paper_.style.font, paper_.width() / shrink_);
        const double scale = std::min(shrink_, paper_.width() / layout.width());
        std::map<std::string, int> known;
        const auto rowOf = [&](std::optional<std::size_t> row) {
            const bool tied = !row || (table.rows.size() <= shortRows && *row + 1 < table.rows.size());
            QString xml = QString("<w:tr><w:trPr><w:cantSplit/>") + (row ? "" : "<w:tblHeader/>") + "</w:trPr>";
            for (std::size_t column = 0; column < table.header.size(); ++column) {
                Cell cell(table.header[column],
                          column < table.headerTones.size() ? table.headerTones[column] : Tone::Muted);
                if (row)
                    cell = column < table.rows[*row].size() ? table.rows[*row][column] : Cell();
                const QString runs = table.curves && table.curves->column == column
                                         ? drawnCell(table, layout, row, scale, known)
                                         : docx::run(cell.text, lookProperties(cell.tone, cell.strong) +
                                                                    (scale < 1 ? docx::sizeOf(0.93 * scale) : ""));
                xml += "<w:tc><w:tcPr><w:vAlign w:val=\"center\"/></w:tcPr>" +
                       docx::paragraph(
                           "TableText", runs,
                           QString(tied ? keepWithNext : "") + (cell.indented ? R"(<w:ind w:left="220"/>)" : "") +
                               (std::ranges::count(table.textColumns, column) > 0 ? "" : R"(<w:jc w:val="right"/>)")) +
                       "</w:tc>";
            }
            return xml + "</w:tr>";
        };
        QString xml =
            QString(
                R"(<w:tbl><w:tblPr><w:tblStyle w:val="ReportTable"/><w:tblW w:w="%1" w:type="dxa"/><w:tblLayout w:type="fixed"/></w:tblPr><w:tblGrid>)")
                .arg(docx::twips(scale * layout.width()));
        for (const double width : layout.columns)
            xml += QString(R"(<w:gridCol w:w="%1"/>)").arg(docx::twips(scale * width));
        xml += "</w:tblGrid>" + (hasHeadings(table) ? rowOf(std::nullopt) : "");
        for (std::size_t row = 0; row < table.rows.size(); ++row)
            xml += rowOf(row);
        // Two tables with nothing between them would join.
        return xml + "</w:tbl>" + docx::paragraph("Normal", {}, R"(<w:spacing w:line="20" w:lineRule="exact"/>)");
    }

    static constexpr double cellMargins = 10;

    const Paper& paper_;
    bool opensPage_ = false;
    double shrink_ = 1;
    int chapters_ = 0;
    int placed_ = 0;
};

} // namespace

QByteArray reportDocx(const Report& report, const PaperOptions& options) {
    const Paper paper(options);
    WordBody writer(paper);
    QString body;
    // A word processor spaces rows more widely than the PDF does.
    constexpr double fullest = 0.8;
    constexpr double smallest = 0.6;
    const double shrink =
        std::clamp(fullest / std::max(ReportPages::fillOfSummary(report, options), fullest), smallest, 1.0);
    for (const Leaves& leaves : outlineOf(report))
        body += writer.of(leaves, !body.isEmpty(), leaves.kind == Leaves::OnePage ? shrink : 1);
    return docx::package(report, paper, body, writer.pictures);
}

} // namespace midcourse
