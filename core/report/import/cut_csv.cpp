#include "core/report/import/cut_csv.h"

#include "core/data/kept_rows.h"
#include "core/report/plain_text.h"
#include "core/report/wording.h"

#include <set>

namespace midcourse {
namespace {

std::string levelText(const Levels& levels, std::size_t patient) {
    return levels.of.empty() || levels.of[patient] == 0 ? "" : csvText(levels.names[levels.of[patient] - 1]);
}

struct Covariates {
    std::set<std::string> numbers;
    std::set<std::string> groups;
};

void addPatients(const Trial& trial, const std::string& endpoint, const Data& data, const Covariates& covariates,
                 std::span<const std::string_view> identifiers, std::string& csv) {
    const ImportRecord& record = *data.imported;
    const KeptRows& kept = record.patients;
    const std::vector<Patient> patients = keptPatients(data);
    const std::vector<Day> entries = entryDays(data);
    const std::vector<Day> lasts = lastDays(data);
    const bool timed = data.patients.has_value();
    const auto statuses = timed ? std::array{"event", "followed", "ended"} : std::array{"analysed", "pending", "lost"};
    const auto add = [&](const std::string& cell) { csv.append(",").append(cell); };
    for (std::size_t i = 0; i < patients.size(); ++i) {
        const Patient& patient = patients[i];
        const bool counts = timed || patient.status == Status::Known;
        csv += csvText(endpoint);
        add(identifiers.empty() ? std::to_string(i + 1) : csvText(identifiers[i]));
        add(csvText(trial.arms[patient.arm]));
        add(entries.empty() ? "" : isoDate(entries[i]));
        add(statuses[static_cast<std::size_t>(patient.status)]);
        add(counts ? exactText(patient.value) : "");
        add(timed ? exactText(patient.time) : "");
        add(timed && !record.unitUnknown ? std::string(spell(record.timeUnit)) : "");
        add(counts && !lasts.empty() ? isoDate(lasts[i]) : "");
        add(levelText(kept.site, i));
        add(levelText(kept.ended, i));
        for (const std::string& name : covariates.numbers) {
            const auto found = kept.numbers.find(name);
            add(found != kept.numbers.end() && !found->second.empty() && found->second[i] ? exactText(*found->second[i])
                                                                                          : "");
        }
        for (const std::string& name : covariates.groups)
            add(kept.groups.contains(name) ? levelText(kept.groups.at(name), i) : "");
        csv += '\n';
    }
}

} // namespace

std::string cutCsv(const Trial& trial, std::size_t look, const Identifiers& identifiers) {
    std::vector<std::pair<std::string, const Data*>> kept;
    Covariates covariates;
    for (const Endpoint& endpoint : trial.endpoints) {
        const Data* data = trial.looks[look].find(endpoint.name);
        if (!data || !recordOf(trial, endpoint, *data) || keptPatients(*data).empty())
            continue;
        kept.emplace_back(endpoint.name, data);
        for (const auto& number : data->imported->patients.numbers)
            covariates.numbers.insert(number.first);
        for (const auto& group : data->imported->patients.groups)
            covariates.groups.insert(group.first);
    }
    if (kept.empty())
        throw Refusal(lookTitle(trial, look, false), "",
                      "keeps no patients’ rows: its data were typed, or edited since their import");
    std::string csv = "endpoint,patient,arm,entry,status,outcome,time,time_unit,date,site,ended";
    for (const auto* names : {&covariates.numbers, &covariates.groups})
        for (const std::string& name : *names)
            csv += "," + csvText(name);
    csv += '\n';
    for (const auto& [name, data] : kept)
        addPatients(trial, name, *data, covariates,
                    identifiers.contains(name) ? std::span(identifiers.at(name)) : std::span<const std::string_view>(),
                    csv);
    return csv;
}

} // namespace midcourse
