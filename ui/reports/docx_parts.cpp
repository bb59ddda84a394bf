#include "ui/reports/docx_parts.h"

#include "core/files/zipped.h"
#include "core/report/plain_text.h"

namespace midcourse::docx {
namespace {

constexpr const char* officeSchemas = "http://schemas.openxmlformats.org/";

QByteArray xmlPart(const QString& root, const QString& attributes, const QString& content) {
    return ("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n<" + root + " " + attributes + ">" +
            content + "</" + root + ">")
        .toUtf8();
}

QByteArray wordPart(const QString& root, const QString& content) {
    return xmlPart(
        root,
        QString(
            R"(xmlns:w="%1wordprocessingml/2006/main" xmlns:r="%1officeDocument/2006/relationships" )"
            R"(xmlns:wp="%1drawingml/2006/wordprocessingDrawing" xmlns:a="%1drawingml/2006/main" xmlns:pic="%1drawingml/2006/picture")")
            .arg(officeSchemas),
        content);
}

QString relationship(const QString& id, const QString& type, const QString& target) {
    return QString(R"(<Relationship Id="%1" Type="%2officeDocument/2006/relationships/%3" Target="%4"/>)")
        .arg(id, officeSchemas, type, target);
}

QByteArray relationships(const QString& all) {
    return xmlPart("Relationships", QString(R"(xmlns="%1package/2006/relationships")").arg(officeSchemas), all);
}

QString paragraphStyle(const QString& id, const QString& name, const QString& ofParagraph, const QString& ofRun) {
    return QString(
               R"(<w:style w:type="paragraph" w:styleId="%1"><w:name w:val="%2"/><w:basedOn w:val="Normal"/><w:qFormat/><w:pPr>%3</w:pPr><w:rPr>%4</w:rPr></w:style>)")
        .arg(id, name, ofParagraph, ofRun);
}

QString styles(const Paper& paper) {
    const Theme& theme = paper.style.theme;
    QString all =
        R"(<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:cs="Arial"/>)" + sizeOf(1) +
        R"(<w:lang w:val="en-GB"/></w:rPr></w:rPrDefault></w:docDefaults><w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>)";
    // In the order of Style. Word knows its own styles by these names.
    constexpr std::array names{"Kind of report", "Title", "Subtitle",  "heading 1",
                               "heading 2",      "Lead",  "Body Text", "Note"};
    for (std::size_t i = 0; i < names.size(); ++i) {
        const auto style = static_cast<Style>(i);
        const TextLook look = lookOf(style);
        QString own =
            QString(style <= Style::Lead ? "<w:keepNext/>" : "") + QString(R"(<w:spacing w:before="%1" w:after="%2"/>)")
                                                                       .arg(twips(look.spaceBefore))
                                                                       .arg(twips(style == Style::Subtitle ? 20 : 2));
        if (style == Style::Chapter || style == Style::Heading)
            own += QString(R"(<w:outlineLvl w:val="%1"/>)").arg(style == Style::Chapter ? 0 : 1);
        all += paragraphStyle(styleId(style), names[i], own,
                              (look.bold ? "<w:b/>" : "") + colourOf(theme, look.tone) + sizeOf(look.scale));
    }
    const QString rightTab = QString(R"(<w:tabs><w:tab w:val="right" w:leader="%1" w:pos="%2"/></w:tabs>)");
    const QString rule =
        QString(R"( w:val="single" w:sz="4" w:space="0" w:color="%1"/>)").arg(theme.border.name().mid(1));
    return all + paragraphStyle("TableText", "Table Text", {}, sizeOf(0.93)) +
           paragraphStyle("TOC1", "toc 1",
                          rightTab.arg("dot").arg(twips(paper.width())) + R"(<w:spacing w:before="100"/>)", {}) +
           paragraphStyle("Header", "header", R"(<w:jc w:val="center"/>)", sizeOf(0.9)) +
           paragraphStyle("Footer", "footer", rightTab.arg("none").arg(twips(paper.width())),
                          colourOf(theme, Tone::Muted) + sizeOf(0.9)) +
           R"(<w:style w:type="table" w:styleId="ReportTable"><w:name w:val="Report Table"/><w:tblPr><w:tblBorders><w:bottom)" +
           rule + "<w:insideH" + rule +
           R"(</w:tblBorders><w:tblCellMar><w:top w:w="30" w:type="dxa"/><w:left w:w="60" w:type="dxa"/><w:bottom w:w="30" w:type="dxa"/><w:right w:w="60" w:type="dxa"/></w:tblCellMar></w:tblPr></w:style>)";
}

QString pageSettings(const Report& report, const Paper& paper) {
    return QString(
               R"(<w:sectPr><w:headerReference w:type="default" r:id="header"/><w:footerReference w:type="default" r:id="footer"/>%1)"
               R"(<w:pgSz w:w="%2" w:h="%3"/><w:pgMar w:top="%4" w:right="%5" w:bottom="%6" w:left="%5" w:header="480" w:footer="480" w:gutter="0"/>%7</w:sectPr>)")
        .arg(report.cover ? R"(<w:headerReference w:type="first" r:id="firstHeader"/>)" : "")
        .arg(twips(paper.size.width()))
        .arg(twips(paper.size.height()))
        .arg(twips(Paper::topMargin))
        .arg(twips(Paper::sideMargin))
        .arg(twips(Paper::bottomMargin))
        .arg(report.cover ? R"(<w:pgNumType w:start="0"/><w:titlePg/>)" : "");
}

} // namespace

QString sizeOf(double scale) {
    constexpr double halfPoints = 18;
    return QString(R"(<w:sz w:val="%1"/>)").arg(std::lround(halfPoints * scale));
}

QString colourOf(const Theme& theme, Tone tone) {
    return tone == Tone::Plain ? QString() : QString(R"(<w:color w:val="%1"/>)").arg(theme.of(tone).name().mid(1));
}

QString styleId(Style style) {
    return std::array{
        "Kind", "Title", "Subtitle", "Heading1", "Heading2", "Lead", "BodyText", "Note"}[static_cast<std::size_t>(
        style)];
}

QString run(const std::string& text, const QString& properties) {
    QStringList lines;
    for (const QString& line : qt(text).trimmed().split('\n'))
        lines.append("<w:t xml:space=\"preserve\">" +
                     qt(printable(line.toStdString())).remove(QChar(0xFFFE)).remove(QChar(0xFFFF)).toHtmlEscaped() +
                     "</w:t>");
    return "<w:r>" + (properties.isEmpty() ? "" : "<w:rPr>" + properties + "</w:rPr>") + lines.join("<w:br/>") +
           "</w:r>";
}

QString paragraph(const QString& style, const QString& runs, const QString& properties) {
    return "<w:p><w:pPr><w:pStyle w:val=\"" + style + "\"/>" + properties + "</w:pPr>" + runs + "</w:p>";
}

QString field(const QString& instruction) {
    return "<w:fldSimple w:instr=\"" + instruction + "\"><w:r><w:t></w:t></w:r></w:fldSimple>";
}

QString picture(int number, int place, QSizeF size) {
    constexpr double unitsInPixel = 9525;
    const QString extent = QString(R"(cx="%1" cy="%2")")
                               .arg(std::lround(unitsInPixel * size.width()))
                               .arg(std::lround(unitsInPixel * size.height()));
    return QString(
               R"(<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0"><wp:extent %1/><wp:docPr id="%3" name="Picture %3"/><a:graphic><a:graphicData uri="%4drawingml/2006/picture">)"
               R"(<pic:pic><pic:nvPicPr><pic:cNvPr id="%3" name="Picture %3"/><pic:cNvPicPr/></pic:nvPicPr><pic:blipFill><a:blip r:embed="png%2"><a:extLst>)"
               R"(<a:ext uri="{96DAC541-7B7A-43D3-8B79-37D633B846F1}"><svg:svgBlip xmlns:svg="http://schemas.microsoft.com/office/drawing/2016/SVG/main" r:embed="svg%2"/></a:ext>)"
               R"(</a:extLst></a:blip><a:stretch><a:fillRect/></a:stretch></pic:blipFill><pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext %1/></a:xfrm>)"
               R"(<a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>)")
        .arg(extent, QString::number(number), QString::number(place), officeSchemas);
}

