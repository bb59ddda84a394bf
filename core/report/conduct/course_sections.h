#pragma once

#include "core/conduct/conduct.h"
#include "core/report/section.h"

// What has become of the patients, and how well that is known. `order` is that of the conduct's coded arms, or empty.
namespace midcourse {

std::optional<Section> baselineByArmSection(const Conduct& conduct);
/// The CONSORT diagram.
Section flowSection(const Trial& trial, const Conduct& conduct, const ArmOrder& order);
/// Nothing unless the dates of leaving are mapped.
std::optional<Section> dispositionSection(const Conduct& conduct);
/// Nothing without dates of entry.
std::optional<Section> followUpSection(const Conduct& conduct);
Section currencySection(const Trial& trial, const Conduct& conduct, const ArmOrder& order);
/// What became of the rows of adverse events. The conduct must have them.
std::string eventRowsSentence(const Conduct& conduct);

} // namespace midcourse
