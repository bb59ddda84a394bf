#pragma once

#include "core/numerics/distribution.h"

namespace midcourse {

/// An estimate whose squared standard error is a sum of independent estimated variances: one gives Student's t, and
/// two give the Behrens–Fisher distribution.
struct StudentEstimate {
    struct Source {
        double df;
        double variance;
    };
    double value = 0;
    std::vector<Source> sources{};

    double error() const;
    /// Welch and Satterthwaite's degrees of freedom, which are exact for one source.
    double df() const;
};

/// How closely nodes lie, in standard deviations, and how far they go, in the log of the density.
struct Fineness {
    double step;
    double depth;
};
inline constexpr Fineness fullFineness{0.6, 34};  ///< good to about 1e-12
inline constexpr Fineness quickFineness{1.2, 13}; ///< good to about 1e-5

/// The trapezoid rule, on the log scale, for a chi-squared variable over its degrees of freedom, with log weights.
/// A conflict of `surprise` standard deviations that a variance `stretch` times as large would explain extends it.
Mixture<double> chiSquareRule(double df, Fineness fineness, double surprise = 0, double stretch = 1);
/// That rule for one source of an estimate, far enough for its conflict with this prior.
Mixture<double> precisionRule(const NormalMixture& prior, const StudentEstimate& estimate, std::size_t source,
                              Fineness fineness);

/// The posterior with the variances integrated out under their reference prior. An empty prior is flat.
DistributionPtr studentPosterior(const NormalMixture& prior, const StudentEstimate& estimate);
Tails studentStatement(const NormalMixture& prior, const StudentEstimate& estimate, double cut, Fineness fineness);

} // namespace midcourse
