#include "core/data/whole_mapping.h"

#include "core/data/cell_text.h"
#include "core/data/suggestion.h"
#include "core/model/row_form.h"
#include "core/trial/problem.h"

namespace midcourse {
namespace {

/// Null if it cannot be read: another table may serve.
const TableFile* openIfSound(const Tables& tables, const std::string& name) {
    try {
        return &tables.open(name, "");
    } catch (const Refusal&) {
        return nullptr;
    }
}

std::vector<std::string> columnsAmong(const PatientTable& table, const std::vector<std::string>& names) {
    std::vector<std::string> found;
    for (const std::string& name : names)
        if (std::string own = nameOfFirst(table, {name}); !own.empty())
            found.push_back(std::move(own));
    return found;
}

PatientTable likeliestSheet(const TableFile& file, const Trial& trial, const Endpoint& endpoint) {
    return {file.sheets[suggestSheet(file, trial, endpoint)], {}};
}

/// The first of these columns that the table has, with those of the values that it holds, or else the first.
std::optional<CodedColumn> markAmong(const PatientTable& table, const std::vector<std::string>& names,
                                     const Codes& values) {
    constexpr std::size_t mostValues = 20;
    CodedColumn mark{nameOfFirst(table, names)};
    if (mark.column.empty())
        return std::nullopt;
    for (const FoundValue& value :
         valuesFound(table, table.find(mark.column).front(), mostValues).value_or(std::vector<FoundValue>()))
        if (isListed(values, value))
            mark.values.push_back(value.code);
    if (mark.values.empty())
        mark.values = {values.front()};
    return mark;
}

/// How well a table suits an endpoint; the higher the better.
auto fitOfTable(const TableFile& file, const std::string& name, const Trial& trial, const Endpoint& endpoint) {
    const PatientTable table = likeliestSheet(file, trial, endpoint);
    const Source source = suggestSource(table, trial, endpoint);
    const bool censors = !table.find("cnsr").empty();
    const bool suits = !source.outcome.column.empty() && (!censors || kindOf(endpoint) == OutcomeKind::TimeToEvent);
    const bool named =
        namesEndpoint(name, endpoint) || parameterFor(table, endpoint) || columnNamedLike(table, endpoint);
    const bool isSubjects = trial.subjects && textKey(name) == textKey(trial.subjects->source.table);
    return std::tuple(suits, suits && named, suits && censors, !suits && isSubjects, columnsOf(source).size());
}

} // namespace

Subjects suggestSubjects(const PatientTable& table, const std::string& name, const Trial& trial) {
    Subjects subjects{suggestPatients(table, trial)};
    subjects.source.table = name;
    // A population that is narrower than all who were randomised is an endpoint's to choose.
    std::erase_if(subjects.source.where, [](const auto& filter) {
        return std::set<std::string>{"fasfl", "efffl", "saffl"}.contains(textKey(filter.first));
    });
    subjects.site = nameOfFirst(table, {"siteid", "site", "centre", "center"});
    subjects.numbers = columnsAmong(table, {"age", "weightbl", "bmibl"});
    subjects.groups = columnsAmong(table, {"sex", "race"});
    if (const std::string ended = nameOfFirst(table, {"eosdt", "rfendt", "rfendtc", "ended", "left"}); !ended.empty())
        subjects.ended = {ended, nameOfFirst(table, {"dcsreas", "dcreascd", "dcdecod", "eosstt", "reason"})};
    return subjects;
}

Codes suggestSeverities(const PatientTable& table, std::size_t column) {
    constexpr std::array words{"mild", "moderate", "severe", "life", "fatal", "death"};
    std::vector<FoundValue> values = valuesFound(table, column, limits::severities).value_or(std::vector<FoundValue>());
    std::erase_if(values, [](const FoundValue& value) { return value.missing; });
    std::ranges::stable_sort(values, {}, [&](const FoundValue& value) {
        return std::ranges::find_if(words,
                                    [&](const char* word) { return textKey(value.code.text).starts_with(word); });
    });
    Codes codes(values.size());
    std::ranges::transform(values, codes.begin(), &FoundValue::code);
    return codes;
}

AdverseEvents suggestAdverseEvents(const PatientTable& table, const std::string& name, const Trial& trial) {
    const Codes yes{{"Y"}, {"Yes"}, {"TRUE"}, {"Serious"}};
    AdverseEvents events{
        {.table = name,
         .id = suggestPatients(table, trial).id,
         .date = nameOfFirst(table, {"astdt", "aestdtc", "aestdt", "onset", "began", "start", "date"})},
        {.organClass = nameOfFirst(table, {"aebodsys", "aesoc", "soc", "organ class", "class"}),
         .term = nameOfFirst(table, {"aedecod", "preferred term", "pt", "term", "aeterm", "event"}),
         .serious = markAmong(table, {"aeser", "serious", "sae"}, yes),
         .fatal = markAmong(table, {"aesdth", "fatal"}, yes)}};
    if (const auto emergent = markAmong(table, {"trtemfl"}, yes))
        events.source.where[emergent->column] = emergent->values;
    if (const std::string severity = nameOfFirst(table, {"aesev", "asev", "atoxgr", "aetoxgr", "severity", "grade"});
        !severity.empty())
        events.columns.severity = {severity, suggestSeverities(table, table.find(severity).front())};
    return events;
}

Trial withSuggestedAdverseEvents(const Tables& tables, Trial trial) {
    for (const char* usual : {"adae", "adverse_events", "adverse-events", "adverse events", "ae", "aes"})
        for (const std::string& name : tables.names())
            if (trial.subjects && !trial.adverseEvents && textKey(name) == usual)
                if (const TableFile* file = openIfSound(tables, name))
                    trial.adverseEvents = suggestAdverseEvents({file->sheets.front(), {}}, name, trial);
    return trial;
}

Source suggestJoined(const PatientTable& table, const std::string& name, const Trial& trial, const Endpoint& endpoint) {
    Source source = suggestSource(table, trial, endpoint);
    source.table = name;
    if (!trial.subjects || name.empty())
        return source;
    const Source& subjects = trial.subjects->source;
    if (source.arm)
        source.where.erase(source.arm->column);
    source.arm.reset();
    for (const auto& filter : subjects.where)
        source.where.erase(filter.first);
    if (textKey(source.entry) == textKey(subjects.entry))
        source.entry.clear();
    return source;
}

Trial withSuggestedMapping(const Tables& tables, Trial trial) {
    for (const char* usual : {"adsl", "subjects", "patients", "participants", "baseline", "dm"})
        for (const std::string& name : tables.names())
            if (!trial.subjects && textKey(name) == usual)
                if (const TableFile* file = openIfSound(tables, name))
                    trial.subjects =
                        suggestSubjects(likeliestSheet(*file, trial, trial.endpoints.front()), name, trial);
    trial = withSuggestedAdverseEvents(tables, std::move(trial));
    for (Endpoint& endpoint : trial.endpoints) {
        if (!readsTables(endpoint) || endpoint.adverseEvent || (endpoint.source && !endpoint.source->table.empty()))
            continue;
        std::vector<std::pair<std::string, const TableFile*>> files;
        for (const std::string& name : tables.names())
            if (const TableFile* file = openIfSound(tables, name);
                file && !(trial.adverseEvents && name == trial.adverseEvents->source.table))
                files.emplace_back(name, file);
        // A source that was made for a file on its own finds its table by its columns.
        const auto hasAll = [&](const auto& file) {
            return endpoint.source && std::ranges::any_of(file.second->sheets, [&](const Sheet& sheet) {
                       std::set<std::string> columns;
                       for (const auto& column : columnsOf(*endpoint.source))
                           columns.insert(textKey(column.second));
                       return PatientTable(sheet, *endpoint.source).matches() == columns.size();
                   });
        };
        if (const auto own = std::ranges::find_if(files, hasAll); own != files.end()) {
            endpoint.source->table = own->first;
        } else if (!files.empty() && !endpoint.source) {
            const auto& [name, file] = *std::ranges::max_element(
                files, {}, [&](const auto& each) { return fitOfTable(*each.second, each.first, trial, endpoint); });
            endpoint.source = suggestJoined(likeliestSheet(*file, trial, endpoint), name, trial, endpoint);
        }
    }
    return trial;
}

} // namespace midcourse
