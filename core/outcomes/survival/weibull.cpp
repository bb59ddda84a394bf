#include "core/outcomes/survival/weibull.h"

#include "core/numerics/job.h"
#include "core/numerics/normal_mixture.h"
#include "core/numerics/sampling_tails.h"
#include "core/numerics/trapezoid.h"
#include "core/numerics/vector_loops.h"

namespace midcourse {
namespace {

/// The log posterior of log k at one point, with H integrated out.
struct ShapePoint {
    double rate;
    double logDensity;
    double slope;
    double curvature;
    double rateSlope; ///< of the log of the rate
};

ShapePoint shapePoint(const WeibullStart& start, const WeibullSample& sample, double logShape) {
    const double k = std::exp(logShape);
    double rate = start.exposure;
    double first = 0;
    double second = 0;
    std::array<double, 64> powers;
    for (auto left = std::span(sample.logTimes); !left.empty();) {
        const std::size_t count = std::min(left.size(), powers.size());
        for (std::size_t i = 0; i < count; ++i)
            powers[i] = std::min(k * left[i].shape, 600.0);
        exponentiate(std::span(powers).first(count));
        for (std::size_t i = 0; i < count; ++i) {
            const double exponent = k * left[i].shape;
            const double term = left[i].weight * powers[i];
            rate += term;
            first += term * exponent;
            second += term * exponent * exponent;
        }
        left = left.subspan(count);
    }
    const double events = start.events + sample.events;
    const double z = (logShape - start.logShape.mean) / start.logShape.sd;
    const double rateSlope = first / rate;
    const double slope = sample.events + k * sample.eventLogTimes - events * rateSlope - z / start.logShape.sd;
    // The curvature leaves out terms that vanish at the peak and could make it negative elsewhere.
    return {rate, sample.events * logShape + k * sample.eventLogTimes - events * std::log(rate) - z * z / 2, slope,
            sample.events + events * (second / rate - square(rateSlope)) + 1 / square(start.logShape.sd), rateSlope};
}

/// Where nearly all of log H lies: a gamma's log has an exponential lower tail and a much shorter upper one.
Range logHazardRange(const WeibullPosterior& arm, double depth) {
    const double bell = std::sqrt(2 * depth / arm.events);
    Range range{infinity, -infinity};
    for (const auto& [weight, node] : arm.nodes) {
        const double left = std::max(0.0, 1 + std::log(weight) / depth);
        const double centre = std::log(arm.events / node.rate);
        const double reach = bell * std::sqrt(left);
        range = {std::min(range.low, centre - reach - square(reach) * std::min(0.5, 0.17 + reach / 15)),
                 std::max(range.high, centre + std::log1p(reach + square(reach) / 2))};
    }
    return range;
}

/// The mean of `f(second arm's survival + x)` where that lies between 0 and 1.
template <class Function>
double overSecondArm(const WeibullPosterior& second, double x, WeibullGrid grid, const Function& f) {
    Range range = logHazardRange(second, grid == WeibullGrid::Full ? 26 : 13);
    if (x > 0)
        range.low = std::max(range.low, std::log(-std::log1p(-x)));
    else if (x < 0)
        range.high = std::min(range.high, std::log(-std::log(-x)));
    const double height = gammaDensity(second.events, second.events) * second.events;
    const auto integrand = [&](double logHazard) {
        const double hazard = std::exp(logHazard);
        double density = 0;
        for (const auto& [weight, node] : second.nodes) {
            const double ratio = hazard * node.rate / second.events;
            density += weight * std::exp(second.events * (std::log(ratio) - ratio + 1));
        }
        return height * density * f(std::exp(-hazard) + x);
    };
    if (grid == WeibullGrid::Quick && second.events >= 5)
        return range.width() > 0 ? gaussIntegral(integrand, range) : 0;
    AdaptiveIntegral mean{.floor = 1, .tolerance = grid == WeibullGrid::Full ? 1e-8 : 1e-4, .mostHalvings = 20};
    mean.add(range, integrand);
    return mean.total;
}

bool firstIsNarrower(const std::vector<WeibullPosterior>& arms) {
    return arms[0].survivalMoments().sd < arms[1].survivalMoments().sd;
}

class LandmarkDistribution final : public Distribution {
public:
    explicit LandmarkDistribution(std::vector<WeibullPosterior> arms) : arms_(std::move(arms)) {}

