#include "core/numerics/matched_rule.h"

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
        for (int round = 0; round < 100; ++round) {
            double value = 1;
            double previous = 0;
            double slope = 0;
            double previousSlope = 0;
            double norm = 1;
            sumOfSquares = 0;
            for (const auto& [centre, ratio] : steps) {
                norm *= ratio > 0 ? ratio : 1;
                sumOfSquares += value * value / norm;
                previousSlope = std::exchange(slope, value + (x - centre) * slope - ratio * previousSlope);
                previous = std::exchange(value, (x - centre) * value - ratio * previous);
            }
            for (const QuadratureNode& found : rule)
                slope -= value / (x - found.position);
            const double change = value / slope;
            x -= change;
            if (!(std::abs(change) > 1e-9 * reach))
                break;
        }
        rule.push_back({x, 1 / sumOfSquares});
        x -= 1e-4 * reach;
    }
    return rule;
}

} // namespace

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

// Stieltjes's procedure.
WeightedPoints matchedRule(const WeightedPoints& cloud, int size) {
    std::vector<double> values(cloud.size(), 1);
    std::vector<double> previous(cloud.size(), 0);
    std::vector<Step> steps;
    double previousNorm = infinity;
    while (std::ssize(steps) < size) {
        double norm = 0;
        double moment = 0;
        for (std::size_t i = 0; i < cloud.size(); ++i) {
            norm += cloud[i].weight * square(values[i]);
            moment += cloud[i].weight * square(values[i]) * cloud[i].position;
        }
        const Step step{moment / norm, norm / previousNorm};
        if (!steps.empty() && !(step.ratio > 1e-20))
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
