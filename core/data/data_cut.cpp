#include "core/data/data_cut.h"

#include "core/data/cut_off.h"
#include "core/data/kept_rows.h"
#include "core/model/family.h"
#include "core/numerics/job.h"
#include "core/report/import/mapping_words.h"
#include "core/trial/source_check.h"

namespace midcourse {
namespace {

constexpr const char* soonerKnown = "Counting outcomes as they come would favour those that are known sooner";

/// One patient who had entered by the cut-off.
struct Entered {
    const PatientRow* row;
    Settled settled;
};

void requireUnit(const Trial& trial, const Endpoint& endpoint, const PatientRows& rows, const TimeScale& scale,
                 bool hasCutOff, Remarks& remarks) {
    const auto landmark = makeModel(trial, endpoint)->finalFollowUp();
    if (!scale.unit) {
        for (const auto& [holds, reason] :
             {std::pair(hasCutOff, "with a cut-off"), std::pair(landmark.has_value(), "with a landmark"),
              std::pair(rows.source.window > 0, "with a window"),
              std::pair(trial.timing.has_value() && rows.kind == OutcomeKind::TimeToEvent, "with the trial’s timing")})
            if (holds)
                throw unitQuestion(*rows.time, reason);
        return;
    }
    if (!landmark || trial.timing || scale.unit == TimeUnit::Days)
        return;
    const std::string unit(spell(*scale.unit));
    const auto reaches = [&](const PatientRow& patient) { return patient.time >= *landmark; };
    const auto endsBefore = [&](const PatientRow& patient) {
        return patient.outcome == 1.0 && patient.time && *patient.time * daysIn(*scale.unit) <= *landmark;
    };
    if (std::ranges::any_of(rows.patients, reaches) && std::ranges::none_of(rows.patients, endsBefore))
        throw Refusal("the landmark", exactText(*landmark),
                      "the trial counts time in days, and the table in " + unit +
                          "; give the landmark in days, or give "
                          "the trial’s timing.unit");
    remarks.cautions.push_back("The table’s " + unit + " are converted to days, and the landmark is taken as " +
                               exactText(*landmark) + " days.");
}

/// Puts the patients in order of entry, and keeps those days, if every one has one.
void recordEntry(std::vector<Entered>& patients, bool hasEntry, ImportRecord& record, Remarks& remarks) {
    const auto undated = std::ranges::count_if(patients, [](const Entered& patient) { return !patient.settled.entry; });
    if (undated > 0) {
        if (hasEntry)
            remarks.cautions.push_back("The date of entry is missing for " + countText(undated, "patient") +
                                       ", so there will be no forecast.");
        return;
    }
    // Sorting the keys alone moves a tenth of the bytes.
    std::vector<std::pair<Day, std::uint32_t>> order;
    order.reserve(patients.size());
    for (std::uint32_t i = 0; i < patients.size(); ++i)
        order.emplace_back(*patients[i].settled.entry, i);
    std::ranges::sort(order);
    std::vector<Entered> sorted;
    sorted.reserve(patients.size());
    record.entry.reserve(patients.size());
    for (const auto& [day, place] : order) {
        sorted.push_back(patients[place]);
        record.entry.push_back(day - order.front().first);
    }
    record.dayZero = isoDate(order.front().first);
    patients = std::move(sorted);
}

void recordOutcomes(const std::vector<Entered>& patients, ImportRecord& record) {
    KeptRows& kept = record.patients;
    bool dated = true;
    std::optional<Day> first;
    for (const auto& [row, settled] : patients) {
        keepResult(settled.patient, kept);
        dated = dated && (settled.countsFrom || settled.patient.status != Status::Known);
        if (settled.countsFrom)
            first = std::min(*settled.countsFrom, first.value_or(*settled.countsFrom));
    }
    if (!dated || !first)
        return;
    if (record.dayZero.empty())
        record.dayZero = isoDate(*first);
    const Day zero = *dayOf(record.dayZero);
    for (const Entered& patient : patients)
        kept.day.push_back(patient.settled.countsFrom.value_or(zero) - zero);
}

void recordPatients(const std::vector<Entered>& patients, const PatientRows& rows, ImportRecord& record, DataCut& cut) {
    PerArm<int> early = PerArm<int>::filled(record.earlyEvents.size());
    std::vector<std::uint32_t> subjects;
    for (const auto& [row, settled] : patients) {
        if (const auto code = rows.code(*row)) {
            record.patients.code.push_back(*code);
            cut.identifiers.push_back(rows.identifier(*row));
        }
        if (rows.subjects)
            subjects.push_back(row->subject);
        record.withoutRow += row->row == PatientRow::none ? 1 : 0;
        record.unsure += settled.unsure ? 1 : 0;
        early[row->arm] += settled.earlyEvent ? 1 : 0;
    }
    record.earlyEvents = early.total() > 0 ? early : PerArm<int>{};
    if (rows.subjects) {
        record.subjectsFile = rows.subjects->file().name;
        record.subjectsSha256 = rows.subjects->file().sha256;
        rows.subjects->describe(subjects, record.patients);
    }
}

void remarkOnTiming(const PatientRows& rows, const std::vector<Entered>& patients, bool hasCutOff, Remarks& remarks) {
    const Source& source = rows.source;
    const auto count = [&](const auto& test) { return std::ranges::count_if(patients, test); };
    const auto pending = count([](const Entered& each) { return each.settled.patient.status == Status::Pending; });
    if (rows.kind == OutcomeKind::YesNo && rows.hasEntry() && pending > 0 && !hasCutOff)
        throw Refusal(source.window ? "a cut-off" : "source.window", "",
                      std::string("is needed, with ") + (source.window ? "source.window" : "a cut-off") + ", since " +
                          countText(pending, "patient is", "patients are") + " pending. " + soonerKnown);
    if (!hasCutOff && source.window > 0)
        remarks.cautions.push_back("There is no cut-off, so the window of " + countText(*source.window, "day") +
                                   " holds no outcome back, and those that are known sooner are favoured.");
    if (hasCutOff && !source.window && source.date.empty() && source.time.empty())
        remarks.cautions.emplace_back("The outcomes have neither a date nor a window, so any that became known after "
                                      "the cut-off are counted.");
    if (hasCutOff && !rows.hasEntry() && source.time.empty())
        remarks.cautions.emplace_back(
            "There are no dates of entry, so patients who entered after the cut-off count as pending.");
    if (const auto late = count([](const Entered& each) { return each.settled.late; }))
        remarks.notes.push_back(countText(late, "event") + " after the window " +
                                (source.late == LateEvents::Count ? "counted." : "did not count."));
    const auto inPart = [](const std::optional<DayRange>& days) { return days && !days->whole(); };
    if (const auto partial =
            count([&](const Entered& each) { return inPart(each.row->entry) || inPart(each.row->date); }))
        remarks.notes.push_back(countText(partial, "patient has", "patients have") +
                                " a partial date, which decides nothing. Figures show it in the middle of its range.");
    const auto untimed =
        count([](const Entered& each) { return !each.row->time && !each.row->date && each.settled.patient.time == 0; });
    if (rows.kind == OutcomeKind::TimeToEvent && untimed > 0)
        remarks.cautions.push_back(countText(untimed, "patient has", "patients have") +
                                   " no follow-up in this table, and so adds nothing to the analysis yet.");
}

TableQuestion followUpQuestion(int unsure) {
    return {countText(unsure, "patient") + " without the event " + (unsure == 1 ? "was" : "were") +
                " last seen before the cut-off. Are such patients still followed, or has their follow-up ended?",
            {answer("Still followed, unless marked as lost", &Source::censored, Censored::Followed),
             answer("Their follow-up has ended", &Source::censored, Censored::Ended)}};
}

} // namespace

void requireUsable(const Trial& trial, const Endpoint& endpoint, bool hasCutOff) {
    if (!readsTables(endpoint))
        throw Refusal("type", std::string(spell(endpoint.type)),
                      "only binary, normal and survival endpoints are read from a table of patients");
    if (!endpoint.source)
        throw Refusal("source", "",
                      "is needed in the endpoint " + inQuotes(endpoint.name) +
                          ": it says which columns to read. The window sets it up, and --propose suggests one");
    std::vector<Problem> problems;
    const Checker check(problems, FieldPath("source"));
    checkSource(trial, endpoint, kindOf(endpoint), check);
    const Source& source = *endpoint.source;
    if (hasCutOff) {
        (check / "window")
            .that(kindOf(endpoint) != OutcomeKind::YesNo || source.window,
                  std::string("is needed with a cut-off: the days of follow-up that the outcome takes, or 0 if it is "
                              "immediate. ") +
                      soonerKnown);
        const Subjects* subjects = subjectsOf(trial, source);
        const bool datesSuffice = !source.date.empty() && (!source.time.empty() || source.window.value_or(0) == 0);
        (check / "entry")
            .that(!source.entry.empty() || (subjects && !subjects->source.entry.empty()) || datesSuffice,
                  "is needed with a cut-off: the column of dates of entry");
    }
    if (!problems.empty())
        throw Refusal(std::move(problems));
}

DataCut cutData(const TableFile& file, const Trial& trial, const Endpoint& endpoint, std::optional<Day> cutOff,
                const SubjectTable* subjects) {
    requireUsable(trial, endpoint, cutOff.has_value());
    const RowForm& form = *rowFormOf(endpoint);
    const PatientRows rows(file, trial, *endpoint.source, form.kind, subjects, cutOff);
    DataCut cut{rows.remarks};
    const TimeScale scale = timeScaleOf(rows, cut);
    requireUnit(trial, endpoint, rows, scale, cutOff.has_value(), cut);
    ImportRecord record{.file = file.name,
                        .sha256 = file.sha256,
                        .cutOff = cutOff ? isoDate(*cutOff) : "",
                        .rows = static_cast<int>(rows.table.rows()),
                        .filteredOut = static_cast<int>(rows.filteredOut),
                        .otherArms = rows.otherArms,
                        .leftOut = rows.leftOut,
                        .earlyEvents = PerArm<int>::filled(trial.arms.size())};
    if (form.kind == OutcomeKind::TimeToEvent) {
        record.timeUnit = trial.timing ? trial.timing->unit : TimeUnit::Days;
        record.unitUnknown = !scale.unit;
        record.firstDay = scale.firstDay;
    }

    const CutOff settle(rows, cutOff, scale, record.timeUnit);
    std::vector<Entered> entered;
    entered.reserve(rows.patients.size());
    for (const PatientRow& row : rows.patients) {
        if (const Settled settled = settle(row); !settled.enteredLater)
            entered.push_back({&row, settled});
        else if (row.row != PatientRow::none)
            ++record.enteredLater;
    }
    if (entered.empty())
        throw Refusal("the cut-off", record.cutOff, "every patient entered after it");
    checkpoint();
    remarkOnTiming(rows, entered, cutOff.has_value(), cut);
    recordEntry(entered, rows.hasEntry(), record, cut);
    recordPatients(entered, rows, record, cut);
    if (form.kind != OutcomeKind::TimeToEvent)
        recordOutcomes(entered, record);
    record.mapping = mappingSentences(trial, endpoint, scale.unit, scale.firstDay);
    if (record.unsure > 0)
        cut.question = followUpQuestion(record.unsure);

    std::vector<Patient> patients;
    patients.reserve(entered.size());
    for (const Entered& each : entered)
        patients.push_back(each.settled.patient);
    cut.data = form.dataOf(trial, endpoint, patients);
    cut.data.imported = std::move(record);
    return cut;
}

} // namespace midcourse
