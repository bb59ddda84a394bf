#include "core/data/suggestion.h"

#include "core/data/cell_text.h"
#include "core/data/date_text.h"
#include "core/data/time_scale.h"
#include "core/model/row_form.h"

#include <unordered_map>

namespace midcourse {
namespace {

constexpr std::size_t mostCodes = 50;

std::optional<std::size_t> firstOf(const PatientTable& table, const std::vector<std::string>& names) {
    for (const std::string& name : names)
        if (const auto found = table.find(name); found.size() == 1)
            return found.front();
    return std::nullopt;
}

std::vector<FoundValue> codesOf(const PatientTable& table, std::size_t column) {
    return valuesFound(table, column, mostCodes).value_or(std::vector<FoundValue>());
}

/// Whether the column's first values are all dates.
bool holdsDates(const PatientTable& table, std::size_t column) {
    constexpr int sampled = 20;
    int dates = 0;
    for (std::size_t row = 0; row < table.rows() && dates < sampled; ++row) {
        const std::string key = textKey(table.cell(row, column));
        if (spellsMissing(key))
            continue;
        if (!dateOf(key, DateOrder::DayFirst) && !dateOf(key, DateOrder::MonthFirst))
            return false;
        ++dates;
    }
    return dates > 0;
}

/// The filter on the first population flag that the table has, if it leaves anyone out or could.
void suggestPopulation(const PatientTable& table, Source& source) {
    if (const auto flag = firstOf(table, {"ittfl", "randfl", "fasfl", "efffl", "saffl"}))
        source.where[std::string(table.name(*flag))] = {{"Y"}};
}

/// An ADaM file has a row for each parameter, visit and way of deriving a value.
void suggestOneRowEach(const PatientTable& table, const Endpoint& endpoint, Source& source) {
    if (const auto parameter = firstOf(table, {"paramcd"})) {
        const std::vector<FoundValue> values = codesOf(table, *parameter);
        const auto named = values.size() == 1 ? values.front().text : parameterFor(table, endpoint);
        source.where[std::string(table.name(*parameter))] = named ? Codes{{*named}} : Codes();
    }
    if (const auto visit = firstOf(table, {"avisit", "visit", "redcap_event_name"})) {
        Codes& chosen = source.where[std::string(table.name(*visit))];
        for (const FoundValue& value : codesOf(table, *visit))
            if (hasWords(endpoint.name, value.text))
                chosen = {value.code};
        // The last visit is the usual one, but numbers from 99 stand for summaries such as "End of treatment".
        constexpr double firstSummary = 99;
        const auto number = firstOf(table, {"avisitn", "visitnum"});
        double last = -infinity;
        for (std::size_t row = 0; row < table.rows() && number && (chosen.empty() || last > -infinity); ++row)
            if (const auto order = numberOf(table.cell(row, *number), DecimalMark::Point);
                order > last && order < firstSummary) {
                last = *order;
                chosen = {{std::string(table.cell(row, *visit))}};
            }
    }
    if (const auto analysed = firstOf(table, {"anl01fl"}))
        source.where[std::string(table.name(*analysed))] = {{"Y"}};
    if (const auto derived = firstOf(table, {"dtype"}))
        source.where[std::string(table.name(*derived))] = {{""}};
}

/// For levels that are named 0, 1 and so on, where the values number the same scale from 1.
bool countsFromOne(const std::vector<FoundValue>& values, const std::vector<std::string>& levels) {
    const auto has = [&](std::size_t number) {
        return std::ranges::any_of(
            values, [&](const FoundValue& value) { return isListed({{std::to_string(number)}}, value); });
    };
    for (std::size_t level = 0; level < levels.size(); ++level)
        if (levels[level] != std::to_string(level))
            return false;
    return has(levels.size()) && !has(0);
}

/// The value that is a level's name, or else the number that begins it, as in "3 Moderate". Bare numbers are never
/// taken in their order, since scales run both ways.
std::vector<LevelCodes> suggestLevels(const std::vector<FoundValue>& values, std::vector<std::string> levels) {
    if (countsFromOne(values, levels))
        for (std::size_t level = 0; level < levels.size(); ++level)
            levels[level] = std::to_string(level + 1);
    std::vector<LevelCodes> all(levels.size());
    for (const FoundValue& value : values) {
        auto level = std::ranges::find_if(levels, [&](const std::string& name) { return isListed({{name}}, value); });
        if (level == levels.end() && !value.missing)
            level = std::ranges::find_if(levels, [&](const std::string& name) {
                const std::string first = name.substr(0, name.find_first_of(" :"));
                return numberOf(first, DecimalMark::Point) && isListed({{first}}, value);
            });
        if (level != levels.end())
            all[level - levels.begin()].values.push_back(value.code);
    }
    return all;
}

} // namespace

std::string nameOfFirst(const PatientTable& table, const std::vector<std::string>& names) {
    const auto column = firstOf(table, names);
    return column ? std::string(table.name(*column)) : "";
}

bool namesEndpoint(std::string_view text, const Endpoint& endpoint) {
    constexpr std::size_t shortestPart = 3;
    return hasWords(text, endpoint.name) || (text.size() >= shortestPart && hasWords(endpoint.name, text));
}

std::optional<std::string> parameterFor(const PatientTable& table, const Endpoint& endpoint) {
    const auto code = firstOf(table, {"paramcd"});
    const auto words = firstOf(table, {"param", "paramcd"});
    std::set<std::string_view> seen;
    std::vector<std::string> named;
    for (std::size_t row = 0; code && row < table.rows(); ++row)
        if (const std::string_view value = table.cell(row, *code);
            seen.insert(value).second &&
            (namesEndpoint(value, endpoint) || namesEndpoint(table.cell(row, *words), endpoint)))
            named.emplace_back(value);
    return named.size() == 1 ? std::optional(named.front()) : std::nullopt;
}

std::optional<std::size_t> columnNamedLike(const PatientTable& table, const Endpoint& endpoint) {
    if (const auto same = firstOf(table, {endpoint.name}))
        return same;
    std::vector<std::size_t> labelled;
    for (std::size_t column = 0; column < table.columns(); ++column)
        if (hasWords(table.notes(column).label, endpoint.name))
            labelled.push_back(column);
    return labelled.size() == 1 ? std::optional(labelled.front()) : std::nullopt;
}

std::optional<std::vector<FoundValue>> valuesFound(const PatientTable& table, std::size_t column, std::size_t most) {
    std::unordered_map<std::string_view, int> counts;
    for (std::size_t row = 0; row < table.rows() && counts.size() <= most; ++row)
        ++counts[table.cell(row, column)];
    if (counts.size() > most)
        return std::nullopt;
    const ColumnNotes& notes = table.notes(column);
    std::map<std::tuple<bool, double, std::string>, FoundValue> ordered;
    for (const auto& [text, rows] : std::map(counts.begin(), counts.end())) {
        const std::string key = codeKey(text);
        const bool missing = spellsMissing(key) || notes.missingCodes.contains(text);
        const auto label = notes.valueLabels.find(text);
        const FoundValue value{std::string(text), label == notes.valueLabels.end() ? "" : label->second, 0, missing};
        ordered.try_emplace({missing, numberOf(key, DecimalMark::Point).value_or(infinity), key}, value)
            .first->second.rows += rows;
    }
    std::vector<FoundValue> values;
    values.reserve(ordered.size());
    for (auto& entry : ordered)
        values.push_back(std::move(entry.second));
    for (FoundValue& value : values) {
        const auto same = [&](const FoundValue& other) { return isListed({{value.label}}, other); };
        value.code.text = !value.label.empty() && std::ranges::count_if(values, same) == 1 ? value.label : value.text;
    }
    return values;
}

bool isListed(const Codes& codes, const FoundValue& value) {
    return std::ranges::any_of(codes, [&](const Code& code) {
        const std::string key = codeKey(code.text);
        return key == codeKey(value.text) || (!value.label.empty() && key == codeKey(value.label));
    });
}

bool sameMeaning(const PatientTable& table, const Source& first, const Source& second) {
    const auto column = firstOf(table, {first.outcome.column});
    return column && first.arm == second.arm && first.outcome.column == second.outcome.column &&
           std::ranges::all_of(codesOf(table, *column), [&](const FoundValue& value) {
               const auto lists = [&](const Codes& codes) { return isListed(codes, value); };
               return std::ranges::equal(first.outcome.lists(), second.outcome.lists(), {}, lists, lists);
           });
}

std::size_t suggestSheet(const TableFile& file, const Trial& trial, const Endpoint& endpoint) {
    const Source kept = endpoint.source.value_or(Source());
    std::vector<std::tuple<bool, std::size_t, bool, std::size_t>> fits;
    for (const Sheet& sheet : file.sheets) {
        const PatientTable table(sheet, kept);
        fits.emplace_back(textKey(sheet.name) == textKey(kept.sheet), table.matches(),
                          !sheet.hidden && table.rows() > 0, columnsOf(suggestSource(table, trial, endpoint)).size());
    }
    return std::ranges::max_element(fits) - fits.begin();
}

OutcomeColumn suggestOutcome(const PatientTable& table, std::size_t column, const Endpoint& endpoint) {
    OutcomeColumn outcome{std::string(table.name(column))};
    if (const OutcomeKind kind = kindOf(endpoint).value_or(OutcomeKind::Measurement); !hasEvents(kind)) {
        if (kind == OutcomeKind::Level)
            outcome.levels = suggestLevels(codesOf(table, column), levelsOf(endpoint));
        return outcome;
    }
    outcome.dated = holdsDates(table, column);
    if (outcome.dated)
        return outcome;
    const std::string name = textKey(outcome.column);
    const std::vector<FoundValue> values = codesOf(table, column);
    const auto has = [&](const char* code) {
        return std::ranges::any_of(values, [&](const FoundValue& value) { return isListed({{code}}, value); });
    };
    // Bare codes such as 1 and 2 can mean anything, and so can a "censored" column outside CDISC.
    if (name != "cnsr" && name.find("cens") != std::string::npos)
        return outcome;
    const bool zeroOrOne = has("0") && !has("2");
    for (const FoundValue& value : values) {
        const std::string word = codeKey(value.label.empty() ? value.text : value.label);
        if (name == "cnsr" && !value.missing)
            (codeKey(value.text) == "0" ? outcome.event : outcome.noEvent).push_back(value.code);
        else if (word == "yes" || word == "y" || word == "true" || (word == "1" && zeroOrOne))
            outcome.event.push_back(value.code);
        else if (word == "no" || word == "n" || word == "false" || (word == "0" && zeroOrOne))
            outcome.noEvent.push_back(value.code);
    }
    // A CDISC flag is Y or blank.
    if (name.ends_with("fl") && !outcome.event.empty() && outcome.noEvent.empty())
        outcome.noEvent = {{""}};
    return outcome;
}

CodedColumn suggestArms(const PatientTable& table, std::size_t column, const std::vector<std::string>& arms) {
    CodedColumn coded{std::string(table.name(column))};
    const std::vector<FoundValue> values = codesOf(table, column);
    for (const std::string& arm : arms) {
        const auto is = [&](const FoundValue& value) { return isListed({{arm}}, value); };
        const auto mentions = [&](const FoundValue& value) { return hasWords(value.code.text, arm); };
        auto found = std::ranges::find_if(values, is);
        if (found == values.end() && std::ranges::count_if(values, mentions) == 1)
            found = std::ranges::find_if(values, mentions);
        if (found == values.end() || std::ranges::count(coded.values, found->code) > 0)
            return {coded.column};
        coded.values.push_back(found->code);
    }
    return coded;
}

Source suggestPatients(const PatientTable& table, const Trial& trial) {
    Source source;
    source.id = nameOfFirst(
        table, {"usubjid", "subjid", "id", "patient", "patient id", "patient_id", "record_id", "subject", "pid"});
    const auto arm = firstOf(table, {"trtp", "trt01p", "arm", "trta", "trt01a", "treatment", "group", "trt",
                                     "treatment arm", "treatment_arm", "treatment group", "treatment_group"});
    if (arm && trial.arms.size() > 1) {
        source.arm = suggestArms(table, *arm, trial.arms);
        // Only in CDISC's columns is another value surely another arm, and no slip of the pen.
        if (!source.arm->values.empty() && firstOf(table, {"trtp", "trt01p"}) &&
            codesOf(table, *arm).size() > trial.arms.size())
            source.where[source.arm->column] = source.arm->values;
    }
    source.entry = nameOfFirst(table, {"startdt", "randdt", "trtsdt", "entry", "randomised", "randomized", "enrolled",
                                       "entered", "rand date", "rand_date", "randomisation date", "randomization date",
                                       "entry date", "entry_date"});
    suggestPopulation(table, source);
    return source;
}

Source suggestSource(const PatientTable& table, const Trial& trial, const Endpoint& endpoint) {
    const OutcomeKind kind = kindOf(endpoint).value_or(OutcomeKind::Measurement);
    Source source = suggestPatients(table, trial);
    std::optional<std::size_t> outcome = kind == OutcomeKind::TimeToEvent ? firstOf(table, {"cnsr"}) : std::nullopt;
    if (!outcome)
        outcome = columnNamedLike(table, endpoint);
    if (!outcome) {
        static const std::array<std::vector<std::string>, 4> usual{{{"avalc", "outcome", "response", "event"},
                                                                    {"aval", "outcome", "value"},
                                                                    {"event", "status", "outcome"},
                                                                    {"avalc", "aval", "outcome", "level"}}};
        outcome = firstOf(table, usual[static_cast<std::size_t>(kind)]);
    }
    if (!outcome && hasEvents(kind))
        outcome = firstOf(table, {endpoint.name + " date", endpoint.name + "_date", "date of " + endpoint.name});
    if (outcome)
        source.outcome = suggestOutcome(table, *outcome, endpoint);
    source.date = source.outcome.dated && kind == OutcomeKind::TimeToEvent
                      ? nameOfFirst(table, {"lstalvdt", "last seen", "last_seen", "last contact", "last_contact"})
                      : nameOfFirst(table, {"adt"});
    suggestOneRowEach(table, endpoint, source);
    if (const auto time = firstOf(table, {"aval", "days", "months", "time", "os_months", "os_days"});
        time && kind == OutcomeKind::TimeToEvent) {
        source.time = table.name(*time);
        source.timeUnit = statedUnit(table, *time);
    }
    return source;
}

} // namespace midcourse
