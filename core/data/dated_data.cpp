#include "core/data/dated_data.h"

#include "core/model/outcome_type.h"
#include "core/numerics/job.h"
#include "core/trial/source_check.h"

namespace midcourse {
namespace {

Day lastDayOf(Day entry, double time) {
    return entry + static_cast<int>(std::ceil(std::min<double>(time, longestSpan)));
}

/// Whether the item at `index` of `count` is among `steps` that are evenly spread and include the last.
bool isStep(std::size_t index, std::size_t count, std::size_t steps) {
    return (index + 1) * steps / count != index * steps / count;
}

Data survivalOn(Day day, const Patients& all, const std::vector<Day>& entries) {
    Data data;
    Patients& then = data.patients.emplace();
    for (std::size_t i = 0; i < entries.size() && entries[i] <= day; ++i) {
        const bool over = lastDayOf(entries[i], all.time[i]) <= day;
        then.arm.push_back(all.arm.empty() ? 1 : all.arm[i]);
        then.time.push_back(over ? all.time[i] : day - entries[i]);
        then.event.push_back(over ? all.event[i] : 0);
        then.ongoing.push_back(over ? (all.ongoing.empty() ? 0 : all.ongoing[i]) : 1);
    }
    return data;
}

bool outcomesAgree(const DatedOutcomes& outcomes, const Endpoint& endpoint, const Data& data, std::size_t arms) {
    const auto summary = typeOf(endpoint).rows->tally(arms);
    for (std::size_t i = 0; i < outcomes.day.size(); ++i) {
        if (static_cast<std::size_t>(outcomes.arm[i]) > arms)
            return false;
        summary->add(outcomes.arm[i] - 1, outcomes.value[i]);
    }
    return summary->agreesWith(data);
}

} // namespace

Headcount::Headcount(const Data& data, std::size_t arms)
    : analysed(Size::filled(arms)), events(analysed), pending(analysed), lost(analysed), entered(analysed) {
    if (const auto& patients = data.patients) {
        for (std::size_t i = 0; i < patients->event.size(); ++i) {
            const std::size_t arm = i < patients->arm.size() && patients->arm[i] == 2 ? arms - 1 : 0;
            const bool ongoing = i < patients->ongoing.size() && patients->ongoing[i] != 0;
            ++analysed[arm];
            ++(patients->event[i] != 0 ? events : ongoing ? pending : lost)[arm];
        }
        entered = analysed;
        return;
    }
    for (std::size_t arm = 0; arm < arms; ++arm) {
        analysed[arm] = data.n[arm];
        events[arm] = data.events[arm];
        pending[arm] = data.pending[arm];
        lost[arm] = data.lost[arm];
        entered[arm] = analysed[arm] + pending[arm] + lost[arm];
    }
}

const ImportRecord* recordOf(const Endpoint& endpoint, const Data& data, std::size_t arms) {
    if (!readsTables(endpoint) || !data.imported || !isSound(*data.imported))
        return nullptr;
    const ImportRecord& record = *data.imported;
    const int entered = Headcount(data, arms).entered.total();
    const bool agrees = record.rows - record.filteredOut - record.enteredLater == entered &&
                        (record.entry.empty() || std::ssize(record.entry) == entered) &&
                        (record.outcomes.day.empty() || outcomesAgree(record.outcomes, endpoint, data, arms));
    return agrees ? &record : nullptr;
}

std::vector<Day> entryDays(const Data& data) {
    std::vector<Day> days = data.imported->entry;
    const Day zero = dayOf(data.imported->dayZero).value_or(0);
    for (Day& day : days)
        day += zero;
    return days;
}

std::vector<Day> eventDays(const Data& data) {
    const std::vector<Day> entries = entryDays(data);
    std::vector<Day> days;
    for (std::size_t i = 0; i < entries.size(); ++i)
        if (data.patients->event[i] != 0)
            days.push_back(lastDayOf(entries[i], data.patients->time[i]));
    // A time that counts the day of entry reaches one day too far.
    const Day end = endOfFollowUp(data);
    for (Day& day : days)
        day = std::min(day, end);
    std::ranges::sort(days);
    return days;
}

Day endOfFollowUp(const Data& data) {
    if (const auto cutOff = dayOf(data.imported->cutOff))
        return *cutOff;
    const std::vector<Day> entries = entryDays(data);
    Day end = std::numeric_limits<Day>::min();
    for (std::size_t i = 0; i < entries.size(); ++i)
        end = std::max(end, lastDayOf(entries[i], data.patients->time[i]));
    return end;
}

void replay(const Endpoint& endpoint, const Data& data, std::size_t steps,
            const std::function<void(Day, const Data&)>& visit) {
    const ImportRecord& record = *data.imported;
    if (data.patients && !record.entry.empty()) {
        const std::vector<Day> entries = entryDays(data);
        std::vector<Day> days = eventDays(data);
        days.erase(std::unique(days.begin(), days.end()), days.end());
        for (std::size_t i = 0; i + 1 < days.size(); ++i)
            if (isStep(i, days.size(), steps)) {
                checkpoint();
                visit(days[i], survivalOn(days[i], *data.patients, entries));
            }
        visit(endOfFollowUp(data), data);
        return;
    }
    const DatedOutcomes& outcomes = record.outcomes;
    const auto summary = typeOf(endpoint).rows->tally(data.n.size());
    for (std::size_t i = 0; i < outcomes.day.size(); ++i) {
        summary->add(outcomes.arm[i] - 1, outcomes.value[i]);
        if (isStep(i, outcomes.day.size(), steps)) {
            checkpoint();
            visit(*dayOf(record.dayZero) + outcomes.day[i], summary->data());
        }
    }
}

} // namespace midcourse
