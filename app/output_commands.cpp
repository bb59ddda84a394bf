#include "app/command.h"
#include "core/files/arm_letters.h"
#include "core/files/disk.h"
#include "core/files/self_check.h"
#include "core/report/plain_text.h"
#include "core/report/plan/protocol_text.h"
#include "ui/reports/report_files.h"
#include "ui/reports/report_markup.h"
#include "ui/reports/slide_pages.h"

#include <QFileInfo>

namespace midcourse {
namespace {

/// The slides count as the closed report.
ReportKind reportKindOf(const Invocation& call) {
    const std::array<std::pair<const char*, ReportKind>, 5> kinds{{{"open", ReportKind::Open},
                                                                   {"design", ReportKind::Design},
                                                                   {"sponsor", ReportKind::Letter},
                                                                   {"key", ReportKind::Key},
                                                                   {"slides", ReportKind::Closed}}};
    std::optional<std::pair<std::string, ReportKind>> chosen;
    for (const auto& [option, kind] : kinds) {
        if (!call.has(option))
            continue;
        if (chosen || (call.has("coded") && kind != ReportKind::Closed && kind != ReportKind::Key))
            throw Refusal(std::string("--") + option, "",
                          "cannot be given with --" + (chosen ? chosen->first : "coded"));
        chosen = {option, kind};
    }
    return chosen ? chosen->second : ReportKind::Closed;
}

int report(Invocation& call) {
    const Trial trial = call.loadTrial();
    const QString path = call.text("o");
    const ReportKind kind = reportKindOf(call);
    const Audit& audit = call.audit(trial);
    ReportOptions options{.kind = kind,
                          .look = call.look(trial),
                          .version = QCoreApplication::applicationVersion().toStdString(),
                          .fileName = QFileInfo(call.argument(0)).fileName().toStdString(),
                          .fileDigest = call.trialDigest(),
                          .findings = audit.findings,
                          .notes = audit.notes,
                          .view = call.has("revised") ? LookView::Revised : LookView::AsLocked,
                          .author = call.stamp().by,
                          .date = call.stamp().date(),
                          .letters = call.has("coded") || call.has("key") ? armLetters(trial) : ArmOrder()};
    if (call.has("slides")) {
        if (QFileInfo(path).suffix().toLower() != "pdf")
            throw Refusal("the output file", path.toStdString(), "must end in .pdf, for slides");
        writeFile(path,
                  SlidePages(slidesOf(trial, options.look, options.view, options.letters), call.has("grey")).pdf());
        return printWritten(call, {path});
    }
    std::vector<std::string> known;
    std::ranges::transform(partsOf(kind, call.has("coded")), std::back_inserter(known), &ReportPart::id);
    for (const QString& part : call.all("without")) {
        if (std::ranges::count(known, part.toStdString()) == 0)
            throw Refusal("--without", part.toStdString(), "must be " + listText(known, " or "));
        options.leftOut.insert(part.toStdString());
    }
    exportReport(reportOf(trial, options), {call.has("letter") ? QPageSize::Letter : QPageSize::A4, call.has("grey")},
                 path);
    return printWritten(call, {path});
}

int protocol(Invocation& call) {
    const std::vector<Section> sections = protocolText(call.loadTrial(), call.has("charter"));
    std::string text = protocolPlainText(sections);
    const QString html = sectionsHtml(sections);
    if (!call.has("o")) {
        call.print([&] { return Json{{"text", text}, {"html", html.toStdString()}}; }, [&] { return text; });
        return 0;
    }
    const QString path = call.text("o");
    const QString ending = QFileInfo(path).suffix().toLower();
    if (ending != "html" && ending != "txt")
        throw Refusal("the output file", path.toStdString(), "must end in .html or .txt");
    writeFile(path, ending == "html" ? html.toUtf8() : QByteArray::fromStdString(text));
    return printWritten(call, {path});
}

int validate(Invocation& call) {
    const auto values = checkReferences(call.has("references") ? call.text("references") : builtInReferences);
    const Report report = validationReport(values);
    if (call.has("o"))
        exportReport(report, {}, call.text("o"));
    call.print([&] { return validationJson(values); },
               [&] {
                   std::string text = report.title + " · " + report.subtitle + "\n\n";
                   for (const Section& section : report.chapters.front().sections)
                       text += sectionText(section) + "\n";
                   return text + report.verdict->overall.reason + "\n";
               });
    return allAgree(values) ? 0 : 1;
}

} // namespace

std::vector<Command> outputCommands() {
    return {figureCommand(),
            {"report",
             "Write the closed report, or another: open, design, slides, letter or key",
             {"FILE"},
             {{{"o", "output"}, "The file to write: .pdf, .docx, .html or .odt.", "OUT"},
              {"open", "The open report, for the sponsor and the investigators."},
              {"design", "The design report, which holds no data."},
              {"slides", "The slides of Present, as PDF."},
              {"sponsor", "The committee's letter to the sponsor, from its recorded decision."},
              {"coded", "Name the arms by letters, in the closed report or the slides."},
              {"key", "The key to those letters."},
              {"by", "Who prepared it, in place of the user’s name on this computer.", "NAME"},
              {"revised", "A locked look with later corrections and amendments, in place of as it was locked."},
              {"without", "Leave out this part; may be repeated.", "PART"},
              {"letter", "On Letter paper, in place of A4."},
              {"grey", "In greyscale."},
              lookOption()},
             report,
             true},
            {"protocol",
             "The design as the paragraphs and tables of a protocol",
             {"FILE"},
             {{{"o", "output"}, "Write it to this file: .html or .txt.", "OUT"},
              {"charter", "Add the boundaries as information, z, nominal p and error spent."}},
             protocol,
             true},
            {"validate",
             "Recompute the reference values on this machine",
             {},
             {{{"o", "output"}, "Also write a report: .pdf, .docx, .html or .odt.", "OUT"},
              {"references", "Check the values of this file in place of the built-in ones.", "FILE"}},
             validate,
             true}};
}

} // namespace midcourse
