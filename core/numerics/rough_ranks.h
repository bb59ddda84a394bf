#pragma once

#include "core/numerics/mixture.h"

#include <optional>
#include <span>

// Which of several nearly normal values is the highest, in a fraction of a microsecond.
namespace midcourse {

struct NearlyNormal {
    double mean = 0;
    double sd = 1;
    double skew = 0;
    double kurtosis = 0; ///< in excess of a normal's

    NearlyNormal mirrored() const { return {-mean, sd, -skew, kurtosis}; }
};

/// Both shapes must be well above 1.
NearlyNormal logitOf(Beta beta);

/// Whether the log odds ratio of two rates is above the cut with this probability, where a series leaves no doubt.
std::optional<bool> logOddsClearlyAbove(Beta first, Beta second, double cut, double level);

/// Each independent value's chance of being the highest. False if their spreads are too unlike for one coarse grid.
bool roughChancesOfHighest(std::span<const NearlyNormal> values, std::span<double> chances);

} // namespace midcourse
