#include "core/outcomes/binary/two_arm_tests.h"

#include "core/numerics/count_mass.h"
#include "core/numerics/distribution.h"
#include "core/numerics/special.h"

#include <numbers>

namespace midcourse {
namespace {

/// The second arm's rate that is likeliest given the contrast.
double restrictedRate(Contrast contrast, double value, const PerArm<int>& events, const PerArm<int>& n) {
    const double total = n.total();
    const double all = events.total();
    if (contrast == Contrast::Difference && value == 0)
        return all / total;
    if (contrast == Contrast::Ratio) {
        const double b = n[0] * value + events[0] + n[1] + events[1] * value;
        return 2 * all / (b + std::sqrt(std::max(b * b - 4 * total * value * all, 0.0)));
    }
    if (contrast == Contrast::OddsRatio) {
        const double b = n[0] * value + n[1] - all * (value - 1);
        return 2 * all / (b + std::sqrt(std::max(b * b + 4 * n[1] * (value - 1) * all, 0.0)));
    }
    const double second = ((n[0] + 2.0 * n[1]) * value - total - all) / (3 * total);
    const double first = ((n[1] * value - total - 2.0 * events[1]) * value + all) / total;
    const double q = second * square(second) - first * second / 2 + events[1] * value * (1 - value) / (2 * total);
    const double p = std::sqrt(std::max(square(second) - first / 3, 0.0));
    const double angle = p == 0 ? 0 : (std::numbers::pi + std::acos(std::clamp(q / (p * p * p), -1.0, 1.0))) / 3;
    return std::clamp(2 * p * std::cos(angle) - second, std::max(0.0, -value), std::min(1.0, 1 - value));
}

} // namespace

double scoreStatistic(Contrast contrast, double value, const PerArm<int>& events, const PerArm<int>& n) {
    if (n[0] == 0 || n[1] == 0)
        return 0;
    const double second = std::min(restrictedRate(contrast, value, events, n), 1.0);
    const double first = firstRateFor(contrast, value, second);
    const std::array observed{1.0 * events[0] / n[0], 1.0 * events[1] / n[1]};
    const std::array variances{first * (1 - first) / n[0], second * (1 - second) / n[1]};
    double distance = observed[0] - observed[1] - value;
    double variance = variances[0] + variances[1];
    if (contrast == Contrast::Ratio) {
        distance = observed[0] - value * observed[1];
        variance = variances[0] + square(value) * variances[1];
    } else if (contrast == Contrast::OddsRatio) {
        distance = events[0] - n[0] * first;
        variance = 1 / (1 / (square(n[0]) * variances[0]) + 1 / (square(n[1]) * variances[1]));
    }
    return variance > 1e-300 && std::abs(distance) > 1e-13 ? distance / std::sqrt(variance) : 0;
}

Range scoreInterval(Contrast contrast, const PerArm<int>& events, const PerArm<int>& n, double level) {
    const Unbounding scale{contrastSupport(contrast)};
    const auto end = [&](double statistic) {
        constexpr double reach = 16;
        const auto excess = [&](double z) {
            return scoreStatistic(contrast, scale.fromLine(z), events, n) - statistic;
        };
        if (statistic * excess(statistic > 0 ? -reach : reach) <= 0)
            return statistic > 0 ? scale.support.low : scale.support.high;
        return scale.fromLine(findRoot(excess, {-reach, reach}));
    };
    return {end(normalQuantile((1 + level) / 2)), end(normalQuantile((1 - level) / 2))};
}

ExactTest fisherTest(const PerArm<int>& events, const PerArm<int>& n, Side side) {
    const CountMass first = hypergeometricMass(n.total(), events.total(), n[0], 1e-300);
    const double beyond = side == Side::Above ? first.between(events[0] + 1, n[0]) : first.between(0, events[0] - 1);
    return {std::clamp(beyond + first.at(events[0]), shortOfCertain(0.0), 1.0), std::min(beyond, 1.0)};
}

} // namespace midcourse
