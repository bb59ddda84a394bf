#pragma once

#include "core/decision/results.h"
#include "core/report/section.h"

// Sections about the whole trial, and not one endpoint.
namespace midcourse {

/// A row for each endpoint.
Section summarySection(const Results& results);
Section patientsSection(const Results& results);
/// Nothing at the first look.
std::optional<Section> changeSection(const Results& results);
/// What the committee saw and decided at each look; nothing until a look is locked or decided.
std::optional<Section> meetingsSection(const Trial& trial);
/// Amendments and corrections; nothing if there are none.
std::optional<Section> revisionsSection(const Trial& trial);

/// The data, the estimate, and the aim's probability now and at the end, as the cells of a row.
std::vector<Cell> keyFigures(const EndpointResults& results);
std::string decisionText(const Decision& decision);

} // namespace midcourse
