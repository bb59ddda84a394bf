#include "core/data/comparison.h"

#include "core/data/cell_text.h"
#include "core/data/log_course.h"
#include "core/numerics/job.h"

namespace midcourse {
namespace {

struct Member {
    Patient patient;
    int code = 0;
    std::optional<Day> entry;
    long long minutes = 0; ///< of follow-up, rounded so that a change of unit is no change
    std::string covariates{};
};

struct Known {
    bool codes;
    bool entries;
};

/// One patient's values of the covariates that both cuts keep.
std::string covariatesOf(const KeptRows& rows, std::size_t patient, const KeptRows& other) {
    std::string text;
    for (const auto& [name, values] : rows.numbers)
        if (other.numbers.contains(name))
            text.append(values[patient] ? exactText(*values[patient]) : "").append("\n");
    for (const auto& [name, levels] : rows.groups)
        if (other.groups.contains(name))
            text.append(levels.of[patient] > 0 ? codeKey(levels.names[levels.of[patient] - 1]) : "").append("\n");
    return text;
}

std::vector<Member> membersOf(const Data& data, Known known, TimeUnit unit, const KeptRows& other) {
    const ImportRecord& record = *data.imported;
    const std::vector<Day> entries = entryDays(data);
    std::vector<Member> members;
    for (Patient patient : keptPatients(data)) {
        const std::size_t i = members.size();
        const long long minutes = std::llround(std::min(patient.time, 1e9) * daysIn(record.timeUnit) * 24 * 60);
        patient.time *= daysIn(record.timeUnit) / daysIn(unit);
        members.push_back({patient, known.codes ? record.patients.code[i] : 0,
                           known.entries ? std::optional(entries[i]) : std::nullopt, minutes,
                           covariatesOf(record.patients, i, other)});
    }
    return members;
}

Change changeBetween(const Member& before, const Member& after) {
    const Patient& then = before.patient;
    const Patient& now = after.patient;
    if (then.arm != now.arm || before.entry != after.entry || after.minutes < before.minutes ||
        before.covariates != after.covariates)
        return Change::Revised;
    if (then.status == now.status && then.value == now.value && before.minutes == after.minutes)
        return Change::None;
    return then.status == Status::Known ? Change::Revised : Change::FollowedLonger;
}

/// Pairs the members that have the same `key`, and takes them out of both lists.
template <class Key>
void pairBy(const Key& key, std::vector<Member>& before, std::vector<Member>& after, CutComparison& comparison) {
    checkpoint();
    for (std::vector<Member>* members : {&before, &after})
        std::ranges::sort(*members, {}, [&](const Member& member) { return std::pair(key(member), member.minutes); });
    std::vector<Member> oldRest;
    std::vector<Member> newRest;
    auto next = after.begin();
    for (const Member& old : before) {
        for (; next != after.end() && key(*next) < key(old); ++next)
            newRest.push_back(*next);
        if (next == after.end() || key(old) < key(*next)) {
            oldRest.push_back(old);
            continue;
        }
        comparison.pairs.push_back(
            {changeBetween(old, *next), old.patient, next->patient, next->entry, old.covariates != next->covariates});
        ++next;
    }
    newRest.insert(newRest.end(), next, after.end());
    before = std::move(oldRest);
    after = std::move(newRest);
}

} // namespace

bool CutComparison::Pair::vanished(OutcomeKind kind) const {
    const auto counts = [kind](const std::optional<Patient>& patient) {
        return patient && patient->status == Status::Known && (!hasEvents(kind) || patient->value == 1);
    };
    return counts(before) && !counts(after);
}

PerArm<int> CutComparison::count(std::size_t arms, const std::function<bool(const Pair&)>& test) const {
    PerArm<int> counts = PerArm<int>::filled(arms);
    for (const Pair& pair : pairs)
        counts[(pair.before ? pair.before : pair.after)->arm] += test(pair) ? 1 : 0;
    return counts;
}

std::vector<Patient> CutComparison::withChanges(const std::vector<Change>& changes) const {
    std::vector<Patient> patients;
    for (const Pair& pair : pairs)
        if (const auto& patient = std::ranges::count(changes, pair.change) > 0 ? pair.after : pair.before)
            patients.push_back(*patient);
    return patients;
}

std::optional<std::size_t> lookBefore(const Trial& trial, const Endpoint& endpoint, std::size_t look) {
    while (look-- > 0)
        if (trial.looks[look].find(endpoint.name))
            return look;
    return std::nullopt;
}

std::optional<std::size_t> meetingBefore(const Trial& trial, const Endpoint& endpoint, std::size_t look) {
    while (look-- > 0) {
        const Look& own = trial.looks[look];
        const auto& next = trial.looks[look + 1].locked;
        const bool lockedInPassing = isFromLog(own) && own.locked && next && next->stamp == own.locked->stamp;
        if (own.find(endpoint.name) && (own.decision || (own.locked && !lockedInPassing)))
            return look;
    }
    return std::nullopt;
}

std::optional<std::size_t> lookToCompare(const Trial& trial, const Endpoint& endpoint, std::size_t look) {
    const auto meeting = isFromLog(trial.looks[look]) ? meetingBefore(trial, endpoint, look) : std::nullopt;
    return meeting ? meeting : lookBefore(trial, endpoint, look);
}

std::optional<CutComparison> compareCuts(const Trial& trial, const Endpoint& endpoint, const Data& before,
                                         const Data& after) {
    const ImportRecord* then = recordOf(trial, endpoint, before);
    const ImportRecord* now = recordOf(trial, endpoint, after);
    if (!then || !now)
        return std::nullopt;
    const Known known{!then->patients.code.empty() && !now->patients.code.empty(),
                      !then->entry.empty() && !now->entry.empty()};
    std::vector<Member> old = membersOf(before, known, now->timeUnit, now->patients);
    std::vector<Member> fresh = membersOf(after, known, now->timeUnit, then->patients);
    if (old.empty() || fresh.empty())
        return std::nullopt;

    // Codes are short, so two patients may share one. The surest matches go first.
    CutComparison comparison{.byCode = known.codes};
    const auto person = [](const Member& each) { return std::tuple(each.code, each.entry, each.patient.arm); };
    pairBy(
        [&](const Member& each) {
            return std::tuple(person(each), each.patient.status, each.patient.value, each.minutes,
                              std::string_view(each.covariates));
        },
        old, fresh, comparison);
    pairBy(person, old, fresh, comparison);
    if (known.codes) {
        pairBy([](const Member& each) { return std::pair(each.code, each.entry); }, old, fresh, comparison);
        pairBy([](const Member& each) { return std::pair(each.code, each.patient.arm); }, old, fresh, comparison);
    }
    for (const Member& member : old)
        comparison.pairs.push_back({Change::Removed, member.patient, std::nullopt, member.entry});
    for (const Member& member : fresh)
        comparison.pairs.push_back({Change::Added, std::nullopt, member.patient, member.entry});
    return comparison;
}

} // namespace midcourse
