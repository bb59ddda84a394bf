#pragma once

#include "core/numerics/random.h"

#include <span>
#include <vector>

namespace midcourse {

/// One arm's patients on a scale of two or more levels. A standard normal prognosis, times a slope, is added to each
/// one's log odds of a later level.
class LatentScale {
public:
    /// With these shares of the levels over all patients, and a prognosis that explains so much of their ranks'
    /// variance.
    static LatentScale explaining(std::span<const double> shares, double explained);

    /// Patients with the same slope, and other shares or other log odds.
    LatentScale withShares(std::span<const double> shares) const { return {slope_, splitsFor(slope_, shares)}; }
    LatentScale shifted(double logOdds) const;

    std::vector<double> shares() const;
    /// The chance that three patients of one prognosis share a level.
    double ties() const;
    /// That of a patient who is at this level.
    double drawPrognosis(std::size_t level, Random& random) const;

private:
    LatentScale(double slope, std::vector<double> splits);
    static std::vector<double> splitsFor(double slope, std::span<const double> shares);
    /// Of this level, at the prognosis of this node.
    double chance(std::size_t level, std::size_t node) const;
    double explained() const;

    double slope_;
    std::vector<double> splits_;            ///< the log odds of being at or before each level but the last
    std::vector<std::vector<double>> upTo_; ///< the chance of each level and a prognosis up to each node's
};

} // namespace midcourse
