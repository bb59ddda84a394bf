#pragma once

#include "ui/forms/prior_entry.h"

namespace midcourse {

std::vector<PriorEntry> binaryPriorEntries(const PriorContext& context);

} // namespace midcourse
