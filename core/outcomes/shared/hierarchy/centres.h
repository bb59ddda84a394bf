#pragma once

#include "core/model/model.h"

namespace midcourse {

/// The most centres, or earlier studies, that one hierarchical model takes.
inline constexpr int mostGroups = 200;
/// The scales allowed for the half-normal prior on the spread of logits.
inline constexpr Range logitHeterogeneities{0.05, 5};

void checkHeterogeneity(double scale, Range allowed, const Checker& check);
/// Checks the key `centres` of any type's data; `check` stands at those data. Data without centres pass.
void checkCentres(const Model& model, const Data& data, const Checker& check);

} // namespace midcourse
