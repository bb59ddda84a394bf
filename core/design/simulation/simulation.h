#pragma once

#include "core/design/performance.h"
#include "core/design/trial_design.h"

namespace midcourse {

struct SimulationOptions {
    int trials = usualTrials;
    bool overriding = true;        ///< also find the success of trials that ignore futility
    std::optional<double> level{}; ///< also judge the estimate, and credible intervals of this probability
    int round = 0;                 ///< any other gives fresh random numbers from the same seed
};

/// Simulates a design patient by patient. Every world meets the same patients, and no figure depends on the number of
/// threads. It keeps the edges that it has found, so asking it again is quicker.
class Simulator {
public:
    /// The design must outlive it, and may change its thresholds between calls. Throws MissingAssumption.
    explicit Simulator(const TrialDesign& design);
    ~Simulator();

    std::vector<Performance> simulate(std::span<const World> worlds, const SimulationOptions& options = {});
    /// Whether its trials run in calendar time.
    bool hasCalendar() const;

    struct OneTrial {
        std::vector<Look> looks; ///< of the design's endpoints
        std::vector<double> times;
        std::optional<Guidance> guidance;
    };
    /// The trial with this number, from 0, among those that `simulate` runs.
    OneTrial trial(const World& world, int number);

private:
    class Workers;

    const TrialDesign& design_;
    std::unique_ptr<Workers> workers_;
};

} // namespace midcourse
