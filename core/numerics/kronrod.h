#pragma once

#include "core/numerics/range.h"

#include <array>

namespace midcourse {

struct KronrodNode {
    double position;
    double weight;
    double check; ///< the weight in the embedded Gauss rule, which is 0 at every other node
};

inline constexpr std::size_t kronrodSize = 21;
/// The 21-point Gauss–Kronrod rule on [0, 1].
const std::array<KronrodNode, kronrodSize>& kronrodRule();

/// An integral that halves its panels until both rules agree. On a smooth integrand the error is far below the
/// tolerance.
struct HalvingSum {
    double floor; ///< the tolerance is relative to the sum, or to this if it is larger
    double tolerance;
    double total = 0;

    double scale() const { return std::max(floor, std::abs(total)); }

    /// `sample(panel)` gives the integrand at the rule's nodes on a part of `range`.
    template <class Sample>
    void add(Range range, const Sample& sample, int halvings = 10) { // NOLINT(misc-no-recursion)
        const std::array<double, kronrodSize> values = sample(range);
        const auto& rule = kronrodRule();
        double sum = 0;
        double check = 0;
        for (std::size_t i = 0; i < kronrodSize; ++i) {
            sum += range.width() * rule[i].weight * values[i];
            check += range.width() * rule[i].check * values[i];
        }
        if (halvings == 0 || !(std::abs(sum - check) > tolerance * std::max(scale(), std::abs(sum)))) {
            total += sum;
            return;
        }
        const double middle = (range.low + range.high) / 2;
        add({range.low, middle}, sample, halvings - 1);
        add({middle, range.high}, sample, halvings - 1);
    }

    template <class Integrand>
    void addFunction(Range range, const Integrand& integrand, int halvings = 10) {
        const auto sample = [&](Range panel) {
            std::array<double, kronrodSize> values{};
            for (std::size_t i = 0; i < kronrodSize; ++i)
                values[i] = integrand(panel.low + panel.width() * kronrodRule()[i].position);
            return values;
        };
        add(range, sample, halvings);
    }
};

} // namespace midcourse
