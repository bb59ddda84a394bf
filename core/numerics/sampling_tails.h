#pragma once

#include "core/numerics/probability.h"
#include "core/numerics/range.h"

// Student's t and the gamma distribution, from Boost.Math.
namespace midcourse {

Tails studentTails(double t, double df);
double studentDensity(double t, double df);
double studentQuantile(double p, double df);

/// Of a gamma distribution with rate 1.
Tails gammaTails(double x, double shape);
double gammaDensity(double x, double shape);

} // namespace midcourse
