#include "core/report/conduct/course_sections.h"

#include "core/conduct/incidence.h"
#include "core/data/kept_rows.h"
#include "core/model/family.h"
#include "core/model/model.h"
#include "core/report/conduct/arm_columns.h"
#include "core/report/conduct/pooled_sections.h"
#include "core/report/numbers.h"
#include "core/trial/arms.h"

namespace midcourse {
namespace {

PerArm<int> countByArm(const Conduct& conduct, const std::function<bool(std::size_t)>& counts) {
    auto all = PerArm<int>::filled(conduct.arms.size());
    for (std::size_t patient = 0; patient < conduct.patients(); ++patient)
        if (conduct.armOf[patient] != Conduct::noArm && counts(patient))
            ++all[conduct.armOf[patient]];
    return all;
}

/// The commonest first.
std::vector<std::pair<std::string, PerArm<int>>> reasonsForLeaving(const Conduct& conduct) {
    const Levels& reasons = conduct.record->patients.ended;
    std::map<int, PerArm<int>> byLevel;
    for (std::size_t patient = 0; patient < conduct.patients(); ++patient)
        if (conduct.armOf[patient] != Conduct::noArm && conduct.hasLeft(patient))
            ++byLevel
                  .try_emplace(reasons.of.empty() ? 0 : reasons.of[patient], PerArm<int>::filled(conduct.arms.size()))
                  .first->second[conduct.armOf[patient]];
    std::vector<std::pair<std::string, PerArm<int>>> all;
    all.reserve(byLevel.size());
    for (const auto& [level, counts] : byLevel)
        all.emplace_back(level == 0 ? "No reason given" : readable(levelName(reasons, level)), counts);
    std::ranges::stable_sort(all, {}, [](const auto& reason) { return -reason.second.total(); });
    return all;
}

/// Counts in the arms of the conduct's look, as its arms are shown.
PerArm<int> asShown(const Trial& trial, const Conduct& conduct, const ArmOrder& order, const PerArm<int>& counts) {
    PerArm<int> shown;
    for (std::size_t place = 0; place < trial.arms.size(); ++place) {
        const auto then = placeAmong(armsAt(trial, conduct.look), trial, order.empty() ? place : order[place]);
        shown.push_back(then ? counts[*then] : 0);
    }
    return shown;
}

const Data* countedData(const Trial& trial, const Conduct& conduct, const Endpoint& endpoint) {
    return readsTables(endpoint) && !endpoint.adverseEvent ? trial.looks[conduct.look].find(endpoint.name) : nullptr;
}

/// Of the pending patients of imported data, those whose outcome is due, or who have not been seen for long.
std::optional<PerArm<int>> overdueIn(const Trial& trial, const Endpoint& endpoint, const Data& data) {
    const ImportRecord* record = recordOf(trial, endpoint, data);
    const auto window = endpoint.source ? endpoint.source->window : std::nullopt;
    if (!record || record->cutOff.empty() || (!data.patients && !window))
        return std::nullopt;
    const std::vector<Day> since = data.patients ? lastDays(data) : entryDays(data);
    const std::vector<Patient> patients = keptPatients(data);
    if (since.size() != patients.size())
        return std::nullopt;
    auto overdue = PerArm<int>::filled(trial.arms.size());
    const Day due = *dayOf(record->cutOff) - window.value_or(Enrolment::recentDays);
    for (std::size_t i = 0; i < patients.size(); ++i)
        overdue[patients[i].arm] += patients[i].status == Status::Pending && since[i] <= due ? 1 : 0;
    return overdue;
}

void addHeading(Table& table, const std::string& heading) {
    table.rows.emplace_back(table.header.size()).front() = {heading, Tone::Plain, true};
}

void addEventGaps(Table& table, const Conduct& conduct) {
    const AdverseEventRows& rows = *conduct.record->adverseEvents;
    const std::vector<std::uint32_t> events = eventsChosen(conduct, {});
    const auto count = [&](const std::vector<int>* blanks) {
        auto counts = PerArm<int>::filled(conduct.arms.size());
        for (const std::uint32_t event : events)
            counts[conduct.armOf[rows.patient[event] - 1]] += !blanks || (*blanks)[event] == 0 ? 1 : 0;
        return counts;
    };
    const PerArm<int> all = count(nullptr);
    auto& heading = table.rows.emplace_back(1, Cell("Adverse events", Tone::Plain, true));
    std::ranges::transform(all, std::back_inserter(heading), groupedText);
    for (const auto& [name, blanks] :
         {std::pair("With no full date", &rows.day), std::pair("With no term", &rows.term.of),
          std::pair("With no severity", &rows.severity.of)}) {
        if (blanks->empty())
            continue;
        auto& row = table.rows.emplace_back(1, indented(name));
        std::ranges::transform(count(blanks), all, std::back_inserter(row), shareText);
    }
}

std::string latestText(const Conduct& conduct, const std::string& what, const std::vector<int>& days) {
    const int latest = days.empty() ? 0 : std::ranges::max(days);
    if (latest == 0)
        return "";
    return "The latest " + what + " on " + dateText(isoDate(conduct.zero + latest)) +
           (conduct.record->cutOff.empty() || latest >= conduct.end
                ? "."
                : ", " + countText(conduct.end - latest, "day") + " before the cut-off.");
}

} // namespace

std::optional<Section> baselineByArmSection(const Conduct& conduct) {
    std::vector<std::pair<std::string, Baseline>> groups;
    std::vector<std::uint32_t> everyone;
    for (std::size_t arm = 0; arm < conduct.arms.size(); ++arm) {
        const std::vector<std::uint32_t> own = conduct.patientsOf(arm);
        groups.emplace_back(conduct.arms[arm], baselineOf(*conduct.record, own));
        everyone.insert(everyone.end(), own.begin(), own.end());
    }
    if (groups.size() > 1)
        groups.emplace_back("All", baselineOf(*conduct.record, everyone));
    for (const std::string& column : conduct.record->columns)
        if (conduct.coded && tellsTheArm(conduct, column))
            for (auto& group : groups)
                std::erase_if(group.second.columns, [&](const BaselineColumn& each) { return each.name == column; });
    return baselineSection(groups);
}

Section flowSection(const Trial& trial, const Conduct& conduct, const ArmOrder& order) {
    constexpr double gap = 1.6;
    constexpr double padding = 0.8;
    constexpr std::size_t mostReasons = 12;
    const std::size_t arms = conduct.arms.size();
    Figure figure;
    figure.boxes.push_back({{0.3, 0.7},
                            {0, 1 + padding},
                            (arms > 1 ? "Randomised: " : "Entered: ") + groupedText(conduct.enrolled.total())});
    const auto addTier = [&](const std::function<FlowBox(std::size_t)>& make) {
        const std::size_t first = figure.boxes.size();
        const double top = figure.boxes.back().down.high + (first == 1 ? 1.4 * gap : gap);
        std::size_t lines = 0;
        for (std::size_t arm = 0; arm < arms; ++arm)
            lines = std::max(lines, figure.boxes.emplace_back(make(arm)).lines.size());
        const double width = std::min(1.0 / static_cast<double>(arms), 0.5);
        for (std::size_t arm = 0; arm < arms; ++arm) {
            const double left = 0.5 + width * (static_cast<double>(arm) - static_cast<double>(arms) / 2);
            FlowBox& box = figure.boxes[first + arm];
            box.across = {left + 0.03 * width, left + 0.97 * width};
            box.down = {top, top + static_cast<double>(lines) + 1 + padding};
            box.tone = toneOf(conduct, arm);
            box.from = first == 1 ? 0 : first + arm - arms;
        }
    };
    const PerArm<int> left = countByArm(conduct, [&](std::size_t patient) { return conduct.hasLeft(patient); });
    addTier([&](std::size_t arm) {
        FlowBox box{{}, {}, conduct.arms[arm] + ": " + groupedText(conduct.enrolled[arm])};
        if (!conduct.record->left.empty())
            box.lines = {"Still in the trial: " + groupedText(conduct.enrolled[arm] - left[arm])};
        return box;
    });
    if (!conduct.record->left.empty()) {
        const auto reasons = reasonsForLeaving(conduct);
        addTier([&](std::size_t arm) {
            FlowBox box{{}, {}, "Finished or left: " + groupedText(left[arm])};
            int others = left[arm];
            for (const auto& [reason, counts] : reasons)
                if (counts[arm] > 0 && box.lines.size() < mostReasons) {
                    box.lines.push_back(reason + ": " + groupedText(counts[arm]));
                    others -= counts[arm];
                }
            if (others > 0)
                box.lines.push_back("Other reasons: " + groupedText(others));
            return box;
        });
    }
    Section section{.id = "flow", .title = "The flow of patients"};
    if (const Data* data = countedData(trial, conduct, trial.endpoints.front())) {
        const Headcount count(*data, armsAt(trial, conduct.look).size());
        addTier([&](std::size_t arm) {
            const auto of = [&](const PerArm<int>& counts) {
                return groupedText(asShown(trial, conduct, order, counts)[arm]);
            };
            FlowBox box{{}, {}, "Analysed: " + of(count.analysed)};
            if (!data->patients)
                box.lines = {"Outcome pending: " + of(count.pending), "Lost, with no outcome: " + of(count.lost)};
            return box;
        });
        section.subtitle = "The last row is for " + inQuotes(trial.endpoints.front().name) + ".";
    }
    figure.lines = static_cast<int>(std::ceil(figure.boxes.back().down.high));
    section.figure = std::move(figure);
    return section;
}

std::optional<Section> dispositionSection(const Conduct& conduct) {
    if (conduct.record->left.empty())
        return std::nullopt;
    Table table = tableByArm(conduct);
    const PerArm<int> still = countByArm(conduct, [&](std::size_t patient) { return !conduct.hasLeft(patient); });
    addShares(table.rows.emplace_back(1, Cell("Still in the trial", Tone::Plain, true)), conduct, still);
    addShares(table.rows.emplace_back(1, Cell("Finished or left", Tone::Plain, true)), conduct,
              countByArm(conduct, [&](std::size_t patient) { return conduct.hasLeft(patient); }));
    for (const auto& [reason, counts] : reasonsForLeaving(conduct))
        addShares(table.rows.emplace_back(1, indented(reason)), conduct, counts);
    return Section{.id = "disposition",
                   .title = groupedText(still.total()) + " of " + countText(conduct.enrolled.total(), "patient") +
                            (still.total() == 1 ? " is" : " are") + " still in the trial",
                   .table = std::move(table)};
}

std::optional<Section> followUpSection(const Conduct& conduct) {
    if (!conduct.hasEntries() || conduct.record->left.empty())
        return std::nullopt;
    Table table = tableByArm(conduct);
    table.rows = {{"Median days (quartiles)"}, {"Range of days"}, {"Patient-years"}};
    const PerArm<double> years = conduct.patientYears();
    for (std::size_t arm = 0; arm < conduct.arms.size(); ++arm) {
        std::vector<double> days;
        std::ranges::transform(conduct.patientsOf(arm), std::back_inserter(days),
                               [&](std::size_t patient) { return conduct.daysInTrial(patient); });
        const NumberSummary own = summaryOf(std::move(days));
        const auto between = [](Range range) { return fixedText(range.low, 0) + " to " + fixedText(range.high, 0); };
        table.rows[0].emplace_back(own.count == 0 ? noValue
                                                  : fixedText(own.median, 0) + " (" + between(own.quartiles) + ")");
        table.rows[1].emplace_back(own.count == 0 ? noValue : between(own.range));
        table.rows[2].emplace_back(shortText(years[arm]));
    }
    return Section{.id = "follow-up",
                   .title = "Follow-up",
                   .subtitle = "from entry until leaving the trial, or the cut-off",
                   .table = std::move(table)};
}

Section currencySection(const Trial& trial, const Conduct& conduct, const ArmOrder& order) {
    const ConductRecord& record = *conduct.record;
    Table table = tableByArm(conduct);
    const auto addRow = [&](const std::string& name, const PerArm<int>& counts) {
        addShares(table.rows.emplace_back(1, indented(name)), conduct, counts);
    };
    for (const Endpoint& endpoint : trial.endpoints) {
        const Data* data = countedData(trial, conduct, endpoint);
        if (!data)
            continue;
        const Headcount count(*data, armsAt(trial, conduct.look).size());
        const auto shown = [&](const PerArm<int>& counts) { return asShown(trial, conduct, order, counts); };
        addHeading(table, endpoint.name);
        addRow(data->patients ? "Had the event" : "Outcome known",
               shown(data->patients ? count.events : count.analysed));
        addRow(data->patients ? "Still followed" : "Pending", shown(count.pending));
        if (const auto overdue = overdueIn(trial, endpoint, *data))
            addRow(data->patients ? "…but not seen for " + countText(Enrolment::recentDays, "day") : "…and overdue",
                   shown(*overdue));
        addRow(data->patients ? "Follow-up ended without it" : "Lost", shown(count.lost));
    }
    if (!record.columns.empty()) {
        addHeading(table, "Baseline");
        addRow("With a value missing", countByArm(conduct, [&](std::size_t patient) {
                   return std::ranges::any_of(
                              record.patients.numbers,
                              [&](const auto& column) { return column.second.empty() || !column.second[patient]; }) ||
                          std::ranges::any_of(record.patients.groups, [&](const auto& column) {
                              return column.second.of.empty() || column.second.of[patient] == 0;
                          });
               }));
    }
    Section section{.id = "currency",
                    .title = record.cutOff.empty() ? "The data have no cut-off"
                                                   : "The data are as of " + dateText(record.cutOff),

                    .sentences = {latestText(conduct, "patient entered", record.entry)}};
    if (record.adverseEvents) {
        addEventGaps(table, conduct);
        section.sentences.push_back(latestText(conduct, "adverse event began", record.adverseEvents->day));
        section.notes = {eventRowsSentence(conduct)};
    }
    std::erase(section.sentences, "");
    if (!table.rows.empty())
        section.table = std::move(table);
    return section;
}

std::string eventRowsSentence(const Conduct& conduct) {
    const AdverseEventRows& rows = *conduct.record->adverseEvents;
    std::vector<std::string> parts{groupedText(std::ssize(rows.patient)) + " counted"};
    for (const auto& [count, words] :
         {std::pair(rows.filteredOut, " left out by a filter"), std::pair(rows.later, " after the cut-off"),
          std::pair(rows.ofOthers, " of patients who do not count")})
        if (count > 0)
            parts.push_back(groupedText(count) + words);
    return "Of " + countText(std::ssize(rows.patient) + rows.filteredOut + rows.later + rows.ofOthers, "row") + " in " +
           rows.file + ": " + listText(parts) + ".";
}

} // namespace midcourse
