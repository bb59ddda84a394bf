#include "core/outcomes/ordinal/mean_score.h"

#include "core/numerics/convergence.h"
#include "core/numerics/job.h"
#include "core/numerics/trapezoid.h"

#include <complex>
#include <numbers>

namespace midcourse {
namespace {

/// The shares are gamma variables over their sum, so the mean exceeds a point just when the sum of those variables,
/// each times its score's distance from the point, is positive. That chance is the inverse of the sum's Laplace
/// transform, taken along the upright line through its saddle point, where even a far tail keeps its digits.
class GammaSum {
public:
    GammaSum(const ByLevel& shapes, const ByLevel& factors) : shapes_(shapes), factors_(factors) {
        constexpr double nearPole = 1e-12;
        constexpr double roughly = 1e-3;
        const double pole = 1 / std::ranges::max(factors);
        const auto slope = [&](double logitOfShare) {
            const double t = pole * expit(logitOfShare);
            double sum = -1;
            for (std::size_t k = 0; k < shapes.size(); ++k)
                sum += shapes[k] * factors[k] * t / (1 - factors[k] * t);
            return sum;
        };
        saddle_ = pole * std::min(expit(risingRoot(slope, -1, 2, roughly)), 1 - nearPole);
        double curvature = 1 / square(saddle_);
        for (std::size_t k = 0; k < shapes.size(); ++k) {
            curvature += shapes[k] * square(factors[k] / (1 - factors[k] * saddle_));
            logHeight_ -= shapes[k] * std::log1p(-factors[k] * saddle_);
        }
        width_ = std::min(1 / std::sqrt(curvature), pole - saddle_);
    }

    /// The chance that the sum is positive, and how fast that falls as every factor does. The trapezoid rule is
    /// halved until it settles: near a score that nearly every patient has, the integrand swings for long.
    std::array<double, 2> tailAndDensity() const {
        constexpr double settled = 1e-4; // one more halving would square it
        constexpr int mostHalvings = 12;
        double step = 0.5;
        Terms sum = termsAt(0);
        sum = {sum.tail / 2, sum.density / 2};
        addNodes(sum, step, step);
        for (int halving = 0;; ++halving) {
            if (halving == mostHalvings)
                throwNoConvergence();
            const Terms coarse{2 * sum.tail, 2 * sum.density};
            addNodes(sum, step / 2, step);
            step /= 2;
            if (std::abs(coarse.tail / sum.tail - 1) + std::abs(coarse.density / sum.density - 1) < settled)
                break;
        }
        const double factor = std::exp(logHeight_) * step * width_ / std::numbers::pi;
        return {factor * sum.tail, factor * sum.density};
    }

private:
    struct Terms {
        double tail = 0;
        double density = 0;
        double size = 0; ///< of the transform, against that at the saddle point
    };

    Terms termsAt(double u) const {
        const double y = width_ * std::sinh(u);
        double logSize = 0;
        double phase = 0;
        std::complex<double> pull;
        for (std::size_t k = 0; k < shapes_.size(); ++k) {
            const double real = 1 - factors_[k] * saddle_;
            const double tangent = factors_[k] * y / real;
            logSize -= shapes_[k] * std::log1p(square(tangent)) / 2;
            phase += shapes_[k] * std::atan(tangent);
            pull += shapes_[k] / (real * (1 + square(tangent))) * std::complex(1.0, tangent);
        }
        const double size = std::exp(logSize);
        const std::complex<double> transform = std::polar(size * std::cosh(u), phase);
        return {(transform.real() * saddle_ + transform.imag() * y) / (square(saddle_) + square(y)),
                transform.real() * pull.real() - transform.imag() * pull.imag(), size};
    }

    void addNodes(Terms& sum, double first, double step) const {
        constexpr double faded = 1e-9;
        constexpr double farthest = 200;
        for (int node = 0; first + node * step < farthest; ++node) {
            const Terms terms = termsAt(first + node * step);
            sum.tail += terms.tail;
            sum.density += terms.density;
            if (terms.size < faded)
                break;
        }
    }

    const ByLevel& shapes_;
    const ByLevel& factors_;
    double saddle_ = 0;
    double logHeight_ = 0;
    double width_ = 0;
};

/// On the logit of the mean's place between the lowest score and the highest.
ScoreCurve tracedMeanScore(const ByLevel& weights, const ByLevel& scores, const ScoreMoments& moments, Range range) {
    constexpr double leastTotal = 0.2;
    if (!(moments.total >= leastTotal && range.width() > 0))
        throw NoResult("Under this prior, a mean score needs patients at two scores in each arm.");
    ByLevel shapes;
    ByLevel places;
    for (std::size_t level = 0; level < weights.size(); ++level)
        if (weights[level] > 0) {
            shapes.push_back(weights[level]);
            places.push_back((scores[level] - range.low) / range.width());
        }
    const double centre = (moments.mean - range.low) / range.width();
    const auto knotAt = [&](double z) {
        // Exactly at a score, the density may have no bound.
        constexpr double nudge = 1e-9;
        checkpoint();
        const double below = expit(z + nudge);
        const double above = expit(-z - nudge);
        const double sign = below > centre ? 1 : -1;
        ByLevel factors = places;
        for (std::size_t k = 0; k < places.size(); ++k)
            factors[k] = sign * (places[k] * above - (1 - places[k]) * below);
        const auto [tail, density] = GammaSum(shapes, factors).tailAndDensity();
        return ScoreCurve::Knot::of(z, sign > 0 ? Tails{1 - tail, tail} : Tails{tail, 1 - tail},
                                    density * below * above);
    };
    const double sd = std::sqrt(moments.variance / (moments.total + 1)) / range.width();
    return ScoreCurve::tracing(knotAt, logit(centre), std::min(sd / (centre * (1 - centre)), 1.0));
}

/// The narrower arm is integrated out, over its normal scores.
class MeanScoreDistribution final : public Distribution {
public:
    MeanScoreDistribution(MeanScorePtr first, MeanScorePtr second) {
        cumulants_.add(first->moments(), 1);
        if (!second) {
            kept_ = std::move(first);
            return;
        }
        const double firstVariance = cumulants_.variance;
        cumulants_.add(second->moments(), -1);
        sign_ = 2 * firstVariance >= cumulants_.variance ? 1 : -1;
        constexpr double fewPatients = 30;
        constexpr double reach = 7.5;
        const bool smooth = std::min(first->moments().total, second->moments().total) > fewPatients;
        nodes_ = normalTrapezoid(smooth ? 0.25 : 0.04, reach);
        for (QuadratureNode& node : nodes_)
            node.position = (sign_ > 0 ? second : first)->at(node.position);
        kept_ = std::move(sign_ > 0 ? first : second);
    }

