#pragma once

#include "core/trial/trial.h"

// A trial as its record has it, now and at each lock.
namespace midcourse {

Plan planOf(const Trial& trial);
/// Endpoints keep their sources, which are no part of a plan.
void adoptPlan(Trial& trial, const Plan& plan);

/// Looks are locked in order, so these are the first ones.
std::size_t lockedLooks(const Trial& trial);
/// Such an endpoint keeps its name, under which the locks hold its data.
bool hasLockedData(const Trial& trial, std::size_t endpoint);
/// The trial must have a locked look.
const Plan& planOnRecord(const Trial& trial);
/// The look must be locked. With `locks`, only corrections made while at most so many looks were locked count.
const LookData& dataOnRecord(const Look& look, int locks = std::numeric_limits<int>::max());
/// The trial that the committee saw at a locked look.
Trial asLocked(const Trial& trial, std::size_t look);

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

/// The look before `look` at which the committee decided to stop, if it did.
std::optional<std::size_t> stoppedBefore(const Trial& trial, std::size_t look);

} // namespace midcourse
