#include "core/data/kept_rows.h"

#include "core/data/time_scale.h"
#include "core/numerics/job.h"
#include "core/trial/source_check.h"

namespace midcourse {
namespace {

/// Whether the item at `index` of `count` is among `steps` that are evenly spread and include the last.
bool isStep(std::size_t index, std::size_t count, std::size_t steps) {
    return (index + 1) * steps / count != index * steps / count;
}

/// The results of an outcome that is no time, in the order in which they came to count; none if they have no dates.
std::vector<std::pair<Day, Patient>> datedResults(const Data& data) {
    std::vector<std::pair<Day, Patient>> results;
    const DatedOutcomes& old = data.imported->outcomes;
    results.reserve(old.day.size());
    for (std::size_t i = 0; i < old.day.size(); ++i)
        results.emplace_back(*dayOf(data.imported->dayZero) + old.day[i],
                             Patient{static_cast<std::size_t>(old.arm[i] - 1), Status::Known, old.value[i]});
    const std::vector<Day> days = lastDays(data);
    const std::vector<Patient> patients = keptPatients(data);
    for (std::size_t i = 0; i < std::min(days.size(), patients.size()); ++i)
        if (patients[i].status == Status::Known)
            results.emplace_back(days[i], patients[i]);
    std::ranges::stable_sort(results, {}, &std::pair<Day, Patient>::first);
    return results;
}

Status statusIn(const Patients& lists, std::size_t patient) {
    if (lists.event[patient] != 0)
        return Status::Known;
    return lists.observed(patient) ? Status::Pending : Status::Lost;
}

bool resultsAgree(const Trial& trial, const Endpoint& endpoint, const Data& data) {
    const RowForm& form = *rowFormOf(endpoint);
    if (!form.sameResults)
        return data.patients.has_value();
    std::vector<Patient> patients = keptPatients(data);
    if (patients.empty())
        for (const auto& result : datedResults(data))
            patients.push_back(result.second);
    return patients.empty() || form.sameResults(data, form.dataOf(trial, endpoint, patients));
}

void replayFollowUp(const Trial& trial, const Endpoint& endpoint, const Data& data, std::size_t steps,
                    const std::function<void(Day, const Data&)>& visit) {
    const std::vector<Patient> patients = keptPatients(data);
    const std::vector<Day> entries = entryDays(data);
    const std::vector<Day> ends = lastDays(data);
    if (ends.empty())
        return;
    std::vector<Day> days = eventDays(data);
    days.erase(std::unique(days.begin(), days.end()), days.end());
    for (std::size_t step = 0; step + 1 < days.size(); ++step) {
        if (!isStep(step, days.size(), steps))
            continue;
        checkpoint();
        std::vector<Patient> then;
        for (std::size_t i = 0; i < entries.size() && entries[i] <= days[step]; ++i) {
            const double time = (days[step] - entries[i] + data.imported->firstDay) / daysIn(data.imported->timeUnit);
            then.push_back(ends[i] <= days[step] ? patients[i] : Patient{patients[i].arm, Status::Pending, 0, time});
        }
        visit(days[step], rowFormOf(endpoint)->dataOf(trial, endpoint, then));
    }
    visit(endOfFollowUp(data), data);
}

} // namespace

Headcount::Headcount(const Data& data, std::size_t arms)
    : analysed(PerArm<int>::filled(arms)), events(analysed), pending(analysed), lost(analysed), entered(analysed) {
    if (const auto& lists = data.patients) {
        const std::array byStatus{&events, &pending, &lost};
        for (std::size_t i = 0; i < lists->time.size(); ++i) {
            ++analysed[lists->armOf(i)];
            ++(*byStatus[static_cast<std::size_t>(statusIn(*lists, i))])[lists->armOf(i)];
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

const ImportRecord* recordOf(const Trial& trial, const Endpoint& endpoint, const Data& data) {
    if (!readsTables(endpoint) || !data.imported || !isSound(*data.imported, trial.arms.size()))
        return nullptr;
    const ImportRecord& record = *data.imported;
    const int entered = Headcount(data, trial.arms.size()).entered.total();
    const bool agrees = record.entered() == entered && (record.entry.empty() || std::ssize(record.entry) == entered) &&
                        resultsAgree(trial, endpoint, data);
    return agrees ? &record : nullptr;
}

void keepResult(const Patient& patient, KeptRows& rows) {
    rows.arm.push_back(static_cast<int>(patient.arm) + 1);
    rows.status.push_back(static_cast<int>(patient.status));
    rows.value.push_back(patient.value);
}

bool isSameCut(const ImportRecord& one, const ImportRecord& other) {
    return !one.sha256.empty() && one.sha256 == other.sha256 && one.cutOff == other.cutOff &&
           one.subjectsSha256 == other.subjectsSha256;
}

std::vector<Patient> keptPatients(const Data& data) {
    if (!data.patients)
        return patientsInRows(data.imported->patients);
    const Patients& lists = *data.patients;
    std::vector<Patient> patients;
    patients.reserve(lists.time.size());
    for (std::size_t i = 0; i < lists.time.size(); ++i)
        patients.push_back({lists.armOf(i), statusIn(lists, i), static_cast<double>(lists.event[i]), lists.time[i]});
    return patients;
}

std::vector<Day> entryDays(const Data& data) {
    std::vector<Day> days = data.imported->entry;
    const Day zero = dayOf(data.imported->dayZero).value_or(0);
    for (Day& day : days)
        day += zero;
    return days;
}

std::vector<Day> lastDays(const Data& data) {
    const ImportRecord& record = *data.imported;
    if (!data.patients) {
        std::vector<Day> days = record.patients.day;
        const Day zero = dayOf(record.dayZero).value_or(0);
        for (Day& day : days)
            day += zero;
        return days;
    }
    if (record.unitUnknown)
        return {};
    std::vector<Day> days = entryDays(data);
    const TimeScale scale{record.timeUnit, record.firstDay};
    // Release 0.1.0 did not note a time that counts the day of entry, and so reaches one day too far.
    const Day cutOff = dayOf(record.cutOff).value_or(std::numeric_limits<Day>::max());
    for (std::size_t i = 0; i < days.size(); ++i)
        days[i] = std::min(days[i] + scale.daysAfterEntry(data.patients->time[i]), cutOff);
    return days;
}

std::vector<Day> eventDays(const Data& data) {
    const std::vector<Day> ends = lastDays(data);
    const std::vector<Patient> patients = keptPatients(data);
    std::vector<Day> days;
    for (std::size_t i = 0; i < ends.size(); ++i)
        if (patients[i].status == Status::Known)
            days.push_back(ends[i]);
    std::ranges::sort(days);
    return days;
}

Day endOfFollowUp(const Data& data) {
    const auto cutOff = dayOf(data.imported->cutOff);
    return cutOff ? *cutOff : std::ranges::max(lastDays(data));
}

void replay(const Trial& trial, const Endpoint& endpoint, const Data& data, std::size_t steps,
            const std::function<void(Day, const Data&)>& visit) {
    if (data.patients)
        return replayFollowUp(trial, endpoint, data, steps, visit);
    const auto results = datedResults(data);
    std::vector<Patient> soFar;
    soFar.reserve(results.size());
    for (const auto& [day, patient] : results) {
        soFar.push_back(patient);
        if (isStep(soFar.size() - 1, results.size(), steps)) {
            checkpoint();
            visit(day, rowFormOf(endpoint)->dataOf(trial, endpoint, soFar));
        }
    }
}

} // namespace midcourse
