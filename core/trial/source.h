#pragma once

#include "core/trial/keys.h"
#include "core/trial/source_record.h"
#include "core/trial/timing.h"

#include <map>
#include <string>
#include <vector>

namespace midcourse {

/// A value to look for in a column. An empty one stands for a blank.
struct Code {
    std::string text;
    bool operator==(const Code&) const = default;
};
using Codes = std::vector<Code>;

class Checker;
template <class Value>
struct JsonForm;
/// A trial file gives a code as text or as a number. The functions are in core/data/code_json.cpp.
template <>
struct JsonForm<Code> {
    template <class Json>
    static void read(const Json& given, Code& code, const Checker& check);
    static Code write(const Code& code) { return code; }
};
template <class Json>
void to_json(Json& json, const Code& code);

/// The values that stand for one level of a scale. A trial file gives a single one without a list.
struct LevelCodes {
    Codes values;
    bool operator==(const LevelCodes&) const = default;
};
template <>
struct JsonForm<LevelCodes> {
    template <class Json>
    static void read(const Json& given, LevelCodes& codes, const Checker& check);
    static LevelCodes write(const LevelCodes& codes) { return codes; }
};
template <class Json>
void to_json(Json& json, const LevelCodes& codes);

struct CodedColumn {
    std::string column;
    Codes values{};

    static void keys(auto& self, auto& key) {
        key("column", self.column, required);
        key("values", self.values, required);
    }
    bool operator==(const CodedColumn&) const = default;
};

struct OutcomeColumn {
    std::string column;
    Codes event{};
    Codes noEvent{};
    std::vector<LevelCodes> levels{};
    bool dated = false; ///< the column has the date of the event, and is blank without one

    /// The values of each result in turn: no event and the event, or each level.
    std::vector<Codes> lists() const {
        std::vector<Codes> all{noEvent, event};
        all.resize(levels.empty() ? 2 : levels.size());
        std::ranges::transform(levels, all.begin(), &LevelCodes::values);
        return all;
    }

    static void keys(auto& self, auto& key) {
        key("column", self.column, required);
        key("event", self.event);
        key("no_event", self.noEvent);
        key("levels", self.levels);
        key("dated", self.dated);
    }
    bool operator==(const OutcomeColumn&) const = default;
};

enum class DateOrder { DayFirst, MonthFirst, YearFirst };
constexpr auto spellings(DateOrder) {
    return std::array{"dmy", "mdy", "ymd"};
}

enum class DecimalMark { Point, Comma };
constexpr auto spellings(DecimalMark) {
    return std::array{"point", "comma"};
}

/// What a patient's row says of an endpoint.
enum class OutcomeKind { YesNo, Measurement, TimeToEvent, Level };
constexpr bool hasEvents(OutcomeKind kind) {
    return kind == OutcomeKind::YesNo || kind == OutcomeKind::TimeToEvent;
}

enum class LateEvents { Count, Ignore };
constexpr auto spellings(LateEvents) {
    return std::array{"count", "ignore"};
}

/// What has become of a patient who was last seen, without the event, before the cut-off.
enum class Censored { Followed, Ended };
constexpr auto spellings(Censored) {
    return std::array{"followed", "ended"};
}

/// Until when a patient with neither the event nor a time is known to be free of it.
enum class NoTime { CutOff, Entry };
constexpr auto spellings(NoTime) {
    return std::array{"cut_off", "entry"};
}

/// How to read an endpoint's data from a table of patients.
struct Source {
    std::string table{}; ///< the file's name, without its ending
    std::string sheet{};
    std::string encoding{};
    std::map<std::string, Codes> where{};
    std::string id{};
    std::optional<CodedColumn> arm{}; ///< a value for each arm, in the trial's order
    OutcomeColumn outcome{};
    std::optional<Codes> missing{}; ///< empty, but present, if every value is real
    std::optional<CodedColumn> lost{};
    std::string entry{};
    std::string date{};
    std::string time{};
    std::optional<TimeUnit> timeUnit{};
    std::optional<int> firstDay{};
    std::optional<Censored> censored{};
    std::optional<NoTime> noTime{};
    std::optional<int> window{}; ///< the days of follow-up that the outcome takes
    std::optional<LateEvents> late{};
    std::optional<DateOrder> dateOrder{};
    std::optional<DecimalMark> decimal{};

