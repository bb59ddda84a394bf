#include "core/report/import/accounting.h"

#include "core/data/comparison.h"
#include "core/data/kept_rows.h"
#include "core/data/log_course.h"
#include "core/report/wording.h"

namespace midcourse {
namespace {

std::string inArm(const Trial& trial, std::size_t arm) {
    return trial.arms.size() > 1 ? " in " + inQuotes(trial.arms[arm]) : "";
}

void flagFalls(const Trial& trial, const Endpoint& endpoint, std::size_t look, std::size_t before,
               std::vector<std::string>& cautions) {
    const Headcount now(*trial.looks[look].find(endpoint.name), trial.arms.size());
    const Headcount then(*trial.looks[before].find(endpoint.name), trial.arms.size());
    const auto flag = [&](const std::string& what, std::size_t arm, int was, int is) {
        if (is < was)
            cautions.push_back("The number of " + what + inArm(trial, arm) + " has fallen from " + groupedText(was) +
                               " to " + groupedText(is) + " since " + lookTitle(trial, before, false) + ".");
        return is < was;
    };
    for (std::size_t arm = 0; arm < trial.arms.size(); ++arm) {
        const bool fewer = flag("patients analysed", arm, then.analysed[arm], now.analysed[arm]);
        if (!fewer)
            flag("patients entered", arm, then.entered[arm], now.entered[arm]);
        flag("events", arm, then.events[arm], now.events[arm]);
        if (!fewer && kindOf(endpoint) == OutcomeKind::YesNo)
            flag("patients without the event", arm, then.analysed[arm] - then.events[arm],
                 now.analysed[arm] - now.events[arm]);
        if (kindOf(endpoint) != OutcomeKind::TimeToEvent)
            flag("patients lost", arm, then.lost[arm], now.lost[arm]);
    }
}

} // namespace

Section accountingSection(const Trial& trial, const Endpoint& endpoint, const Data& data) {
    const ImportRecord& record = *data.imported;
    const bool byArms = trial.arms.size() > 1;
    Table table{{"Rows"}};
    if (byArms)
        table.header.insert(table.header.end(), trial.arms.begin(), trial.arms.end());
    table.header.emplace_back(byArms ? "All" : "Number");
    const auto add = [&](const char* name, const PerArm<int>& byArm, int all, Tone tone = Tone::Plain,
                         bool strong = false) {
        auto& row = table.rows.emplace_back(1, Cell(name, tone, strong));
        for (std::size_t arm = 0; byArms && arm < trial.arms.size(); ++arm)
            row.emplace_back(byArm.empty() ? "" : groupedText(byArm[arm]), tone);
        row.emplace_back((all < 0 ? "−" : "") + groupedText(std::abs(all)), tone, strong);
    };
    const auto addArms = [&](const char* name, const PerArm<int>& byArm, Tone tone = Tone::Plain) {
        add(name, byArm, byArm.total(), tone);
    };
    const Headcount count(data, trial.arms.size());
    const bool survival = kindOf(endpoint) == OutcomeKind::TimeToEvent;
    addArms("Analysed", count.analysed);
    if (hasEvents(*kindOf(endpoint)))
        addArms("   with the event", count.events, Tone::Muted);
    addArms(survival ? "   still followed" : "Outcome pending", count.pending, survival ? Tone::Muted : Tone::Plain);
    addArms(survival ? "   follow-up ended" : "Lost to follow-up", count.lost, survival ? Tone::Muted : Tone::Plain);
    add("Entered after the cut-off", {}, record.enteredLater);
    add(record.otherArms > 0 ? "In other arms, or left out by a filter" : "Left out by a filter", {},
        record.filteredOut);
    if (record.withoutRow > 0)
        add("Counted above, with no row yet", {}, -record.withoutRow, Tone::Muted);
    add(record.file == logName ? "In the log by then" : "In the file", {}, record.rows, Tone::Plain, true);

    Section section{.title = "Every row of " + record.file,
                    .subtitle = record.cutOff.empty() ? "no cut-off" : "cut-off " + dateText(record.cutOff),
                    .table = table};
    if (std::string early = earlyEventsText(trial, record); !early.empty())
        section.sentences.push_back(std::move(early));
    if (record.otherArms > 0)
        section.sentences.push_back(countText(record.otherArms, "more patient has", "more patients have") +
                                    " been enrolled in arms that this analysis leaves out.");
    if (!record.sha256.empty())
        section.notes.push_back("SHA-256 " + record.sha256);
    return section;
}

std::vector<std::string> cautionsAt(const Trial& trial, const Endpoint& endpoint, std::size_t look) {
    const ImportRecord& record = *trial.looks[look].find(endpoint.name)->imported;
    const std::string& date = trial.looks[look].date;
    std::vector<std::string> cautions;
    if (record.unsure > 0)
        cautions.push_back("The table does not say whether the follow-up of " + countText(record.unsure, "patient") +
                           ", last seen without the event before the cut-off, goes on or has ended. They are taken as "
                           "still followed until the mapping says which.");
    if (const auto before = lookBefore(trial, endpoint, look)) {
        const Data* data = trial.looks[*before].find(endpoint.name);
        flagFalls(trial, endpoint, look, *before, cautions);
        if (data->imported && isSameCut(*data->imported, record))
            cautions.push_back("The file and the cut-off are the same as at " + lookTitle(trial, *before, false) + ".");
        if (!date.empty() && date < trial.looks[*before].date)
            cautions.push_back("This look is dated before " + lookTitle(trial, *before) + ".");
    }
    for (const auto& [name, other] : trial.looks[look].data)
        if (other.imported && other.imported->cutOff != record.cutOff)
            cautions.push_back(
                "In this look, " + inQuotes(name) + " has " +
                (dayOf(other.imported->cutOff) ? "the cut-off " + dateText(other.imported->cutOff) : "no cut-off") +
                ", unlike these data.");
    return cautions;
}

std::string byArmText(const Trial& trial, const PerArm<int>& counts) {
    std::vector<std::string> parts;
    parts.reserve(trial.arms.size());
    for (std::size_t arm = 0; arm < trial.arms.size(); ++arm)
        if (counts[arm] > 0 || trial.arms.size() == 2)
            parts.push_back(groupedText(counts[arm]) + inArm(trial, arm));
    return trial.arms.size() > 1 ? " (" + listText(parts, ", ") + ")" : "";
}

std::string earlyEventsText(const Trial& trial, const ImportRecord& record) {
    const PerArm<int>& early = record.earlyEvents;
    if (early.total() == 0)
        return {};
    return "Among the patients pending, " + groupedText(early.total()) + (early.total() == 1 ? " has" : " have") +
           " already had the event" + byArmText(trial, early) +
           ". They count once their follow-up would be complete; counting them sooner would overstate the rate.";
}

} // namespace midcourse
