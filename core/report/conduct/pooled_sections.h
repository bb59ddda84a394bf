#pragma once

#include "core/conduct/baseline.h"
#include "core/conduct/enrolment.h"
#include "core/report/section.h"

// These are made from values that know nothing of outcomes, and of arms only what the caller adds.
namespace midcourse {

/// Over time, against the plan. Nothing without dates of entry.
std::optional<Section> enrolmentSection(const Enrolment& enrolment);
/// With a conduct, it has a column for each arm. Nothing unless sites are mapped.
std::optional<Section> sitesSection(const Enrolment& enrolment, const Conduct* byArm = nullptr);
/// A column for each group of patients. Nothing if there are no baseline values.
std::optional<Section> baselineSection(const std::vector<std::pair<std::string, Baseline>>& groups);

} // namespace midcourse