    Range support() const override { return {-infinity, infinity}; }
    Tails tails(double x) const override {
        Tails sum;
        for (const auto& [other, weight] : nodes_)
            sum.add(weight, kept_->tails(other + sign_ * x));
        const double total = sum.below + sum.above;
        sum = {sum.below / total, sum.above / total};
        return shortOfCertain(sign_ > 0 ? sum : sum.flipped());
    }
    double density(double x) const override {
        double sum = 0;
        for (const auto& [other, weight] : nodes_)
            sum += weight * kept_->density(other + sign_ * x);
        return sum;
    }
    std::optional<double> mean() const override { return cumulants_.mean; }
    NormalMixture sketch() const override { return {{1, {cumulants_.mean, std::sqrt(cumulants_.variance)}}}; }

private:
    MeanScorePtr kept_;
    double sign_ = 1;
    std::vector<QuadratureNode> nodes_{{0, 1}};
    Cumulants cumulants_;
};

} // namespace

ScoreMoments::ScoreMoments(const ByLevel& weights, const ByLevel& scores) : total(weights.total()) {
    if (total == 0)
        return;
    for (std::size_t level = 0; level < weights.size(); ++level)
        mean += weights[level] * scores[level];
    mean /= total;
    for (std::size_t level = 0; level < weights.size(); ++level) {
        const double distance = scores[level] - mean;
        variance += weights[level] * square(distance);
        third += weights[level] * square(distance) * distance;
    }
    variance /= total;
    third /= total;
}

void Cumulants::add(const ScoreMoments& moments, double sign) {
    mean += sign * moments.mean;
    variance += moments.variance / (moments.total + 1);
    third += sign * 2 * moments.third / ((moments.total + 1) * (moments.total + 2));
}

double Cumulants::scoreAbove(double x) const {
    // Beyond these the expansion would no longer rise.
    constexpr double farthest = 4;
    constexpr double mostSkewed = 0.7;
    const double score = (mean - x) / std::sqrt(variance);
    return score +
           std::clamp(skewness(), -mostSkewed, mostSkewed) * (square(std::clamp(score, -farthest, farthest)) - 1) / 6;
}

Range scoresWithWeight(const ByLevel& weights, const ByLevel& scores) {
    Range range{infinity, -infinity};
    for (std::size_t level = 0; level < weights.size(); ++level)
        if (weights[level] > 0)
            range = {std::min(range.low, scores[level]), std::max(range.high, scores[level])};
    return range;
}

ByLevel tiltedShares(const ByLevel& shares, const ByLevel& scores, double mean) {
    constexpr double margin = 1e-6;
    constexpr double closeEnough = 1e-9;
    const Range range = scoresWithWeight(shares, scores);
    if (!(range.width() > 0))
        return shares;
    mean = std::clamp(mean, range.low + margin * range.width(), range.high - margin * range.width());
    ByLevel tilted = shares;
    const auto stepAt = [&](double tilt) {
        for (std::size_t level = 0; level < shares.size(); ++level)
            if (shares[level] > 0)
                tilted[level] = shares[level] *
                                std::exp(tilt * (scores[level] - (tilt > 0 ? range.high : range.low)) / range.width());
        const ScoreMoments moments(tilted, scores);
        const double miss = mean - moments.mean;
        return NewtonStep{miss * range.width() / moments.variance, std::abs(miss) < closeEnough * range.width()};
    };
    newtonRoot(stepAt, 0, 2);
    return sharesOf(tilted);
}

MeanScoreCurve::MeanScoreCurve(const ByLevel& weights, const ByLevel& scores)
    : moments_(weights, scores), scale_{scoresWithWeight(weights, scores)},
      curve_(tracedMeanScore(weights, scores, moments_, scale_.support)) {}

Tails MeanScoreCurve::tails(double x) const {
    if (x <= scale_.support.low || x >= scale_.support.high)
        return x <= scale_.support.low ? Tails{0, 1} : Tails{1, 0};
    return curve_.tails(scale_.toLine(x));
}

double MeanScoreCurve::density(double x) const {
    const auto [low, high] = scale_.support;
    return x <= low || x >= high ? 0 : curve_.density(scale_.toLine(x)) * (1 / (x - low) + 1 / (high - x));
}

DistributionPtr meanScoreDistribution(MeanScorePtr first, MeanScorePtr second) {
    return std::make_shared<MeanScoreDistribution>(std::move(first), std::move(second));
}

} // namespace midcourse
