#include "core/outcomes/survival/score_outlook.h"
#include "core/numerics/count_mass.h"
#include "core/numerics/special.h"

namespace midcourse {
namespace {

/// A binomial with the count's mean, and as nearly as it can its variance.
CountMass likeCount(const ScoreOutlook::Count& count) {
    constexpr double mostTrials = 1e6;
    constexpr double negligible = 1e-9;
    const double chance = std::max(1 - count.variance / count.mean, count.mean / mostTrials);
    const double trials = std::max(std::round(count.mean / chance), std::ceil(count.mean));
    return binomialMass(static_cast<int>(trials), count.mean / trials, negligible);
}

} // namespace

Tails ScoreOutlook::tails(double change) const {
    // A count is as good as normal once it is large, or once the rest smooths its steps and it has little skew.
    constexpr double largeVariance = 50;
    constexpr double skewedVariance = 4;
    constexpr double leastVariance = 1e-6;
    double rest = variance;
    for (const Count& count : counts)
        rest -= square(count.weight) * count.variance;
    double smooth = variance;
    Mixture<double> centres{{1, gain.slope}};
    for (const Count& count : counts) {
        if (!(count.variance > 0 && count.mean > 0) || count.variance > largeVariance ||
            (rest > square(count.weight) && count.variance > skewedVariance))
            continue;
        smooth -= square(count.weight) * count.variance;
        const CountMass mass = likeCount(count);
        Mixture<double> moved;
        moved.reserve(centres.size() * mass.mass.size());
        for (const auto& [weight, centre] : centres)
            for (int events = mass.first; events <= mass.last(); ++events)
                moved.push_back({weight * mass.at(events), centre + count.weight * (events - count.mean)});
        centres = std::move(moved);
    }
    const double sd = std::sqrt(std::max(smooth, leastVariance));
    Tails sum;
    for (const auto& [weight, centre] : centres)
        sum.add(weight, normalTails((change - centre) / sd));
    return sum;
}

} // namespace midcourse
