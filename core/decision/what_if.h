#pragma once

#include "core/decision/results.h"

// Trials that might have been. None of them is ever saved.
namespace midcourse {

/// A copy that ends at `look`, which is not locked in it, and has no decisions or amendments.
Trial withoutRecord(const Trial& trial, std::optional<std::size_t> look);
/// A further look, at which `more.n` patients with `more.events` events have joined an endpoint of counts. They are
/// taken from those pending first.
Trial withNextPatients(Trial trial, std::size_t endpoint, const Data& more);

/// What the advice would be if the patients who are pending or lost had their outcomes.
struct MissingOutcomes {
    struct Cell {
        std::optional<Guidance> guidance;
        std::optional<double> aim; ///< the posterior probability of its statement
        double chance = 0;         ///< of the outcomes that are nearer to this cell than to any other
    };
    Size missing;
    std::array<std::vector<int>, 2> events{}; ///< the counts that are tried in each arm, from the best to the worst
    std::vector<Cell> cells{};                ///< by the first arm's count, and within it the second's
};
/// For a yes/no outcome with fixed allocation at the trial's last look, if any outcomes are missing.
std::optional<MissingOutcomes> missingOutcomes(const Trial& trial, std::size_t endpoint);

} // namespace midcourse
