#include "core/numerics/special.h"

#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/trigamma.hpp>
#include <boost/math/tools/minima.hpp>
#include <boost/math/tools/toms748_solve.hpp>

#include <array>
#include <numbers>

namespace midcourse {
namespace {

using FastPolicy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

constexpr double stirlingFrom = 12;

/// log Γ(x) less Stirling's leading terms, for x of at least `stirlingFrom`.
double stirlingRemainder(double x) {
    const double r = 1 / (x * x);
    return (1. / 12 - r * (1. / 360 - r * (1. / 1260 - r * (1. / 1680 - r * (1. / 1188 - r * 691. / 360360))))) / x;
}

} // namespace

// Three log-gammas of 100,000 would cancel to leave ten digits; here the large terms cancel on paper.
double logBeta(double a, double b) {
    double raised = 1;
    for (; a < stirlingFrom; a += 1)
        raised *= (a + b) / a;
    for (; b < stirlingFrom; b += 1)
        raised *= (a + b) / b;
    const double small = std::min(a, b);
    const double large = std::max(a, b);
    const double sum = a + b;
    return (small - 0.5) * std::log(small / sum) + large * std::log1p(-small / sum) +
           std::log(raised * std::sqrt(2 * std::numbers::pi / large)) + stirlingRemainder(a) + stirlingRemainder(b) -
           stirlingRemainder(sum);
}

double logChoose(int n, int k) {
    return k == 0 || k == n ? 0 : -std::log(n + 1.0) - logBeta(k + 1, n - k + 1);
}

double digamma(double x) {
    return boost::math::digamma(x, FastPolicy());
}

double trigamma(double x) {
    return boost::math::trigamma(x, FastPolicy());
}

Tails normalTails(double z) {
    const double smaller = std::erfc(std::abs(z) / std::numbers::sqrt2) / 2;
    return z < 0 ? Tails{smaller, 1 - smaller} : Tails{1 - smaller, smaller};
}

double normalDensity(double z) {
    return std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
}

double normalQuantile(double p) {
    if (p <= 0 || p >= 1)
        return p <= 0 ? -infinity : infinity;
    return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * p, FastPolicy());
}

double findRoot(const std::function<double(double)>& f, Range bracket, double tolerance) {
    const double atLow = f(bracket.low);
    const double atHigh = f(bracket.high);
    // Rounding can move a root that lies on an end to just outside it.
    if (!(bracket.low < bracket.high) || (atLow < 0) == (atHigh < 0))
        return std::abs(atLow) <= std::abs(atHigh) ? bracket.low : bracket.high;
    std::uintmax_t steps = 200;
    const auto close = [=](double a, double b) { return std::abs(a - b) <= tolerance * std::max(1.0, std::abs(a)); };
    const auto [low, high] =
        boost::math::tools::toms748_solve(f, bracket.low, bracket.high, atLow, atHigh, close, steps);
    return (low + high) / 2;
}

double findPeak(const std::function<double(double)>& f, Range bracket) {
    std::uintmax_t steps = 100;
    const auto depth = [&](double t) { return -f(bracket.low + t * bracket.width()); };
    return bracket.low + bracket.width() * boost::math::tools::brent_find_minima(depth, 0.0, 1.0, 24, steps).first;
}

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

} // namespace midcourse
