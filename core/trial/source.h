#pragma once

#include "core/trial/keys.h"
#include "core/trial/per_arm.h"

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

struct CodedColumn {
    std::string column;
    Codes values;

    static void keys(auto& self, auto& key) {
        key("column", self.column, required);
        key("values", self.values, required);
    }
    bool operator==(const CodedColumn&) const = default;
};

struct OutcomeColumn {
    std::string column;
    Codes event;
    Codes noEvent;

    static void keys(auto& self, auto& key) {
        key("column", self.column, required);
        key("event", self.event);
        key("no_event", self.noEvent);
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

/// How to read an endpoint's data from a table with one row per patient.
struct Source {
    std::string sheet;
    std::string encoding;
    std::map<std::string, Codes> where;
    std::string id;
    std::optional<CodedColumn> arm; ///< a value for each arm, in the trial's order
    OutcomeColumn outcome;
    std::optional<CodedColumn> lost;
    std::string entry;
    std::string date;
    std::string time;
    std::optional<int> window; ///< the days of follow-up that the outcome takes
    std::optional<DateOrder> dateOrder;
    std::optional<DecimalMark> decimal;

    static void keys(auto& self, auto& key) {
        key("sheet", self.sheet);
        key("encoding", self.encoding);
        key("where", self.where);
        key("id", self.id);
        key("arm", self.arm);
        key("outcome", self.outcome, required);
        key("lost", self.lost);
        key("entry", self.entry);
        key("date", self.date);
        key("time", self.time);
        key("window", self.window);
        key("date_order", self.dateOrder);
        key("decimal", self.decimal);
    }
    bool operator==(const Source&) const = default;
};

/// The analysed outcomes of a `binary` or `normal` endpoint, in the order in which they became known.
struct DatedOutcomes {
    std::vector<int> day;
    std::vector<int> arm;      ///< from 1
    std::vector<double> value; ///< the measurement, or 1 for an event and 0 for none

    static void keys(auto& self, auto& key) {
        key("day", self.day, required);
        key("arm", self.arm, required);
        key("value", self.value, required);
    }
    bool operator==(const DatedOutcomes&) const = default;
};

/// What a look keeps of the file that its data came from. Days count from `dayZero`.
struct ImportRecord {
    std::string file;
    std::string sha256;
    std::string cutOff; ///< year-month-day, or empty
    int rows = 0;
    int filteredOut = 0;
    int enteredLater = 0;
    PerArm<int> earlyEvents; ///< among the patients who are pending
    std::string dayZero;     ///< year-month-day; empty if the data have no dates
    std::vector<int> entry;  ///< in increasing order, which for `survival` is also the order of `patients`
    DatedOutcomes outcomes;

    static void keys(auto& self, auto& key) {
        key("file", self.file, required);
        key("sha256", self.sha256);
        key("cut_off", self.cutOff);
        key("rows", self.rows);
        key("filtered_out", self.filteredOut);
        key("entered_later", self.enteredLater);
        key("early_events", self.earlyEvents);
        key("day_zero", self.dayZero);
        key("entry", self.entry);
        key("outcomes", self.outcomes);
    }
    bool operator==(const ImportRecord&) const = default;
};

} // namespace midcourse
