#include "core/outcomes/normal/student_posterior.h"

#include "core/numerics/normal_mixture.h"
#include "core/numerics/sampling_tails.h"
#include "core/numerics/trapezoid.h"

namespace midcourse {
namespace {

constexpr std::size_t mostNodes = 2'000'000;

class StudentDistribution final : public Distribution {
public:
    explicit StudentDistribution(const StudentEstimate& estimate)
        : centre_(estimate.value), scale_(estimate.error()), df_(estimate.df()) {}

    Range support() const override { return {-infinity, infinity}; }
    Tails tails(double x) const override { return shortOfCertain(studentTails((x - centre_) / scale_, df_)); }
    double density(double x) const override { return studentDensity((x - centre_) / scale_, df_) / scale_; }
    std::optional<double> mean() const override { return df_ > 1 ? std::optional(centre_) : std::nullopt; }
    NormalMixture sketch() const override { return {{1, {centre_, scale_ * studentQuantile(0.99, df_) / 2.326}}}; }
    double quantile(double probability) const override { return centre_ + scale_ * studentQuantile(probability, df_); }
    std::optional<double> mode() const override { return centre_; }

private:
    double centre_;
    double scale_;
    double df_;
};

/// Its parts are quadrature nodes, so the sketch and the weights follow the prior's parts instead.
class NodeMixture final : public NormalMixtureDistribution {
public:
    NodeMixture(const NormalMixture& prior, const StudentEstimate& estimate, const NormalMixture& nodes)
        : NormalMixtureDistribution(withoutNegligible(nodes), false), symmetric_(prior.empty()),
          hasMean_(!prior.empty() || std::ranges::min(estimate.sources, {}, &StudentEstimate::Source::df).df > 1),
          centre_(estimate.value) {
        const std::size_t each = nodes.size() / std::max<std::size_t>(prior.size(), 1);
        for (std::size_t part = 0; part < prior.size(); ++part) {
            const auto own = std::span(nodes).subspan(part * each, each);
            sketch_.push_back({0, mixtureMoments(own)});
            for (const auto& node : own)
                sketch_.back().weight += node.weight;
        }
        weights_ = partWeights(sketch_);
        // In a conflict there can be a peak at the data beside the one at the prior.
        sketch_.push_back({prior.empty() ? 1 : 1e-9, StudentDistribution(estimate).sketch().front().shape});
    }

    std::optional<double> mean() const override { return hasMean_ ? NormalMixtureDistribution::mean() : std::nullopt; }
    NormalMixture sketch() const override { return sketch_; }
    std::vector<double> weights() const override { return weights_; }
    std::optional<double> mode() const override { return symmetric_ ? centre_ : NormalMixtureDistribution::mode(); }

private:
    static NormalMixture withoutNegligible(NormalMixture nodes) {
        std::erase_if(nodes, [](const auto& node) { return node.weight < 1e-18; });
        return nodes;
    }

    bool symmetric_;
    bool hasMean_;
    double centre_;
    NormalMixture sketch_;
    std::vector<double> weights_;
};

NormalMixture posteriorNodes(const NormalMixture& prior, const StudentEstimate& estimate, Fineness fineness) {
    Mixture<double> variances{{0, 0}};
    for (std::size_t source = 0; source < estimate.sources.size(); ++source) {
        const Mixture<double> rule = precisionRule(prior, estimate, source, fineness);
        if (rule.size() * variances.size() * prior.size() > mostNodes)
            throw NoResult("The prior and the data conflict too sharply to be combined.");
        Mixture<double> sums;
        sums.reserve(rule.size() * variances.size());
        // A pair of nodes that is rarer than any single one is left out.
        const double least = std::min(std::ranges::min(rule, {}, &Weighted<double>::weight).weight,
                                      std::ranges::min(variances, {}, &Weighted<double>::weight).weight);
        for (const auto& [logWeight, sum] : variances)
            for (const auto& node : rule)
                if (logWeight + node.weight >= least)
                    sums.push_back({logWeight + node.weight, sum + estimate.sources[source].variance / node.shape});
        variances = std::move(sums);
    }
    return afterEstimate(prior, estimate.value, variances);
}

} // namespace

double StudentEstimate::error() const {
    double variance = 0;
    for (const Source& source : sources)
        variance += source.variance;
    return std::sqrt(variance);
}

double StudentEstimate::df() const {
    if (sources.size() == 1)
        return sources.front().df;
    const double share = sources[0].variance / (sources[0].variance + sources[1].variance);
    return 1 / (square(share) / sources[0].df + square(1 - share) / sources[1].df);
}

Mixture<double> chiSquareRule(double df, Fineness fineness, double surprise, double stretch) {
    if (df <= 0)
        return {{0, 0}};
    return gammaTrapezoid(df / 2, fineness.step * std::sqrt(2 / (df + 8)), [&](double value, double logWeight) {
        if (logWeight >= -fineness.depth)
            return true;
        const double stretched = value * stretch;
        return value < 1 && logWeight >= -fineness.depth - square(surprise) / 2 &&
               (stretched > 1 || df / 2 * (std::log(stretched) - stretched + 1) > -fineness.depth);
    });
}

Mixture<double> precisionRule(const NormalMixture& prior, const StudentEstimate& estimate, std::size_t source,
                              Fineness fineness) {
    const auto [df, variance] = estimate.sources[source];
    double surprise = 0;
    double distance = 0;
    for (const auto& [weight, normal] : prior) {
        const double gap = weight > 0 ? std::abs(estimate.value - normal.mean) : 0;
        surprise = std::max(surprise, gap / std::hypot(normal.sd, estimate.error()));
        distance = std::max(distance, gap);
    }
    return chiSquareRule(df, fineness, surprise, 1 + square(distance) / (df * variance));
}

DistributionPtr studentPosterior(const NormalMixture& prior, const StudentEstimate& estimate) {
    if (prior.empty() && estimate.sources.size() == 1)
        return std::make_shared<StudentDistribution>(estimate);
    return std::make_shared<NodeMixture>(prior, estimate, posteriorNodes(prior, estimate, fullFineness));
}

Tails studentStatement(const NormalMixture& prior, const StudentEstimate& estimate, double cut, Fineness fineness) {
    if (prior.empty() && estimate.sources.size() == 1)
        return StudentDistribution(estimate).tails(cut);
    return mixtureTails(posteriorNodes(prior, estimate, fineness), cut);
}

} // namespace midcourse
