#pragma once

#include "core/report/meeting/report.h"

namespace midcourse {

/// The closed report with the arms as the letters of the options, without its cover. The trial must have a look.
Report codedReport(const Trial& trial, const ReportOptions& options);
Report keyReport(const Trial& trial, const ArmOrder& letters);

} // namespace midcourse
