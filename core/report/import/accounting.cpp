#include "core/report/import/accounting.h"

#include "core/data/dated_data.h"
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
        if (!fewer && endpoint.type == EndpointType::Binary)
            flag("patients without the event", arm, then.analysed[arm] - then.events[arm],
                 now.analysed[arm] - now.events[arm]);
        if (endpoint.type != EndpointType::Survival)
            flag("patients lost", arm, then.lost[arm], now.lost[arm]);
    }
}

} // namespace

Section accountingSection(const Trial& trial, const Endpoint& endpoint, const Data& data) {
    const ImportRecord& record = *data.imported;
    const bool twoArms = trial.arms.size() > 1;
    Table table{{"Rows"}};
    if (twoArms)
        table.header.insert(table.header.end(), trial.arms.begin(), trial.arms.end());
    table.header.emplace_back(twoArms ? "All" : "Number");
    const auto add = [&](const char* name, const Size& byArm, int all, Tone tone = Tone::Plain, bool strong = false) {
        auto& row = table.rows.emplace_back(1, Cell(name, tone, strong));
        for (std::size_t arm = 0; twoArms && arm < 2; ++arm)
            row.emplace_back(byArm.empty() ? "" : groupedText(byArm[arm]), tone);
        row.emplace_back(groupedText(all), tone, strong);
    };
    const auto addArms = [&](const char* name, const Size& byArm, Tone tone = Tone::Plain) {
        add(name, byArm, byArm.total(), tone);
    };
    const Headcount count(data, trial.arms.size());
    const bool survival = endpoint.type == EndpointType::Survival;
    addArms("Analysed", count.analysed);
    if (endpoint.type != EndpointType::Normal)
        addArms("   of whom with the event", count.events, Tone::Muted);
    addArms(survival ? "   still followed" : "Outcome pending", count.pending, survival ? Tone::Muted : Tone::Plain);
    addArms(survival ? "   lost to follow-up" : "Lost to follow-up", count.lost, survival ? Tone::Muted : Tone::Plain);
    add("Entered after the cut-off", {}, record.enteredLater);
    add("Left out by a filter", {}, record.filteredOut);
    add("In the file", {}, record.rows, Tone::Plain, true);

    Section section{.title = "Every row of " + record.file,
                    .subtitle = record.cutOff.empty() ? "no cut-off" : "cut-off " + dateText(record.cutOff),
                    .table = table};
    if (std::string early = earlyEventsText(trial, record); !early.empty())
        section.sentences.push_back(std::move(early));
    if (!record.entry.empty()) {
        const Day zero = *dayOf(record.dayZero);
        section.notes.push_back("Patients entered from " + dateText(isoDate(zero + record.entry.front())) + " to " +
                                dateText(isoDate(zero + record.entry.back())) + ".");
    }
    if (!record.sha256.empty())
        section.notes.push_back("SHA-256 " + record.sha256);
    return section;
}

std::vector<std::string> cautionsAt(const Trial& trial, const Endpoint& endpoint, std::size_t look) {
    const ImportRecord& record = *trial.looks[look].find(endpoint.name)->imported;
    const std::string& date = trial.looks[look].date;
    std::vector<std::string> cautions;
    for (std::size_t before = look; before-- > 0;) {
        const Data* data = trial.looks[before].find(endpoint.name);
        if (!data)
            continue;
        flagFalls(trial, endpoint, look, before, cautions);
        if (data->imported && data->imported->sha256 == record.sha256 && data->imported->cutOff == record.cutOff)
            cautions.push_back("The file and the cut-off are the same as at " + lookTitle(trial, before, false) + ".");
        if (!date.empty() && date < trial.looks[before].date)
            cautions.push_back("This look is dated before " + lookTitle(trial, before) + ".");
        break;
    }
    for (const auto& [name, other] : trial.looks[look].data)
        if (other.imported && other.imported->cutOff != record.cutOff)
            cautions.push_back(
                "In this look, " + inQuotes(name) + " has " +
                (dayOf(other.imported->cutOff) ? "the cut-off " + dateText(other.imported->cutOff) : "no cut-off") +
                ", unlike these data.");
    return cautions;
}

std::string earlyEventsText(const Trial& trial, const ImportRecord& record) {
    const PerArm<int>& early = record.earlyEvents;
    if (early.total() == 0)
        return {};
    const std::string byArm = trial.arms.size() > 1 ? " (" + groupedText(early[0]) + inArm(trial, 0) + ", " +
                                                          groupedText(early[1]) + inArm(trial, 1) + ")"
                                                    : "";
    return "Among the patients pending, " + groupedText(early.total()) + (early.total() == 1 ? " has" : " have") +
           " already had the event" + byArm +
           ". They count once their follow-up would be complete; counting them sooner would overstate the rate.";
}

} // namespace midcourse
