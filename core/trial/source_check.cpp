#include "core/trial/source_check.h"

#include "core/trial/days.h"
#include "core/trial/limits.h"

namespace midcourse {
namespace {

constexpr int mostRows = 2 * limits::patients + 100;

void checkColumn(const std::string& name, const Checker& check) {
    (check / "column").that(!name.empty(), "is needed");
}

void checkDays(const std::vector<int>& days, const Checker& check) {
    check.that(std::ranges::is_sorted(days) && (days.empty() || (days.front() >= 0 && days.back() <= longestSpan)),
               "must be days from 0 to " + groupedText(longestSpan) + ", in increasing order");
}

void checkRowsKept(const Trial& trial, const Source& source, bool armIsKnown, const Checker& check) {
    for (const auto& [column, values] : source.where)
        (check / "where" / column).that(!column.empty() && !values.empty(), "needs a column and a value to keep");
    (check / "arm").that(source.arm || armIsKnown || trial.arms.size() == 1, "is needed for two arms or more");
    if (!source.arm)
        return;
    checkColumn(source.arm->column, check / "arm");
    (check / "arm" / "values")
        .that(source.arm->values.size() == trial.arms.size(), "must have one value for each arm, in their order");
}

void checkOutcome(const OutcomeColumn& outcome, OutcomeKind kind, std::size_t levels, const Checker& check) {
    checkColumn(outcome.column, check);
    const bool coded = !outcome.event.empty() || !outcome.noEvent.empty();
    (check / "dated")
        .that(!outcome.dated || (hasEvents(kind) && !coded),
              "is only for the date of an event, in place of its values");
    if (hasEvents(kind))
        check.that(
            coded || outcome.dated,
            "needs event and no_event: the values that mean each. For a column with the event’s date, give dated");
    else
        check.that(!coded, std::string(kind == OutcomeKind::Level ? "is a level" : "is a measurement") +
                               ", so it takes neither event nor no_event");
    (check / "levels")
        .that(outcome.levels.size() == levels,
              kind == OutcomeKind::Level
                  ? "must give the column’s value for each of the " + std::to_string(levels) + " levels"
                  : "applies only to an outcome with levels");
}

template <class Item>
void checkLength(const std::vector<Item>& items, std::size_t patients, const Checker& check) {
    check.that(items.empty() || items.size() == patients, "must have an entry for each patient");
}

void checkWithin(const std::vector<int>& items, int least, long long most, const Checker& check) {
    check.that(std::ranges::all_of(items, [&](int item) { return item >= least && item <= most; }),
               "must be from " + std::to_string(least) + " to " + groupedText(most));
}

void checkLevels(const Levels& levels, std::size_t patients, const Checker& check) {
    checkLength(levels.of, patients, check / "of");
    checkWithin(levels.of, 0, std::ssize(levels.names), check / "of");
}

void checkBaseline(const KeptRows& rows, std::size_t patients, const Checker& check) {
    checkLength(rows.code, patients, check / "code");
    checkLevels(rows.site, patients, check / "site");
    checkLevels(rows.ended, patients, check / "ended");
    for (const auto& [name, values] : rows.numbers)
        checkLength(values, patients, check / "numbers" / name);
    for (const auto& [name, levels] : rows.groups)
        checkLevels(levels, patients, check / "groups" / name);
}

void checkEventRows(const AdverseEventRows& rows, std::size_t patients, const Checker& check) {
    const std::size_t events = rows.patient.size();
    checkWithin(rows.patient, 1, static_cast<long long>(patients), check / "patient");
    check.that(rows.term.of.size() == events && rows.organClass.of.size() == events && rows.day.size() == events,
               "must have patient, class, term and day of equal length");
    checkLevels(rows.organClass, events, check / "class");
    checkLevels(rows.term, events, check / "term");
    checkLevels(rows.severity, events, check / "severity");
    (check / "class").atMost(rows.organClass.names.size(), limits::organClasses);
    (check / "term").atMost(rows.term.names.size(), limits::terms);
    (check / "severity").atMost(rows.severity.names.size(), limits::severities);
    checkWithin(rows.day, 0, longestSpan, check / "day");
    checkLength(rows.gravity, events, check / "gravity");
    checkWithin(rows.gravity, 0, static_cast<int>(Gravity::Fatal), check / "gravity");
}

void checkKeptRows(const ImportRecord& record, std::size_t arms, const Checker& check) {
    const KeptRows& rows = record.patients;
    const auto patients = static_cast<std::size_t>(record.entered());
    checkBaseline(rows, patients, check);
    checkLength(rows.arm, patients, check / "arm");
    checkWithin(rows.arm, 1, static_cast<long long>(arms), check / "arm");
    check.that(rows.status.size() == rows.arm.size() && rows.value.size() == rows.arm.size(),
               "must have arm, status and value of equal length");
    checkWithin(rows.status, 0, 2, check / "status");
    checkLength(rows.day, patients, check / "day");
    checkWithin(rows.day, 0, longestSpan, check / "day");
}

} // namespace

const Subjects* subjectsOf(const Trial& trial, const Source& source) {
    return trial.subjects && !source.table.empty() ? &*trial.subjects : nullptr;
}

void checkSubjects(const Trial& trial, const Checker& check) {
    if (!trial.subjects)
        return;
    const Subjects& subjects = *trial.subjects;
    (check / "table").that(!subjects.source.table.empty(), "is needed");
    (check / "id").that(!subjects.source.id.empty(), "is needed");
    checkRowsKept(trial, subjects.source, false, check);
    for (const auto& [key, names] : {std::pair("numbers", &subjects.numbers), std::pair("groups", &subjects.groups)})
        if ((check / key).atMost(names->size(), limits::listItems))
            (check / key).that(std::ranges::count(*names, "") == 0, "must name columns");
    (check / "ended" / "date").that(!subjects.ended || !subjects.ended->date.empty(), "is needed");
}

void checkAdverseEvents(const Trial& trial, const Checker& check) {
    if (!trial.adverseEvents)
        return;
    const auto& [source, columns] = *trial.adverseEvents;
    check.that(trial.subjects.has_value(), "needs subjects, the table that gives each patient’s arm");
    for (const auto& [key, name] :
         {std::pair("table", &source.table), std::pair("id", &source.id), std::pair("term", &columns.term)})
        (check / key).that(!name->empty(), "is needed");
    checkRowsKept(trial, source, true, check);
    for (const auto& [key, coded] : {std::pair("severity", &columns.severity), std::pair("serious", &columns.serious),
                                     std::pair("fatal", &columns.fatal)})
        if (*coded) {
            checkColumn((*coded)->column, check / key);
            (check / key / "values").that(!(*coded)->values.empty(), "needs a value");
            (check / key / "values").atMost((*coded)->values.size(), limits::severities);
        }
}

void checkConductRecord(const ConductRecord& record, std::size_t arms, const Checker& check) {
    const std::size_t patients = record.patients.arm.size();
    (check / "cut_off").date(record.cutOff);
    (check / "day_zero").date(record.dayZero);
    (check / "day_zero").that(!record.dayZero.empty(), "is needed: days count from it");
    (check / "other_arms")
        .that(record.otherArms >= 0 && record.otherArms <= mostRows, "must be from 0 to " + groupedText(mostRows));
    checkWithin(record.patients.arm, 0, static_cast<long long>(arms), check / "patients" / "arm");
    checkBaseline(record.patients, patients, check / "patients");
    checkLength(record.entry, patients, check / "entry");
    checkDays(record.entry, check / "entry");
    checkLength(record.left, patients, check / "left");
    checkWithin(record.left, 0, longestSpan, check / "left");
    if (record.adverseEvents)
        checkEventRows(*record.adverseEvents, patients, check / "adverse_events");
}

void checkSource(const Trial& trial, const Endpoint& endpoint, std::optional<OutcomeKind> kind, std::size_t levels,
                 const Checker& check) {
    if (!endpoint.source ||
        !check.that(kind.has_value(), "belongs only in an endpoint that is read from a table of patients"))
        return;
    const Source& source = *endpoint.source;
    const Subjects* subjects = subjectsOf(trial, source);
    checkRowsKept(trial, source, subjects != nullptr, check);
    (check / "id").that(!subjects || !source.id.empty(), "is needed, to find each patient among the subjects");
    checkOutcome(source.outcome, *kind, levels, check / "outcome");
    if (source.lost) {
        checkColumn(source.lost->column, check / "lost");
        (check / "lost" / "values").that(!source.lost->values.empty(), "needs a value");
    }
    if (kind == OutcomeKind::TimeToEvent) {
        const bool hasEntry = !source.entry.empty() || (subjects && !subjects->source.entry.empty());
        (check / "time")
            .that(!source.time.empty() || (hasEntry && (!source.date.empty() || source.outcome.dated)),
                  "is needed, or else both entry and date");
        (check / "window").that(!source.window, "does not apply to a time to an event");
    } else {
        (check / "censored").that(!source.censored, "applies only to a time to an event");
        (check / "no_time").that(!source.noTime, "applies only to a time to an event");
    }
    (check / "late").that(!source.late || kind == OutcomeKind::YesNo, "applies only to a binary outcome");
    const int firstDay = source.firstDay.value_or(0);
    (check / "first_day").that(firstDay == 0 || firstDay == 1, "must be 0 or 1", std::to_string(firstDay));
    const int window = source.window.value_or(0);
    (check / "window")
        .that(window >= 0 && window <= longestSpan, "must be from 0 to " + groupedText(longestSpan) + " days",
              std::to_string(window));
}

void checkImportRecord(const ImportRecord& record, std::size_t arms, const Checker& check) {
    (check / "sha256")
        .that(record.sha256.empty() || (record.sha256.size() == 64 &&
                                        record.sha256.find_first_not_of("0123456789abcdef") == std::string::npos),
              "must be 64 hexadecimal digits, in lower case");
    (check / "cut_off").date(record.cutOff);
    (check / "day_zero").date(record.dayZero);
    (check / "rows")
        .that(record.filteredOut >= 0 && record.enteredLater >= 0 &&
                  record.rows >= static_cast<long long>(record.filteredOut) + record.enteredLater,
              "must hold filtered_out and entered_later, and none may be negative", std::to_string(record.rows));
    for (const auto& [key, count] : {std::pair("without_row", record.withoutRow), std::pair("unsure", record.unsure),
                                     std::pair("other_arms", record.otherArms), std::pair("left_out", record.leftOut)})
        (check / key).that(count >= 0 && count <= mostRows, "must be from 0 to " + groupedText(mostRows));
    (check / "first_day").that(record.firstDay == 0 || record.firstDay == 1, "must be 0 or 1");
    (check / "early_events").counts(record.earlyEvents, record.earlyEvents.size(), true);
    const DatedOutcomes& outcomes = record.outcomes;
    (check / "day_zero")
        .that(!record.dayZero.empty() || (record.entry.empty() && outcomes.day.empty() && record.patients.day.empty()),
              "is needed: days count from it");
    checkDays(record.entry, check / "entry");
    if (const auto zero = dayOf(record.dayZero), cutOff = dayOf(record.cutOff); zero && cutOff && !record.entry.empty())
        (check / "entry").that(record.entry.back() <= *cutOff - *zero, "must not pass the cut-off");
    checkDays(outcomes.day, check / "outcomes" / "day");
    (check / "outcomes")
        .that(outcomes.arm.size() == outcomes.day.size() && outcomes.value.size() == outcomes.day.size(),
              "must have lists of equal length");
    checkWithin(outcomes.arm, 1, static_cast<long long>(arms), check / "outcomes" / "arm");
    checkKeptRows(record, arms, check / "patients");
}

bool isSound(const ImportRecord& record, std::size_t arms) {
    std::vector<Problem> problems;
    checkImportRecord(record, arms, Checker(problems));
    return problems.empty();
}

} // namespace midcourse
