#include "core/data/archive.h"
#include "core/files/disk.h"
#include "core/files/trial_file.h"
#include "core/report/numbers.h"
#include "ui/reports/report_files.h"

#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTextDocumentFragment>
#include <gtest/gtest.h>

namespace midcourse {
namespace {

QString pdfWords(const QString& path) {
    QProcess process;
    process.start("pdftotext", {"-raw", path, "-"});
    process.waitForFinished();
    return QString::fromUtf8(process.readAllStandardOutput());
}

QString htmlWords(const QString& path) {
    static const QRegularExpression notText("<head>.*?</head>|<svg.*?</svg>",
                                            QRegularExpression::DotMatchesEverythingOption);
    return QTextDocumentFragment::fromHtml(QString::fromUtf8(readFile(path, 1 << 26)).remove(notText)).toPlainText();
}

/// As a word processor reads it: the cells of a row past the table's columns are dropped.
QString odtWords(const QString& path) {
    const std::string bytes = readFile(path, 1 << 26).toStdString();
    QString text;
    int columns = 0;
    int cells = 0;
    Archive(bytes).read("content.xml", [&](QXmlStreamReader& xml) {
        if (xml.name() == u"table")
            columns = 0;
        else if (xml.name() == u"table-column")
            columns += std::max(1, xml.attributes().value("table:number-columns-repeated").toInt());
        else if (xml.name() == u"table-row")
            cells = 0;
        else if (xml.name() == u"table-cell" && ++cells > columns)
            xml.skipCurrentElement();
        else if (xml.name() == u"p" || xml.name() == u"h")
            text += xml.readElementText(QXmlStreamReader::IncludeChildElements);
    });
    return text;
}

QString docxWords(const QString& path) {
    const std::string bytes = readFile(path, 1 << 26).toStdString();
    QString text;
    for (const char* part : {"word/header.xml", "word/document.xml"})
        Archive(bytes).read(part, [&](QXmlStreamReader& xml) {
            if (xml.name() == u"t")
                text += xml.readElementText();
        });
    return text;
}

/// Without what layout changes: spaces and ligatures.
std::string unspaced(const QString& text) {
    return text.normalized(QString::NormalizationForm_KC).simplified().remove(' ').toStdString();
}

std::vector<std::string> textsOf(const Report& report) {
    std::vector<std::string> texts{report.title, report.kind, report.subtitle, report.mark,
                                   report.verdict->overall.headline};
    const auto add = [&](const std::vector<std::string>& more) { texts.insert(texts.end(), more.begin(), more.end()); };
    add(report.verdict->conflicts);
    for (const auto& line : linesOf(*report.verdict))
        add({line.first});
    for (const Chapter& chapter : report.chapters) {
        add({chapter.title, chapter.comment});
        for (const Section& section : chapter.sections) {
            add({section.title, capitalised(section.subtitle)});
            add(section.sentences);
            add(section.notes);
            const Table table = section.table.value_or(Table());
            add(table.header);
            for (const auto& row : table.rows)
                for (const Cell& cell : row)
                    add({cell.text});
        }
    }
    return texts;
}

TEST(ReportFormats, EachHoldsEveryText) {
    Report report = reportOf(loadTrial(":/examples/indomethacin.trial.json"),
                             {.findings = {"Look 1 was changed <by> hand & eye."}});
    report.verdict->conflicts.emplace_back("Efficacy and harm point in opposite directions.");
    report.verdict->cautions.emplace_back("A caution\nof two lines.");
    report.chapters.front().comment = "First paragraph.\n\nSecond paragraph.";
    report.chapters.back().sections.push_back({.table = Table{{"Heading", "Other"}, {{"Upper\nlower", "12"}}}});
    const QTemporaryDir folder;
    std::map<std::string, std::string> words;
    for (const auto& [name, read] :
         {std::pair{"r.pdf", &pdfWords}, {"r.html", &htmlWords}, {"r.odt", &odtWords}, {"r.docx", &docxWords}}) {
        exportReport(report, {}, folder.filePath(name));
        const std::string& held = words[name] = unspaced(read(folder.filePath(name)));
        for (const std::string& text : textsOf(report))
            EXPECT_NE(held.find(unspaced(qt(text))), std::string::npos) << name << " lacks " << text;
    }
    EXPECT_TRUE(words["r.odt"] == words["r.html"]);
}

TEST(ReportFormats, TheWordFileHasStylesRepeatedHeadingsAndVectors) {
    const QTemporaryDir folder;
    const Report report = reportOf(loadTrial(":/examples/colitis.trial.json"), {.leftOut = {"boundaries"}});
    exportReport(report, {}, folder.filePath("r.docx"));
    const std::string bytes = readFile(folder.filePath("r.docx"), 1 << 26).toStdString();
    Archive archive(bytes);
    std::set<QString> styles;
    archive.read("word/styles.xml",
                 [&](QXmlStreamReader& xml) { styles.insert(xml.attributes().value("w:styleId").toString()); });
    std::map<QString, int> counts;
    archive.read("word/document.xml", [&](QXmlStreamReader& xml) {
        const QString value = xml.attributes().value("w:val").toString();
        ++counts[xml.name() == u"pStyle" ? value : xml.name().toString()];
        EXPECT_TRUE(!xml.name().endsWith(u"Style") || styles.contains(value));
    });
    EXPECT_EQ(counts["Heading1"], std::ssize(report.chapters));
    EXPECT_EQ(counts["tblHeader"], counts["tbl"] - 1);
    EXPECT_EQ(counts["svgBlip"], counts["drawing"]);
    archive.read("word/_rels/document.xml.rels", [&](QXmlStreamReader& xml) {
        const QString target = xml.attributes().value("Target").toString();
        EXPECT_TRUE(target.isEmpty() || archive.has("word/" + target));
    });
}

TEST(ReportFormats, TheWholeTrialFitsItsPageAndEveryPageIsMarked) {
    Trial trial = loadTrial(":/examples/doses.trial.json");
    for (int i = 0; i < 4; ++i)
        trial.endpoints.emplace_back(Endpoint(trial.endpoints.back())).name += "!";
    trial.scenarios.clear();
    const QTemporaryDir folder;
    exportReport(reportOf(trial, {.leftOut = {"boundaries", "results"}}), {}, folder.filePath("r.pdf"));
    QStringList pages = pdfWords(folder.filePath("r.pdf")).split('\f');
    pages.removeLast();
    EXPECT_TRUE(pages.at(1).contains("Serious infection!!!!"));
    EXPECT_TRUE(unspaced(pages.at(0)).find("2Enrolmentandpatients2") != std::string::npos);
    for (const QString& page : pages)
        EXPECT_TRUE(page.contains("CONFIDENTIAL"));
}

} // namespace
} // namespace midcourse
