#pragma once

#include "core/numerics/no_result.h"
#include "core/numerics/probability.h"
#include "core/numerics/range.h"
#include "core/numerics/square.h"

#include <functional>
#include <span>

// The project's door to Boost.Math, whose headers are slow to compile.
namespace midcourse {

double logBeta(double a, double b);
double logChoose(int n, int k);
double digamma(double x);
double trigamma(double x);

Tails normalTails(double z);
double normalDensity(double z);
double normalQuantile(double p);

/// The root of `f` in `bracket`, whose ends must not have the same sign.
double findRoot(const std::function<double(double)>& f, Range bracket, double tolerance = 1e-13);
/// Where `f` is greatest in `bracket`, to about eight digits.
double findPeak(const std::function<double(double)>& f, Range bracket);

struct QuadratureNode {
    double position;
    double weight;
};
/// The 20-point Gauss–Legendre rule on [0, 1], in increasing order.
std::span<const QuadratureNode> gaussRule();

} // namespace midcourse
