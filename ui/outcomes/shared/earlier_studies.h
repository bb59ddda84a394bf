#pragma once

#include "core/outcomes/shared/hierarchy/borrowing.h"
#include "ui/forms/prior_entry.h"

namespace midcourse {

/// Makes the endpoint's prior from what was borrowed. It runs off the window's thread.
using Adoption = std::function<Prior(const BorrowedPrior&, const std::string& note)>;
/// Adds the choice of where the borrowed prior goes, if there is one, and returns its reader.
using AddDestination = std::function<std::function<Adoption()>(QFormLayout&)>;

/// A prior borrowed from earlier studies' rates, or else from their estimates of the measure.
PriorEntry earlierStudiesEntry(const PriorContext& context, bool rates, const AddDestination& addDestination);

} // namespace midcourse
