#pragma once

#include "core/trial/days.h"
#include "core/trial/trial.h"

#include <functional>

namespace midcourse {

/// Counts that mean the same for every type read from a table, per arm. For `survival`, every patient is analysed, and
/// those pending or lost are the ones without an event.
struct Headcount {
    Headcount(const Data& data, std::size_t arms);

    Size analysed;
    Size events;
    Size pending;
    Size lost;
    Size entered;
};

/// The record of imported data, or null if there is none, or if it or the data have been edited so that they disagree.
const ImportRecord* recordOf(const Endpoint& endpoint, const Data& data, std::size_t arms);

// These need data for which `recordOf` gives a record.

/// In increasing order; empty if they are not known.
std::vector<Day> entryDays(const Data& data);
/// The day of each event of `survival` data, in increasing order.
std::vector<Day> eventDays(const Data& data);
/// The cut-off of dated `survival` data, or else the last day of any patient's follow-up.
Day endOfFollowUp(const Data& data);
/// Visits the data as they stood after each outcome, or for `survival` after each day with an event; at most `steps`
/// times, evenly spread. The last visit is to the data themselves.
void replay(const Endpoint& endpoint, const Data& data, std::size_t steps,
            const std::function<void(Day, const Data&)>& visit);

} // namespace midcourse
