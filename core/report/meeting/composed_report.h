#pragma once

#include "core/report/meeting/report.h"

namespace midcourse {

class ConductStudy;

/// The closed or the design report, without its cover.
Report composedReport(const Trial& trial, const ReportOptions& options);
/// The parts that the closed report has with its arms named or coded. None for another part.
std::vector<Section> conductPart(const ConductStudy& study, std::string_view id);
/// "Interim 1 · 2 March 2026 · locked on 9 March 2026"
std::string lookStanding(const Trial& trial, std::optional<std::size_t> look, LookView view);

} // namespace midcourse
