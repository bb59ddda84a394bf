#include "core/report/meeting/open_report.h"

#include "core/model/family.h"
#include "core/report/catalogue.h"

#include "core/data/cell_text.h"
#include "core/report/conduct/arm_columns.h"
#include "core/report/conduct/pooled_sections.h"
#include "core/trial/history.h"
#include <numeric>

namespace midcourse {
namespace {

/// The user may have listed the arm or an outcome among the baseline columns.
bool isArmOrOutcome(const Trial& trial, const std::string& column) {
    std::vector<std::string> barred;
    const auto add = [&](const Source& source) {
        barred.insert(barred.end(), {source.arm ? source.arm->column : "", source.outcome.column, source.time,
                                     source.date, source.lost ? source.lost->column : ""});
    };
    if (trial.subjects) {
        add(trial.subjects->source);
        barred.push_back(trial.subjects->ended ? trial.subjects->ended->reason : "");
    }
    for (const Endpoint& endpoint : trial.endpoints)
        if (endpoint.source)
            add(*endpoint.source);
    return std::ranges::any_of(barred, [&](const std::string& name) { return textKey(name) == textKey(column); });
}

void addPatients(OpenFacts& facts, const Trial& trial, std::size_t look, const Data& data) {
    const auto conduct = conductAt(trial, look);
    if (!conduct) {
        // Release 0.1.0 kept the days of entry, and no rows.
        if (const auto& old = data.imported; old && !old->entry.empty()) {
            ConductRecord days{
                .file = {}, .cutOff = old->cutOff, .dayZero = isoDate(*dayOf(old->dayZero) - 1), .entry = old->entry};
            std::ranges::for_each(days.entry, [](int& day) { ++day; });
            days.patients.arm.resize(days.entry.size());
            facts.enrolment = enrolmentOf(trial, days);
        }
        return;
    }
    facts.cutOff = conduct->record->cutOff;
    facts.enrolment = enrolmentOf(trial, *conduct->record);
    std::vector<std::uint32_t> everyone(conduct->patients());
    std::iota(everyone.begin(), everyone.end(), 0);
    facts.baseline = baselineOf(*conduct->record, everyone);
    std::erase_if(facts.baseline->columns, [&](const BaselineColumn& column) {
        return isArmOrOutcome(trial, column.name) || tellsTheArm(*conduct, column.name);
    });
}

Section cutsSection(const OpenFacts& facts) {
    Section section{.title = "Patients enrolled",
                    .sentences = {"The data that the trial keeps hold no count of patients that may be shown."}};
    if (facts.cuts.empty())
        return section;
    const int enrolled = facts.cuts.back().enrolled;
    section.sentences = {countText(enrolled, "patient has", "patients have") + " been enrolled" +
                         (facts.plannedPatients ? ", of " + groupedText(*facts.plannedPatients) + " planned (" +
                                                      fixedText(100.0 * enrolled / *facts.plannedPatients, 0) + "%)."
                                                : ".")};
    section.table = Table{{"Data cut", "Enrolled"}};
    for (const OpenFacts::Cut& cut : facts.cuts)
        section.table->rows.push_back({cut.date.empty() ? "Undated" : dateText(cut.date), groupedText(cut.enrolled)});
    return section;
}

std::optional<Section> openCurrencySection(const OpenFacts& facts) {
    Table table{{"", ""}};
    if (!facts.cutOff.empty())
        table.rows.push_back({"Data cut-off", dateText(facts.cutOff)});
    if (facts.enrolment && !facts.enrolment->entries.empty()) {
        const std::vector<Day>& entries = facts.enrolment->entries;
        table.rows.push_back({"Latest entry", dateText(isoDate(entries.back()))});
        table.rows.push_back(
            {"Entered in the last " + countText(Enrolment::recentDays, "day"),
             shareText(static_cast<int>(entries.end() - std::ranges::upper_bound(entries, facts.enrolment->end -
                                                                                              Enrolment::recentDays)),
                       facts.enrolment->patients)});
    }
    if (facts.baseline && !facts.baseline->columns.empty()) {
        int missing = 0;
        for (const BaselineColumn& column : facts.baseline->columns)
            missing += column.missing;
        table.rows.push_back(
            {"Baseline values missing",
             shareText(missing, facts.baseline->patients * static_cast<int>(facts.baseline->columns.size()))});
    }
    if (table.rows.empty())
        return std::nullopt;
    return Section{.title = "How current and complete the data are",
                   .table = table,
                   .notes = {"How many outcomes are known, and who has left, could reveal the treatment effect, "
                             "and are in the closed report."}};
}

} // namespace

OpenFacts openFactsOf(const Trial& trial, std::optional<std::size_t> look) {
    const auto primary = makeModel(trial, trial.endpoints.front());
    const Model& model = *primary;

    const auto& plan = model.endpoint().plan;
    const bool eventDriven = model.traits().plansEvents;
    OpenFacts facts{.title = trial.title, .plannedPatients = enrolmentTarget(trial)};
    if (trial.looks.empty())
        return facts;

    const std::size_t last = std::min(look.value_or(trial.looks.size()), trial.looks.size() - 1);
    const Stage stage = stagesOf(model)[last];
    const Data now = stage.data ? *stage.data : model.noData();
    const Look& latest = trial.looks[last];
    facts.date = latest.date;
    facts.comment = latest.comments.contains("open") ? latest.comments.at("open") : "";
    // The dates of an event-driven trial's earlier looks tell how fast events come.
    for (std::size_t i = eventDriven ? stage.look : 0; i <= last; ++i)
        if (const auto& conduct = trial.looks[i].conduct)
            facts.cuts.push_back(
                {trial.looks[i].date, static_cast<int>(conduct->patients.arm.size()) + conduct->otherArms});
        else if (const Data* data = trial.looks[i].find(model.endpoint().name))
            if (const auto enrolled = model.patientsEntered(*data))
                facts.cuts.push_back(
                    {trial.looks[i].date,
                     *enrolled + (data->imported ? data->imported->otherArms + data->imported->leftOut : 0)});
    // A target or a forecast for some of the arms would, beside the total, give the size of the others.
    facts.someArmsLeftOut =
        (now.imported && now.imported->otherArms > 0) || (latest.conduct && latest.conduct->otherArms > 0);
    if (facts.someArmsLeftOut)
        facts.plannedPatients.reset();
    else
        addPatients(facts, trial, last, now);
    if (facts.enrolment)
        facts.enrolment->closed = enrolmentEndedBefore(trial, last + 1).has_value();

    const Data totals = model.summary(now);
    const bool bothEnrolled = totals.n.size() != 2 || totals.n[0] * totals.n[1] != 0;
    if (trial.openPooledEvents && !facts.someArmsLeftOut && hasConcurrentControl(trial) && bothEnrolled &&
        (eventDriven || !totals.events.empty()))
        facts.events = {eventDriven ? model.evaluated(now).total() : totals.events.total(),
                        eventDriven && !plan.empty() ? std::optional(plan.back().total()) : std::nullopt,
                        eventDriven && !isJudgedByArm(trial)
                            ? compose(Study(EndpointResults(trial, 0, {look})), "forecast")
                            : std::nullopt};
    return facts;
}

Report openReport(const OpenFacts& facts) {
    Chapter chapter{"Enrolment", {cutsSection(facts)}, facts.comment};
    const bool dated = facts.enrolment && !facts.enrolment->entries.empty();
    if (facts.enrolment)
        for (const auto& section : {enrolmentSection(*facts.enrolment), sitesSection(*facts.enrolment)})
            if (section)
                chapter.sections.push_back(*section);
    if (facts.events) {
        chapter.sections.push_back(
            {.title = "Events, in all arms together",
             .sentences = {
                 "So far there " + std::string(facts.events->count == 1 ? "is " : "are ") +
                 countText(facts.events->count, "event") +
                 (facts.events->planned ? ", of " + groupedText(*facts.events->planned) + " planned." : ".")}});
        if (facts.events->forecast)
            chapter.sections.push_back(*facts.events->forecast);
    }
    Section closing{.notes = {"This report holds nothing by arm, and no result."}};
    if (facts.someArmsLeftOut)
        closing.notes.emplace_back(
            "The count is of every arm. The plan covers only some of them, so enrolment has no target or forecast.");
    else if (!dated || !facts.plannedPatients)
        closing.notes.emplace_back(
            facts.plannedPatients
                ? "A forecast of enrolment needs dates of entry, which come with an imported data file."
                : "The plan sets no number of patients, so enrolment has no target or forecast.");
    if (!facts.events)
        closing.notes.emplace_back("Counts of events are withheld, because they could reveal the treatment effect.");
    chapter.sections.push_back(std::move(closing));
    std::vector<Chapter> chapters{chapter};
    if (const auto baseline = facts.baseline ? baselineSection({{"All arms together", *facts.baseline}}) : std::nullopt)
        chapters.push_back({"Baseline", {*baseline}});
    if (const auto currency = openCurrencySection(facts))
        chapters.push_back({"Data currency", {*currency}});
    return {.title = facts.title,
            .kind = "Open report to the sponsor and the investigators",
            .subtitle = facts.date.empty() ? "" : "Data as of " + dateText(facts.date),
            .mark = "Open report",
            .chapters = std::move(chapters)};
}

} // namespace midcourse
