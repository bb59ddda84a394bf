#pragma once

#include "core/report/section.h"

namespace midcourse {

/// Cuts away what lies beyond the axes' ranges. The painter would draw it at the plot's edge, as if it lay there.
void cropToAxes(Figure& figure);

} // namespace midcourse