QByteArray package(const Report& report, const Paper& paper, const QString& body,
                   const std::vector<std::pair<QByteArray, QByteArray>>& pictures) {
    const QString mark = paragraph(
        "Header", run(report.mark, (report.confidential ? "<w:b/>" : "") +
                                       colourOf(paper.style.theme, report.confidential ? Tone::Harm : Tone::Muted)));
    struct Part {
        QString id;
        QString kind;
        QByteArray bytes;
    };
    const std::array<Part, 5> ofDocument{
        {{"styles", "styles", wordPart("w:styles", styles(paper))},
         // The pages in the contents are the word processor's to work out.
         {"settings", "settings",
          wordPart(
              "w:settings",
              QString(report.cover ? R"(<w:updateFields w:val="true"/>)" : "") +
                  R"(<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>)")},
         {"header", "header", wordPart("w:hdr", mark)},
         {"firstHeader", "header", wordPart("w:hdr", mark)},
         {"footer", "footer",
          wordPart("w:ftr", paragraph("Footer", run(report.title) + "<w:r><w:tab/></w:r>" + field("PAGE")))}}};
    const QString type =
        R"(<Override PartName="/word/%1.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.%2+xml"/>)";
    QString types =
        R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="png" ContentType="image/png"/><Default Extension="svg" ContentType="image/svg+xml"/>)" +
        type.arg("document", "document.main");
    QString related;
    std::vector<std::pair<QByteArray, QByteArray>> parts{
        {"[Content_Types].xml", {}},
        {"_rels/.rels", relationships(relationship("document", "officeDocument", "word/document.xml"))},
        {"word/document.xml", wordPart("w:document", "<w:body>" + body + pageSettings(report, paper) + "</w:body>")}};
    const auto add = [&](const QString& id, const QString& kind, const QString& name, const QByteArray& bytes) {
        related += relationship(id, kind, name);
        parts.emplace_back("word/" + name.toUtf8(), bytes);
    };
    for (const Part& part : ofDocument) {
        add(part.id, part.kind, part.id + ".xml", part.bytes);
        types += type.arg(part.id, part.kind);
    }
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        const QString number = QString::number(i + 1);
        add("png" + number, "image", "media/" + number + ".png", pictures[i].first);
        add("svg" + number, "image", "media/" + number + ".svg", pictures[i].second);
    }
    parts.front().second =
        xmlPart("Types", QString(R"(xmlns="%1package/2006/content-types")").arg(officeSchemas), types);
    parts.emplace_back("word/_rels/document.xml.rels", relationships(related));
    return zipped(parts);
}

} // namespace midcourse::docx
