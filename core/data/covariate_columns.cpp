#include "core/data/covariate_columns.h"

#include "core/data/cell_text.h"
#include "core/data/missing_codes.h"
#include "core/numerics/job.h"
#include "core/report/numbers.h"
#include "core/trial/limits.h"

namespace midcourse {

Levels levelsIn(const Column& column, std::span<const std::uint32_t> rows) {
    std::map<std::string, std::string> names;
    std::unordered_map<std::string_view, std::string> keys;
    std::vector<const std::string*> keyOf;
    keyOf.reserve(rows.size());
    for (const std::uint32_t row : rows) {
        const auto [entry, isNew] = keys.try_emplace(row == PatientRow::none ? "" : column.text(row));
        if (isNew && row != PatientRow::none && !column.isMissing(row)) {
            column.requireNoError(row);
            const std::string_view label = column.label(entry->first);
            // 1 and 1.0 are one code as two programs write it, but sites 1.1 and 1.10 are two.
            const std::string code = codeKey(entry->first);
            entry->second = code.find('.') == std::string::npos ? code : textKey(entry->first);
            names.emplace(entry->second, label.empty() ? entry->first : label);
        }
        keyOf.push_back(&entry->second);
    }
    Levels levels;
    std::map<std::string_view, int> places;
    for (const auto& [code, shown] : names) {
        levels.names.push_back(shown);
        places[code] = static_cast<int>(levels.names.size());
    }
    levels.of.reserve(rows.size());
    for (const std::string* code : keyOf)
        levels.of.push_back(places[*code]);
    return levels;
}

std::vector<std::optional<double>> numbersIn(const NumberColumn& column, std::span<const std::uint32_t> rows,
                                             const Source& source, std::vector<std::string>& cautions) {
    std::vector<std::optional<double>> numbers;
    std::vector<double> values;
    numbers.reserve(rows.size());
    for (const std::uint32_t row : rows)
        if (const auto& number = numbers.emplace_back(row == PatientRow::none ? std::nullopt : column(row)))
            values.push_back(*number);
    requireRealValues(column, suspectedCodes(values), source, cautions);
    return numbers;
}

void requireNoIdentifier(const PatientTable& table, const Source& source, const std::string& field,
                         const std::string& column) {
    if (!source.id.empty() && table.find(column) == table.find(source.id))
        throw Refusal(field, cited(column), "that column identifies the patients, so no look may keep it");
}

void keepCovariates(const Endpoint& endpoint, const PatientRows& rows, std::span<const std::uint32_t> own,
                    std::span<const std::uint32_t> subjects, KeptRows& kept, Remarks& remarks) {
    std::vector<std::uint32_t> ofSubjects(endpoint.covariates().empty() ? 0 : subjects.size());
    for (std::size_t i = 0; i < ofSubjects.size(); ++i)
        ofSubjects[i] = static_cast<std::uint32_t>(rows.subjects->selection().row(subjects[i]));
    std::set<std::string> remarked;
    for (const auto& [key, name, number] : endpoint.covariates()) {
        checkpoint();
        const bool baseline = rows.subjects && !rows.subjects->table().find(name).empty();
        const PatientTable& table = baseline ? rows.subjects->table() : rows.table;
        const Source& source = baseline ? rows.subjects->mapping().source : rows.source;
        if (table.find(name).empty())
            throw Refusal(
                "the covariate", cited(name),
                std::string(rows.subjects ? "neither table has such a column" : "the table has no such column") +
                    ". Correct its name in the plan of " + inQuotes(endpoint.name));
        requireNoIdentifier(table, source, "the covariate", name);
        const std::span<const std::uint32_t> chosen = baseline ? ofSubjects : own;
        if (number && !kept.numbers.contains(name))
            kept.numbers[name] = numbersIn({table, "numbers", name, source}, chosen, source, remarks.cautions);
        if (!number && !kept.groups.contains(name))
            kept.groups[name] = levelsIn({table, "groups", name, source.missing}, chosen);
        if (!number && kept.groups[name].names.size() > limits::categories)
            throw Refusal("the covariate", cited(name),
                          "has over " + groupedText(limits::categories) +
                              " values, so it cannot be a group: name it as a number");
        const auto missing = number ? std::ranges::count(kept.numbers[name], std::optional<double>())
                                    : std::ranges::count(kept.groups[name].of, 0);
        if (missing > 0 && remarked.insert(name).second)
            remarks.cautions.push_back("The covariate " + cited(name) + " is missing for " +
                                       countText(missing, "patient") + ". They stay in the analysis.");
    }
}

} // namespace midcourse
