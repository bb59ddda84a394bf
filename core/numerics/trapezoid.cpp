#include "core/numerics/trapezoid.h"

#include "core/numerics/special.h"

namespace midcourse {

std::vector<QuadratureNode> normalTrapezoid(double step, double reach) {
    const int last = static_cast<int>(std::lround(reach / step));
    std::vector<QuadratureNode> nodes;
    nodes.reserve(2 * last + 1);
    for (int i = -last; i <= last; ++i)
        nodes.push_back({i * step, step * normalDensity(i * step)});
    return nodes;
}

Mixture<double> gammaTrapezoid(double shape, double step, const std::function<bool(double, double)>& wanted) {
    Mixture<double> nodes;
    visitNodesOutwards([&](int i) {
        const double value = std::exp(i * step);
        const double logWeight = shape * (i * step - value + 1);
        if (!wanted(value, logWeight))
            return false;
        nodes.push_back({logWeight, value});
        return true;
    });
    return nodes;
}

} // namespace midcourse
