#pragma once

#include "core/numerics/distribution.h"

#include <array>
#include <functional>

namespace midcourse {

/// The two arms at one time at which there were events.
struct RiskSet {
    double time = 0;
    std::array<int, 2> atRisk{};
    std::array<int, 2> events{};
};

/// The slope and the curvature of a log likelihood: O − E and V at no effect.
struct Score {
    double slope = 0;
    double information = 0;
};

/// Cox's partial likelihood of the first arm's log hazard ratio, with Efron's rule for ties.
class CoxLikelihood {
public:
    explicit CoxLikelihood(const std::vector<RiskSet>& sets);

    /// Less its value at no effect.
    double logAt(double effect) const;
    Score scoreAt(double effect) const;
    /// The events at which both arms were at risk.
    std::size_t informativeEvents() const { return shares_.size(); }
    /// The maximum and its standard error. Absent while the likelihood rises without end.
    std::optional<Normal> maximum() const;
    /// The peak and the curvature of the likelihood times a normal prior.
    Normal peakUnder(Normal prior) const;

private:
    std::vector<double> shares_; ///< the first arm's share of the risk at each informative event
    double firstArmEvents_ = 0;  ///< among those
};

/// The hazard ratio under a normal mixture on its log.
class CoxPosterior final : public Distribution {
public:
    CoxPosterior(std::shared_ptr<const CoxLikelihood> likelihood, const NormalMixture& prior);

    Range support() const override { return {0, infinity}; }
    Tails tails(double x) const override;
    double density(double x) const override;
    std::optional<double> mean() const override;
    NormalMixture sketch() const override;
    std::vector<double> weights() const override;

    /// The mean of a bounded function of the log hazard ratio that changes no faster than over `scale`.
    double expectation(const std::function<double(double)>& f, double scale) const;

private:
    struct Part {
        Normal prior;
        Normal peak;
        double logMass = 0; ///< of the prior times the likelihood
    };

    Part partFor(Normal prior) const;
    double logDensity(const Part& part, double effect) const;
    double integral(const Part& part, Range limits, const std::function<double(double)>& f = {},
                    double scale = infinity) const;

    std::shared_ptr<const CoxLikelihood> likelihood_;
    Mixture<Part> parts_;
};

} // namespace midcourse
