#include "core/conduct/enrolment.h"

#include "core/model/family.h"

namespace midcourse {

std::optional<double> Enrolment::expectedBy(double day) const {
    if (!timing || timing->accrual.empty() || entries.empty())
        return std::nullopt;
    const double expected = timing->accrual.patientsBy((day - entries.front()) / daysIn(timing->unit));
    return target ? std::min<double>(expected, *target) : expected;
}

std::optional<int> enrolmentTarget(const Trial& trial) {
    const Endpoint& primary = trial.endpoints.front();
    if (!primary.plan.empty() && !makeModel(trial, primary)->traits().plansEvents)
        return primary.plan.back().total();
    return trial.timing ? trial.timing->patients : std::nullopt;
}

Enrolment enrolmentOf(const Trial& trial, const ConductRecord& record) {
    Enrolment enrolment{static_cast<int>(record.patients.arm.size())};
    // A plan for some of the arms says nothing of the others' patients.
    if (record.otherArms == 0) {
        enrolment.target = enrolmentTarget(trial);
        enrolment.timing = trial.timing;
    }
    if (!record.entry.empty() && record.entry.front() > 0) {
        const Day zero = *dayOf(record.dayZero);
        std::ranges::transform(record.entry, std::back_inserter(enrolment.entries),
                               [&](int day) { return zero + day; });
        enrolment.end = std::max(dayOf(record.cutOff).value_or(zero), enrolment.entries.back());
    }
    const Levels& sites = record.patients.site;
    if (sites.of.empty())
        return enrolment;
    enrolment.sites.resize(1);
    for (const std::string& name : sites.names)
        enrolment.sites.push_back({name});
    for (std::size_t patient = 0; patient < sites.of.size(); ++patient) {
        Enrolment::Site& site = enrolment.sites[sites.of[patient]];
        ++site.patients;
        if (enrolment.entries.empty())
            continue;
        site.latest = enrolment.entries[patient];
        site.first = site.first.value_or(*site.latest);
        site.recent += *site.latest > enrolment.end - Enrolment::recentDays ? 1 : 0;
    }
    return enrolment;
}

} // namespace midcourse
