#pragma once

#include "core/report/conduct/safety.h"
#include "core/report/section.h"

// Tables of adverse events. Each has one row for each of the lines.
namespace midcourse {

/// Patients, with each arm's difference from the control drawn in the row.
Section eventsSection(const Safety& safety, const std::vector<EventLine>& lines);
Section eventRatesSection(const Safety& safety, const std::vector<EventLine>& lines);
Section severitySection(const Safety& safety, const std::vector<EventLine>& lines);
/// How the signals were found, and how often they are false.
std::vector<std::string> signalNotes(const Safety& safety, const std::optional<FalseAlarms>& alarms);

/// The lines whose counts differ from those of the look before, whose title is `earlier`. With `most`, only so many of
/// the terms that changed most.
Section newEventsSection(const Safety& now, const Safety& before, const std::string& earlier, const EventView& view,
                         std::optional<std::size_t> most = {});

} // namespace midcourse
