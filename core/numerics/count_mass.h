#pragma once

#include "core/numerics/mixture.h"

#include <vector>

namespace midcourse {

/// The probabilities of consecutive counts; those outside the window are negligible.
struct CountMass {
    int first = 0;
    std::vector<double> mass{1.0};

    int last() const { return first + static_cast<int>(mass.size()) - 1; }
    double at(int count) const { return count < first || count > last() ? 0 : mass[count - first]; }
    /// The probability of a count from `low` to `high`, both included.
    double between(int low, int high) const;
    /// The least count with at least this much probability at or below it.
    int quantile(double probability) const;
    void add(double weight, const CountMass& other);
};

/// Counts whose probability is this far below the likeliest one's change no printed digit.
inline constexpr double negligibleMass = 1e-16;

CountMass binomialMass(int n, double rate, double negligible = negligibleMass);
/// The weights must sum to 1.
CountMass betaBinomialMass(int n, const BetaMixture& rate, double negligible = negligibleMass);
/// How many of `events` among `n` patients fall in a subset of `drawn` of them.
CountMass hypergeometricMass(int n, int events, int drawn, double negligible = negligibleMass);

} // namespace midcourse