    Range support() const override { return {arms_.size() == 1 ? 0.0 : -1.0, 1}; }
    Tails tails(double x) const override { return landmarkTails(arms_, x); }
    double density(double x) const override {
        if (arms_.size() == 1)
            return arms_.front().survivalDensity(x);
        const std::size_t narrow = firstIsNarrower(arms_) ? 0 : 1;
        return std::abs(x) >= 1 ? 0
                                : overSecondArm(arms_[narrow], narrow == 1 ? x : -x, WeibullGrid::Full,
                                                [&](double s) { return arms_[1 - narrow].survivalDensity(s); });
    }
    std::optional<double> mean() const override { return landmarkMoments(arms_).mean; }
    NormalMixture sketch() const override {
        const Range ends = support();
        const Normal moments = landmarkMoments(arms_);
        const double mean = std::clamp(moments.mean, ends.low + 1e-9, ends.high - 1e-9);
        const double stretch = 1 / (mean - ends.low) + 1 / (ends.high - mean);
        return {{1, {Unbounding{ends}.toLine(mean), std::clamp(moments.sd * stretch, 1e-6, 3.0)}}};
    }

private:
    std::vector<WeibullPosterior> arms_;
};

} // namespace

void WeibullSample::add(double logTime, bool event) {
    if (!logTimes.empty() && logTimes.back().shape == logTime)
        ++logTimes.back().weight;
    else
        logTimes.push_back({1, logTime});
    events += event ? 1 : 0;
    eventLogTimes += event ? logTime : 0;
}

Tails WeibullPosterior::survivalTails(double survival) const {
    const double hazard = survival > 0 ? -std::log(survival) : infinity;
    Tails sum;
    for (const auto& [weight, node] : nodes)
        sum.add(weight, gammaTails(hazard * node.rate, events));
    return sum.flipped();
}

double WeibullPosterior::survivalDensity(double survival) const {
    if (survival <= 0 || survival >= 1)
        return 0;
    const double hazard = -std::log(survival);
    double sum = 0;
    for (const auto& [weight, node] : nodes)
        sum += weight * node.rate * gammaDensity(hazard * node.rate, events);
    return sum / survival;
}

double WeibullPosterior::meanSurvival(double time) const {
    double sum = 0;
    for (const auto& [weight, node] : nodes)
        sum += weight * std::exp(-events * std::log1p(std::pow(time, node.shape) / node.rate));
    return sum;
}

Normal WeibullPosterior::survivalMoments() const {
    double second = 0;
    for (const auto& [weight, node] : nodes)
        second += weight * std::exp(-events * std::log1p(2 / node.rate));
    const double mean = meanSurvival();
    return {mean, std::sqrt(std::max(second - mean * mean, 1e-15))};
}

Normal WeibullPosterior::logShapeMoments() const {
    NormalMixture points;
    for (const auto& [weight, node] : nodes)
        points.push_back({weight, {std::log(node.shape), 0}});
    return mixtureMoments(points);
}

WeibullPosterior WeibullPosterior::condensed() const {
    NormalMixture hazards;
    for (const auto& [weight, node] : nodes)
        hazards.push_back({weight, {events / node.rate, std::sqrt(events) / node.rate}});
    const auto [mean, sd] = mixtureMoments(hazards);
    return {square(mean / sd), {{1, {nodes.front().shape.shape, mean / square(sd)}}}};
}

WeibullPosterior weibullPosterior(const WeibullStart& start, const WeibullSample& sample, WeibullGrid grid) {
    // The grid needs its centre only to within half a standard deviation.
    ShapePoint top{};
    const auto stepAt = [&](double logShape) {
        top = shapePoint(start, sample, logShape);
        const bool central = square(top.slope) <= 0.2 * top.curvature;
        return NewtonStep{central ? 0 : top.slope / top.curvature, central};
    };
    const double peak = newtonRoot(stepAt, start.logShape.mean, 0.5);
    WeibullPosterior posterior{start.events + sample.events, {}};
    // The grid must follow both the shape's density and the gammas, which move with the shape.
    const bool full = grid == WeibullGrid::Full;
    const double step = (full ? 0.6 : 1.4) / std::sqrt(top.curvature + posterior.events * square(top.rateSlope) + 6);
    double highest = top.logDensity;
    visitNodesOutwards([&](int i) {
        checkpoint();
        const double logShape = peak + i * step;
        const ShapePoint point = i == 0 ? top : shapePoint(start, sample, logShape);
        highest = std::max(highest, point.logDensity);
        if (!(point.logDensity > highest - (full ? 22 : 6)))
            return false;
        posterior.nodes.push_back({point.logDensity, {std::exp(logShape), point.rate}});
        return true;
    });
    if (posterior.nodes.empty())
        throwNoConvergence();
    posterior.nodes = fromLogWeights(std::move(posterior.nodes));
    return posterior;
}

Tails landmarkTails(const std::vector<WeibullPosterior>& arms, double x, WeibullGrid grid) {
    if (arms.size() == 1)
        return shortOfCertain(arms.front().survivalTails(x));
    if (std::abs(x) >= 1)
        return shortOfCertain(x < 0 ? Tails{0, 1} : Tails{1, 0});
    // The integral runs over the narrower arm, and gives the smaller tail.
    const bool swapped = firstIsNarrower(arms);
    const WeibullPosterior& narrow = arms[swapped ? 0 : 1];
    const WeibullPosterior& wide = arms[swapped ? 1 : 0];
    const double gap = swapped ? -x : x;
    const bool upper = gap > wide.meanSurvival() - narrow.meanSurvival();
    const double within = overSecondArm(narrow, gap, grid, [&](double survival) {
        const Tails tails = wide.survivalTails(survival);
        return upper ? tails.above : tails.below;
    });
    const double outer = within + (upper ? narrow.survivalTails(-gap).below : narrow.survivalTails(1 - gap).above);
    return shortOfCertain(upper != swapped ? Tails{1 - outer, outer} : Tails{outer, 1 - outer});
}

Normal landmarkMoments(const std::vector<WeibullPosterior>& arms) {
    const Normal first = arms.front().survivalMoments();
    const Normal second = arms.size() == 1 ? Normal{0, 0} : arms.back().survivalMoments();
    return {first.mean - second.mean, std::hypot(first.sd, second.sd)};
}

double landmarkSkewness(const std::vector<WeibullPosterior>& arms) {
    double cumulant = 0;
    for (const WeibullPosterior& arm : arms) {
        double third = 0;
        for (const auto& [weight, node] : arm.nodes)
            third += weight * std::exp(-arm.events * std::log1p(3 / node.rate));
        const auto [mean, sd] = arm.survivalMoments();
        cumulant += (&arm == &arms.front() ? 1 : -1) * (third - mean * (3 * square(sd) + square(mean)));
    }
    return cumulant / std::pow(landmarkMoments(arms).sd, 3);
}

DistributionPtr landmarkDistribution(std::vector<WeibullPosterior> arms) {
    return std::make_shared<LandmarkDistribution>(std::move(arms));
}

} // namespace midcourse
