#pragma once

#include "core/model/criterion.h"
#include "core/numerics/mixture.h"

#include <functional>
#include <map>

// The counts that three rates may yet give, and the chance that those meet a claim.
namespace midcourse {

struct Count {
    int events = 0;
    int n = 0;
    auto operator<=>(const Count&) const = default;
};
using Counts = std::array<Count, 3>;
using RateMixtures = std::array<BetaMixture, 3>;

/// One arm's counts so far, and where more come from.
struct Future {
    Counts now{};
    std::array<int, 3> more{};
    bool nested = false; ///< the first count divides its patients between the other two, as a table's rows do
    RateMixtures rates{};
    std::optional<std::array<double, 3>> truth{}; ///< in place of `rates`
};

/// What is known of one claim's edge in the third count, for each value of all the other counts and sizes.
struct KnownEdge {
    int highestBefore = -1;
    int lowestBeyond = std::numeric_limits<int>::max();
};
using KnownEdges = std::map<Counts, KnownEdge>;

/// Sums over the futures of one arm. `meets` must change at most once as the third count rises, towards `side`.
/// Nothing if there are too many futures.
std::optional<double> summedChance(const Future& future, Side side, const std::function<bool(const Counts&)>& meets,
                                   KnownEdges& edges);

/// `meets` is asked once for each distinct end, with the share of the draws that reached it.
Chance simulatedChance(const std::vector<Future>& arms, int draws, int seed,
                       const std::function<bool(const std::vector<Counts>&, double)>& meets);

} // namespace midcourse
