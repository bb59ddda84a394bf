#pragma once

#include "core/numerics/line_density.h"

namespace midcourse {

/// The mixture of so many parts that is nearest, in Kullback–Leibler divergence, to a density on the line. For Betas
/// that line is the logit.
template <class Shape>
Mixture<Shape> fittedMixture(const LineDensity& target, int parts);

/// The greatest difference between the lower tails of the target and of a mixture whose weights sum to 1.
template <class Shape>
double greatestGap(const LineDensity& target, const Mixture<Shape>& mixture);

} // namespace midcourse
