#pragma once

#include "core/numerics/mixture.h"
#include "core/numerics/no_result.h"
#include "core/numerics/probability.h"
#include "core/numerics/range.h"

// Priors from statements that people can make. Each throws NoResult, with the reason, if no prior fits.
namespace midcourse {

Beta betaFromWorth(double mean, double patients);
/// The Beta with `probabilities.low` of its mass below `values.low`, and `probabilities.high` below `values.high`.
Beta betaFromQuantiles(Range values, Range probabilities);
/// The Beta under which the count among `n` falls below `counts` and above it with equal chances, and in it with
/// `level`.
Beta betaFromExpectedCounts(int n, Range counts, double level);
/// Jeffreys's prior updated with a pilot study that counts for `weight` (0 to 1) of its size.
Beta betaFromPilot(int events, int n, double weight);
/// The prior on the first arm's share of events, worth so many events, under which the rate ratio has this median.
Beta shareFromRatio(double median, double events, double allocationRatio);
/// The same worth and the same median rate ratio, once the allocation ratio has been multiplied by `factor`.
Beta reallocatedShare(Beta share, double factor);
/// The normal centred on `centre` with this chance of lying beyond `far`.
Normal normalFromTail(double centre, double far, double chance);

template <class Shape>
Mixture<Shape> pooled(const Mixture<Mixture<Shape>>& members) {
    Mixture<Shape> pool;
    for (const auto& [share, member] : members)
        for (const auto& [weight, shape] : normalised(member))
            if (share > 0)
                pool.push_back({share * weight, shape});
    if (pool.empty())
        throw NoResult("Give at least one prior a weight above 0.");
    return normalised(pool);
}

} // namespace midcourse
