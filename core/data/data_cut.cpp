#include "core/data/data_cut.h"

#include "core/data/covariate_columns.h"
#include "core/data/cut_off.h"
#include "core/data/kept_rows.h"
#include "core/model/family.h"
#include "core/numerics/job.h"
#include "core/report/import/mapping_words.h"
#include "core/trial/source_check.h"

#include <numeric>

namespace midcourse {
namespace {

constexpr const char* soonerKnown = "Counting outcomes as they come would favour those that are known sooner";

/// The patients who had entered by the cut-off, in the order in which they are kept, and counts for the remarks.
struct Entered {
    std::vector<Patient> patients;
    std::vector<Day> countsFrom; ///< for results of an outcome that is no time
    std::vector<std::uint32_t> subjects;
    std::vector<std::uint32_t> rows;
    long long pending = 0;
    long long late = 0;
    long long partial = 0;
    long long untimed = 0;
    long long undatedResults = 0;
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

/// The place of each patient who has entered, by entry if every one has that day, which the record then keeps.
std::vector<std::uint32_t> placesByEntry(const PatientRows& rows, const CutOff& cutOff, std::optional<Day> day,
                                         ImportRecord& record, Remarks& remarks) {
    std::vector<Day> entries;
    entries.reserve(rows.patients.size());
    long long undated = 0;
    for (const PatientRow& row : rows.patients)
        if (const auto entry = cutOff.entryOf(row); !day || !(entry > day)) {
            entries.push_back(entry.value_or(0));
            undated += entry ? 0 : 1;
        }
    std::vector<std::uint32_t> places(entries.size());
    if (undated > 0 || entries.empty()) {
        if (undated > 0 && rows.hasEntry())
            remarks.cautions.push_back("The date of entry is missing for " + countText(undated, "patient") +
                                       ", so there will be no forecast.");
        std::iota(places.begin(), places.end(), 0);
        return places;
    }
    // There are few days and may be many patients, so they are counted into place.
    const auto [first, last] = std::ranges::minmax(entries);
    std::vector<std::uint32_t> next(last - first + 1);
    for (const Day entry : entries)
        ++next[entry - first];
    record.dayZero = isoDate(first);
    record.entry.reserve(entries.size());
    for (std::size_t since = 0; since < next.size(); ++since) {
        const std::uint32_t count = std::exchange(next[since], static_cast<std::uint32_t>(record.entry.size()));
        record.entry.insert(record.entry.end(), count, static_cast<int>(since));
    }
    for (std::size_t i = 0; i < entries.size(); ++i)
        places[i] = next[entries[i] - first]++;
    return places;
}

Entered settleAll(const PatientRows& rows, const CutOff& settle, const std::vector<std::uint32_t>& places,
                  ImportRecord& record, DataCut& cut) {
    const bool timed = rows.kind == OutcomeKind::TimeToEvent;
    const std::size_t identified = rows.source.id.empty() ? 0 : places.size();
    Entered entered{std::vector<Patient>(places.size()), std::vector<Day>(timed ? 0 : places.size()),
                    std::vector<std::uint32_t>(rows.subjects ? places.size() : 0),
                    std::vector<std::uint32_t>(places.size())};
    record.patients.code.resize(identified);
    cut.identifiers.resize(identified);
    const auto inPart = [](const std::optional<DayRange>& days) { return days && !days->whole(); };
    auto next = places.begin();
    for (const PatientRow& row : rows.patients) {
        const Settled settled = settle(row);
        if (settled.enteredLater) {
            record.enteredLater += row.row == PatientRow::none ? 0 : 1;
            continue;
        }
        const std::size_t place = *next++;
        const Patient& patient = entered.patients[place] = settled.patient;
        if (!timed)
            entered.countsFrom[place] = settled.countsFrom.value_or(0);
        if (identified > 0) {
            record.patients.code[place] = *rows.code(row);
            cut.identifiers[place] = rows.identifier(row);
        }
        if (rows.subjects)
            entered.subjects[place] = row.subject;
        entered.rows[place] = row.row;
        record.withoutRow += row.row == PatientRow::none ? 1 : 0;
        record.unsure += settled.unsure ? 1 : 0;
        record.earlyEvents[row.arm] += settled.earlyEvent ? 1 : 0;
        entered.pending += patient.status == Status::Pending ? 1 : 0;
        entered.late += settled.late ? 1 : 0;
        entered.partial += inPart(row.entry) || inPart(row.date) ? 1 : 0;
        entered.untimed += timed && !row.time && !row.date && patient.time == 0 ? 1 : 0;
        entered.undatedResults += patient.status == Status::Known && !settled.countsFrom ? 1 : 0;
    }
    if (record.earlyEvents.total() == 0)
        record.earlyEvents = {};
    return entered;
}

void recordOutcomes(Entered& entered, ImportRecord& record) {
    KeptRows& kept = record.patients;
    const std::vector<Patient>& patients = entered.patients;
    kept.arm.reserve(patients.size());
    kept.status.reserve(patients.size());
    kept.value.reserve(patients.size());
    std::optional<Day> first;
    for (std::size_t i = 0; i < patients.size(); ++i) {
        keepResult(patients[i], kept);
        if (patients[i].status == Status::Known)
            first = std::min(entered.countsFrom[i], first.value_or(entered.countsFrom[i]));
    }
    if (entered.undatedResults > 0 || !first)
        return;
    if (record.dayZero.empty())
        record.dayZero = isoDate(*first);
    const Day zero = *dayOf(record.dayZero);
    kept.day = std::move(entered.countsFrom);
    for (std::size_t i = 0; i < patients.size(); ++i)
        kept.day[i] = patients[i].status == Status::Known ? kept.day[i] - zero : 0;
}

void remarkOnTiming(const PatientRows& rows, const Entered& entered, bool hasCutOff, Remarks& remarks) {
    const Source& source = rows.source;
    const long long pending = entered.pending;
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
    if (entered.late > 0)
        remarks.notes.push_back(countText(entered.late, "event") + " after the window " +
                                (source.late == LateEvents::Count ? "counted." : "did not count."));
    if (entered.partial > 0)
        remarks.notes.push_back(countText(entered.partial, "patient has", "patients have") +
                                " a partial date, which decides nothing. Figures show it in the middle of its range.");
    if (entered.untimed > 0)
        remarks.cautions.push_back("This table has no follow-up of " + countText(entered.untimed, "patient") +
                                   ", who cannot add to the analysis yet.");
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
                      "an endpoint of this type is not read from a table of patients");
    if (!endpoint.source)
        throw Refusal("source", "",
                      "is needed in the endpoint " + inQuotes(endpoint.name) +
                          ": it says which columns to read. The window sets it up, and --propose suggests one");
    std::vector<Problem> problems;
    const Checker check(problems, FieldPath("source"));
    checkSource(trial, endpoint, kindOf(endpoint), levelsOf(endpoint).size(), check);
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
        record.timeUnit = trial.timeUnit();
        record.unitUnknown = !scale.unit;
        record.firstDay = scale.firstDay;
    }

    const CutOff settle(rows, cutOff, scale, record.timeUnit);
    Entered entered = settleAll(rows, settle, placesByEntry(rows, settle, cutOff, record, cut), record, cut);
    if (entered.patients.empty())
        throw Refusal("the cut-off", record.cutOff, "every patient entered after it");
    checkpoint();
    remarkOnTiming(rows, entered, cutOff.has_value(), cut);
    if (subjects) {
        record.subjectsFile = subjects->file().name;
        record.subjectsSha256 = subjects->file().sha256;
        subjects->describe(entered.subjects, record.patients);
    }
    keepCovariates(endpoint, rows, entered.rows, entered.subjects, record.patients, cut);
    if (form.kind != OutcomeKind::TimeToEvent)
        recordOutcomes(entered, record);
    record.mapping = mappingSentences(trial, endpoint, scale.unit, scale.firstDay);
    if (record.unsure > 0)
        cut.question = followUpQuestion(record.unsure);

    cut.data = form.dataOf(trial, endpoint, entered.patients);
    cut.data.imported = std::move(record);
    return cut;
}

} // namespace midcourse
