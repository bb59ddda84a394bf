#pragma once

#include "core/model/row_form.h"
#include "core/trial/days.h"

#include <functional>

// The patients that a look keeps, and their dates.
namespace midcourse {

/// Counts per arm that mean the same for every type read from a table. For a time to an event every patient is
/// analysed, and those pending or lost are the ones without the event.
struct Headcount {
    Headcount(const Data& data, std::size_t arms);

    PerArm<int> analysed;
    PerArm<int> events;
    PerArm<int> pending;
    PerArm<int> lost;
    PerArm<int> entered;
};

/// The record of imported data, or null if there is none, or if it or the data have been edited so that they disagree.
const ImportRecord* recordOf(const Trial& trial, const Endpoint& endpoint, const Data& data);

/// Adds a patient of an outcome that is no time.
void keepResult(const Patient& patient, KeptRows& rows);

/// Whether both are of the same files and the same cut-off.
bool isSameCut(const ImportRecord& one, const ImportRecord& other);

// These need data for which `recordOf` gives a record.

/// In the order of the record's lists. Release 0.1.0 kept them only for a time to an event.
std::vector<Patient> keptPatients(const Data& data);
/// In increasing order; empty if they are not known.
std::vector<Day> entryDays(const Data& data);
/// For each patient, the day on which their result came to count or their follow-up stops. Empty if those are not
/// known; without meaning for a patient who has neither.
std::vector<Day> lastDays(const Data& data);
/// The day of each event of a time to an event, in increasing order.
std::vector<Day> eventDays(const Data& data);
/// The cut-off, or else the last of `lastDays`, which must not be empty.
Day endOfFollowUp(const Data& data);
/// Visits the data as they stood after each outcome, or for a time to an event after each day with one; at most `steps`
/// times, evenly spread. The last visit has all the results.
void replay(const Trial& trial, const Endpoint& endpoint, const Data& data, std::size_t steps,
            const std::function<void(Day, const Data&)>& visit);

} // namespace midcourse
