#pragma once

#include "core/conduct/conduct.h"
#include "core/report/section.h"

// A row for each death or serious event, latest first. What `before` lacks is marked as new. With `most`, a longer
// list is cut there, and says so.
namespace midcourse {

/// Nothing unless reasons for leaving, or fatal events, are mapped.
std::optional<Section> deathsSection(const Conduct& conduct, const Conduct* before, std::optional<std::size_t> most);
/// Nothing unless there are some.
std::optional<Section> seriousListSection(const Conduct& conduct, const Conduct* before,
                                          std::optional<std::size_t> most);
/// The patients who have died, each with the day if it is known. Absent where the tables cannot tell.
std::optional<std::map<std::size_t, int>> deathsIn(const Conduct& conduct);

} // namespace midcourse
