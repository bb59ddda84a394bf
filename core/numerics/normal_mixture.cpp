#include "core/numerics/normal_mixture.h"

#include "core/numerics/special.h"
#include "core/numerics/trapezoid.h"

namespace midcourse {

Weighted<Normal> conjugate(Normal prior, double estimate, double variance) {
    const double total = square(prior.sd) + variance;
    const double trust = square(prior.sd) / total;
    return {-(square(estimate - prior.mean) / total + std::log(total)) / 2,
            {std::lerp(prior.mean, estimate, trust), std::sqrt(trust * variance)}};
}

NormalMixture afterEstimate(const NormalMixture& prior, double estimate, std::span<const Weighted<double>> variances) {
    NormalMixture parts;
    parts.reserve(std::max<std::size_t>(prior.size(), 1) * variances.size());
    if (prior.empty())
        for (const auto& [logWeight, variance] : variances)
            parts.push_back({logWeight, {estimate, std::sqrt(variance)}});
    for (const auto& [weight, normal] : prior) {
        const double logShare = std::log(weight);
        for (const auto& [logWeight, variance] : variances)
            parts.emplace_back(conjugate(normal, estimate, variance)).weight += logShare + logWeight;
    }
    return fromLogWeights(std::move(parts));
}

NormalMixture afterEstimate(const NormalMixture& prior, Normal estimate) {
    const Weighted<double> known{0, square(estimate.sd)};
    return afterEstimate(prior, estimate.mean, {&known, 1});
}

Tails mixtureTails(const NormalMixture& parts, double x) {
    Tails sum;
    for (const auto& [weight, normal] : parts)
        sum.add(weight, normalTails((x - normal.mean) / normal.sd));
    return shortOfCertain(sum);
}

double mixtureDensity(const NormalMixture& parts, double x) {
    double sum = 0;
    for (const auto& [weight, normal] : parts)
        sum += weight * normalDensity((x - normal.mean) / normal.sd) / normal.sd;
    return sum;
}

Normal mixtureMoments(std::span<const Weighted<Normal>> parts) {
    double total = 0;
    double sum = 0;
    for (const auto& [weight, normal] : parts) {
        total += weight;
        sum += weight * normal.mean;
    }
    if (!(total > 0))
        return parts.front().shape;
    double variance = 0;
    for (const auto& [weight, normal] : parts)
        variance += weight / total * (square(normal.sd) + square(normal.mean - sum / total));
    return {sum / total, std::sqrt(variance)};
}

// The mean square of the score, taken under each part in turn so that the nodes suit its scale.
double mixtureInformation(const NormalMixture& parts) {
    const auto score = [&](double x) {
        double slope = 0;
        for (const auto& [weight, normal] : parts) {
            const double z = (x - normal.mean) / normal.sd;
            slope += weight * z * normalDensity(z) / square(normal.sd);
        }
        return slope / mixtureDensity(parts, x);
    };
    double information = 0;
    static const auto nodes = normalTrapezoid(0.02, 8); // fine, since a narrower part can lie within this one
    for (const auto& [weight, own] : parts)
        if (weight > 0)
            for (const QuadratureNode& node : nodes)
                information += weight * node.weight * square(score(own.mean + node.position * own.sd));
    return information;
}

double normalMass(Range range) {
    return range.low > -range.high ? normalTails(range.low).above - normalTails(range.high).above
                                   : normalTails(range.high).below - normalTails(range.low).below;
}

Tails NormalMixtureDistribution::tails(double x) const {
    return mixtureTails(parts_, scale_.toLine(x));
}

double NormalMixtureDistribution::density(double x) const {
    if (!logarithmic())
        return mixtureDensity(parts_, x);
    return x > 0 ? mixtureDensity(parts_, std::log(x)) / x : 0;
}

std::optional<double> NormalMixtureDistribution::mean() const {
    double sum = 0;
    for (const auto& [weight, normal] : parts_)
        if (weight > 0)
            sum += weight * (logarithmic() ? std::exp(normal.mean + square(normal.sd) / 2) : normal.mean);
    return std::isfinite(sum) ? std::optional(sum) : std::nullopt;
}

std::vector<double> NormalMixtureDistribution::weights() const {
    return partWeights(parts_);
}

double NormalMixtureDistribution::quantile(double probability) const {
    if (parts_.size() > 1)
        return Distribution::quantile(probability);
    return scale_.fromLine(parts_.front().shape.mean + normalQuantile(probability) * parts_.front().shape.sd);
}

std::optional<double> NormalMixtureDistribution::mode() const {
    if (parts_.size() > 1)
        return Distribution::mode();
    const Normal normal = parts_.front().shape;
    return logarithmic() ? std::exp(normal.mean - square(normal.sd)) : normal.mean;
}

} // namespace midcourse
