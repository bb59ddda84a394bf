#pragma once

#include "core/numerics/distribution.h"

#include <span>

namespace midcourse {

/// The posterior after an estimate whose error is a mixture of centred normals, given as variances with log weights.
/// An empty prior is flat, and a part with no spread is a fixed value. The parts come prior part by prior part.
NormalMixture afterEstimate(const NormalMixture& prior, double estimate, std::span<const Weighted<double>> variances);
/// The same for an estimate with a known standard error.
NormalMixture afterEstimate(const NormalMixture& prior, Normal estimate);
/// One normal prior after one estimate, with the log of the density that it gave that estimate, less a constant.
Weighted<Normal> conjugate(Normal prior, double estimate, double variance);

// These take weights that sum to 1.
Tails mixtureTails(const NormalMixture& parts, double x);
double mixtureDensity(const NormalMixture& parts, double x);
Normal mixtureMoments(std::span<const Weighted<Normal>> parts);
/// The expected curvature of the log density, which is the precision of a single normal.
double mixtureInformation(const NormalMixture& parts);
/// The probability of a standard normal in this range, with the digits of a far tail.
double normalMass(Range range);

/// A mixture of normals, or with `logarithmic` the exponential of one.
class NormalMixtureDistribution : public Distribution {
public:
    NormalMixtureDistribution(NormalMixture parts, bool logarithmic)
        : parts_(std::move(parts)), scale_{{logarithmic ? 0 : -infinity, infinity}} {}

    Range support() const override { return scale_.support; }
    Tails tails(double x) const override;
    double density(double x) const override;
    std::optional<double> mean() const override;
    NormalMixture sketch() const override { return parts_; }
    std::vector<double> weights() const override;
    double quantile(double probability) const override;
    std::optional<double> mode() const override;

private:
    bool logarithmic() const { return scale_.support.low == 0; }

    NormalMixture parts_;
    Unbounding scale_;
};

} // namespace midcourse
