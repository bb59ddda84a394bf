#pragma once

#include "core/outcomes/shared/regression/likelihood.h"

namespace midcourse::regression {

/// Where this function of the parameters is zero. It is positive above.
using Surface = std::function<Expansion(const Vector&)>;

/// The posterior on either side of a surface, from the heights and curvatures at its `peak` and at its highest point on
/// the surface. The weight is the log of Laplace's approximation to the evidence for the prior, less a constant. Absent
/// if that point cannot be found.
std::optional<Weighted<Tails>> tailsBySaddlepoint(const Likelihood& likelihood, Normal prior, const Vector& peak,
                                                  const Surface& surface);

} // namespace midcourse::regression
