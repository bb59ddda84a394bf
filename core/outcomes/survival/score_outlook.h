#pragma once

#include "core/outcomes/survival/cox.h"

namespace midcourse {

/// What is still to come of Cox's score at one value of the log hazard ratio: normal, but for the lumps of few events.
struct ScoreOutlook {
    /// A count of events, which moves the score by `weight` for each one above its mean.
    struct Count {
        double mean = 0;
        double variance = 0;
        double weight = 0;
    };

    Score gain;          ///< the expected change in the score and in its information
    double variance = 0; ///< of the score's change, the counts' part included
    std::array<Count, 2> counts{};
    double events = 0; ///< expected
    double time = 0;   ///< until the final analysis

    /// The chances that the score's change is below and above this.
    Tails tails(double change) const;
};

} // namespace midcourse
