#include "core/numerics/quadrature.h"

#include <boost/math/quadrature/gauss_kronrod.hpp>

namespace midcourse {

std::span<const QuadratureNode> gaussRule() {
    constexpr std::size_t half = 10;
    static const auto nodes = [] {
        using Rule = boost::math::quadrature::gauss<double, 2 * half>;
        std::array<QuadratureNode, 2 * half> all{};
        for (std::size_t i = 0; i < half; ++i) {
            all[half + i] = {(1 + Rule::abscissa()[i]) / 2, Rule::weights()[i] / 2};
            all[half - 1 - i] = {(1 - Rule::abscissa()[i]) / 2, Rule::weights()[i] / 2};
        }
        return all;
    }();
    return nodes;
}

const std::array<KronrodNode, kronrodSize>& kronrodRule() {
    static const auto nodes = [] {
        constexpr std::size_t half = kronrodSize / 2;
        using Fine = boost::math::quadrature::gauss_kronrod<double, kronrodSize>;
        using Coarse = boost::math::quadrature::gauss<double, half>;
        std::array<KronrodNode, kronrodSize> all{};
        for (std::size_t i = 0; i <= half; ++i) {
            const double check = i % 2 == 1 ? Coarse::weights()[i / 2] / 2 : 0;
            all[half + i] = {(1 + Fine::abscissa()[i]) / 2, Fine::weights()[i] / 2, check};
            all[half - i] = {(1 - Fine::abscissa()[i]) / 2, Fine::weights()[i] / 2, check};
        }
        return all;
    }();
    return nodes;
}

} // namespace midcourse
