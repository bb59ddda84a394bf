#include "core/data/time_scale.h"

#include "core/trial/source_check.h"

#include <QRegularExpression>

#include <span>

namespace midcourse {
namespace {

constexpr std::array allUnits{TimeUnit::Days, TimeUnit::Weeks, TimeUnit::Months, TimeUnit::Years};

std::string unitName(TimeUnit unit) {
    return std::string(spell(unit));
}

/// The one unit that a text names, as a word of its own or as the end of one.
std::optional<TimeUnit> unitNamedIn(std::string_view text, bool abbreviated = false) {
    static const QRegularExpression camel(R"((\p{Ll})(\p{Lu}))");
    // A number beside the word, as in "day_30" or "5 year survival", names a moment and not a unit.
    static const QRegularExpression moments(R"(\d+[ _.-]?\p{L}+|\p{L}+[ _.-]?\d+)");
    static const auto form = [](const QString& words, const QString& endings) {
        return QRegularExpression(R"((?<!\p{L})()" + words + R"()(?!\p{L})|()" + endings + R"()(?!\p{L}))");
    };
    static const std::array forms{form("day|jours?|tagen?|d[ií]as|giorni|dagen", "days"),
                                  form("week|wks?|semaines?|wochen|semanas|settimane|weken", "weeks"),
                                  form("month|mos?|mths?|mois|monaten?|meses|mesi|maanden", "months"),
                                  form("year|yrs?|ans|années|jahren?|años|anni|jaren", "years")};
    const QString spaced = QString::fromUtf8(text.substr(0, 200)).replace(camel, R"(\1 \2)").toLower().remove(moments);
    if (abbreviated && spaced.size() == 1 && QString("dwy").contains(spaced))
        return allUnits[QString("dw y").indexOf(spaced)];
    std::vector<TimeUnit> named;
    std::ranges::copy_if(allUnits, std::back_inserter(named),
                         [&](TimeUnit unit) { return spaced.contains(forms[static_cast<std::size_t>(unit)]); });
    return named.size() == 1 ? std::optional(named.front()) : std::nullopt;
}

std::optional<TimeUnit> unitInName(const PatientTable& table, std::size_t column) {
    const auto named = unitNamedIn(table.name(column));
    return named ? named : unitNamedIn(table.notes(column).label);
}

/// The columns that may hold the unit of this one.
std::vector<std::size_t> unitColumns(const PatientTable& table, std::size_t column) {
    const std::string own = textKey(table.name(column));
    std::vector<std::string> names{own + "u",     own + "unit",  own + "_unit", own + "_units",
                                   own + " unit", own + ".unit", "time_unit",   "time unit",
                                   "timeunit",    "unit",        "units"};
    std::vector<std::size_t> columns;
    for (const std::string& name : names)
        std::ranges::copy(table.find(name), std::back_inserter(columns));
    return columns;
}

struct Evidence {
    TimeUnit unit;
    std::string from; ///< "“AVALU” says"
};

std::optional<Evidence> unitOfRows(const PatientRows& rows) {
    for (const std::size_t index : unitColumns(rows.table, rows.time->index())) {
        const Column column(rows.table, "time", std::string(rows.table.name(index)));
        std::map<std::string_view, std::size_t> firstRows;
        for (const PatientRow& patient : rows.patients)
            if (patient.time && !column.text(patient.row).empty() && firstRows.size() < 2 * allUnits.size())
                firstRows.emplace(column.text(patient.row), patient.row);
        std::optional<TimeUnit> found;
        for (const auto& [text, row] : firstRows) {
            static const std::set<std::string> finer{"h", "hour", "hours", "hr", "hrs", "min", "minutes"};
            const auto unit = unitNamedIn(text, true);
            if (finer.contains(textKey(text)))
                column.refuse(row, "source.time_unit can only be days, weeks, months or years; convert the times");
            if (unit && found && unit != found)
                column.refuse(row, "other rows are in " + unitName(*found) +
                                       ", and source.time_unit is one for all; give every time in the same unit");
            found = unit ? unit : found;
        }
        if (found)
            return Evidence{*found, "the column " + cited(column.name()) + " says"};
    }
    return std::nullopt;
}

/// A time, beside the days between two dates of the same row.
struct TimedSpan {
    double time;
    int days;
    std::size_t row;
};

/// Whether the two agree, as far as rounding, short months and counting the first day allow.
bool agreesIn(TimeUnit unit, const TimedSpan& span) {
    constexpr double dayOrSo = 1.5;
    constexpr double monthsDiffer = 0.02;
    const double rounding = span.time == std::round(span.time) ? 1 : 0.1;
    const double slack = unit == TimeUnit::Days ? 0 : rounding * daysIn(unit) + monthsDiffer * span.days;
    return std::abs(span.time * daysIn(unit) - span.days) <= dayOrSo + slack;
}

template <class Test>
double shareOf(const std::vector<TimedSpan>& spans, const Test& test) {
    return static_cast<double>(std::ranges::count_if(spans, test)) / std::max<std::size_t>(spans.size(), 1);
}

bool mostlyIn(TimeUnit unit, const std::vector<TimedSpan>& spans) {
    // Times of 0 agree with any unit.
    const auto tells = [](const TimedSpan& span) { return span.time > 0 || span.days > 1; };
    return 2 * shareOf(spans, [&](const TimedSpan& span) { return tells(span) && agreesIn(unit, span); }) >
               shareOf(spans, tells) ||
           (unit == TimeUnit::Days && shareOf(spans, tells) == 0);
}

/// The share of the times that are their days, and `firstDay` more, to the nearest day.
double shareExact(const std::vector<TimedSpan>& spans, TimeUnit unit, int firstDay) {
    return shareOf(
        spans, [&](const TimedSpan& span) { return std::lround(span.time * daysIn(unit)) == span.days + firstDay; });
}

std::optional<TimeUnit> unitOfSpans(const std::vector<TimedSpan>& spans) {
    std::optional<TimeUnit> best;
    double leastError = infinity;
    for (const TimeUnit unit : allUnits) {
        double error = 0;
        for (const TimedSpan& span : spans)
            error += std::abs(span.time * daysIn(unit) - span.days);
        if (error < leastError && mostlyIn(unit, spans)) {
            best = unit;
            leastError = error;
        }
    }
    return best;
}

struct Dates {
    std::vector<TimedSpan> spans;
    std::string between; ///< "from “STARTDT” to “ADT”"
    bool mapped = false;
};

/// The spans up to a column of dates that the source does not map, or from one, if the times plainly are those.
Dates unmappedDates(const PatientRows& rows) {
    constexpr std::size_t sampled = 100;
    constexpr double plainShare = 0.9;
    const bool toEnd = rows.hasEntry();
    Dates best;
    for (std::size_t column = 0; column < rows.table.columns() && (toEnd || rows.date); ++column)
        for (const DateOrder order : allDateOrders) {
            std::vector<TimedSpan> spans;
            for (const PatientRow& patient : std::span(rows.patients).first(std::min(sampled, rows.patients.size()))) {
                const auto& known = toEnd ? patient.entry : patient.date;
                const std::string key = patient.time ? textKey(rows.table.cell(patient.row, column)) : "";
                if (!known || spellsMissing(key))
                    continue;
                const auto day = dateOf(key, order);
                if (!day && spans.empty())
                    break;
                if (day && known->whole() && *day != known->first)
                    spans.push_back({*patient.time, (*day - known->first) * (toEnd ? 1 : -1), patient.row});
            }
            const auto unit =
                spans.size() > std::max<std::size_t>(best.spans.size(), 1) ? unitOfSpans(spans) : std::nullopt;
            if (unit && shareOf(spans, [&](const TimedSpan& span) { return agreesIn(*unit, span); }) >= plainShare)
                best = {spans, (toEnd ? "up to " : "since ") + cited(rows.table.name(column))};
        }
    return best;
}

Dates datesOf(const PatientRows& rows) {
    if (!rows.date || !rows.hasEntry())
        return unmappedDates(rows);
    Dates dates{{}, "from entry to " + cited(rows.date->name()), true};
    dates.spans.reserve(rows.patients.size());
    for (const PatientRow& patient : rows.patients)
        if (patient.time && patient.entry && patient.date && patient.entry->whole() && patient.date->whole())
            dates.spans.push_back({*patient.time, patient.date->first - patient.entry->first, patient.row});
    return dates;
}

[[noreturn]] void refuseUnit(const PatientRows& rows, const Evidence& taken, const std::string& against,
                             std::optional<TimeUnit> better) {
    const std::string fact =
        "the times in " + cited(rows.time->name()) + " are in " + unitName(taken.unit) + ", but " + against;
    TableQuestion question{capitalised(rows.source.timeUnit ? "the mapping says" : taken.from) + " that " + fact + "."};
    if (better)
        question.answers.push_back(answer("The times are in " + unitName(*better), &Source::timeUnit, *better));
    throw OpenQuestion(
        {taken.from, "", "that " + fact + (rows.source.timeUnit ? "" : "; give the right source.time_unit")},
        std::move(question));
}

std::optional<Evidence> unitOf(const PatientRows& rows, const Dates& dates) {
    const auto byRows = unitOfRows(rows);
    std::optional<Evidence> taken = byRows;
    if (rows.source.timeUnit)
        taken = {*rows.source.timeUnit, "source.time_unit says"};
    else if (const auto named = unitInName(rows.table, rows.time->index()); named && !taken)
        taken = {*named, "the column’s name says"};
    if (dates.spans.empty()) {
        if (byRows && byRows->unit != taken->unit)
            refuseUnit(rows, *taken, byRows->from + " " + unitName(byRows->unit), byRows->unit);
        return taken;
    }
    const auto byDates = unitOfSpans(dates.spans);
    if (!taken && byDates)
        return Evidence{*byDates, "the dates show"};
    const TimeUnit unit = taken ? taken->unit : TimeUnit::Days;
    const auto discord =
        std::ranges::find_if(dates.spans, [&](const TimedSpan& span) { return !agreesIn(unit, span); });
    if (discord == dates.spans.end() || mostlyIn(unit, dates.spans))
        return taken;
    const std::string against = rows.table.rowName(discord->row) + " has " + exactText(discord->time) + " for the " +
                                countText(discord->days, "day") + " " + dates.between;
    if (!taken)
        throw Refusal("column " + cited(rows.time->name()), "",
                      "fits the dates under no source.time_unit: " + against + ". Check the three columns");
    refuseUnit(rows, *taken, against, byDates);
}

} // namespace

int TimeScale::daysAfterEntry(double time) const {
    constexpr double roundingError = 1e-6;
    const double days = std::min<double>(time * daysIn(*unit), longestSpan) - firstDay;
    // A part of a day belongs to the next, whereas a part of a month was worked out from whole days.
    return std::max(static_cast<int>(unit == TimeUnit::Days ? std::ceil(days - roundingError) : std::round(days)), 0);
}

std::optional<TimeUnit> statedUnit(const PatientTable& table, std::size_t column) {
    for (const std::size_t units : unitColumns(table, column))
        if (const auto unit = table.rows() > 0 ? unitNamedIn(table.cell(0, units), true) : std::nullopt)
            return unit;
    return unitInName(table, column);
}

OpenQuestion unitQuestion(const Column& time, const std::string& reason) {
    TableQuestion question{"In which unit are the times in " + cited(time.name()) + "? The table does not say."};
    for (const TimeUnit unit : allUnits)
        question.answers.push_back(answer(capitalised(unitName(unit)), &Source::timeUnit, unit));
    return {{"source.time_unit", "",
             "is needed " + reason + ": the table does not say whether " + cited(time.name()) +
                 " is in days, weeks, months or years"},
            std::move(question)};
}

TimeScale timeScaleOf(const PatientRows& rows, Remarks& remarks) {
    TimeScale scale{.firstDay = rows.source.firstDay.value_or(0)};
    if (!rows.time)
        return scale;
    const Dates dates = datesOf(rows);
    const auto evidence = unitOf(rows, dates);
    if (!evidence) {
        scale.unit.reset();
        return scale;
    }
    const TimeUnit unit = *(scale.unit = evidence->unit);
    const std::string name = cited(rows.time->name());
    for (const PatientRow& patient : rows.patients)
        if (patient.time && *patient.time * daysIn(unit) > longestSpan)
            rows.time->refuse(patient.row, "in " + unitName(unit) + " that is over 200 years; check source.time_unit");
    if (!rows.source.timeUnit)
        remarks.notes.push_back(capitalised(evidence->from) + " that " + name + " is in " + unitName(unit) + ".");

    const int shown = shareExact(dates.spans, unit, 1) > 0.5 ? 1 : 0;
    scale.firstDay = rows.source.firstDay.value_or(shown);
    if (shown != scale.firstDay && shareExact(dates.spans, unit, shown) > 0.5)
        remarks.cautions.push_back("The dates show that " + name + " counts the day of entry as day " +
                                   std::to_string(shown) + ", but the mapping says day " +
                                   std::to_string(scale.firstDay) + ".");
    if (dates.spans.empty() && !rows.source.firstDay && rows.hasEntry() && textKey(rows.time->name()) == "aval")
        remarks.cautions.push_back("No date shows whether " + name +
                                   " counts the day of entry as day 1, as CDISC does. "
                                   "It is taken as day 0 unless source.first_day says otherwise.");
    const auto discord =
        std::ranges::find_if(dates.spans, [&](const TimedSpan& span) { return !agreesIn(unit, span); });
    if (dates.mapped && discord != dates.spans.end())
        remarks.cautions.push_back(name + " is not the time " + dates.between + " in every row, first in " +
                                   rows.table.rowName(discord->row) + ".");
    return scale;
}

} // namespace midcourse
