#include "core/trial/history.h"

#include "core/trial/problem.h"

#include <any>
#include <span>

namespace midcourse {
namespace {

/// From a Trial to a Plan or back, member by member as Plan lists them.
void copyPlan(const auto& from, auto& to) {
    std::vector<std::any> members;
    const auto take = [&](const char* /*name*/, const auto& member, Presence /*presence*/ = {}) {
        members.emplace_back(&member);
    };
    Plan::keys(from, take);
    auto next = members.begin();
    const auto give = [&]<class Member>(const char* /*name*/, Member& member, Presence /*presence*/ = {}) {
        member = *std::any_cast<const Member*>(*next++);
    };
    Plan::keys(to, give);
}

/// These may differ from one export to the next without changing what is read.
void keepSpelling(const Source& from, Source& to) {
    to.encoding = from.encoding;
    to.dateOrder = from.dateOrder;
    to.decimal = from.decimal;
}

const std::optional<ConductRecord>& conductOnRecord(const Look& look, int locks = std::numeric_limits<int>::max()) {
    const std::optional<ConductRecord>* conduct = &look.locked->conduct;
    for (const Correction& correction : look.corrections)
        conduct = correction.locks <= locks ? &correction.conduct : conduct;
    return *conduct;
}

bool differsFromRecord(const Look& look, int locks = std::numeric_limits<int>::max()) {
    return look.locked && (look.data != dataOnRecord(look, locks) || look.conduct != conductOnRecord(look, locks));
}

std::optional<std::size_t> decidedBefore(const Trial& trial, std::size_t look, Resolution resolution) {
    for (std::size_t i = 0; i < std::min(look, trial.looks.size()); ++i)
        if (const auto& decision = trial.looks[i].decision; decision && decision->resolution == resolution)
            return i;
    return std::nullopt;
}

/// The one in force while at most so many looks were locked, or null.
const Decision* decisionWhile(const Look& look, int locks) {
    const Decision* found = nullptr;
    for (const Decision* decision : decisionsOf(look))
        found = decision->locks <= locks ? decision : found;
    return found;
}

} // namespace

Plan planOf(const Trial& trial) {
    Plan plan;
    copyPlan(trial, plan);
    for (Endpoint& endpoint : plan.endpoints)
        if (endpoint.source)
            keepSpelling({}, *endpoint.source);
    if (plan.subjects)
        keepSpelling({}, plan.subjects->source);
    if (plan.adverseEvents)
        keepSpelling({}, plan.adverseEvents->source);
    return plan;
}

void adoptPlan(Trial& trial, const Plan& plan) {
    const std::vector<Endpoint> before = trial.endpoints;
    const std::optional<Subjects> subjects = trial.subjects;
    const std::optional<AdverseEvents> events = trial.adverseEvents;
    copyPlan(plan, trial);
    if (events && trial.adverseEvents)
        keepSpelling(events->source, trial.adverseEvents->source);
    if (subjects && trial.subjects)
        keepSpelling(subjects->source, trial.subjects->source);
    for (Endpoint& endpoint : trial.endpoints)
        if (const auto same = std::ranges::find(before, endpoint.name, &Endpoint::name);
            same != before.end() && same->source && endpoint.source)
            keepSpelling(*same->source, *endpoint.source);
}

std::size_t lockedLooks(const Trial& trial) {
    std::size_t count = trial.looks.size();
    while (count > 0 && !trial.looks[count - 1].locked)
        --count;
    return count;
}

bool isConductCorrected(const Look& look) {
    return look.conduct != conductOnRecord(look);
}

bool hasLockedData(const Trial& trial, std::size_t endpoint) {
    return std::ranges::any_of(
        trial.looks, [&](const Look& look) { return look.locked && look.find(trial.endpoints[endpoint].name); });
}

const Plan& planOnRecord(const Trial& trial) {
    const std::size_t locks = lockedLooks(trial);
    const bool amendedSince = !trial.amendments.empty() && trial.amendments.back().locks >= static_cast<int>(locks);
    return amendedSince ? trial.amendments.back().after : trial.looks[locks - 1].locked->plan;
}

const LookData& dataOnRecord(const Look& look, int locks) {
    const LookData* data = &look.locked->data;
    for (const Correction& correction : look.corrections)
        data = correction.locks <= locks ? &correction.after : data;
    return *data;
}

Trial asLocked(const Trial& trial, std::size_t look) {
    Trial then{.title = trial.title, .note = trial.note};
    adoptPlan(then, trial.looks[look].locked->plan);
    const int locks = static_cast<int>(look);
    const auto madeByThen = [locks](const auto& entry) { return entry.locks <= locks; };
    std::ranges::copy_if(trial.amendments, std::back_inserter(then.amendments), madeByThen);
    for (const Look& own : std::span(trial.looks).first(look + 1)) {
        Look& copy = then.looks.emplace_back(
            own.locked ? Look{own.locked->label, own.locked->lookDate, dataOnRecord(own, locks), own.locked}
                       : Look{own.label, own.date, own.data});
        copy.comments = own.comments;
        copy.conduct = own.locked ? conductOnRecord(own, locks) : own.conduct;
        copy.closed = own.locked ? own.locked->closed : own.closed;
        std::ranges::copy_if(own.corrections, std::back_inserter(copy.corrections), madeByThen);
        if (const Decision* decision = decisionWhile(own, locks))
            copy.decision = *decision;
    }
    return then;
}

ChangesSinceLock changesSinceLock(const Trial& trial, std::size_t look) {
    ChangesSinceLock changes;
    if (!trial.looks[look].locked)
        return changes;
    changes.plan = planOf(trial) != trial.looks[look].locked->plan;
    const int locks = static_cast<int>(look);
    bool stopped = false;
    for (std::size_t i = 0; i <= look; ++i) {
        const Look& own = trial.looks[i];
        changes.data = changes.data || differsFromRecord(own, locks);
        const Decision* decision = decisionWhile(own, locks);
        stopped = stopped || (i < look && decision && decision->resolution == Resolution::Stop);
    }
    changes.stop = stopped != stoppedBefore(trial, look).has_value();
    return changes;
}

Unrecorded unrecorded(const Trial& trial) {
    Unrecorded found;
    const std::size_t locks = lockedLooks(trial);
    found.plan = locks > 0 && planOf(trial) != planOnRecord(trial);
    for (std::size_t look = 0; look < locks; ++look)
        if (differsFromRecord(trial.looks[look]))
            found.looks.push_back(look);
    return found;
}

void requireRecorded(const Trial& trial) {
    const Unrecorded found = unrecorded(trial);
    if (found.plan)
        throw Refusal("amendments", "",
                      "needs an entry with a reason: a look is locked, and the plan differs from the one on record");
    if (!found.looks.empty())
        throw Refusal((FieldPath("looks")[found.looks.front()] / "corrections").text(), "",
                      "needs an entry with a reason: the look is locked, and its data differ from those on record");
}

void revertToRecord(Trial& trial) {
    const std::size_t locks = lockedLooks(trial);
    if (locks > 0)
        adoptPlan(trial, Plan(planOnRecord(trial)));
    for (std::size_t look = 0; look < trial.looks.size(); ++look) {
        LookData& data = trial.looks[look].data;
        if (trial.looks[look].locked) {
            data = dataOnRecord(trial.looks[look]);
            trial.looks[look].conduct = conductOnRecord(trial.looks[look]);
        }
        std::erase_if(data, [&](const auto& entry) {
            return std::ranges::count(trial.endpoints, entry.first, &Endpoint::name) == 0;
        });
    }
}

std::vector<const Decision*> decisionsOf(const Look& look) {
    std::vector<const Decision*> all;
    all.reserve(look.earlierDecisions.size() + 1);
    for (const Decision& decision : look.earlierDecisions)
        all.push_back(&decision);
    if (look.decision)
        all.push_back(&*look.decision);
    return all;
}

bool isDecisionSetAside(const Look& look) {
    return !look.decision && !look.earlierDecisions.empty();
}

std::optional<std::size_t> stoppedBefore(const Trial& trial, std::size_t look) {
    return decidedBefore(trial, look, Resolution::Stop);
}

std::optional<std::size_t> enrolmentEndedBefore(const Trial& trial, std::size_t look) {
    return decidedBefore(trial, look, Resolution::StopEnrolment);
}

} // namespace midcourse
