#include "core/outcomes/binary/linked_rates.h"

#include "core/numerics/outward_integral.h"
#include "core/numerics/special.h"

namespace midcourse {
namespace {

/// A point this far below the peak, in logs, has no mass worth splitting.
constexpr double outOfReach = 60;

double bellOf(double logit) {
    const double odds = std::exp(-std::abs(logit));
    return odds / square(1 + odds);
}

double score(Beta kernel, double logit) {
    return kernel.a * expit(-logit) - kernel.b * expit(logit);
}

double logitOf(const StretchedPoint& point) {
    return point.rate.logP - point.rate.logQ;
}

double logitSpeed(const StretchedPoint& point) {
    return point.fromZero + point.towardOne;
}

} // namespace

double LinkedRates::Part::logFirst(const UnitPoint& rate, double u, double v) const {
    return first.a * rate.logP + first.b * rate.logQ - square((u - v - effect.mean) / effect.sd) / 2;
}

double LinkedRates::Part::logSecond(const UnitPoint& rate) const {
    return second.a * rate.logP + second.b * rate.logQ + logScale;
}

double LinkedRates::Part::firstPeak(double v) const {
    const double centre = v + effect.mean;
    const double variance = square(effect.sd);
    constexpr double lastStep = 1e-5; // in standard deviations
    constexpr double longestStep = 4;
    const auto stepAt = [&](double u) {
        const double slope = score(first, u) - (u - centre) / variance;
        const double curvature = (first.a + first.b) * bellOf(u) + 1 / variance;
        return NewtonStep{slope / curvature, square(slope) < square(lastStep) * curvature};
    };
    const double guess = std::log((first.a + 0.5) / (first.b + 0.5));
    return newtonRoot(stepAt, std::clamp(guess, centre - first.b * variance, centre + first.a * variance), longestStep);
}

LinkedRates::LinkedRates(const NormalMixture& effect, const BetaMixture& control, std::array<int, 2> events,
                         std::array<int, 2> n) {
    std::vector<double> heights;
    for (const auto& [effectWeight, normal] : effect)
        for (const auto& [controlWeight, beta] : control) {
            if (effectWeight * controlWeight == 0)
                continue;
            Part part{{static_cast<double>(events[0]), static_cast<double>(n[0] - events[0])},
                      {beta.a + events[1], beta.b + (n[1] - events[1])},
                      normal,
                      std::log(effectWeight * controlWeight / normal.sd) - logBeta(beta.a, beta.b)};
            const double strength = part.second.a + part.second.b + n[0];
            const double v = roughPeak(
                std::log(part.second.a / part.second.b),
                [&](double at) { return score(part.second, at) + score(part.first, part.firstPeak(at)); },
                [&](double) { return bellPanel(strength + 1); });
            const double u = part.firstPeak(v);
            part.peak = {u, v};
            heights.push_back(part.logFirst(UnitPoint::fromLogit(u), u, v) + part.logSecond(UnitPoint::fromLogit(v)));
            parts_.push_back(part);
        }
    logUnit_ = std::ranges::max(heights);
    for (std::size_t i = parts_.size(); i-- > 0;) {
        parts_[i].logScale -= logUnit_;
        if (heights[i] < logUnit_ - outOfReach)
            parts_.erase(parts_.begin() + i);
    }
}

std::vector<LinkedRates::Node> LinkedRates::nodes(const Grid& grid) const {
    std::vector<Node> all;
    all.reserve(8192);
    const Stretch onCurve = grid.split ? grid.split->arms[1] : Stretch{};
    for (const Part& part : parts_) {
        addNodes(part, onCurve, 0, grid, all);
        // Where the second rate is off the curve's reach, every first rate lies on one side.
        if (onCurve.before > 0)
            addNodes(part, {0, onCurve.before, onCurve.length}, 1, grid, all);
        if (onCurve.after > 0)
            addNodes(part, {onCurve.length, onCurve.after, 0}, -1, grid, all);
    }
    return all;
}

void LinkedRates::addNodes(const Part& part, const Stretch& stretch, int side, const Grid& grid,
                           std::vector<Node>& nodes) const {
    const bool splits = grid.split && side == 0;
    const double priorInformation = 1 / square(part.effect.sd);
    const double firstStrength = part.first.a + part.first.b + grid.moreData[0] + 2;
    const double secondStrength = part.second.a + part.second.b + grid.moreData[1];
    const auto logFirst = [&](double u, double v) { return part.logFirst(UnitPoint::fromLogit(u), u, v); };

    const auto outerWidth = [&](double s) {
        const StretchedPoint second = pointOn(stretch, s);
        const double v = logitOf(second);
        const double u = part.firstPeak(v);
        const double firstInformation = firstStrength * bellOf(u);
        const double pull = priorInformation / (firstInformation + priorInformation);
        const double information =
            second.information(secondStrength) + square(logitSpeed(second)) * pull * firstInformation;
        const double unsplit = logitPanel(information, s);
        if (!splits)
            return unsplit;
        const StretchedPoint edge = pointOn(grid.split->arms[0], s);
        const double drift = std::abs(logitSpeed(edge) - pull * logitSpeed(second));
        const double drop = logFirst(u, v) - logFirst(logitOf(edge), v);
        const double clear = drop > 40 ? (1 - std::sqrt(40 / drop)) * std::abs(logitOf(edge) - u) / (2 * drift) : 0;
        const double across = square(drift) * (firstInformation + priorInformation) + edge.information(0);
        return std::min(unsplit, std::max(clear, logitPanel(information + across, s)));
    };
    const auto innerWidth = [&](double u) {
        const double information = firstStrength * bellOf(u);
        return std::min(logitPanel(information, u), bellPanel(information + priorInformation));
    };
    const auto slice = [&](double s, double outerWeight) {
        const StretchedPoint second = pointOn(stretch, s);
        const double v = logitOf(second);
        const double u = part.firstPeak(v);
        const double logOuter = part.logSecond(second.rate) + second.logSpeed - second.rate.logP - second.rate.logQ;
        const double top = logFirst(u, v);
        if (logOuter + top < -outOfReach - 40)
            return 0.0;
        const auto integrate = [&](Range limits, bool above) {
            const auto visit = [&](double at, double weight) {
                const double height = std::exp(logOuter + logFirst(at, v));
                nodes.push_back({at, v, height * weight * outerWeight, above});
                return height;
            };
            return integrateOutwards(u, innerWidth, visit, limits, grid.negligible);
        };
        const double edge = splits ? logitOf(pointOn(grid.split->arms[0], s)) : 0;
        if (!splits || top - logFirst(edge, v) > outOfReach)
            return integrate({-infinity, infinity}, splits ? u > edge : side > 0);
        return integrate({-infinity, edge}, false) + integrate({edge, infinity}, true);
    };

    // The slice is heaviest near the joint peak, or a little inside the stretch if the peak lies beyond it.
    const UnitPoint peak = UnitPoint::fromLogit(part.peak[1]);
    const double inset =
        std::min(1 / std::sqrt(secondStrength + firstStrength), stretch.length / 2) * std::sqrt(peak.p * peak.q);
    const auto within = [&](double distance, double gap) {
        return gap == 0 ? distance : std::max(distance - gap, inset);
    };
    integrateOutwards(std::log(within(peak.p, stretch.before) / within(peak.q, stretch.after)), outerWidth, slice,
                      {-infinity, infinity}, grid.negligible);
}

double LinkedRates::density(const ContrastCurve& curve) const {
    double sum = 0;
    for (const Part& part : parts_) {
        const std::array strengths{part.first.a + part.first.b, part.second.a + part.second.b};
        const auto width = [&](double s) {
            const auto [first, second] = curve.at(s);
            const double apart = std::abs(logitOf(first) - logitOf(second) - part.effect.mean) - 12 * part.effect.sd;
            // The bend of the log odds ratio along the curve matters where its slope vanishes.
            const double drift = std::abs(logitSpeed(first) - logitSpeed(second));
            const double bend = curve.contrast == Contrast::OddsRatio ? 0 : std::min(drift + 1, 4 * bellOf(s) + drift);
            const double resolved = bellPanel(square(drift / part.effect.sd) + 4 * bend / part.effect.sd);
            return std::min(curve.panel(s, strengths), std::max(resolved, apart / 4));
        };
        // The prior on the effect can peak twice along the curve, so the integral follows a bound with a flatter prior.
        const auto bound = [&](double s, double weight) {
            const auto point = curve.at(s);
            const auto& [first, second] = point;
            const double apart = (logitOf(first) - logitOf(second) - part.effect.mean) / part.effect.sd;
            const double logHeight = part.logFirst(first.rate, logitOf(first), logitOf(second)) +
                                     part.logSecond(second.rate) + second.logSpeed + curve.logSensitivity(point) -
                                     first.rate.logP - first.rate.logQ - second.rate.logP - second.rate.logQ;
            sum += weight * std::exp(logHeight);
            return std::exp(std::min(logHeight + square(apart) / 2 - std::abs(apart) / 2, 600.0));
        };
        if (!integralIfFinite(curve.peak({part.first, part.second}), width, bound, {-infinity, infinity}, 1e-22))
            return infinity;
    }
    return sum;
}

std::vector<LinkedRates::Outline> LinkedRates::outline() const {
    std::vector<Outline> all;
    for (const Part& part : parts_) {
        const auto [u, v] = part.peak;
        const double link = 1 / square(part.effect.sd);
        const double first = (part.first.a + part.first.b) * bellOf(u);
        const double second = std::max((part.second.a + part.second.b) * bellOf(v), 0.1);
        const double determinant = first * second + link * (first + second);
        const double height = part.logFirst(UnitPoint::fromLogit(u), u, v) + part.logSecond(UnitPoint::fromLogit(v));
        all.push_back({std::exp(height) / std::sqrt(determinant),
                       {u, std::sqrt((second + link) / determinant)},
                       {v, std::sqrt((first + link) / determinant)},
                       link / determinant});
    }
    return all;
}

Tails tailsOf(const std::vector<LinkedRates::Node>& nodes) {
    Tails sum;
    for (const auto& node : nodes)
        (node.above ? sum.above : sum.below) += node.weight;
    const double total = sum.below + sum.above;
    return shortOfCertain(Tails{sum.below / total, sum.above / total});
}

} // namespace midcourse
