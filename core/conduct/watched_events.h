#pragma once

#include "core/trial/trial.h"

// Endpoints that count the patients with an adverse event.
namespace midcourse {

/// Gives each such endpoint its data at a look that has its subjects. Says which of them find no such event.
std::vector<std::string> countWatchedEvents(Trial& trial, std::size_t look);

/// Adds one, with a harm rule, and its data at the looks that are not locked. The trial must be valid, and its last
/// subjects must have adverse events.
void watchEvent(Trial& trial, const EventChoice& choice, const std::string& name);

} // namespace midcourse
