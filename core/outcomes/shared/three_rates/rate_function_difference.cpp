#include "core/outcomes/shared/three_rates/rate_function_difference.h"

#include "core/numerics/trapezoid.h"

namespace midcourse {
namespace {

double spreadOf(const RateFunction& function, Normal line) {
    return (function.fromLine(line.mean + line.sd) - function.fromLine(line.mean - line.sd)) / 2;
}

ScoreCurve curveOf(const RateFunctionDistribution& group) {
    const RateFunction& function = group.function();
    const auto knotAt = [&](double z) {
        const double x = function.fromLine(z);
        return ScoreCurve::Knot::of(z, group.tails(x), group.density(x) * function.speed(z));
    };
    return ScoreCurve::tracing(knotAt, std::clamp(group.rough().mean, -25.0, 25.0), group.rough().sd);
}

/// The wide group's value at which the difference is `x`, given the other's.
double partner(std::size_t wide, double other, double x) {
    return wide == 0 ? other + x : other - x;
}

} // namespace

Range differenceSupport(const RateFunction& function) {
    return {-function.support.width(), function.support.width()};
}

RateFunctionDifference::RateFunctionDifference(std::array<RateFunctionDistribution, 2> groups)
    : groups_(std::move(groups)) {
    if (groups_[0].point() && groups_[1].point())
        throw NoResult("Zero prior weights leave the index of each arm at a single value.");
    const RateFunction& function = groups_[0].function();
    const std::array lines{groups_[0].rough(), groups_[1].rough()};
    const std::array spreads{spreadOf(function, lines[0]), spreadOf(function, lines[1])};
    wide_ = groups_[1].point() || (!groups_[0].point() && spreads[0] > spreads[1]) ? 0 : 1;
    const Unbounding scale{support()};
    const double centre = function.fromLine(lines[0].mean) - function.fromLine(lines[1].mean);
    const double stretch = std::isfinite(scale.support.low) ? 4 / scale.support.width() : 1;
    rough_ = {std::clamp(scale.toLine(centre), -1e6, 1e6), stretch * std::hypot(spreads[0], spreads[1])};

    curve_ = curveOf(groups_[wide_]);
    const RateFunctionDistribution& other = groups_[1 - wide_];
    if (const auto only = other.point()) {
        points_ = {{*only, 1}};
        return;
    }
    // The trapezoid rule in the normal score, with steps fine enough for the kink at the end of an index.
    constexpr double reach = 7;
    const ScoreCurve curve = other.sameShapes(groups_[wide_]) ? *curve_ : curveOf(other);
    points_ = normalTrapezoid(reach / 400, reach);
    for (QuadratureNode& point : points_)
        point.position = function.fromLine(std::clamp(curve.at(point.position), -40.0, 40.0));
}

Tails RateFunctionDifference::tails(double x) const {
    if (x <= support().low || x >= support().high)
        return x <= support().low ? Tails{0, 1} : Tails{1, 0};
    const RateFunction& function = groups_[0].function();
    Tails sum;
    for (const auto& [other, weight] : points_) {
        const double value = partner(wide_, other, x);
        if (function.support.low < value && value < function.support.high)
            sum.add(weight, curve_->tails(function.toLine(value)));
        else
            sum.add(weight, value >= function.support.high ? Tails{1, 0} : Tails{0, 1});
    }
    return shortOfCertain(wide_ == 0 ? sum : sum.flipped());
}

double RateFunctionDifference::density(double x) const {
    const RateFunction& function = groups_[0].function();
    const auto& wide = groups_[wide_];
    // The density of an index can be infinite at its end, where only a difference of tails is steady.
    if (const double step = 0.05 * rough_.sd; wide.leastShape() < 2 && points_.size() > 1)
        return std::abs(x < rough_.mean ? tails(x + step).below - tails(x - step).below
                                        : tails(x + step).above - tails(x - step).above) /
               (2 * step);
    double sum = 0;
    for (const auto& [other, weight] : points_)
        if (const double value = partner(wide_, other, x);
            function.support.low < value && value < function.support.high)
            sum += weight * curve_->density(function.toLine(value)) / function.speed(function.toLine(value));
    return sum;
}

std::optional<double> RateFunctionDifference::mean() const {
    const auto first = groups_[0].mean();
    const auto second = groups_[1].mean();
    return first && second ? std::optional(*first - *second) : std::nullopt;
}

bool RateFunctionDifference::proper() const {
    return std::ranges::all_of(groups_, [](const auto& group) { return group.proper() || group.point(); });
}

Normal roughDifference(const std::array<RateFunctionLaw, 2>& groups) {
    const RateFunction& function = groups[0].function();
    const std::array lines{groups[0].rough(), groups[1].rough()};
    return {function.fromLine(lines[0].mean) - function.fromLine(lines[1].mean),
            std::hypot(spreadOf(function, lines[0]), spreadOf(function, lines[1]))};
}

double quickDifferenceAbove(const std::array<RateFunctionLaw, 2>& groups, double x, int morePoints) {
    const RateFunction& function = groups[0].function();
    const std::size_t wide = spreadOf(function, groups[0].rough()) > spreadOf(function, groups[1].rough()) ? 0 : 1;
    const BetaTriple& shapes = groups[1 - wide].shapes();
    const std::array rules{matchedRule(shapes[0], 4 + morePoints), matchedRule(shapes[1], 5 + morePoints),
                           matchedRule(shapes[2], 5 + morePoints)};
    WeightedPoints cloud;
    for (const QuadratureNode& first : rules[0])
        for (const QuadratureNode& second : rules[1])
            for (const QuadratureNode& third : rules[2])
                cloud.push_back({function.toLine(function({first.position, second.position, third.position})),
                                 first.weight * second.weight * third.weight});
    double above = 0;
    for (const auto& [z, weight] : matchedRule(cloud, 5 + morePoints))
        above += weight * groups[wide].quickAbove(partner(wide, function.fromLine(z), x), 4 + morePoints);
    return wide == 0 ? above : 1 - above;
}

} // namespace midcourse
