#pragma once

#include "core/report/design_tables.h"

// What stopping early does to the estimate and its interval.
namespace midcourse {

/// The performances must have their accuracy, for intervals of this probability.
Section accuracyTable(const DesignFigures& figures, double level);
std::optional<Section> accuracySection(const Study& study);
std::optional<Section> coverageSection(const Study& study);
std::optional<Section> biasSection(const Study& study);

} // namespace midcourse
