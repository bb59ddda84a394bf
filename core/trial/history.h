#pragma once

#include "core/trial/trial.h"

// A trial as its record has it, now and at each lock.
namespace midcourse {

Plan planOf(const Trial& trial);
/// Sources keep how their files are spelled, which is no part of a plan.
void adoptPlan(Trial& trial, const Plan& plan);

/// How many looks there are up to the last locked one. Any of them that has no lock has had it removed by hand.
std::size_t lockedLooks(const Trial& trial);
/// Such an endpoint keeps its name, under which the locks hold its data.
bool hasLockedData(const Trial& trial, std::size_t endpoint);
/// The trial must have a locked look.
const Plan& planOnRecord(const Trial& trial);
/// The look must be locked. With `locks`, only corrections made while at most so many looks were locked count.
const LookData& dataOnRecord(const Look& look, int locks = std::numeric_limits<int>::max());
/// Whether a locked look's subjects or adverse events differ from those on record.
bool isConductCorrected(const Look& look);
/// The trial that the committee saw at a locked look, with the entries made until then and no journal.
Trial asLocked(const Trial& trial, std::size_t look);

/// How today's trial differs, up to a look, from the one that was locked there. Nothing does if it is not locked.
struct ChangesSinceLock {
    bool data = false;
    bool plan = false;
    bool stop = false; ///< whether the committee has stopped the trial at an earlier look

    bool any() const { return data || plan || stop; }
};
ChangesSinceLock changesSinceLock(const Trial& trial, std::size_t look);

/// What differs from the record, and so needs an amendment or a correction.
struct Unrecorded {
    bool plan = false;
    std::vector<std::size_t> looks;

    bool any() const { return plan || !looks.empty(); }
};
Unrecorded unrecorded(const Trial& trial);
/// Throws a Refusal if anything does.
void requireRecorded(const Trial& trial);
void revertToRecord(Trial& trial);

/// Oldest first, so that the last is the one in force.
std::vector<const Decision*> decisionsOf(const Look& look);
/// Only an edit by hand leaves earlier decisions with none in force.
bool isDecisionSetAside(const Look& look);
/// The look before `look` at which the committee decided to stop, if it did.
std::optional<std::size_t> stoppedBefore(const Trial& trial, std::size_t look);
/// Likewise that at which it decided to enrol nobody more, and to await the final analysis.
std::optional<std::size_t> enrolmentEndedBefore(const Trial& trial, std::size_t look);

} // namespace midcourse
