#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace midcourse {

struct Beta {
    double a = 1;
    double b = 1;

    /// With a zero shape, a Beta stands for its limit: all mass at 0 (a = 0) or at 1 (b = 0).
    bool proper() const { return a > 0 && b > 0; }
    double mean() const { return a / (a + b); }
    double variance() const { return mean() * (b / (a + b)) / (a + b + 1); }
    bool operator==(const Beta&) const = default;
};

struct Normal {
    double mean = 0;
    double sd = 1;
    bool operator==(const Normal&) const = default;
};

template <class Shape>
struct Weighted {
    double weight = 1;
    Shape shape;
    bool operator==(const Weighted&) const = default;
};

/// Weights stand as they were entered; `normalised` makes them sum to 1.
template <class Shape>
using Mixture = std::vector<Weighted<Shape>>;
using BetaMixture = Mixture<Beta>;
using NormalMixture = Mixture<Normal>;

template <class Shape>
Mixture<Shape> normalised(Mixture<Shape> mixture) {
    double total = 0;
    for (const auto& part : mixture)
        total += part.weight;
    for (auto& part : mixture)
        part.weight /= total;
    return mixture;
}

/// Empty for a single part, as `Distribution::weights` has it.
template <class Shape>
std::vector<double> partWeights(const Mixture<Shape>& parts) {
    std::vector<double> weights;
    for (std::size_t i = 0; parts.size() > 1 && i < parts.size(); ++i)
        weights.push_back(parts[i].weight);
    return weights;
}

/// Turns log weights into weights that sum to 1, without underflow.
template <class Shape>
Mixture<Shape> fromLogWeights(Mixture<Shape> mixture) {
    const double greatest = std::ranges::max(mixture, {}, &Weighted<Shape>::weight).weight;
    for (auto& part : mixture)
        part.weight = std::exp(part.weight - greatest);
    return normalised(std::move(mixture));
}

} // namespace midcourse
