#include "core/report/meeting/trial_sections.h"

#include "core/data/comparison.h"
#include "core/data/log_course.h"
#include "core/model/validation.h"
#include "core/report/arms/arm_words.h"
#include "core/report/arms/overview.h"
#include "core/report/conduct/arm_columns.h"
#include "core/report/look_words.h"
#include "core/report/wording.h"
#include "core/trial/history.h"

#include <utility>

namespace midcourse {
namespace {

std::string carriedSentence(const Model& model, std::size_t from) {
    return inQuotes(model.endpoint().name) + " has no new data at this look: these are from " +
           datedLook(model.trial(), from) + ".";
}

void addPatientRows(Table& table, const TrialResults& results, std::size_t index) {
    const Trial& trial = *results.trial;
    const Model& model = results.model(index);
    const Stage stage = results.stage(index);
    const Data given = stage.data ? *stage.data : model.noData();
    const Data data = model.summary(given);
    const auto& arms = stage.data ? armsAt(trial, stage.look) : trial.arms;
    const auto addRow = [&](const std::string& name, const PerArm<int>& counts, const std::vector<std::string>& among,
                            bool ofEvaluated = false) {
        if (counts.empty())
            return;
        const auto text = [&](int count, int of) {
            return ofEvaluated && of > 0 ? shareText(count, of) : groupedText(count);
        };
        auto& row = table.rows.emplace_back(1, indented(name));
        for (std::size_t arm = 0; trial.arms.size() > 1 && arm < trial.arms.size(); ++arm) {
            const auto place = counts.size() == among.size() ? placeAmong(among, trial, arm) : std::nullopt;
            row.emplace_back(place ? text(counts[*place], data.n[*place]) : noValue);
        }
        row.emplace_back(text(counts.total(), data.n.total()));
    };
    table.rows.emplace_back(table.header.size()).front() = {
        model.endpoint().name + (stage.data && stage.look != results.look ? " (earlier data)" : ""), Tone::Plain, true};
    if (const auto& plan = model.endpoint().plan; !plan.empty())
        addRow(capitalised(Wording(model).unit()) + "s planned", plan.back(), trial.arms);
    addRow("Evaluated", data.n.empty() && data.events.empty() ? model.evaluated(given) : data.n, arms);
    addRow("With the event", data.events, arms, readsTables(model.endpoint()));
    addRow(given.patients ? "Still followed" : "Pending", data.pending, arms);
    addRow("Lost", data.lost, arms);
}

/// The overview's columns that both looks have, with each arm's earlier row above its new one.
Table thenAndNow(const TrialResults& before, const TrialResults& results, std::size_t endpoint) {
    const Trial& trial = *results.trial;
    const auto& endpoints = before.trial->endpoints;
    const std::size_t index =
        std::ranges::find(endpoints, trial.endpoints[endpoint].name, &Endpoint::name) - endpoints.begin();
    const Table now = *overviewSection(results, endpoint, false).table;
    const Table then = index < endpoints.size() ? *overviewSection(before, index, false).table : Table{};
    Table table{now.header, {}, {0, 1}};
    table.header.insert(table.header.begin() + 1, "Look");
    for (const ArmResults& arm : results.arms) {
        Cell name = now.rows[arm.arm].front();
        const auto place = placeAmong(before.trial->arms, trial, arm.arm);
        if (place && *place < then.rows.size() && arm.state == ArmState::Open &&
            before.arms[*place].state != ArmState::Waiting) {
            auto& row = table.rows.emplace_back(
                std::vector<Cell>{std::exchange(name, {}), {lookTitle(trial, *before.look, false), Tone::Muted}});
            for (std::size_t column = 1; column < now.header.size(); ++column) {
                const std::size_t same = std::ranges::find(then.header, now.header[column]) - then.header.begin();
                row.emplace_back(same < then.header.size() ? then.rows[*place][same].text : noValue, Tone::Muted);
            }
        }
        auto& row = table.rows.emplace_back(now.rows[arm.arm]);
        row.front() = lookTitle(trial, arm.results.look.value_or(0), false);
        row.insert(row.begin(), name);
    }
    return table;
}

} // namespace

std::string datedLook(const Trial& trial, std::size_t look) {
    const std::string& date = trial.looks[look].date;
    return inQuotes(lookTitle(trial, look, false)) + (date.empty() ? "" : " (" + dateText(date) + ")");
}

std::string carriedFrom(const EndpointResults& results) {
    return results.carried() ? datedLook(results.model().trial(), results.stage().look) : "";
}

std::string carriedSentence(const EndpointResults& results) {
    return results.carried() ? carriedSentence(results.model(), results.stage().look) : "";
}

Section patientsSection(const TrialResults& results) {
    const Trial& trial = *results.trial;
    const ArmSet closed = results.byArm() ? results.lineup->closed(results.look) : ArmSet();
    Table table{{""}};
    for (std::size_t arm = 0; trial.arms.size() > 1 && arm < trial.arms.size(); ++arm)
        table.header.push_back(trial.arms[arm] + (closed[arm] ? " (closed)" : ""));
    table.header.push_back(trial.arms.size() > 1 ? "All" : trial.arms.front());
    Section section{
        .id = "patients",
        .title = "The patients accounted for",
        .sentences = {"The trial stands at " + progressText(results.model(0), results.stage(0), ", ") + "."}};
    for (std::size_t index = 0; index < trial.endpoints.size(); ++index) {
        addPatientRows(table, results, index);
        if (const Stage stage = results.stage(index); stage.data && stage.look != results.look)
            section.sentences.push_back(carriedSentence(results.model(index), stage.look));
    }
    if (const auto& plan = trial.endpoints.front().plan; closed.any() && !plan.empty() && plan.back().size() > 1)
        section.sentences.emplace_back("Closed arms count in neither of those totals.");
    section.table = std::move(table);
    return section;
}

std::vector<Section> changeSections(const TrialResults& results) {
    if (results.look.value_or(0) == 0)
        return {};
    const Trial& trial = *results.trial;
    const auto meeting = isFromLog(trial.looks[*results.look])
                             ? meetingBefore(trial, trial.endpoints.front(), *results.look)
                             : std::nullopt;
    const std::size_t last = meeting.value_or(*results.look - 1);
    const bool locked = trial.looks[last].locked.has_value();
    const Trial seen = locked ? asLocked(trial, last) : Trial{};
    const bool asReported = locked && validate(seen).empty();
    const TrialResults before(asReported ? seen : trial, {last});
    std::vector<Section> all;
    all.reserve(trial.endpoints.size());
    for (std::size_t endpoint = 0; endpoint < trial.endpoints.size(); ++endpoint)
        if (const std::string& name = trial.endpoints[endpoint].name;
            endpoint == 0 || std::ranges::count(before.trial->endpoints, name, &Endpoint::name) > 0)
            all.push_back(
                {.id = "change", .title = name + ", then and now", .table = thenAndNow(before, results, endpoint)});
    all.front().sentences = {
        before.ruling.guidance == results.ruling.guidance && before.ruling.closing == results.ruling.closing
            ? "The advice is unchanged."
            : "The advice was: " + headlineOf(before) + ". It is now: " + headlineOf(results) + "."};
    all.back().notes = {asReported
                            ? "The earlier look stands as it was locked, before any later correction or amendment."
                            : "The earlier look is not locked, and is computed with today’s plan."};
    return all;
}

} // namespace midcourse
