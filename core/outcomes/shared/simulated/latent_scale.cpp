#include "core/outcomes/shared/simulated/latent_scale.h"

#include "core/numerics/probability.h"
#include "core/numerics/roots.h"
#include "core/numerics/square.h"
#include "core/numerics/trapezoid.h"

namespace midcourse {
namespace {

const std::vector<QuadratureNode>& prognoses() {
    static const std::vector<QuadratureNode> nodes = normalTrapezoid(0.2, 5);
    return nodes;
}

} // namespace

LatentScale::LatentScale(double slope, std::vector<double> splits)
    : slope_(slope), splits_(std::move(splits)), upTo_(splits_.size() + 1, std::vector<double>(prognoses().size())) {
    for (std::size_t level = 0; level < upTo_.size(); ++level) {
        double sum = 0;
        for (std::size_t node = 0; node < prognoses().size(); ++node) {
            sum += prognoses()[node].weight * chance(level, node);
            upTo_[level][node] = sum;
        }
    }
}

LatentScale LatentScale::explaining(std::span<const double> shares, double explained) {
    constexpr double steepest = 20;
    const auto withSlope = [&](double slope) { return LatentScale(slope, splitsFor(slope, shares)); };
    const auto surplus = [&](double slope) { return withSlope(slope).explained() - explained; };
    return withSlope(surplus(0) >= 0 ? 0 : rootIfBracketed(surplus, {0, steepest}, 1e-4).value_or(steepest));
}

std::vector<double> LatentScale::splitsFor(double slope, std::span<const double> shares) {
    constexpr double rarest = 1e-5; // well above the chance of a prognosis beyond the nodes
    std::vector<double> splits;
    splits.reserve(shares.size() - 1);
    double before = 0;
    for (const double share : shares.first(shares.size() - 1)) {
        before += share;
        const double wanted = std::clamp(before, rarest, 1 - rarest);
        const auto excess = [&](double split) {
            double sum = -wanted;
            for (const auto& [prognosis, weight] : prognoses())
                sum += weight * expit(split - slope * prognosis);
            return sum;
        };
        splits.push_back(risingRoot(excess, logit(wanted), 1 + slope, 1e-6));
    }
    return splits;
}

LatentScale LatentScale::shifted(double logOdds) const {
    std::vector<double> splits = splits_;
    for (double& split : splits)
        split -= logOdds;
    return {slope_, std::move(splits)};
}

double LatentScale::chance(std::size_t level, std::size_t node) const {
    const double own = slope_ * prognoses()[node].position;
    return std::max(0.0, (level < splits_.size() ? expit(splits_[level] - own) : 1) -
                             (level > 0 ? expit(splits_[level - 1] - own) : 0));
}

std::vector<double> LatentScale::shares() const {
    std::vector<double> all(upTo_.size());
    std::ranges::transform(upTo_, all.begin(), [](const std::vector<double>& sums) { return sums.back(); });
    return all;
}

double LatentScale::explained() const {
    std::vector<double> meanRanks(prognoses().size());
    double variance = 0;
    double before = 0;
    for (std::size_t level = 0; level < upTo_.size(); ++level) {
        const double share = upTo_[level].back();
        const double rank = before + share / 2 - 0.5;
        for (std::size_t node = 0; node < meanRanks.size(); ++node)
            meanRanks[node] += chance(level, node) * rank;
        variance += share * square(rank);
        before += share;
    }
    double between = 0;
    for (std::size_t node = 0; node < meanRanks.size(); ++node)
        between += prognoses()[node].weight * square(meanRanks[node]);
    return between / variance;
}

double LatentScale::ties() const {
    double sum = 0;
    for (std::size_t level = 0; level < upTo_.size(); ++level)
        for (std::size_t node = 0; node < prognoses().size(); ++node)
            sum += prognoses()[node].weight * std::pow(chance(level, node), 3);
    return sum;
}

double LatentScale::drawPrognosis(std::size_t level, Random& random) const {
    const std::vector<double>& sums = upTo_[level];
    return prognoses()[std::lower_bound(sums.begin(), sums.end() - 1, random.uniform() * sums.back()) - sums.begin()]
        .position;
}

} // namespace midcourse
