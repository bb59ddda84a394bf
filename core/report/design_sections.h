#pragma once

#include "core/report/design_tables.h"

namespace midcourse {

std::optional<Section> scenariosSection(const Study& study);
std::optional<Section> fixedDesignSection(const Study& study);
std::optional<Section> powerSection(const Study& study);
std::optional<Section> expectedSizeSection(const Study& study);
std::optional<Section> assuranceSection(const Study& study);
std::optional<Section> worstErrorSection(const Study& study);
std::optional<Section> stoppingSection(const Study& study);
std::optional<Section> sizeDistributionSection(const Study& study);
std::optional<Section> stoppingTableSection(const Study& study);

} // namespace midcourse
