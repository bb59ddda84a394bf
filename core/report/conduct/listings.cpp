#include "core/report/conduct/listings.h"

#include "core/conduct/incidence.h"
#include "core/report/conduct/arm_columns.h"
#include "core/report/numbers.h"
#include "core/trial/problem.h"

#include <set>

namespace midcourse {
namespace {

/// A patient, and what happened on which day of the record.
struct Happening {
    std::size_t patient = 0;
    int day = 0;
    std::vector<Cell> cells;
};

/// The look keeps no identifier, but these find the same row in another cut.
auto identityOf(const Conduct& conduct, const Happening& happening, bool byWhat) {
    const ConductRecord& record = *conduct.record;
    return std::tuple(record.patients.code.empty() ? 0 : record.patients.code[happening.patient],
                      conduct.hasEntries() ? conduct.zero + record.entry[happening.patient] : 0,
                      byWhat ? happening.cells.front().text : "");
}

std::vector<Happening> seriousEventsIn(const Conduct& conduct) {
    std::vector<Happening> all;
    const auto& rows = conduct.record->adverseEvents;
    for (const std::uint32_t event : rows ? eventsChosen(conduct, {.serious = true}) : std::vector<std::uint32_t>()) {
        Happening& own = all.emplace_back(Happening{static_cast<std::size_t>(rows->patient[event] - 1),
                                                    rows->day[event],
                                                    {readable(levelName(rows->term, rows->term.of[event]))}});
        if (rows->gravityOf(event) == Gravity::Fatal)
            own.cells.emplace_back("Fatal", Tone::Harm, true);
        else
            own.cells.emplace_back(
                rows->severity.of.empty() ? "" : readable(levelName(rows->severity, rows->severity.of[event])));
    }
    return all;
}

std::vector<Happening> deathsWithCauses(const Conduct& conduct) {
    std::map<std::size_t, std::vector<std::string>> causes;
    for (const Happening& event : seriousEventsIn(conduct))
        if (event.cells.back().tone == Tone::Harm)
            causes[event.patient].push_back(event.cells.front().text);
    std::vector<Happening> all;
    for (const auto& [patient, day] : deathsIn(conduct).value_or(std::map<std::size_t, int>()))
        all.push_back(
            {patient, day, {causes[patient].empty() ? "None recorded" : listText(causes[patient], "; ", "; ")}});
    return all;
}

Section listing(const Conduct& conduct, const Conduct* before, std::vector<Happening> (*gather)(const Conduct&),
                const std::vector<std::string>& headings, std::optional<std::size_t> most) {
    const ConductRecord& record = *conduct.record;
    const bool byWhat = gather == seriousEventsIn;
    std::vector<Happening> all = gather(conduct);
    std::ranges::stable_sort(all, {}, &Happening::day);
    std::multiset<decltype(identityOf(conduct, {}, true))> known;
    for (const Happening& earlier : before ? gather(*before) : std::vector<Happening>())
        known.insert(identityOf(*before, earlier, byWhat));

    const bool sites = !record.patients.site.of.empty();
    Table table{{"Patient", "Arm"}};
    if (sites)
        table.header.emplace_back("Site");
    if (conduct.hasEntries())
        table.header.insert(table.header.end(), {"Entered", "Day"});
    table.header.insert(table.header.end(), headings.begin(), headings.end());
    if (before)
        table.header.emplace_back();
    while (table.textColumns.size() < table.header.size())
        table.textColumns.push_back(table.textColumns.size());
    for (const Happening& each : all) {
        auto& row = table.rows.emplace_back(
            std::vector<Cell>{std::to_string(each.patient + 1), conduct.arms[conduct.armOf[each.patient]]});
        if (sites)
            row.emplace_back(levelName(record.patients.site, record.patients.site.of[each.patient]));
        if (conduct.hasEntries())
            row.insert(row.end(), {shortDate(conduct.zero + record.entry[each.patient]),
                                   each.day == 0 ? noValue : fixedText(each.day - record.entry[each.patient] + 1, 0)});
        row.emplace_back(each.day == 0 ? "No date" : shortDate(conduct.zero + each.day));
        row.insert(row.end(), each.cells.begin(), each.cells.end());
        if (before)
            row.emplace_back(known.extract(identityOf(conduct, each, byWhat)) ? "" : "New", Tone::Caution, true);
    }
    std::ranges::reverse(table.rows);
    Section section{.subtitle =
                        "Latest first. Patients are numbered in order of entry, since the trial keeps no identifiers."};
    if (most && table.rows.size() > *most) {
        table.rows.resize(*most);
        section.notes = {"These are the latest " + groupedText(static_cast<long long>(*most)) +
                         ". The Safety page and the conduct command list them all."};
    }
    section.table = std::move(table);
    return section;
}

} // namespace

std::optional<std::map<std::size_t, int>> deathsIn(const Conduct& conduct) {
    const ConductRecord& record = *conduct.record;
    const Levels& reasons = record.patients.ended;
    std::map<std::size_t, int> deaths;
    for (const Happening& event : seriousEventsIn(conduct))
        // An event that began before the cut-off may have killed only after it.
        if (event.cells.back().tone == Tone::Harm &&
            (record.left.empty() || record.cutOff.empty() || conduct.hasLeft(event.patient)))
            deaths[event.patient] = conduct.hasLeft(event.patient) ? record.left[event.patient] : 0;
    for (std::size_t patient = 0; patient < reasons.of.size(); ++patient)
        if (conduct.armOf[patient] != Conduct::noArm && conduct.hasLeft(patient) &&
            std::ranges::count(record.deaths, levelName(reasons, reasons.of[patient])) > 0)
            deaths[patient] = record.left[patient];
    return reasons.of.empty() && deaths.empty() ? std::nullopt : std::optional(deaths);
}

std::optional<Section> deathsSection(const Conduct& conduct, const Conduct* before, std::optional<std::size_t> most) {
    const auto deaths = deathsIn(conduct);
    if (!deaths)
        return std::nullopt;
    if (deaths->empty())
        return Section{.id = "deaths",
                       .title = "No death is on record",
                       .sentences = {"No reason for leaving names a death, and no event is marked as fatal."}};
    Section section = listing(conduct, before, deathsWithCauses, {"Died", "Fatal event"}, most);
    std::vector<int> counts(conduct.arms.size());
    for (const auto& death : *deaths)
        ++counts[conduct.armOf[death.first]];
    std::vector<std::string> parts(counts.size());
    for (std::size_t arm = 0; arm < counts.size(); ++arm)
        parts[arm] = groupedText(counts[arm]) + " on " + conduct.arms[arm];
    section.id = "deaths";
    section.title = countText(std::ssize(*deaths), "patient has", "patients have") + " died" +
                    (counts.size() > 1 ? ": " + listText(parts) : "");
    return section;
}

std::optional<Section> seriousListSection(const Conduct& conduct, const Conduct* before,
                                          std::optional<std::size_t> most) {
    Section section = listing(conduct, before, seriousEventsIn, {"Began", "Event", "Severity"}, most);
    section.id = "serious-list";
    section.title = "Each serious event";
    return section.table->rows.empty() ? std::nullopt : std::optional(std::move(section));
}

} // namespace midcourse
