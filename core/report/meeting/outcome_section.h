#pragma once

#include "core/arms/trial_results.h"
#include "core/report/section.h"

namespace midcourse {

/// What happened to the patients, arm by arm and with no model: a title that states it, and a figure or else a table.
/// The data must be of the model's arms, and not empty.
Section outcomeSection(const Model& model, const Data& data);
/// The same for an endpoint's latest data, if there are such.
std::optional<Section> outcomeSection(const TrialResults& results, std::size_t endpoint);
/// Whether the data are each arm's own, and not a comparison that was made elsewhere.
bool hasDataByArm(const Model& model, const Data& data);

} // namespace midcourse
