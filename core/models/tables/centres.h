#pragma once

#include "core/models/model.h"

namespace midcourse {

/// The most centres, or earlier studies, that one hierarchical model takes.
inline constexpr int mostGroups = 200;

/// Checks the key `centres` of any type's data; `check` stands at those data. Data without centres pass.
void checkCentres(const Model& model, const Data& data, const Checker& check);

} // namespace midcourse
