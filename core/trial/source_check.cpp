#include "core/trial/source_check.h"

#include "core/trial/days.h"

namespace midcourse {
namespace {

void checkColumn(const std::string& name, const Checker& check) {
    (check / "column").that(!name.empty(), "is needed");
}

void checkDate(const std::string& date, const Checker& check) {
    check.that(date.empty() || dayOf(date), "must be a date written as year-month-day, such as 2026-03-02", date);
}

void checkDays(const std::vector<int>& days, const Checker& check) {
    check.that(std::ranges::is_sorted(days) && (days.empty() || (days.front() >= 0 && days.back() <= longestSpan)),
               "must be days from 0 to " + groupedText(longestSpan) + ", in increasing order");
}

} // namespace

bool readsTables(const Endpoint& endpoint) {
    return endpoint.type == EndpointType::Binary || endpoint.type == EndpointType::Normal ||
           endpoint.type == EndpointType::Survival;
}

void checkSource(const Trial& trial, const Endpoint& endpoint, const Checker& check) {
    if (!endpoint.source || !check.that(readsTables(endpoint), "belongs only in a binary, normal or survival endpoint"))
        return;
    const Source& source = *endpoint.source;
    for (const auto& [column, values] : source.where)
        (check / "where" / column).that(!column.empty() && !values.empty(), "needs a column and a value to keep");
    if ((check / "arm").that(source.arm || trial.arms.size() == 1, "is needed for two arms") && source.arm) {
        checkColumn(source.arm->column, check / "arm");
        (check / "arm" / "values")
            .that(source.arm->values.size() == trial.arms.size(), "must have one value for each arm, in their order");
    }
    checkColumn(source.outcome.column, check / "outcome");
    const bool coded = !source.outcome.event.empty() || !source.outcome.noEvent.empty();
    if (endpoint.type == EndpointType::Normal)
        (check / "outcome").that(!coded, "is a measurement, so it takes neither event nor no_event");
    else
        (check / "outcome").that(coded, "needs event and no_event: the values that mean each");
    if (source.lost) {
        checkColumn(source.lost->column, check / "lost");
        (check / "lost" / "values").that(!source.lost->values.empty(), "needs a value");
    }
    if (endpoint.type == EndpointType::Survival) {
        (check / "time")
            .that(!source.time.empty() || (!source.entry.empty() && !source.date.empty()),
                  "is needed, or else both entry and date");
        (check / "window").that(!source.window, "does not apply to a time to an event");
    }
    const int window = source.window.value_or(0);
    (check / "window")
        .that(window >= 0 && window <= longestSpan, "must be from 0 to " + groupedText(longestSpan) + " days",
              std::to_string(window));
}

void checkImportRecord(const ImportRecord& record, const Checker& check) {
    (check / "sha256")
        .that(record.sha256.empty() || (record.sha256.size() == 64 &&
                                        record.sha256.find_first_not_of("0123456789abcdef") == std::string::npos),
              "must be 64 hexadecimal digits, in lower case");
    checkDate(record.cutOff, check / "cut_off");
    checkDate(record.dayZero, check / "day_zero");
    (check / "rows")
        .that(record.filteredOut >= 0 && record.enteredLater >= 0 &&
                  record.rows >= static_cast<long long>(record.filteredOut) + record.enteredLater,
              "must hold filtered_out and entered_later, and none may be negative", std::to_string(record.rows));
    (check / "early_events").counts(record.earlyEvents, record.earlyEvents.size(), true);
    const DatedOutcomes& outcomes = record.outcomes;
    (check / "day_zero")
        .that(!record.dayZero.empty() || (record.entry.empty() && outcomes.day.empty()),
              "is needed: days count from it");
    checkDays(record.entry, check / "entry");
    if (const auto zero = dayOf(record.dayZero), cutOff = dayOf(record.cutOff); zero && cutOff && !record.entry.empty())
        (check / "entry").that(record.entry.back() <= *cutOff - *zero, "must not pass the cut-off");
    checkDays(outcomes.day, check / "outcomes" / "day");
    (check / "outcomes")
        .that(outcomes.arm.size() == outcomes.day.size() && outcomes.value.size() == outcomes.day.size(),
              "must have lists of equal length");
    (check / "outcomes" / "arm")
        .that(std::ranges::all_of(outcomes.arm, [](int arm) { return arm == 1 || arm == 2; }), "must be 1 or 2");
}

bool isSound(const ImportRecord& record) {
    std::vector<Problem> problems;
    checkImportRecord(record, Checker(problems));
    return problems.empty();
}

} // namespace midcourse
