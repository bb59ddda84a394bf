#pragma once

#include "core/model/model.h"
#include "core/report/section.h"

namespace midcourse {

/// The endpoint's imported data at `look` beside those of the look before: new patients, longer follow-up and revised
/// records, with how far each moved the result. Nothing unless both keep their patients' rows.
std::optional<Section> cutChangesSection(const Model& model, std::size_t look);

/// A sentence for each endpoint whose imported data at `look` lack events, or measurements, that the look before had,
/// or the last locked one.
std::vector<std::string> vanishedResults(const Trial& trial, std::size_t look);

} // namespace midcourse
