#include "core/data/suggestion.h"

#include "core/data/cell_text.h"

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

std::string nameOfFirst(const PatientTable& table, const std::vector<std::string>& names) {
    const auto column = firstOf(table, names);
    return column ? std::string(table.name(*column)) : "";
}

std::vector<FoundValue> codesOf(const PatientTable& table, std::size_t column) {
    return valuesFound(table, column, mostCodes).value_or(std::vector<FoundValue>());
}

} // namespace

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
               return isListed(first.outcome.event, value) == isListed(second.outcome.event, value) &&
                      isListed(first.outcome.noEvent, value) == isListed(second.outcome.noEvent, value);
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

OutcomeColumn suggestOutcome(const PatientTable& table, std::size_t column) {
    OutcomeColumn outcome{std::string(table.name(column))};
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
    return outcome;
}

CodedColumn suggestArms(const PatientTable& table, std::size_t column, const std::vector<std::string>& arms) {
    CodedColumn coded{std::string(table.name(column))};
    const std::vector<FoundValue> values = codesOf(table, column);
    for (const std::string& arm : arms) {
        const auto found =
            std::ranges::find_if(values, [&](const FoundValue& value) { return isListed({{arm}}, value); });
        if (found == values.end())
            return {coded.column};
        coded.values.push_back(found->code);
    }
    return coded;
}

Source suggestSource(const PatientTable& table, const Trial& trial, const Endpoint& endpoint) {
    const bool survival = endpoint.type == EndpointType::Survival;
    Source source;
    source.id =
        nameOfFirst(table, {"usubjid", "subjid", "id", "patient", "patient id", "patient_id", "subject", "pid"});
    const auto arm = firstOf(table, {"trtp", "trt01p", "arm", "trta", "trt01a", "treatment", "group", "trt"});
    if (arm && trial.arms.size() > 1)
        source.arm = suggestArms(table, *arm, trial.arms);
    if (endpoint.type == EndpointType::Normal)
        source.outcome.column = nameOfFirst(table, {endpoint.name, "aval", "outcome", "value"});
    else if (const auto outcome = survival ? firstOf(table, {"cnsr", endpoint.name, "event", "status", "outcome"})
                                           : firstOf(table, {endpoint.name, "avalc", "outcome", "response", "event"}))
        source.outcome = suggestOutcome(table, *outcome);
    source.entry =
        nameOfFirst(table, {"startdt", "randdt", "trtsdt", "entry", "randomised", "randomized", "enrolled", "entered"});
    source.date = nameOfFirst(table, {"adt"});
    // An ADaM file may hold several parameters, of which a person must pick one.
    if (const auto parameter = firstOf(table, {"paramcd"})) {
        const std::vector<FoundValue> values = codesOf(table, *parameter);
        source.where[std::string(table.name(*parameter))] = values.size() == 1 ? Codes{{values.front().text}} : Codes();
    }
    if (survival)
        source.time = nameOfFirst(table, {"aval", "days"});
    return source;
}

} // namespace midcourse
