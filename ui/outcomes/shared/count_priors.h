#pragma once

#include "ui/forms/prior_entry.h"

namespace midcourse {

std::vector<PriorEntry> countPriorEntries(const PriorContext& context);

} // namespace midcourse
