#pragma once

#include "core/numerics/mixture.h"
#include "core/numerics/quadrature.h"

// The trapezoid rule on the whole line. For a smooth integrand that fades, its error falls exponentially with the step:
// on a normal density it is 2 exp(−2π² / h²), where the step is h standard deviations (Trefethen and Weideman, "The
// exponentially convergent trapezoidal rule", SIAM Review 2014).
namespace midcourse {

/// Visits the nodes 0, 1, ... and then −1, −2, ..., each way until `visit` gives false.
template <class Visit>
void visitNodesOutwards(const Visit& visit) {
    constexpr int mostNodes = 1'000'000;
    for (const int direction : {1, -1})
        for (int i = direction > 0 ? 0 : -1; visit(i); i += direction)
            if (std::abs(i) == mostNodes)
                throwNoConvergence();
}

/// Nodes for a mean under the standard normal distribution, out to `reach`.
std::vector<QuadratureNode> normalTrapezoid(double step, double reach);

/// Nodes for a mean under a Gamma distribution whose mean is 1, `step` apart in their logarithm. Each weight is a
/// logarithm, less that of the node at 1. They run outwards while `wanted(value, logWeight)`.
Mixture<double> gammaTrapezoid(double shape, double step, const std::function<bool(double, double)>& wanted);

} // namespace midcourse
