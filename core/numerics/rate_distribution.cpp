#include "core/numerics/rate_distribution.h"

namespace midcourse {

RateDistribution::RateDistribution(BetaMixture mixture, std::optional<double> oddsDivisor)
    : mixture_(std::move(mixture)), oddsDivisor_(oddsDivisor) {}

UnitPoint RateDistribution::pointOf(double x) const {
    return oddsDivisor_ ? UnitPoint::fromLogit(std::log(std::max(x, 0.0) * *oddsDivisor_)) : UnitPoint::at(x);
}

double RateDistribution::density(double x) const {
    const UnitPoint point = pointOf(x);
    return betaDensity(mixture_, point) * (oddsDivisor_ ? *oddsDivisor_ * square(point.q) : 1);
}

std::optional<double> RateDistribution::mean() const {
    if (!oddsDivisor_)
        return mixtureMean(mixture_);
    double sum = 0;
    for (const auto& [weight, beta] : mixture_) {
        if (weight == 0 || beta.a == 0)
            continue;
        if (beta.b <= 1)
            return std::nullopt;
        sum += weight * beta.a / (beta.b - 1);
    }
    return sum / *oddsDivisor_;
}

NormalMixture RateDistribution::sketch() const {
    NormalMixture parts;
    for (const auto& [weight, beta] : mixture_) {
        Normal rough = beta.proper() ? logitMoments(beta) : Normal{beta.a == 0 ? -100.0 : 100.0, 10};
        rough.mean -= std::log(oddsDivisor_.value_or(1));
        parts.push_back({weight, rough});
    }
    return parts;
}

std::vector<double> RateDistribution::weights() const {
    return partWeights(mixture_);
}

std::optional<double> RateDistribution::mode() const {
    if (mixture_.size() > 1)
        return Distribution::mode();
    const auto [a, b] = mixture_.front().shape;
    if (oddsDivisor_)
        return b == 0 ? std::nullopt : std::optional(std::max(a - 1, 0.0) / (b + 1) / *oddsDivisor_);
    if (a == 0 || b == 0)
        return a == 0 ? 0 : 1;
    if (a > 1 && b > 1)
        return (a - 1) / (a + b - 2);
    if ((a < 1 && b < 1) || a == b)
        return std::nullopt;
    return a < b ? 0 : 1;
}

} // namespace midcourse
