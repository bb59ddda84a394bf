#include "core/numerics/matched_rule.h"

#include "core/numerics/roots.h"

#include <utility>

namespace midcourse {
namespace {

/// One step of the recurrence of monic orthogonal polynomials: next = (x - centre) this - ratio previous.
struct Step {
    double centre;
    double ratio;
};

/// Boost has rules for no weight function but the flat one. All roots are real, so Newton's method, begun above the
/// highest and dividing out those found, falls on each in turn.
WeightedPoints ruleFrom(const std::vector<Step>& steps) {
    // Both are shares of `reach`, a quarter of the span in which Gershgorin's theorem puts the roots.
    constexpr double nodeTolerance = 1e-9;
    constexpr double clearOfNode = 1e-4;
    double x = -infinity;
    double reach = 0;
    for (const Step& step : steps) {
        x = std::max(x, step.centre);
        reach = std::max(reach, std::sqrt(step.ratio));
    }
    x += 2 * reach;
    WeightedPoints rule;
    rule.reserve(steps.size());
    while (rule.size() < steps.size()) {
        double sumOfSquares = 1;
        const auto stepAt = [&](double at) {
            double value = 1;
            double previous = 0;
            double slope = 0;
            double previousSlope = 0;
            double norm = 1;
            sumOfSquares = 0;
            for (const auto& [centre, ratio] : steps) {
                norm *= ratio > 0 ? ratio : 1;
                sumOfSquares += value * value / norm;
                previousSlope = std::exchange(slope, value + (at - centre) * slope - ratio * previousSlope);
                previous = std::exchange(value, (at - centre) * value - ratio * previous);
            }
            for (const QuadratureNode& found : rule)
                slope -= value / (at - found.position);
            return NewtonStep{-value / slope, std::abs(value / slope) <= nodeTolerance * reach};
        };
        x = newtonRoot(stepAt, x, 4 * reach);
        rule.push_back({x, 1 / sumOfSquares});
        x -= clearOfNode * reach;
    }
    return rule;
}

} // namespace

// The recurrence of the Jacobi polynomials, moved to [0, 1].
WeightedPoints matchedRule(Beta beta, int size) {
    if (!beta.proper())
        return {{beta.mean(), 1}};
    const auto [a, b] = beta;
    std::vector<Step> steps{{beta.mean(), 0}};
    for (int k = 1; k < size; ++k) {
        const double sum = a + b + 2 * k - 2;
        steps.push_back({(1 + (a - b) * (a + b - 2) / (sum * (sum + 2))) / 2,
                         k == 1 ? beta.variance()
                                : k * (a + k - 1) * (b + k - 1) * (a + b + k - 2) / (sum * sum * (sum * sum - 1))});
    }
    return ruleFrom(steps);
}

// Stieltjes's procedure (Gautschi, Orthogonal Polynomials, 2004).
WeightedPoints matchedRule(const WeightedPoints& cloud, int size) {
    std::vector<double> values(cloud.size(), 1);
    std::vector<double> previous(cloud.size(), 0);
    std::vector<Step> steps;
    constexpr double exhausted = 1e-20; // the cloud has no more distinct points
    double previousNorm = infinity;
    while (std::ssize(steps) < size) {
        double norm = 0;
        double moment = 0;
        for (std::size_t i = 0; i < cloud.size(); ++i) {
            norm += cloud[i].weight * square(values[i]);
            moment += cloud[i].weight * square(values[i]) * cloud[i].position;
        }
        const Step step{moment / norm, norm / previousNorm};
        if (!steps.empty() && !(step.ratio > exhausted))
            break;
        steps.push_back(step);
        previousNorm = norm;
        for (std::size_t i = 0; i < cloud.size(); ++i)
            previous[i] =
                std::exchange(values[i], (cloud[i].position - step.centre) * values[i] - step.ratio * previous[i]);
    }
    return ruleFrom(steps);
}

} // namespace midcourse
