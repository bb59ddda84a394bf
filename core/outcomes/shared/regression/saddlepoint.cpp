#include "core/outcomes/shared/regression/saddlepoint.h"

#include "core/numerics/special.h"

#include <Eigen/Cholesky>

namespace midcourse::regression {
namespace {

double logRootDeterminant(const Eigen::LLT<Matrix>& factor) {
    return factor.matrixLLT().diagonal().array().log().sum();
}

class Saddlepoint {
public:
    Saddlepoint(const Likelihood& likelihood, Normal prior, const Vector& peak, const Surface& surface)
        : likelihood_(likelihood), prior_(prior), peak_(peak), surface_(surface), top_(posteriorAt(peak)),
          factor_(top_.information) {}

    std::optional<Weighted<Tails>> tails() const {
        constexpr double tooNear = 0.3; // in standard deviations: the correction is 0 / 0 at the peak, but smooth
        if (factor_.info() != Eigen::Success)
            return std::nullopt;
        const Expansion side = surface_(peak_);
        const double sd = std::sqrt(side.gradient.dot(factor_.solve(side.gradient)));
        const bool near = std::abs(side.value) < tooNear * sd;
        const auto score = scoreAbove(near ? side.value - std::copysign(tooNear * sd, side.value) : 0, side, sd);
        if (!score || !std::isfinite(*score))
            return std::nullopt;
        return Weighted<Tails>{
            top_.value - logRootDeterminant(factor_) - std::log(prior_.sd),
            normalTails(-*score + (near ? std::copysign(tooNear, side.value) - side.value / sd : 0))};
    }

private:
    Expansion posteriorAt(const Vector& at) const {
        const Index last = at.size() - 1;
        const double distance = (at[last] - prior_.mean) / prior_.sd;
        Expansion there = likelihood_.expandAt(at);
        there.value -= square(distance) / 2;
        there.gradient[last] -= distance / prior_.sd;
        there.information(last, last) += 1 / square(prior_.sd);
        return there;
    }

    /// The normal score of the posterior above this level of the surface's function: the signed root r of twice the
    /// fall in height, plus log(q / r) / r, where q is the slope there times the ratio of the volumes. The point comes
    /// from Newton's method on the Lagrangian.
    std::optional<double> scoreAbove(double level, Expansion side, double sd) const {
        constexpr int mostRounds = 60;
        constexpr double longestStep = 2;  // in any parameter
        constexpr double tolerance = 0.02; // in standard deviations
        constexpr double stiffness = 10;
        const double sign = side.value > level ? 1 : -1;
        Vector at = peak_;
        Expansion there = top_;
        double multiplier = 0;
        for (int round = 0; round < mostRounds; ++round) {
            // Curvature across the surface changes neither the step nor q, and keeps the matrix positive.
            const Matrix across = stiffness / square(sd) * side.gradient * side.gradient.transpose();
            Eigen::LLT<Matrix> factor(Matrix(there.information + across + multiplier * side.information));
            const bool curved = factor.info() == Eigen::Success;
            if (!curved && factor.compute(Matrix(there.information + across)).info() != Eigen::Success)
                break;
            const Vector normal = factor.solve(side.gradient);
            const double variance = normal.dot(side.gradient);
            const double pull = (level - side.value - normal.dot(there.gradient)) / variance;
            const Vector step = factor.solve(there.gradient) + pull * normal;
            multiplier = pull - stiffness / square(sd) * (level - side.value);
            if (curved && step.dot(there.information * step) < square(tolerance)) {
                const double fall = top_.value - there.value - step.dot(there.gradient - there.information * step / 2);
                const double root = std::sqrt(2 * fall);
                const double logVolumes = logRootDeterminant(factor) - logRootDeterminant(factor_);
                return sign * (root + (std::log(-sign * multiplier * std::sqrt(variance) / root) + logVolumes) / root);
            }
            const double share = std::min(1.0, longestStep / step.lpNorm<Eigen::Infinity>());
            at += share * step;
            multiplier = share < 1 ? 0 : multiplier;
            there = posteriorAt(at);
            side = surface_(at);
        }
        return std::nullopt;
    }

    const Likelihood& likelihood_;
    Normal prior_;
    const Vector& peak_;
    const Surface& surface_;
    Expansion top_;
    Eigen::LLT<Matrix> factor_;
};

} // namespace

std::optional<Weighted<Tails>> tailsBySaddlepoint(const Likelihood& likelihood, Normal prior, const Vector& peak,
                                                  const Surface& surface) {
    return Saddlepoint(likelihood, prior, peak, surface).tails();
}

} // namespace midcourse::regression
