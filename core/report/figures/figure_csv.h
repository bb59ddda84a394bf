#pragma once

#include "core/report/section.h"

namespace midcourse {

/// What the figure draws, a row for each point, cell or text, in the units shown.
std::string figureCsv(const Figure& figure);

} // namespace midcourse
