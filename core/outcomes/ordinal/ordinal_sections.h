#pragma once

#include "core/report/catalogue.h"

#include <nlohmann/json_fwd.hpp>

namespace midcourse {

std::optional<Section> levelsSection(const Study& study);
std::optional<Section> levelCountsSection(const Study& study);
std::optional<Section> splitsSection(const Study& study);
void addLevelResults(const Model& model, const Data& data, double level, nlohmann::ordered_json& json);

} // namespace midcourse
