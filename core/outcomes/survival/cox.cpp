#include "core/outcomes/survival/cox.h"

#include "core/numerics/job.h"
#include "core/numerics/normal_mixture.h"
#include "core/numerics/outward_integral.h"

#include <numbers>

namespace midcourse {

CoxLikelihood::CoxLikelihood(const std::vector<RiskSet>& sets) {
    for (const auto& [time, atRisk, events] : sets) {
        if (atRisk[0] == 0 || atRisk[1] == 0)
            continue;
        const int tied = events[0] + events[1];
        for (int k = 0; k < tied; ++k)
            shares_.push_back((atRisk[0] - 1.0 * k * events[0] / tied) / (atRisk[0] + atRisk[1] - k));
        firstArmEvents_ += events[0];
    }
}

// Each factor lies between the smallest share and 1, so many can be multiplied before one logarithm is taken.
double CoxLikelihood::logAt(double effect) const {
    const double small = std::exp(-std::abs(effect));
    const double base = effect > 0 ? small : 1;
    const double slope = effect > 0 ? 1 - small : small - 1;
    const double* share = shares_.data();
    const double* const end = share + shares_.size();
    double sum = 0;
    while (end - share >= 4) {
        std::array<double, 4> products{1, 1, 1, 1};
        for (int round = 0; round < 32 && end - share >= 4; ++round)
            for (double& product : products)
                product *= base + slope * *share++;
        if (const double all = products[0] * products[1] * products[2] * products[3]; all > 1e-290)
            sum += std::log(all);
        else
            for (const double product : products)
                sum += std::log(product);
    }
    for (; share != end; ++share)
        sum += std::log(base + slope * *share);
    return effect * (firstArmEvents_ - (effect > 0 ? shares_.size() : 0)) - sum;
}

Score CoxLikelihood::scoreAt(double effect) const {
    const double small = std::exp(-std::abs(effect));
    double rarer = 0;
    double information = 0;
    for (const double share : shares_) {
        const double own = effect > 0 ? 1 - share : share;
        const double chance = own * small / (own * small + 1 - own);
        rarer += chance;
        information += chance * (1 - chance);
    }
    return {effect > 0 ? firstArmEvents_ - shares_.size() + rarer : firstArmEvents_ - rarer, information};
}

std::optional<Normal> CoxLikelihood::maximum() const {
    if (firstArmEvents_ == 0 || firstArmEvents_ == shares_.size())
        return std::nullopt;
    return peakUnder({0, infinity});
}

Normal CoxLikelihood::peakUnder(Normal prior) const {
    constexpr double peakTolerance = 1e-9; // in standard deviations
    const double precision = 1 / square(prior.sd);
    double sd = 0;
    const auto stepAt = [&](double effect) {
        const Score score = scoreAt(effect);
        const double slope = score.slope - (effect - prior.mean) * precision;
        sd = 1 / std::sqrt(score.information + precision);
        return NewtonStep{slope * square(sd), std::abs(slope) * sd < peakTolerance};
    };
    const double peak = newtonRoot(stepAt, prior.mean, 2 + std::abs(prior.mean));
    return {peak, sd};
}

CoxPosterior::CoxPosterior(std::shared_ptr<const CoxLikelihood> likelihood, const NormalMixture& prior)
    : likelihood_(std::move(likelihood)) {
    for (const auto& [weight, normal] : prior) {
        const Part part = partFor(normal);
        parts_.push_back({std::log(weight) + part.logMass, part});
    }
    parts_ = fromLogWeights(std::move(parts_));
}

CoxPosterior::Part CoxPosterior::partFor(Normal prior) const {
    Part part{prior, likelihood_->peakUnder(prior)};
    part.logMass = logDensity(part, part.peak.mean);
    part.logMass += std::log(integral(part, {-infinity, infinity}));
    return part;
}

double CoxPosterior::logDensity(const Part& part, double effect) const {
    return likelihood_->logAt(effect) - square((effect - part.prior.mean) / part.prior.sd) / 2 -
           std::log(part.prior.sd * std::numbers::sqrt2 / std::numbers::inv_sqrtpi) - part.logMass;
}

double CoxPosterior::integral(const Part& part, Range limits, const std::function<double(double)>& f,
                              double scale) const {
    checkpoint();
    const double steady = 1 / square(part.prior.sd) + 1 / square(scale);
    const auto width = [&](double effect) {
        const double information = likelihood_->scoreAt(effect).information;
        return std::min(bellPanel(information + steady), logitPanel(information, effect));
    };
    double weighted = 0;
    const auto visit = [&](double effect, double weight) {
        const double height = std::exp(logDensity(part, effect));
        weighted += weight * height * (f ? f(effect) : 1);
        return height;
    };
    if (!integralIfFinite(part.peak.mean, width, visit, limits, 1e-12))
        throw NoResult("The prior is too wide for these data: give it a smaller standard deviation.");
    return weighted;
}

Tails CoxPosterior::tails(double x) const {
    const double effect = std::log(x);
    if (!std::isfinite(effect))
        return shortOfCertain(effect < 0 ? Tails{0, 1} : Tails{1, 0});
    Tails sum;
    for (const auto& [weight, part] : parts_) {
        const bool upper = effect > part.peak.mean;
        const double outer = integral(part, upper ? Range{effect, infinity} : Range{-infinity, effect});
        sum.add(weight, upper ? Tails{1 - outer, outer} : Tails{outer, 1 - outer});
    }
    return shortOfCertain(sum);
}

double CoxPosterior::density(double x) const {
    double sum = 0;
    for (const auto& [weight, part] : parts_)
        sum += x > 0 && x < infinity ? weight * std::exp(logDensity(part, std::log(x))) / x : 0;
    return sum;
}

// A normal prior times the ratio is another normal, moved up by its variance.
std::optional<double> CoxPosterior::mean() const {
    double sum = 0;
    for (const auto& [weight, part] : parts_) {
        const auto [mean, sd] = part.prior;
        if (weight > 0)
            sum += weight * std::exp(mean + sd * sd / 2 + partFor({mean + sd * sd, sd}).logMass - part.logMass);
    }
    return std::isfinite(sum) ? std::optional(sum) : std::nullopt;
}

NormalMixture CoxPosterior::sketch() const {
    NormalMixture peaks;
    for (const auto& [weight, part] : parts_)
        peaks.push_back({weight, part.peak});
    return peaks;
}

std::vector<double> CoxPosterior::weights() const {
    return partWeights(sketch());
}

double CoxPosterior::expectation(const std::function<double(double)>& f, double scale) const {
    double sum = 0;
    for (const auto& [weight, part] : parts_)
        sum += weight * integral(part, {-infinity, infinity}, f, scale);
    return sum;
}

} // namespace midcourse
