#pragma once

#include "core/numerics/roots.h"

#include <array>
#include <span>

namespace midcourse {

struct QuadratureNode {
    double position;
    double weight;
};
/// The 20-point Gauss–Legendre rule on [0, 1], in increasing order.
std::span<const QuadratureNode> gaussRule();

template <class Function>
double gaussIntegral(const Function& f, Range range) {
    double sum = 0;
    for (const auto& node : gaussRule())
        sum += node.weight * f(range.low + node.position * range.width());
    return sum * range.width();
}

struct KronrodNode {
    double position;
    double weight;
    double check; ///< the weight in the embedded Gauss rule, which is 0 at every other node
};

inline constexpr std::size_t kronrodSize = 21;
/// The 21-point Gauss–Kronrod rule on [0, 1].
const std::array<KronrodNode, kronrodSize>& kronrodRule();

/// A sum of integrals, each halved until the Kronrod rule agrees with its Gauss rule, as in QUADPACK's QAG. On a smooth
/// integrand the error is far below the tolerance. It can miss a spike, so each range must fit its integrand.
///
/// Boost's gauss_kronrod has only a relative tolerance, and cannot sample a panel at once: nested integrals need both.
struct AdaptiveIntegral {
    double floor; ///< the tolerance is relative to the sum, or to this if it is larger
    double tolerance;
    int mostHalvings = 10;
    /// The last panel beside a corner may miss the tolerance. Past this error, or with a NaN, NoResult is thrown.
    double intolerable = 1e-2;
    double total = 0;

    double scale() const { return std::max(floor, std::abs(total)); }

    template <class Integrand>
    void add(Range range, const Integrand& integrand) {
        if (range.width() <= 0)
            return;
        addSampled(range, [&](Range panel) {
            std::array<double, kronrodSize> values{};
            for (std::size_t i = 0; i < kronrodSize; ++i)
                values[i] = integrand(panel.low + panel.width() * kronrodRule()[i].position);
            return values;
        });
    }

    /// `sample(panel)` gives the integrand at the rule's nodes on a part of `range`.
    template <class Sample>
    void addSampled(Range range, const Sample& sample, int halvings = 0) {
        const std::array<double, kronrodSize> values = sample(range);
        const auto& rule = kronrodRule();
        double sum = 0;
        double check = 0;
        for (std::size_t i = 0; i < kronrodSize; ++i) {
            sum += range.width() * rule[i].weight * values[i];
            check += range.width() * rule[i].check * values[i];
        }
        const double error = std::abs(sum - check);
        if (halvings < mostHalvings && error > tolerance * std::max(scale(), std::abs(sum))) {
            const double middle = (range.low + range.high) / 2;
            addSampled({range.low, middle}, sample, halvings + 1);
            addSampled({middle, range.high}, sample, halvings + 1);
            return;
        }
        if (!(error <= std::max(tolerance, intolerable) * std::max({1.0, scale(), std::abs(sum)})))
            throwNoConvergence();
        total += sum;
    }
};

} // namespace midcourse
