#pragma once

#include <span>

// Inner loops that use the widest vectors which the processor has.
namespace midcourse {

double dot(const double* left, const double* right, int count);
double dot(const double* left, const float* right, int count);
void addWeighted(double* sums, double weight, const double* values, int count);
void multiplyBy(double* products, const double* factors, int count);
/// exp of each value below 700, to 1e-13, and 0 from −709 down.
void exponentiate(std::span<double> values);

} // namespace midcourse
