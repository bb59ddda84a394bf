#include "core/outcomes/shared/three_rates/rate_function_distribution.h"

#include "core/numerics/quadrature.h"

namespace midcourse {
namespace {

/// The distribution seen on the whole line, where the search for a quantile is quick.
class OnLine final : public Distribution {
public:
    explicit OnLine(const RateFunctionDistribution& source) : source_(source) {}

    Range support() const override { return {-infinity, infinity}; }
    Tails tails(double z) const override { return source_.tails(source_.function().fromLine(z)); }
    double density(double z) const override {
        return source_.density(source_.function().fromLine(z)) * source_.function().speed(z);
    }
    std::optional<double> mean() const override { return std::nullopt; }
    NormalMixture sketch() const override { return {{1, source_.rough()}}; }

private:
    const RateFunctionDistribution& source_;
};

} // namespace

RateFunctionDistribution::RateFunctionDistribution(Mixture<RateFunctionLaw> parts, Remarks remarks)
    : parts_(std::move(parts)), remarks_(remarks) {}

std::optional<double> RateFunctionDistribution::point() const {
    const auto first = parts_.front().shape.point();
    return std::ranges::all_of(parts_, [&](const auto& part) { return part.shape.point() == first; }) ? first
                                                                                                      : std::nullopt;
}

double RateFunctionDistribution::leastShape() const {
    double least = infinity;
    for (const auto& part : parts_)
        for (const Beta beta : part.shape.shapes())
            least = std::min({least, beta.a, beta.b});
    return least;
}

bool RateFunctionDistribution::sameShapes(const RateFunctionDistribution& other) const {
    return std::ranges::equal(parts_, other.parts_, [](const auto& one, const auto& two) {
        return one.weight == two.weight && one.shape.shapes() == two.shape.shapes();
    });
}

bool RateFunctionDistribution::proper() const {
    return !remarks_.improper &&
           std::ranges::none_of(parts_, [](const auto& part) { return part.shape.point().has_value(); });
}

Tails RateFunctionDistribution::tails(double x) const {
    Tails sum;
    for (const auto& [weight, law] : parts_)
        sum.add(weight, law.tails(x));
    return sum.below > 0 && sum.above > 0 ? shortOfCertain(sum) : sum;
}

double RateFunctionDistribution::density(double x) const {
    if (remarks_.poleAtZero && std::abs(x) < 1e-5 * std::min(rough().sd, 1.0))
        return infinity;
    double sum = 0;
    for (const auto& [weight, law] : parts_)
        sum += weight * law.density(x);
    return sum;
}

Normal RateFunctionDistribution::rough() const {
    double mean = 0;
    double variance = 0;
    for (const auto& [weight, law] : parts_)
        mean += weight * law.rough().mean;
    for (const auto& [weight, law] : parts_)
        variance += weight * (square(law.rough().sd) + square(law.rough().mean - mean));
    return {mean, std::sqrt(variance)};
}

NormalMixture RateFunctionDistribution::sketch() const {
    NormalMixture sketch;
    for (const auto& [weight, law] : parts_) {
        const Normal line = law.rough();
        if (std::isfinite(support().low)) {
            sketch.push_back({weight, line});
            continue;
        }
        // With only an upper end the sketch is on the plain scale, where a wide distribution is far from normal.
        for (const double errors : line.sd < 0.2 ? std::vector{0.0} : std::vector{-1.5, 0.0, 2.0}) {
            const double x = function().fromLine(line.mean + errors * line.sd);
            sketch.push_back({weight, {x, (support().high - x) * std::min(line.sd, 0.5)}});
        }
    }
    return sketch;
}

double RateFunctionDistribution::quantile(double probability) const {
    if (const auto only = point())
        return *only;
    return function().fromLine(OnLine(*this).quantile(probability));
}

std::optional<double> RateFunctionDistribution::mode() const {
    if (const auto only = point())
        return only;
    // A shape below 1 piles the density up at an end, or at 0.
    const auto peak = remarks_.poleAtZero ? std::nullopt : Distribution::mode();
    if (peak && leastShape() < 1)
        for (const double z : {-12.0, 12.0})
            if (density(function().fromLine(z)) > density(*peak))
                return std::nullopt;
    return peak;
}

std::optional<double> RateFunctionDistribution::mean() const {
    if (const auto only = point())
        return only;
    if (remarks_.meanDiverges)
        return std::nullopt;
    const Normal bulk = rough();
    const double centre = function().fromLine(bulk.mean);
    // The density is cheaper than the tails, but small shapes give it poles, and two fractions a spike at 0.
    const bool smooth =
        !remarks_.poleAtZero && leastShape() >= 1 && (function().fractions.size() == 1 || bulk.mean > 5 * bulk.sd);
    AdaptiveIntegral sum{bulk.sd * function().speed(bulk.mean), 1e-4, 5};
    for (const double direction : {-1.0, 1.0}) {
        const auto integrand = [&](double distance) {
            const double z = bulk.mean + direction * distance;
            const double x = function().fromLine(z);
            const double floor = 1e-3 / (1 + square((x - centre) / sum.floor));
            double value = 0;
            for (const auto& [weight, law] : parts_) {
                if (smooth)
                    value += weight * (x - centre) * law.density(x, floor);
                else
                    value += weight * (direction > 0 ? law.tails(x, floor).above : -law.tails(x, floor).below);
            }
            return value * function().speed(z);
        };
        for (Range panel{0, 6.5 * bulk.sd}; panel.low < 200; panel = {panel.high, 2 * panel.high}) {
            const double toZero = std::clamp(-direction * bulk.mean, panel.low, panel.high);
            for (const Range piece : {Range{panel.low, toZero}, Range{toZero, panel.high}})
                sum.add(piece, integrand);
            if (!(std::abs(integrand(panel.high)) * bulk.sd > 1e-7 * sum.floor))
                break;
        }
    }
    return centre + sum.total;
}

} // namespace midcourse
