#include "ui/reports/report_markup.h"

#include "core/numerics/job.h"
#include "core/report/plain_text.h"

#include <QBuffer>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocumentWriter>
#include <QUrl>

namespace midcourse {
namespace {

constexpr const char* styleSheet = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #1b2430; background: white; max-width: 940px; margin: 2em auto; padding: 0 1em; }
h1 { margin: 0.1em 0; }
h2 { color: #0072b2; border-bottom: 1px solid #8cc0dc; margin-top: 2em; scroll-margin-top: 2em; }
h3 { margin: 1.5em 0 0; }
a { color: #0072b2; text-decoration: none; }
table { border-collapse: collapse; border: 0; width: 100%; margin: 0.4em 0; font-size: 14px; }
td, th { border: 0; padding: 0.3em 0.5em; overflow-wrap: break-word; }
td { border-top: 1px solid #d8dde3; }
td[align=right] { white-space: nowrap; }
th { font-weight: normal; color: #566575; }
thead { position: sticky; top: 1.5em; background: white; }
tr, svg { break-inside: avoid; }
h2, h3 { break-after: avoid; }
svg { display: block; width: 100%; height: auto; }
.drawn { width: 24%; padding: 0; }
.indented { padding-left: 1.8em; }
p { margin: 0.4em 0; }
.advice h2 { border: 0; margin: 0.2em 0 0; }
.advice td { border: 0; padding: 0.3em 0.8em; font-size: 15px; }
.mark { position: sticky; top: 0; z-index: 1; margin: 0; background: white; text-align: center; }
@media print { .leaves + .leaves { break-before: page; } thead { position: static; } }
)";

/// Plain markup, which both a browser and Qt's text engine read.
class Markup {
public:
    /// Without `draw` there are no figures, and without `drawsCells` whiskers are written out.
    Markup(const PaperOptions& paper, std::function<QString(const Drawing&)> draw, bool drawsCells)
        : paper_(paper), draw_(std::move(draw)), drawsCells_(drawsCells) {}

    QString of(const Report& report) {
        const QString mark = "<p class=\"mark\" align=\"center\">" +
                             toned(report.mark, report.confidential ? Tone::Harm : Tone::Muted, report.confidential) +
                             "</p>\n";
        QString html = mark;
        for (const Leaves& leaves : outlineOf(report)) {
            html += "<div class=\"leaves\">";
            for (const Passage& passage : leaves.passages)
                html += of(passage);
            html += "</div>\n";
        }
        return html + mark;
    }

    QString of(const Passage& passage) {
        checkpoint();
        QString html = "<section>";
        for (const Element& element : passage)
            html += std::visit([this](const auto& own) { return this->of(own); }, element);
        return html + "</section>\n";
    }

private:
    static QString escaped(const std::string& text) {
        QStringList lines;
        for (const QString& line : qt(text).trimmed().split('\n'))
            lines.append(qt(printable(line.toStdString())).toHtmlEscaped());
        return lines.join("<br>");
    }

    QString toned(const std::string& text, Tone tone, bool strong = false) const {
        const QString inner = strong ? "<b>" + escaped(text) + "</b>" : escaped(text);
        return tone == Tone::Plain
                   ? inner
                   : "<span style=\"color:" + paper_.style.theme.of(tone).name() + "\">" + inner + "</span>";
    }

    QString of(const Paragraph& paragraph) {
        const TextLook look = lookOf(paragraph.style);
        if (paragraph.style == Style::Title)
            return "<h1>" + escaped(paragraph.text) + "</h1>\n";
        if (paragraph.style == Style::Chapter)
            return QString("<h2 id=\"chapter%1\">").arg(++chapters_) + escaped(paragraph.text) + "</h2>\n";
        if (paragraph.style == Style::Heading)
            return "<h3>" + escaped(paragraph.text) + "</h3>\n";
        return "<p>" + toned(paragraph.text, look.tone, look.bold) + "</p>\n";
    }

    QString of(const Figure* figure) const {
        return draw_ ? "<p>" + draw_(paper_.drawing(*figure)) + "</p>\n" : QString();
    }

    static QString of(const Contents& contents) {
        QString html;
        for (std::size_t i = 0; i < contents.chapters.size(); ++i)
            html += QString("<p><a href=\"#chapter%1\">").arg(i + 1) + escaped(contents.chapters[i]) + "</a></p>\n";
        return html;
    }

    // A row for each paragraph, because of several in one cell an ODT file shows only the first.
    QString of(const TrialVerdict* verdict) const {
        const Theme& theme = paper_.style.theme;
        QString html = QString(R"(<table class="advice" width="100%" border="1" cellspacing="0" cellpadding="6" )"
                               R"(style="border-collapse:collapse;border-style:solid;border-color:%1;background:%2">)")
                           .arg(theme.of(verdict->overall.tone).name(), theme.wash(verdict->overall.tone, 0.09).name());
        for (const auto& [text, look] : adviceLines(*verdict))
            html +=
                "<tr><td>" +
                (look.scale > 1 ? "<h2>" + toned(text, look.tone, true) + "</h2>" : toned(text, look.tone, look.bold)) +
                "</td></tr>\n";
        return html + "</table>\n";
    }

    QString of(const Table* given) const {
        const Table table = drawsCells_ ? *given : withoutCurves(*given);
        const TableLayout layout =
            table.curves ? TableLayout(table, paper_.style.font, paper_.width(), false) : TableLayout();
        const auto rowOf = [&](std::optional<std::size_t> row) {
            const QString tag = row ? "td" : "th";
            QString html = "<tr>";
            for (std::size_t column = 0; column < (row ? table.rows[*row].size() : table.header.size()); ++column) {
                const Cell cell =
                    row ? table.rows[*row][column]
                        : Cell(table.header[column],
                               column < table.headerTones.size() ? table.headerTones[column] : Tone::Plain);
                html += "<" + tag;
                if (table.curves && table.curves->column == column)
                    html += " class=\"drawn\">" + draw_(paper_.drawing(table, layout, row));
                else
                    html += (cell.indented ? " class=\"indented\"" : "") +
                            QString(std::ranges::count(table.textColumns, column) > 0 ? " align=\"left\">"
                                                                                      : " align=\"right\">") +
                            toned(cell.text, cell.tone, cell.strong);
                html += "</" + tag + ">";
            }
            return html + "</tr>\n";
        };
        QString html =
            R"(<table width="100%" border="1" cellspacing="0" cellpadding="3" style="border-collapse:collapse;border-style:solid;border-color:)" +
            paper_.style.theme.border.name() + "\">\n";
        if (hasHeadings(table))
            html += "<thead>" + rowOf(std::nullopt) + "</thead>\n";
        for (std::size_t row = 0; row < table.rows.size(); ++row)
            html += rowOf(row);
        return html + "</table>\n";
    }

    Paper paper_;
    std::function<QString(const Drawing&)> draw_;
    bool drawsCells_;
    int chapters_ = 0;
};

/// Qt sizes a heading relative to the text, which its ODT writer leaves out.
void sizeHeadings(QTextDocument& document) {
    constexpr std::array points{18.0, 14.0, 10.5};
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next())
        if (const int level = block.blockFormat().headingLevel(); level > 0) {
            QTextCursor cursor(block);
            cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
            QTextCharFormat sized;
            sized.setFontPointSize(points.at(level - 1));
            cursor.mergeCharFormat(sized);
        }
}

} // namespace

// The ODT writer takes figures only as images.
QByteArray reportOdt(const Report& report, const PaperOptions& paper) {
    constexpr double sharpness = 2;
    constexpr double fit = 0.92;
    std::vector<QImage> images;
    const auto draw = [&](const Drawing& drawing) {
        images.push_back(drawing.image(sharpness));
        const QSize size = (fit * drawing.size).toSize();
        return QString(R"(<img src="figure%1" width="%2" height="%3">)")
            .arg(images.size())
            .arg(size.width())
            .arg(size.height());
    };
    QTextDocument document;
    document.setDefaultStyleSheet("p, td, th { font-size: 9pt; } p { margin: 3px 0; } td h2 { margin: 0; }");
    document.setHtml(Markup(paper, draw, false).of(report));
    sizeHeadings(document);
    for (std::size_t i = 0; i < images.size(); ++i)
        document.addResource(QTextDocument::ImageResource, QUrl(QString("figure%1").arg(i + 1)), images[i]);
    QBuffer buffer;
    QTextDocumentWriter(&buffer, "odf").write(&document);
    return buffer.data();
}

QByteArray reportHtml(const Report& report, const PaperOptions& paper) {
    const auto draw = [](const Drawing& drawing) {
        const QString svg = drawing.svg();
        return svg.mid(svg.indexOf("<svg"));
    };
    return ("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" "
            "content=\"width=device-width\">\n<title>" +
            qt(report.title + ": " + report.kind).toHtmlEscaped() + "</title>\n<style>" + styleSheet +
            "</style></head>\n<body>\n" + Markup(paper, draw, true).of(report) + "</body></html>\n")
        .toUtf8();
}

QString sectionsHtml(const std::vector<Section>& sections) {
    QString html = R"(<html><head><meta http-equiv="Content-Type" content="text/html; charset=utf-8"></head><body>)";
    for (const Section& section : sections)
        html += Markup({}, {}, false).of(passageOf(section));
    return html + "</body></html>\n";
}

} // namespace midcourse
