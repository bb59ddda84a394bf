#pragma once

#include "core/arms/trial_results.h"
#include "core/report/meeting/record_sections.h"

// Sections about the whole trial, and not one endpoint.
namespace midcourse {

/// A look's name in quotes, and its date.
std::string datedLook(const Trial& trial, std::size_t look);
/// A column for each arm.
Section patientsSection(const TrialResults& results);
/// One for each endpoint, and none at the first look. The first says whether the advice has changed.
std::vector<Section> changeSections(const TrialResults& results);
/// "“Interim 1” (2 March 2026)" where the endpoint has no data at this look, so that those stand. Otherwise empty.
std::string carriedFrom(const EndpointResults& results);
/// A sentence that says so, or nothing.
std::string carriedSentence(const EndpointResults& results);

} // namespace midcourse
