#include "core/files/conduct_json.h"

#include "core/conduct/baseline.h"
#include "core/conduct/signals.h"

namespace midcourse {
namespace {

Json listOf(const auto& counts) {
    return std::vector(counts.begin(), counts.end());
}

/// A blank has the key "".
Json levelsByArm(const Levels& levels, const std::vector<std::vector<std::uint32_t>>& arms, bool withBlank) {
    std::map<std::string, std::vector<int>> all;
    for (const auto& patients : arms) {
        const std::vector<int> counts = countLevels(levels, patients);
        for (int level = withBlank ? 0 : 1; level < std::ssize(counts); ++level)
            all[levelName(levels, level)].push_back(counts[level]);
    }
    std::erase_if(all, [](const auto& entry) { return std::ranges::max(entry.second) == 0; });
    return all;
}

Json baselineJson(const ConductRecord& record, const std::vector<std::vector<std::uint32_t>>& arms) {
    Json json = Json::object();
    for (const auto& patients : arms)
        for (const BaselineColumn& column : baselineOf(record, patients).columns)
            if (const auto& own = column.numbers)
                for (const auto& [key, value] :
                     {std::pair("mean", own->mean), std::pair("sd", own->sd), std::pair("median", own->median)})
                    json[column.name][key].push_back(std::isnan(value) ? Json() : Json(value));
    for (const auto& [name, levels] : record.patients.groups)
        if (!json.contains(name))
            json[name] = levelsByArm(levels, arms, true);
    return json;
}

Json adverseEventsJson(const Conduct& conduct) {
    const AdverseEventRows& rows = *conduct.record->adverseEvents;
    const EventTally tally = tallyEvents(conduct);
    Json json{{"any", listOf(tally.any.affected)},
              {"serious", rows.gravity.empty() ? Json() : listOf(incidenceOf(conduct, {.serious = true}).affected)},
              {"worst", Json::object()},
              {"classes", Json::object()}};
    for (int level = 0; level < std::ssize(tally.any.worst); ++level)
        if (level > 0 || (!rows.severity.of.empty() && tally.any.worst[0].total() > 0))
            json["worst"][levelName(rows.severity, level)] = listOf(tally.any.worst[level]);
    // An ordered object finds each key by a search through all the others.
    std::map<std::string, std::vector<int>> terms;
    for (const auto& [name, incidence] : incidenceByTerm(conduct))
        terms[name].assign(incidence.affected.begin(), incidence.affected.end());
    json["terms"] = terms;
    json["events"] = listOf(tally.any.events);

    const ArmContrasts contrasts(conduct);
    const auto chances = signalsIn(contrasts, tally);
    Json signalled = Json::array();
    std::size_t place = 0;
    for (const EventTally::OrganClass& organClass : tally.classes) {
        json["classes"][organClass.name] = listOf(organClass.incidence.affected);
        for (const EventTally::Term& term : organClass.terms) {
            for (std::size_t i = 0; i < chances.size(); ++i)
                if (chances[i][place] >= signalLevel)
                    signalled.push_back({{"class", organClass.name},
                                         {"term", term.name},
                                         {"arm", conduct.arms[contrasts.arms()[i]]},
                                         {"probability", chances[i][place]}});
            ++place;
        }
    }
    json["signals"] = std::move(signalled);
    return json;
}

} // namespace

Json conductJson(const Conduct& conduct) {
    const ConductRecord& record = *conduct.record;
    std::vector<std::vector<std::uint32_t>> arms(conduct.arms.size());
    for (std::size_t arm = 0; arm < arms.size(); ++arm)
        arms[arm] = conduct.patientsOf(arm);
    auto left = arms;
    for (auto& patients : left)
        std::erase_if(patients, [&](std::uint32_t patient) { return !conduct.hasLeft(patient); });
    return {{"look", conduct.look + 1},
            {"cut_off", record.cutOff.empty() ? Json() : Json(record.cutOff)},
            {"arms", conduct.arms},
            {"enrolled", listOf(conduct.enrolled)},
            {"patient_years", conduct.hasEntries() ? listOf(conduct.patientYears()) : Json()},
            {"sites", levelsByArm(record.patients.site, arms, !record.patients.site.of.empty())},
            {"baseline", baselineJson(record, arms)},
            {"ended", levelsByArm(record.patients.ended, left, true)},
            {"adverse_events", record.adverseEvents ? adverseEventsJson(conduct) : Json()}};
}

} // namespace midcourse
