#include "core/outcomes/shared/three_rates/rate_function.h"

#include "core/numerics/distribution.h"
#include "core/outcomes/shared/three_rates/level_surface.h"

namespace midcourse {
namespace {

/// Below this, a Beta has real probability nearer to an end than any double.
constexpr double tinyShape = 0.02;

/// Rates that show whether a function depends on this one, and whether it can meet 0/0.
std::vector<double> probesOf(Beta beta) {
    if (!beta.proper() && beta.a + beta.b > 0)
        return {beta.mean()};
    std::vector probes{0.2, 0.55, 0.8};
    for (const auto& [shape, end] : {std::pair(beta.a, 0.0), {beta.b, 1.0}})
        if (shape > 0 && shape < tinyShape)
            probes.push_back(end);
    return probes;
}

double valueOf(const Trilinear& corners, const RateTriple& rates) {
    const auto mix = [](double atZero, double atOne, double rate) { return atZero * (1 - rate) + atOne * rate; };
    const auto face = [&](std::size_t from) {
        return mix(mix(corners[from], corners[from + 1], rates[2]), mix(corners[from + 2], corners[from + 3], rates[2]),
                   rates[1]);
    };
    return mix(face(0), face(4), rates[0]);
}

} // namespace

Trilinear trilinear(const std::function<double(double, double, double)>& formula) {
    Trilinear corners{};
    for (unsigned i = 0; i < 8; ++i)
        corners[i] = formula(i >> 2U, (i >> 1U) & 1U, i & 1U);
    return corners;
}

double RateFunction::operator()(const RateTriple& rates) const {
    double least = infinity;
    for (const auto& [top, bottom] : fractions) {
        const double value = valueOf(top, rates) / valueOf(bottom, rates);
        least = value < least || std::isnan(value) ? value : least;
    }
    return least;
}

double RateFunction::toLine(double x) const {
    const double z = std::isfinite(support.low) ? Unbounding{support}.toLine(x) : -std::log(support.high - x);
    return std::isnan(z) ? std::copysign(40.0, x - fromLine(0)) : std::clamp(z, -40.0, 40.0);
}

double RateFunction::fromLine(double z) const {
    return std::isfinite(support.low) ? Unbounding{support}.fromLine(z) : support.high - std::exp(-z);
}

double RateFunction::speed(double z) const {
    return std::isfinite(support.low) ? support.width() * expit(z) * expit(-z) : std::exp(-z);
}

RateFunctionLaw::RateFunctionLaw(const RateFunction& function, BetaTriple shapes)
    : function_(&function), shapes_(shapes) {
    if (std::ranges::all_of(shapes, [](Beta beta) { return std::min(beta.a, beta.b) >= tinyShape; }))
        return;
    // A rate with two zero shapes may be anywhere, so there is a limit only if the function ignores it.
    for (Beta& beta : shapes_)
        beta.b = beta.a + beta.b == 0 ? 1 : beta.b;
    Range values{infinity, -infinity};
    for (const double first : probesOf(shapes[0]))
        for (const double second : probesOf(shapes[1]))
            for (const double third : probesOf(shapes[2])) {
                RateTriple rates{first, second, third};
                const double value = function(rates);
                for (std::size_t axis = 0; axis < 3; ++axis)
                    rates[axis] = shapes_[axis].proper() ? rates[axis] : shapes_[axis].mean();
                if (!(std::abs(function(rates) - value) < 1e-12))
                    throw NoResult(
                        "The prior gives next to no weight to outcomes that have not been seen, which leaves "
                        "this measure undefined.");
                values = {std::min(values.low, value), std::max(values.high, value)};
            }
    if (values.width() < 1e-12)
        point_ = std::round(values.low);
}

Normal RateFunctionLaw::rough() const {
    const auto padded = [&](std::size_t axis, double errors) {
        const Beta beta = shapes_[axis];
        if (!beta.proper())
            return beta.mean();
        const Normal moments = logitMoments({beta.a + 0.2, beta.b + 0.2});
        return expit(moments.mean + errors * moments.sd);
    };
    const RateTriple centre{padded(0, 0), padded(1, 0), padded(2, 0)};
    Normal rough{function_->toLine((*function_)(centre)), 1e-9};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        RateTriple high = centre;
        RateTriple low = centre;
        high[axis] = padded(axis, 1);
        low[axis] = padded(axis, -1);
        rough.sd =
            std::hypot(rough.sd, (function_->toLine((*function_)(high)) - function_->toLine((*function_)(low))) / 2);
    }
    return rough;
}

Tails RateFunctionLaw::tails(double x, double floor) const {
    const Range support = function_->support;
    if (x <= support.low || x >= support.high)
        return x <= support.low ? Tails{0, 1} : Tails{1, 0};
    if (point_ == x)
        throw NoResult("Zero prior weights leave all probability on the cut itself, where a statement has no limit.");
    if (point_)
        return *point_ < x ? Tails{1, 0} : Tails{0, 1};
    using Part = LevelSurface::Part;
    const LevelSurface surface(*function_, shapes_, x);
    Part side = surface.farSide();
    double mass = surface.integral(side, floor);
    if (mass > 0.99) {
        side = side == Part::Above ? Part::Below : Part::Above;
        mass = surface.integral(side, floor);
    }
    const Tails tails = side == Part::Above ? Tails{1 - mass, mass} : Tails{mass, 1 - mass};
    return mass == 0 && !std::ranges::all_of(shapes_, &Beta::proper) ? tails : shortOfCertain(tails);
}

double RateFunctionLaw::density(double x, double floor) const {
    if (point_ || x <= function_->support.low || x >= function_->support.high)
        return 0;
    // A point mass can free one of two fractions from a rate, and the surface's integral would then miss its part.
    if (function_->fractions.size() == 2 && !std::ranges::all_of(shapes_, &Beta::proper)) {
        const double step = 1e-5 * (function_->support.high - x);
        const Tails low = tails(x - step);
        const Tails high = tails(x + step);
        return std::max(0.0, low.above < high.below ? low.above - high.above : high.below - low.below) / (2 * step);
    }
    const auto at = [&](double value) {
        return LevelSurface(*function_, shapes_, value).integral(LevelSurface::Part::Density, floor);
    };
    // Two fractions share their surface at 0, where the density of the smaller one jumps.
    constexpr double aside = 1e-8;
    return function_->fractions.size() == 2 && std::abs(x) < aside ? (at(-aside) + at(aside)) / 2 : at(x);
}

double RateFunctionLaw::quickAbove(double x, int size) const {
    if (point_ || x <= function_->support.low || x >= function_->support.high)
        return tails(x).above;
    return LevelSurface(*function_, shapes_, x).quickAbove(size);
}

} // namespace midcourse
