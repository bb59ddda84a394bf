#pragma once

#include "ui/forms/prior_entry.h"

namespace midcourse {

/// The ways to enter the prior of a table or a diagnosis, and for every type that can borrow, earlier studies.
std::vector<PriorEntry> tablePriorEntries(const PriorContext& context);

} // namespace midcourse
