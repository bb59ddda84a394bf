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
    if (const std::string ended = nameOfFirst(table, {"eosdt", "rfendt", "rfendtc", "ended"}); !ended.empty())
        subjects.ended = {ended, nameOfFirst(table, {"dcsreas", "dcreascd", "dcdecod", "eosstt"})};
    return subjects;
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
    for (Endpoint& endpoint : trial.endpoints) {
        if (!readsTables(endpoint) || (endpoint.source && !endpoint.source->table.empty()))
            continue;
        std::vector<std::pair<std::string, const TableFile*>> files;
        for (const std::string& name : tables.names())
            if (const TableFile* file = openIfSound(tables, name))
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
