#pragma once

#include "core/numerics/mixture.h"
#include "core/numerics/special.h"

// Gauss rules: a few weighted points that share a distribution's first 2 size - 1 moments.
namespace midcourse {

using WeightedPoints = std::vector<QuadratureNode>;

/// One point for a Beta with a zero shape.
WeightedPoints matchedRule(Beta beta, int size);
/// The weights must sum to 1. There are fewer points if the cloud has fewer distinct ones.
WeightedPoints matchedRule(const WeightedPoints& cloud, int size);

} // namespace midcourse
