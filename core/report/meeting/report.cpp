#include "core/report/meeting/report.h"

#include "core/report/meeting/coded_report.h"
#include "core/report/meeting/composed_report.h"
#include "core/report/meeting/open_report.h"
#include "core/report/meeting/sponsor_letter.h"
#include "core/report/numbers.h"

namespace midcourse {
namespace {

std::string cutOffOf(const Look& look) {
    if (look.conduct && !look.conduct->cutOff.empty())
        return look.conduct->cutOff;
    for (const auto& entry : look.data)
        if (const auto& record = entry.second.imported; record && !record->cutOff.empty())
            return record->cutOff;
    return look.date;
}

Report withCover(Report report, const Trial& trial, const ReportOptions& options) {
    Table& facts = report.cover.emplace(Table{{"", ""}, {}, {0, 1}});
    const auto add = [&](const char* name, const std::string& value) {
        facts.rows.push_back({{name, Tone::Muted}, value.empty() ? "Not stated" : value});
    };
    add("Date of this report", dateText(options.date));
    if (options.kind != ReportKind::Design && !trial.looks.empty())
        add("Data cut-off", dateText(cutOffOf(trial.looks[options.look.value_or(trial.looks.size() - 1)])));
    add("Prepared by", options.author);
    add("Program", "Midcourse " + options.version);
    return report;
}

} // namespace

std::vector<ReportPart> partsOf(ReportKind kind, bool coded) {
    if (kind == ReportKind::Open)
        return {{"open", "Enrolment"}};
    if (kind == ReportKind::Letter)
        return {{"letter", "The letter"}};
    if (kind == ReportKind::Key)
        return {{"key", "The key"}};
    if (kind == ReportKind::Design)
        return {{"methods", "The plan and its priors"},
                {"design-boundaries", "Boundaries"},
                {"performance", "Operating characteristics"},
                {"provenance", "Version and seed"}};
    std::vector<ReportPart> parts{{"summary", "The whole trial"},
                                  {"accrual", "Enrolment and patients"},
                                  {"results", "Results"},
                                  {"change", "Change since the last look"},
                                  {"sensitivity", "Sensitivity to the prior"},
                                  {"prediction", "Prediction"},
                                  {"boundaries", "Boundaries, and error rates as planned"},
                                  {"safety", "Safety"},
                                  {"data", "How current and complete the data are"},
                                  {"methods", "Methods and priors"},
                                  {"record", "Decisions and amendments"},
                                  {"provenance", "Version, seed and files"},
                                  {"all-events", "Every adverse event"}};
    const std::set<std::string_view> withCodes{"summary", "accrual", "results", "safety", "data", "all-events"};
    std::erase_if(parts, [&](const ReportPart& part) { return coded && !withCodes.contains(part.id); });
    return parts;
}

Report reportOf(const Trial& trial, const ReportOptions& options) {
    switch (options.kind) {
    case ReportKind::Open: return withCover(openReport(openFactsOf(trial, options.look)), trial, options);
    case ReportKind::Letter: return sponsorLetter(letterFactsOf(trial, options.look));
    case ReportKind::Key: return keyReport(trial, options.letters);
    case ReportKind::Closed:
        return withCover((options.letters.empty() ? composedReport : codedReport)(trial, options), trial, options);
    default:
        Trial unstarted = trial;
        unstarted.looks.clear();
        unstarted.log.clear();
        return withCover(composedReport(unstarted, options), trial, options);
    }
}

} // namespace midcourse
