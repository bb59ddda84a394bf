#include "core/numerics/special.h"

#include "core/numerics/square.h"

#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/owens_t.hpp>
#include <boost/math/special_functions/trigamma.hpp>

#include <numbers>

namespace midcourse {
namespace {

using FastPolicy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

/// From here on, the first term that the series below leaves out is under 1e-16.
constexpr double stirlingFrom = 12;

/// log Γ(x) less Stirling's leading terms, for x of at least `stirlingFrom`: the sum of B(2k) / (2k (2k − 1) x^(2k −
/// 1)), DLMF 5.11.1.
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

// By Owen's T function (Owen, 1956, equation 2.1).
double bothBelow(double first, double second, double correlation) {
    if (correlation >= 1 || std::min(first, second) <= 0 || std::max(first, second) >= 1)
        return std::min(first, second);
    if (correlation <= -1)
        return std::max(first + second - 1, 0.0);
    // The formula divides by each quantile, and is continuous at 0.
    const auto quantile = [](double p) { return p == 0.5 ? 1e-150 : normalQuantile(p); };
    const double h = quantile(first);
    const double k = quantile(second);
    const auto wedge = [&](double own, double other) {
        return boost::math::owens_t(own, (other / own - correlation) / std::sqrt(1 - square(correlation)));
    };
    return (first + second) / 2 - wedge(h, k) - wedge(k, h) - ((h < 0) != (k < 0) ? 0.5 : 0);
}

double normalQuantile(double p) {
    if (p <= 0 || p >= 1)
        return p <= 0 ? -infinity : infinity;
    return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * p, FastPolicy());
}

double normalScoreAbove(Tails tails) {
    tails = shortOfCertain(tails);
    return tails.above < tails.below ? normalQuantile(tails.above) : -normalQuantile(tails.below);
}

} // namespace midcourse
