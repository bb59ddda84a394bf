#include "core/numerics/vector_loops.h"

#include "core/numerics/wide.h"

#include <array>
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

} // namespace midcourse
