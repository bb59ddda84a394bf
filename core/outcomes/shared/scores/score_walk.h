#pragma once

#include "core/numerics/no_result.h"
#include "core/numerics/range.h"
#include "core/numerics/square.h"

#include <array>
#include <span>
#include <vector>

namespace midcourse {

/// A normal estimate that gains information, and is stopped in some ranges on the way: recursive quadrature.
///
/// Given the score, the share of paths that are still running does not depend on the true effect. So that share is
/// carried from look to look once, on Gauss panels, and each effect only weighs it with its own density.
class ScoreWalk {
public:
    /// How many standard errors apart the effects of one walk may lie.
    static constexpr double widestSpan = 60;

    /// The nodes of one panel.
    static constexpr std::size_t order = 20;
    using Values = std::array<double, order>;

    /// With a `spread`, the one effect is itself normal with that standard deviation.
    ScoreWalk(std::vector<double> effects, double spread);

    void advance(double information);
    void remove(Range estimates);
    /// Adds, for each effect, `weight` times the probability of still running with an estimate in the range.
    void measure(Range estimates, double weight, std::span<double> sums) const;
    /// The same with each path counted as its estimate.
    void measureEstimate(Range estimates, double weight, std::span<double> sums) const;

private:
    struct Panel {
        double centre;
        double width;
        Values values{};
    };

    Range scoresOf(Range estimates) const;
    double scoreVariance() const { return information_ * (1 + square(spread_) * information_); }
    /// The standard deviation of the score at the last stop, given the score now.
    double bridge() const;
    /// Covers the running paths among these scores with panels that hold their share times the quadrature weight.
    template <class Visit>
    void cover(Range scores, double scale, const Visit& visit) const;
    void fillShare(Panel& panel) const;
    void addTilted(const Panel& panel, std::span<double> sums) const;

    std::vector<double> effects_; ///< less `centre_`
    double centre_;
    double farthest_;
    double spread_;
    double reach_; ///< in standard deviations, beyond which a normal counts as nothing
    double information_ = 0;
    std::vector<Range> running_{{-infinity, infinity}};
    bool stoppedHere_ = false;
    double earlier_ = 0;        ///< the information at the last stop before this look
    std::vector<Panel> passed_; ///< the paths that passed it
};

} // namespace midcourse
