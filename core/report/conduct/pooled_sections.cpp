#include "core/report/conduct/pooled_sections.h"

#include "core/numerics/no_result.h"
#include "core/report/conduct/arm_columns.h"
#include "core/report/import/forecast.h"
#include "core/report/numbers.h"
#include "core/trial/problem.h"

#include <numeric>

namespace midcourse {
namespace {

using Groups = std::vector<std::pair<std::string, Baseline>>;

void addPlannedPace(Figure& figure, const Enrolment& enrolment) {
    constexpr int steps = 60;
    Series line{
        .tone = Tone::Muted, .name = "As planned", .stroke = Stroke::DashDotted, .width = 0.8, .inLegend = true};
    for (int step = 0; step <= steps; ++step) {
        const double day = std::lerp(figure.x.range.low, figure.x.range.high, 1.0 * step / steps);
        line.points.push_back({day, *enrolment.expectedBy(day)});
    }
    figure.y.range.high = std::max(figure.y.range.high, 1.05 * line.points.back().y);
    figure.series.push_back(std::move(line));
}

void addNumberRows(Table& table, const Groups& groups, std::size_t column) {
    // Two significant digits of the spread, in every group alike.
    const double spread = groups.back().second.columns[column].numbers->sd;
    const int decimals = spread > 0 ? std::clamp(1 - static_cast<int>(std::floor(std::log10(spread / 3))), 0, 6) : 1;
    const auto text = [&](double value) { return fixedText(value, decimals); };
    std::vector<Cell> means{indented("Mean (SD)")};
    std::vector<Cell> medians{indented("Median (quartiles)")};
    std::vector<Cell> ranges{indented("Range")};
    for (const auto& group : groups) {
        const NumberSummary& own = *group.second.columns[column].numbers;
        means.emplace_back(own.count == 0 ? noValue : text(own.mean) + " (" + text(own.sd) + ")");
        medians.emplace_back(own.count == 0 ? noValue
                                            : text(own.median) + " (" + text(own.quartiles.low) + " to " +
                                                  text(own.quartiles.high) + ")");
        ranges.emplace_back(own.count == 0 ? noValue : text(own.range.low) + " to " + text(own.range.high));
    }
    table.rows.insert(table.rows.end(), {means, medians, ranges});
}

void addCountRow(Table& table, const Groups& groups, const std::string& name,
                 const std::function<int(const Baseline&)>& count) {
    if (std::ranges::none_of(groups, [&](const auto& group) { return count(group.second) > 0; }))
        return;
    auto& row = table.rows.emplace_back(1, indented(name));
    for (const auto& group : groups)
        row.emplace_back(shareText(count(group.second), group.second.patients));
}

} // namespace

std::optional<Section> enrolmentSection(const Enrolment& enrolment) {
    if (enrolment.entries.empty())
        return std::nullopt;
    std::optional<Section> ahead;
    if (enrolment.target > enrolment.patients && !enrolment.closed)
        ahead = ifDefined([&] {
            return enrolmentForecast(enrolment.entries, enrolment.end, {{"full enrolment", *enrolment.target}});
        });
    Section section = ahead.value_or(Section{.figure = enrolmentSoFar(enrolment.entries, enrolment.end)});
    section.id = "enrolment";
    section.title = countText(enrolment.patients, "patient has", "patients have") + " entered" +
                    (enrolment.target ? ", " + fixedText(100.0 * enrolment.patients / *enrolment.target, 0) +
                                            "% of the " + groupedText(*enrolment.target) + " planned"
                                      : "");
    section.subtitle =
        "from " + dateText(isoDate(enrolment.entries.front())) + " to " + dateText(isoDate(enrolment.end));
    if (enrolment.closed) {
        section.sentences.emplace_back("Enrolment has ended.");
    } else if (const auto expected = enrolment.expectedBy(enrolment.end)) {
        addPlannedPace(*section.figure, enrolment);
        section.sentences.push_back("By now the plan expected " + groupedText(std::llround(*expected)) + ".");
    }
    return section;
}

std::optional<Section> sitesSection(const Enrolment& enrolment, const Conduct* byArm) {
    if (enrolment.sites.empty())
        return std::nullopt;
    Table table{{"Site"}};
    std::vector<std::vector<int>> counts;
    for (std::size_t arm = 0; byArm && byArm->arms.size() > 1 && arm < byArm->arms.size(); ++arm) {
        table.header.push_back(byArm->arms[arm]);
        counts.push_back(countLevels(byArm->record->patients.site, byArm->patientsOf(arm)));
    }
    table.header.emplace_back("All patients");
    if (!enrolment.entries.empty())
        table.header.insert(table.header.end(),
                            {"First entry", "Latest entry", "In the last " + countText(Enrolment::recentDays, "day")});
    std::vector<std::size_t> order(enrolment.sites.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t site) { return enrolment.sites[site].patients == 0; });
    std::ranges::stable_sort(order, {}, [&](std::size_t site) { return -enrolment.sites[site].patients; });
    for (const std::size_t place : order) {
        const Enrolment::Site& site = enrolment.sites[place];
        auto& row = table.rows.emplace_back(1, Cell(place == 0 ? "Not given" : site.name));
        for (std::size_t arm = 0; arm < counts.size(); ++arm)
            row.emplace_back(shareText(counts[arm][place], byArm->enrolled[arm]));
        row.emplace_back(shareText(site.patients, enrolment.patients));
        if (site.first)
            row.insert(row.end(), {shortDate(*site.first), shortDate(*site.latest), groupedText(site.recent)});
    }
    return Section{.id = "sites",
                   .title = countText(std::ssize(enrolment.sites) - 1, "site has", "sites have") + " enrolled patients",
                   .table = std::move(table)};
}

std::optional<Section> baselineSection(const Groups& groups) {
    const auto& columns = groups.front().second.columns;
    if (columns.empty())
        return std::nullopt;
    Table table{{""}};
    for (const auto& [name, baseline] : groups)
        table.header.push_back(name + "\n" + countText(baseline.patients, "patient"));
    for (std::size_t column = 0; column < columns.size(); ++column) {
        table.rows.emplace_back(table.header.size()).front() = {capitalised(columns[column].label), Tone::Plain, true};
        if (columns[column].numbers)
            addNumberRows(table, groups, column);
        for (std::size_t level = 0; level < columns[column].levels.size(); ++level)
            addCountRow(table, groups, columns[column].levels[level].first,
                        [&](const Baseline& own) { return own.columns[column].levels[level].second; });
        addCountRow(table, groups, "Missing", [&](const Baseline& own) { return own.columns[column].missing; });
    }
    return Section{.id = "baseline", .title = "The patients at entry", .table = std::move(table)};
}

} // namespace midcourse
