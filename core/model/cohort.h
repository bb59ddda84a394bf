#pragma once

#include "core/trial/per_arm.h"

#include <memory>
#include <span>
#include <vector>

namespace midcourse {

/// Results from `low` to `high`, both included: the first arm's events, or the estimate on the measure's own scale.
struct Span {
    int row = 0; ///< the second arm's events, where there are two binary arms
    double low = 0;
    double high = 0;
    /// Where the standard deviation is estimated, how far each end moves when that doubles.
    double lowDrift = 0;
    double highDrift = 0;

    bool operator==(const Span&) const = default;
};

/// The results at one size that meet a criterion, in order of row and then of `low`.
using Boundary = std::vector<Span>;

/// Every trial that is still running, weighed under several beliefs at once. Operating characteristics, error spending
/// and calibration are all written in these steps. It begins with no data.
class Cohort {
public:
    virtual ~Cohort() = default;
    virtual std::unique_ptr<Cohort> clone() const = 0;

    /// Lets the running trials grow to `size`.
    virtual void advance(const Size& size) = 0;
    /// Adds, for each belief, the probability of still running and being in `region`.
    virtual void measure(const Boundary& region, std::span<double> sums) const = 0;
    /// Ends the trials that are in `region`.
    virtual void remove(const Boundary& region) = 0;
    /// Adds, for each belief, the mean of the plain estimate times the indicator of still running and being in
    /// `region`. A ratio counts on the log scale.
    virtual void measureEstimate(const Boundary& region, std::span<double> sums) const = 0;
};

} // namespace midcourse
