#include "core/data/log_course.h"

#include "core/data/identities.h"
#include "core/data/kept_rows.h"
#include "core/trial/limits.h"

namespace midcourse {
namespace {

void checkLogged(const LoggedOutcome& outcome, const Endpoint& endpoint, const Checker& check) {
    const OutcomeKind kind = *kindOf(endpoint);
    const double value = outcome.value.value_or(0);
    (check / "value").that(!hasEvents(kind) || value == 0 || value == 1, "must be 1 or 0", exactText(value));
    if (const std::size_t levels = levelsOf(endpoint).size(); levels > 0 && outcome.value)
        (check / "value")
            .that(value == std::round(value) && value >= 1 && value <= static_cast<double>(levels),
                  "must be a level from 1 to " + std::to_string(levels), exactText(value));
    (check / "time")
        .that(kind == OutcomeKind::TimeToEvent ? outcome.time || value == 0 : !outcome.time,
              outcome.time ? "belongs only with a time to an event" : "is needed with the event");
    (check / "time").that(outcome.time.value_or(0) >= 0, "must not be negative");
}

void requireSoundLog(const Trial& trial, Day today) {
    std::vector<Problem> problems;
    const Checker check(problems, FieldPath("log"));
    check.atMost(trial.log.size(), limits::loggedPatients);
    std::set<std::string> seen;
    for (std::size_t i = 0; i < trial.log.size() && problems.empty(); ++i) {
        const LoggedPatient& row = trial.log[i];
        (check[i] / "patient")
            .that(!row.patient.empty() && seen.insert(textKey(row.patient)).second,
                  "each patient needs a number of their own", row.patient);
        (check[i] / "entered")
            .that(dayOf(row.entered) && dayOf(row.entered) <= today,
                  "must be a date up to today, written year-month-day", row.entered);
        (check[i] / "arm")
            .that(row.arm >= 1 && row.arm <= std::ssize(trial.arms),
                  "must be from 1 to " + std::to_string(trial.arms.size()), std::to_string(row.arm));
        for (const auto& [name, outcome] : row.outcomes) {
            const auto endpoint = std::ranges::find(trial.endpoints, name, &Endpoint::name);
            if ((check[i] / "outcomes" / name)
                    .that(endpoint != trial.endpoints.end() && readsTables(*endpoint),
                          "is no endpoint of the trial that has an outcome for each patient"))
                checkLogged(outcome, *endpoint, check[i] / "outcomes" / name);
        }
    }
    if (!problems.empty())
        throw Refusal(std::move(problems));
}

} // namespace

bool isFromLog(const Look& look) {
    return !look.data.empty() && std::ranges::all_of(look.data, [](const auto& data) {
        return data.second.imported && data.second.imported->file == logName;
    });
}

Course::Course(const Trial& trial, Day today) : trial_(trial), today_(today), scale_{trial.timeUnit()} {
    requireSoundLog(trial, today);
    for (const LoggedPatient& patient : trial.log)
        rows_.push_back({&patient, *dayOf(patient.entered), codeOfIdentifier(patient.patient)});
    std::ranges::stable_sort(rows_, {}, &Row::entry);
}

std::vector<Moment> Course::moments() const {
    std::set<Moment> all{now()};
    for (std::size_t i = 0; i < rows_.size(); ++i) {
        all.insert({rows_[i].entry, i + 1});
        for (const auto& [name, outcome] : rows_[i].logged->outcomes)
            if (outcome.time && outcome.value == 1.0) {
                const Day day = std::min(rows_[i].entry + scale_.daysAfterEntry(*outcome.time), today_);
                all.insert({day, static_cast<std::size_t>(std::ranges::upper_bound(rows_, day, {}, &Row::entry) -
                                                          rows_.begin())});
            }
    }
    return {all.begin(), all.end()};
}

std::vector<Patient> Course::patients(const Endpoint& endpoint, const Moment& moment) const {
    std::vector<Patient> patients;
    patients.reserve(moment.patients);
    const bool timed = kindOf(endpoint) == OutcomeKind::TimeToEvent;
    for (const Row& row : std::span(rows_).first(moment.patients)) {
        const auto found = row.logged->outcomes.find(endpoint.name);
        const LoggedOutcome outcome = found == row.logged->outcomes.end() ? LoggedOutcome() : found->second;
        Patient& patient =
            patients.emplace_back(Patient{static_cast<std::size_t>(row.logged->arm - 1),
                                          outcome.lost ? Status::Lost : Status::Pending, 0, outcome.time.value_or(0)});
        if (timed && !moment.now && row.entry + scale_.daysAfterEntry(patient.time) > moment.day)
            patient = {patient.arm, Status::Pending, 0, (moment.day - row.entry) / daysIn(*scale_.unit)};
        else if (timed ? outcome.value == 1.0 : outcome.value.has_value())
            patient = {patient.arm, Status::Known, *outcome.value, patient.time};
    }
    return patients;
}

Data Course::data(const Endpoint& endpoint, const Moment& moment) const {
    const std::vector<Patient> all = patients(endpoint, moment);
    Data data = rowFormOf(endpoint)->dataOf(trial_, endpoint, all);
    ImportRecord& record = data.imported.emplace(ImportRecord{.file = logName,
                                                              .cutOff = isoDate(moment.day),
                                                              .rows = static_cast<int>(all.size()),
                                                              .timeUnit = *scale_.unit,
                                                              .dayZero = isoDate(rows_.front().entry)});
    for (std::size_t i = 0; i < all.size(); ++i) {
        record.entry.push_back(rows_[i].entry - rows_.front().entry);
        record.patients.code.push_back(rows_[i].code);
        if (!data.patients)
            keepResult(all[i], record.patients);
    }
    return data;
}

} // namespace midcourse
