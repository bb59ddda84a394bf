#include "core/outcomes/shared/hierarchy/hierarchy.h"

#include "core/numerics/beta.h"
#include "core/numerics/convergence.h"
#include "core/numerics/job.h"
#include "core/numerics/trapezoid.h"

namespace midcourse {
namespace {

/// Points of the grid this far below the likeliest, in log weight, change no printed digit.
constexpr double gridDepth = 21;

/// Visits nodes until the log height that `visit` gives has fallen far below its greatest, which is returned.
template <class Visit>
double visitUntilFaded(const Visit& visit) {
    double greatest = -infinity;
    visitNodesOutwards([&](int i) {
        const double height = visit(i);
        greatest = std::max(greatest, height);
        return height > greatest - gridDepth;
    });
    return greatest;
}

} // namespace

double GroupEvidence::logLikelihood(double value) const {
    if (se > 0)
        return -square((value - estimate) / se) / 2;
    const UnitPoint rate = UnitPoint::fromLogit(value);
    return events * rate.logP + (n - events) * rate.logQ;
}

Normal GroupEvidence::peakUnder(Normal population) const {
    const double precision = 1 / square(population.sd);
    if (se > 0) {
        const double total = precision + 1 / square(se);
        return {(precision * population.mean + estimate / square(se)) / total, 1 / std::sqrt(total)};
    }
    // Newton's steps are kept short, because the likelihood is nearly straight far from its peak.
    constexpr double longestStep = 2;
    constexpr double lastStep = 1e-3; // in standard deviations
    double sd = 0;
    const auto stepAt = [&](double value) {
        const double rate = expit(value);
        const double information = precision + n * rate * (1 - rate);
        const double step = (events - n * rate - precision * (value - population.mean)) / information;
        sd = 1 / std::sqrt(information);
        return NewtonStep{step, std::abs(step) < lastStep * sd};
    };
    const double peak = newtonRoot(stepAt, population.mean, longestStep);
    return {peak, sd};
}

double GroupEvidence::logMarginal(Normal population) const {
    if (se > 0) {
        const double sd = std::hypot(se, population.sd);
        return std::log(se / sd) - square((estimate - population.mean) / sd) / 2;
    }
    const Normal peak = peakUnder(population);
    const double step = std::min(0.8 * peak.sd, 0.7);
    const auto logHeight = [&](double value) {
        return logLikelihood(value) - square((value - population.mean) / population.sd) / 2;
    };
    const double top = logHeight(peak.mean);
    double sum = 0;
    visitUntilFaded([&](int i) {
        const double height = logHeight(peak.mean + i * step) - top;
        sum += std::exp(height);
        return height;
    });
    return top + std::log(sum * step * normalDensity(0) / population.sd);
}

// The trapezoid rule converges geometrically in both directions: the integrand is even in the standard deviation, which
// runs as a sinh so that steps suit both the narrowest and the widest populations.
Hierarchy::Hierarchy(std::vector<GroupEvidence> groups, Normal meanPrior, double spreadScale)
    : groups_(std::move(groups)), meanPrior_(meanPrior) {
    const double unit = std::min(2 * likeliestMean(1e-3 * spreadScale).sd, spreadScale);
    double step = std::min(0.2, 0.7 / std::sqrt(groups_.size()));
    // A prior at odds with the data makes the posterior narrower than the number of groups suggests.
    for (int round = 0;; ++round, step /= 2) {
        if (round == 8)
            throwNoConvergence();
        grid_.clear();
        logMarginals_.clear();
        std::vector<double> rows;
        while (rows.empty() || rows.back() > std::ranges::max(rows) - gridDepth) {
            checkpoint();
            const double t = (rows.size() + 0.5) * step;
            const double spread = unit * std::sinh(t);
            rows.push_back(addRow(spread, std::log(std::cosh(t)) - square(spread / spreadScale) / 2));
        }
        const std::size_t peak = std::ranges::max_element(rows) - rows.begin();
        if (2 * rows[peak] - rows[peak + 1] - rows[std::max<std::size_t>(peak, 1) - 1] < 1.2)
            break;
    }
    grid_ = fromLogWeights(std::move(grid_));
}

Normal Hierarchy::likeliestMean(double spread) const {
    Normal peak = meanPrior_;
    // Laplace's approximation gives each group's pull on the mean, and the information in it.
    const auto pull = [&](double mean) {
        double slope = (meanPrior_.mean - mean) / square(meanPrior_.sd);
        double information = 1 / square(meanPrior_.sd);
        for (const GroupEvidence& group : groups_) {
            const Normal own = group.peakUnder({mean, spread});
            slope += (own.mean - mean) / square(spread);
            information += (1 - square(own.sd / spread)) / square(spread);
        }
        peak.sd = 1 / std::sqrt(information);
        return slope;
    };
    const GroupEvidence& first = groups_.front();
    peak.mean = risingRoot([&](double mean) { return -pull(mean); }, first.se > 0 ? first.estimate : 0,
                           first.se > 0 ? first.se : 1);
    pull(peak.mean);
    return peak;
}

double Hierarchy::addRow(double spread, double logWeight) {
    const Normal likeliest = likeliestMean(spread);
    // The populations at neighbouring means must overlap, or a new group's density would ripple.
    const double step = std::min(0.7 * likeliest.sd, spread);
    const double greatest = visitUntilFaded([&](int i) {
        const Normal population{likeliest.mean + i * step, spread};
        double height = logWeight - square((population.mean - meanPrior_.mean) / meanPrior_.sd) / 2;
        for (const GroupEvidence& group : groups_)
            height += logMarginals_.emplace_back(group.logMarginal(population));
        grid_.push_back({height + std::log(step), population});
        return height;
    });
    return greatest + std::log(likeliest.sd);
}

LineDensity Hierarchy::newGroup() const {
    const Normal likeliest = std::ranges::max(grid_, {}, &Weighted<Normal>::weight).shape;
    return {grid_, [](double) { return 0.0; }, {likeliest.mean, likeliestMean(likeliest.sd / 4).sd}};
}

LineDensity Hierarchy::shrunken(std::size_t group) const {
    checkpoint();
    // Dividing out the group's own evidence leaves what the others predict for it.
    NormalMixture others;
    for (std::size_t i = 0; i < grid_.size(); ++i)
        if (grid_[i].weight > 1e-14)
            others.push_back({std::log(grid_[i].weight) - logMarginals_[i * groups_.size() + group], grid_[i].shape});
    const GroupEvidence& own = groups_[group];
    const Normal likeliest = std::ranges::max(grid_, {}, &Weighted<Normal>::weight).shape;
    const Normal mean = likeliestMean(likeliest.sd);
    Normal bulk = own.peakUnder({mean.mean, std::hypot(likeliest.sd, mean.sd)});
    bulk.sd = std::min(bulk.sd, mean.sd);
    return {fromLogWeights(std::move(others)), [&](double value) { return own.logLikelihood(value); }, bulk};
}

} // namespace midcourse
