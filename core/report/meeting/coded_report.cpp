#include "core/report/meeting/coded_report.h"

#include "core/report/conduct/conduct_study.h"
#include "core/report/meeting/coded_look.h"
#include "core/report/meeting/composed_report.h"
#include "core/report/numbers.h"

namespace midcourse {

// The statistician's comments, the minutes and the record may name an arm, and so are left out.
Report codedReport(const Trial& today, const ReportOptions& options) {
    constexpr std::size_t mostSignals = 3;
    const std::size_t look = options.look.value_or(today.looks.size() - 1);
    const auto locked = lockedTrialToShow(today, look, options.view);
    const Trial& trial = locked ? *locked : today;
    const ArmOrder letters = lettersAmong(trial.arms, today, options.letters);
    const ConductStudy study(trial, look, letters);
    std::vector<Section> outcomes;
    for (std::size_t endpoint = 0; endpoint < trial.endpoints.size(); ++endpoint)
        if (auto section = codedOutcomes(trial, look, endpoint, letters))
            outcomes.push_back(std::move(*section));

    std::vector<Section> summary{codedAdvice(trial, look, letters), {.title = "The outcomes so far"}};
    for (const Section& section : outcomes)
        summary.back().sentences.push_back(section.title + ".\n");
    if (auto brief = study.inBrief(mostSignals))
        summary.push_back(std::move(*brief));
    Section& caution =
        summary.emplace_back(Section{.title = "What the letters hide", .sentences = whatGivesArmsAway(trial, look)});
    caution.sentences.insert(caution.sentences.begin(),
                             "The letters are in an order that tells nothing, and a separate key gives their arms. "
                             "Estimates of effect and predictions would reveal them, and are left out.");
    if (!options.findings.empty())
        caution.sentences.push_back("The check of the trial’s record has " +
                                    countText(std::ssize(options.findings), "finding") + ": ask the statistician.");

    Report report{trial.title,
                  "Closed report to the data monitoring committee, with coded arms",
                  lookStanding(today, look, options.view),
                  codedMark,
                  true,
                  std::nullopt,
                  !options.leftOut.contains("summary")};
    for (const ReportPart& part : partsOf(ReportKind::Closed, true)) {
        if (options.leftOut.contains(part.id))
            continue;
        Chapter chapter{part.title, conductPart(study, part.id)};
        if (const std::string_view id = part.id; id == "summary" || id == "results")
            chapter.sections = id == "summary" ? summary : outcomes;
        if (!chapter.sections.empty())
            report.chapters.push_back(std::move(chapter));
    }
    return report;
}

Report keyReport(const Trial& trial, const ArmOrder& letters) {
    Table table{{"In the report", "Is"}, {}, {0, 1}};
    for (std::size_t place = 0; place < letters.size(); ++place)
        table.rows.push_back({{armLetter(place), Tone::Plain, true}, trial.arms[letters[place]]});
    const Section key{.table = table,
                      .notes = {trial.looks.front().locked
                                    ? "The letters are the same at every look."
                                    : "Until the first look is locked, a change to its data may change the letters. "
                                      "Save this key together with each report."}};
    return {.title = trial.title,
            .kind = "Key to the coded arms",
            .subtitle = "",
            .mark = "CONFIDENTIAL: keep this key apart from the report",
            .confidential = true,
            .chapters = {{"", {key}}}};
}

} // namespace midcourse