    static void keys(auto& self, auto& key) {
        key("table", self.table);
        key("sheet", self.sheet);
        key("encoding", self.encoding);
        key("where", self.where);
        key("id", self.id);
        key("arm", self.arm);
        key("outcome", self.outcome, required);
        key("missing", self.missing);
        key("lost", self.lost);
        key("entry", self.entry);
        key("date", self.date);
        key("time", self.time);
        key("time_unit", self.timeUnit);
        key("first_day", self.firstDay);
        key("censored", self.censored);
        key("no_time", self.noTime);
        key("window", self.window);
        key("late", self.late);
        key("date_order", self.dateOrder);
        key("decimal", self.decimal);
    }
    bool operator==(const Source&) const = default;
};

/// The columns that say when and why a patient left the trial.
struct EndedColumns {
    std::string date;
    std::string reason;
    Codes deaths{}; ///< the reasons that are a death, where their words do not say so

    static void keys(auto& self, auto& key) {
        key("date", self.date, required);
        key("reason", self.reason);
        key("deaths", self.deaths);
    }
    bool operator==(const EndedColumns&) const = default;
};

/// How to read the table with a row for each patient, which the sources that name a table join.
struct Subjects {
    Source source; ///< only what the keys below name: it has no outcome
    std::string site{};
    std::vector<std::string> numbers{};
    std::vector<std::string> groups{};
    std::optional<EndedColumns> ended{};

    static void keys(auto& self, auto& key) {
        key("table", self.source.table, required);
        key("sheet", self.source.sheet);
        key("encoding", self.source.encoding);
        key("where", self.source.where);
        key("id", self.source.id, required);
        key("arm", self.source.arm);
        key("entry", self.source.entry);
        key("site", self.site);
        key("numbers", self.numbers);
        key("groups", self.groups);
        key("ended", self.ended);
        key("missing", self.source.missing);
        key("date_order", self.source.dateOrder);
        key("decimal", self.source.decimal);
    }
    bool operator==(const Subjects&) const = default;
};

struct AdverseEventColumns {
    std::string organClass{};
    std::string term{};
    std::optional<CodedColumn> severity{}; ///< mildest first
    std::optional<CodedColumn> serious{};
    std::optional<CodedColumn> fatal{};

    bool operator==(const AdverseEventColumns&) const = default;
};

/// How to read the table with a row for each adverse event. It joins the subjects.
struct AdverseEvents {
    Source source; ///< only what the keys below name
    AdverseEventColumns columns{};

    static void keys(auto& self, auto& key) {
        key("table", self.source.table, required);
        key("sheet", self.source.sheet);
        key("encoding", self.source.encoding);
        key("where", self.source.where);
        key("id", self.source.id, required);
        key("class", self.columns.organClass);
        key("term", self.columns.term, required);
        key("date", self.source.date);
        key("severity", self.columns.severity);
        key("serious", self.columns.serious);
        key("fatal", self.columns.fatal);
        key("missing", self.source.missing);
        key("date_order", self.source.dateOrder);
    }
    bool operator==(const AdverseEvents&) const = default;
};

/// Some of the adverse events: those that fit all that it gives.
struct EventChoice {
    std::string organClass{};
    std::string term{};
    std::string severity{}; ///< or worse
    bool serious = false;

    static void keys(auto& self, auto& key) {
        key("class", self.organClass);
        key("term", self.term);
        key("severity", self.severity);
        key("serious", self.serious);
    }
    bool operator==(const EventChoice&) const = default;
};

} // namespace midcourse
