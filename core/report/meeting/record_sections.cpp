#include "core/report/meeting/record_sections.h"

#include "core/report/numbers.h"
#include "core/report/wording.h"
#include "core/trial/history.h"

#include <QDateTime>

namespace midcourse {
namespace {

/// "3 March 2026 at 14:05 UTC+01:00, by A. Smith". An entry of release 0.1.0 has only its `date`.
std::string stampText(const Stamp& stamp, const std::string& date) {
    const QDateTime time = QDateTime::fromString(QString::fromStdString(stamp.time), Qt::ISODate);
    return (time.isValid() ? dateText(time.date().toString(Qt::ISODate).toStdString()) + " at " +
                                 time.toString("HH:mm t").toStdString()
                           : dateText(date)) +
           (stamp.by.empty() ? "" : ", by " + stamp.by);
}

std::string datedDecision(const Decision& decision) {
    return decisionText(decision) + (decision.date.empty() ? "" : ", " + dateText(decision.date));
}

Cell decisionCell(const Look& look) {
    if (!look.decision)
        return "Not recorded";
    std::vector<std::string> superseded;
    const auto all = decisionsOf(look);
    for (std::size_t i = 0; i + 1 < all.size(); ++i)
        if (decisionText(*all[i]) != decisionText(*all[i + 1]))
            superseded.push_back(datedDecision(*all[i]));
    return {datedDecision(*look.decision) +
                (superseded.empty() ? "" : " (earlier: " + listText(superseded, "; ", "; ") + ")"),
            Tone::Plain, true};
}

std::string reportedData(const Look& look) {
    if (!look.locked)
        return noValue;
    std::vector<std::string> data;
    data.reserve(look.locked->results.size());
    for (const SeenResults& seen : look.locked->results)
        data.push_back((look.locked->results.size() > 1 ? seen.name + ": " : "") + seen.data +
                       (look.locked->data.contains(seen.name) ? "" : " (no new data)"));
    return listText(data, "; ", "; ") + (look.corrections.empty() ? "" : " (since corrected)");
}

std::vector<std::string> decisionChanges(const Decision& before, const Decision& after) {
    std::vector<std::string> changes;
    if (datedDecision(before) != datedDecision(after))
        changes.push_back("Was: " + datedDecision(before) + ". Now: " + datedDecision(after) + ".");
    if (before.minutes != after.minutes)
        changes.push_back(before.minutes.empty() ? "Minutes were added."
                                                 : "The minutes were: " + inQuotes(before.minutes));
    return changes;
}

} // namespace

std::string decisionText(const Decision& decision) {
    return std::array{"Continue", "Continue with changes", "Stop",
                      "Stop enrolment"}[static_cast<std::size_t>(decision.resolution)] +
           (decision.close.empty() ? "" : ", closing " + listText(decision.close));
}

std::optional<Section> meetingsSection(const Trial& trial) {
    Section section{
        .id = "meetings",
        .title = "What the committee saw and decided",
        .table = Table{{"Look", "Locked", "Data as reported", "The program’s advice", "The committee’s decision"},
                       {},
                       {0, 1, 2, 3, 4}}};
    for (std::size_t i = 0; i < trial.looks.size(); ++i) {
        const Look& look = trial.looks[i];
        if (!look.locked && !look.decision)
            continue;
        const std::string title = lookTitle(trial, i, false);
        // So many numbers would not fit a cell.
        const bool apart = look.locked && look.locked->plan.arms.size() > 2;
        if (apart)
            section.notes.push_back("The data reported at " + inQuotes(title) + ", for " +
                                    listText(look.locked->plan.arms) + " in turn: " + reportedData(look) + ".");
        section.table->rows.push_back({title, look.locked ? dateText(look.locked->date) : "Not yet",
                                       apart ? "Listed below" : reportedData(look),
                                       look.locked ? look.locked->advice : noValue, decisionCell(look)});
        if (look.locked)
            section.notes.push_back(inQuotes(title) + " was locked on " +
                                    stampText(look.locked->stamp, look.locked->date) + ", version " +
                                    look.locked->version + ".");
        if (look.decision && !look.decision->minutes.empty())
            section.sentences.push_back("Minutes of " + inQuotes(title) + ": " + look.decision->minutes + "\n");
        if (const auto all = decisionsOf(look); !all.empty() && !all.front()->stamp.time.empty())
            section.notes.push_back("The decision of " + inQuotes(title) + " was entered on " +
                                    stampText(all.front()->stamp, all.front()->date) + ".");
    }
    return section.table->rows.empty() ? std::nullopt : std::optional(section);
}

std::optional<Section> revisionsSection(const Trial& trial, bool latestFirst) {
    using Rows = std::vector<std::vector<Cell>>;
    std::vector<std::pair<std::string, Rows>> entries;
    // Each change has a row, so that a long amendment can run over a page.
    const auto add = [&](const std::string& kind, const auto& entry, const std::vector<std::string>& changes) {
        Rows rows{{{kind, Tone::Plain, true}, {entry.reason, Tone::Plain, true}}};
        for (const std::string& change : changes)
            rows.push_back({"", {change, change.starts_with("Was: ") ? Tone::Muted : Tone::Plain}});
        rows.push_back({"", {"Entered on " + stampText(entry.stamp, entry.date) + ".", Tone::Muted}});
        entries.emplace_back(entry.stamp.time.empty() ? entry.date : entry.stamp.time, std::move(rows));
    };
    for (std::size_t i = 0; i < trial.amendments.size(); ++i)
        add("Amendment " + std::to_string(i + 1), trial.amendments[i], trial.amendments[i].changes);
    for (std::size_t look = 0; look < trial.looks.size(); ++look) {
        const std::string title = inQuotes(lookTitle(trial, look, false));
        for (const Correction& correction : trial.looks[look].corrections)
            add("Correction of " + title, correction, correction.changes);
        const auto decisions = decisionsOf(trial.looks[look]);
        for (std::size_t i = 1; i < decisions.size(); ++i)
            add("Decision of " + title, *decisions[i], decisionChanges(*decisions[i - 1], *decisions[i]));
    }
    if (entries.empty())
        return std::nullopt;
    std::ranges::stable_sort(entries, {}, &std::pair<std::string, Rows>::first);
    if (latestFirst)
        std::ranges::reverse(entries);
    Table table{{"Entry", "Why, and what changed"}, {}, {0, 1}};
    for (auto& entry : entries)
        std::ranges::move(entry.second, std::back_inserter(table.rows));
    return Section{.id = "revisions", .title = "Amendments, corrections and changed decisions", .table = table};
}

std::vector<Section> recordSections(const Trial& trial) {
    std::vector<Section> sections;
    for (const auto& section : {meetingsSection(trial), revisionsSection(trial)})
        if (section)
            sections.push_back(*section);
    return sections;
}

} // namespace midcourse
