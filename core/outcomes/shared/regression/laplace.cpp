#include "core/outcomes/shared/regression/laplace.h"

#include "core/numerics/job.h"

#include <Eigen/Cholesky>

namespace midcourse::regression {
namespace {

/// The ridge that the quadratic at this point gives. `gain` is the square of the distance to it.
Ridge ridgeFrom(const Vector& at, const Expansion& there, double& gain) {
    const Index others = at.size() - 1;
    Ridge ridge{at, Vector::Unit(at.size(), others), there.information.topLeftCorner(others, others), 0, {}, 0};
    const Eigen::LLT<Matrix> factor(ridge.information);
    if (factor.info() != Eigen::Success)
        throwNoConvergence();
    const Vector step = factor.solve(Vector(there.gradient.head(others)));
    gain = step.dot(there.gradient.head(others));
    ridge.peak.head(others) += step;
    ridge.tangent.head(others) = -factor.solve(Vector(there.information.col(others).head(others)));
    ridge.height = there.value + gain / 2;
    ridge.score = {there.gradient.dot(ridge.tangent), std::max(0.0, there.information.col(others).dot(ridge.tangent))};
    ridge.logVolume = -factor.matrixLLT().diagonal().array().log().sum();
    return ridge;
}

/// Newton's method, with each step halved until it gains. Without a prior, the coefficient stays as it is.
Ridge climb(const Likelihood& likelihood, Vector at, std::optional<Normal> prior, double tolerance) {
    constexpr int mostRounds = 300;
    constexpr double longestStep = 5; // in any parameter, since curvature can fade by exp(−step)
    constexpr double roundingShare = 1e-12;
    const auto penalty = [&](const Vector& point) {
        return prior ? square((point[at.size() - 1] - prior->mean) / prior->sd) / 2 : 0;
    };
    Expansion there = likelihood.expandAt(at);
    for (int round = 0; round < mostRounds;) {
        checkpoint();
        double gain = 0;
        Ridge ridge = ridgeFrom(at, there, gain);
        Vector step = ridge.peak - at;
        if (prior) {
            const double precision = 1 / square(prior->sd);
            const double slope = ridge.score.slope - precision * (ridge.effect() - prior->mean);
            const double move = slope / (ridge.score.information + precision);
            step += move * ridge.tangent;
            gain += move * slope;
        }
        if (gain < square(tolerance))
            return ridge;
        step *= std::min(1.0, longestStep / step.lpNorm<Eigen::Infinity>());
        const double toBeat = there.value - penalty(at) - roundingShare * std::abs(there.value);
        for (; round++ < mostRounds; step /= 2)
            if (there = likelihood.expandAt(at + step); there.value - penalty(at + step) >= toBeat)
                break;
        at += step;
    }
    throwNoConvergence();
}

} // namespace

Ridge ridgeAtPeak(const Likelihood& likelihood, Normal prior, const Vector& start) {
    constexpr double peakTolerance = 1e-3;
    return climb(likelihood, start, prior, peakTolerance);
}

Ridge ridgeAt(const Likelihood& likelihood, double effect, const Ridge& near, double tolerance) {
    return climb(likelihood, near.peak + (effect - near.effect()) * near.tangent, std::nullopt, tolerance);
}

} // namespace midcourse::regression
