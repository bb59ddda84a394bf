#pragma once

#include "core/numerics/no_result.h"
#include "core/numerics/probability.h"
#include "core/numerics/quadrature.h"
#include "core/numerics/range.h"
#include "core/numerics/square.h"

// Special functions, kept behind one header because those of Boost.Math are slow to compile.
namespace midcourse {

double logBeta(double a, double b);
double logChoose(int n, int k);
double digamma(double x);
double trigamma(double x);

Tails normalTails(double z);
double normalDensity(double z);
double normalQuantile(double p);
/// The chance that two correlated normals both fall below their quantiles at these probabilities.
double bothBelow(double first, double second, double correlation);
/// The normal score of the upper tail: nearly straight in an estimate, and so quick to solve for.
double normalScoreAbove(Tails tails);

} // namespace midcourse
