#include "core/numerics/vector_loops.h"

#include "core/numerics/wide.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numbers>
#include <numeric>

namespace midcourse {
namespace {

template <class Number>
MIDCOURSE_WIDE double sumOfProducts(const double* left, const Number* right, int count) {
    std::array<double, 8> sums{};
    int i = 0;
    for (; i + 8 <= count; i += 8)
        for (int lane = 0; lane < 8; ++lane)
            sums[lane] += left[i + lane] * right[i + lane];
    for (; i < count; ++i)
        sums[0] += left[i] * right[i];
    return std::reduce(sums.begin(), sums.end());
}

} // namespace

double dot(const double* left, const double* right, int count) {
    return sumOfProducts(left, right, count);
}

double dot(const double* left, const float* right, int count) {
    return sumOfProducts(left, right, count);
}

MIDCOURSE_WIDE void addWeighted(double* sums, double weight, const double* values, int count) {
    for (int i = 0; i < count; ++i)
        sums[i] += weight * values[i];
}

MIDCOURSE_WIDE void multiplyBy(double* products, const double* factors, int count) {
    for (int i = 0; i < count; ++i)
        products[i] *= factors[i];
}

MIDCOURSE_WIDE void exponentiate(std::span<double> values) {
    constexpr double rounder = 0x1.8p52 + 1023; // adding it leaves a biased exponent in the low bits
    for (double& value : values)
        value = std::max(value, -709.0);
    for (double& value : values) {
        const double shifted = value * std::numbers::log2e + rounder;
        const double r = value - (shifted - rounder) * std::numbers::ln2;
        const double r2 = r * r;
        const double r4 = r2 * r2;
        const double series = 1 + r + r2 * (1. / 2 + r * (1. / 6)) +
                              r4 * (1. / 24 + r * (1. / 120) + r2 * (1. / 720 + r * (1. / 5040)) +
                                    r4 * (1. / 40320 + r * (1. / 362880) + r2 * (1. / 3628800 + r * (1. / 39916800))));
        value = series * std::bit_cast<double>(std::bit_cast<std::uint64_t>(shifted) << 52);
    }
}

} // namespace midcourse
