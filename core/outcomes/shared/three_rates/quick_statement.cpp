#include "core/outcomes/shared/three_rates/quick_statement.h"

#include "core/numerics/special.h"
#include "core/outcomes/shared/three_rates/rate_function_difference.h"

namespace midcourse {
namespace {

constexpr int finePoints = 7;
constexpr int coarsePoints = 4;
/// The error of an n-point rule falls at least as 1 / n, which it does across a jump. The fine rule then errs by
/// coarse / (fine − coarse) times its difference from the coarse one. Three times that is allowed.
constexpr double errorPerDifference = 3.0 * coarsePoints / (finePoints - coarsePoints);

// No formula bounds these two. They are shares of the guarantee's tail, measured against the full integral on random
// tables, and the test of this file holds them.

/// Across a kink the two rules can agree by chance. The worst of 820 tables needed 0.047.
constexpr double kinkAllowance = 0.15;
/// A difference has no second rule to be checked by. Nine in ten of 120 tables erred by under 0.014, the worst by 0.39.
constexpr double differenceAllowance = 0.5;
/// This one is in normal scores. A difference's skewness goes with one over the root of the least cell.
constexpr double skewAllowance = 0.5;

/// The integrand has kinks where two fractions change places, and where a rate's end is met. The second kind is
/// smoothed away by a density that vanishes there with its first two derivatives, as it does with shapes above 3.
bool hasKinks(const RateFunctionLaw& law) {
    return law.function().fractions.size() > 1 ||
           std::ranges::any_of(law.shapes(), [](Beta beta) { return std::min(beta.a, beta.b) <= 3; });
}

double tailOf(double guarantee) {
    return std::min(guarantee, 1 - guarantee);
}

} // namespace

QuickStatement quickStatement(const Mixture<RateFunctionLaw>& laws, double cut, double guarantee) {
    QuickStatement sum{0, 0};
    for (const auto& [weight, law] : laws) {
        const double fine = law.quickAbove(cut, finePoints);
        sum.above += weight * fine;
        sum.error += weight * (errorPerDifference * std::abs(fine - law.quickAbove(cut, coarsePoints)) +
                               (hasKinks(law) ? kinkAllowance * tailOf(guarantee) : 0));
    }
    return sum;
}

QuickStatement quickDifferenceStatement(const std::array<RateFunctionLaw, 2>& arms, double cut, double guarantee) {
    return {quickDifferenceAbove(arms, cut), differenceAllowance * tailOf(guarantee)};
}

std::optional<bool> clearlyAbove(const std::array<RateFunctionLaw, 2>& arms, double cut, double level) {
    if (std::ranges::any_of(arms, hasKinks))
        return std::nullopt;
    double leastShape = infinity;
    for (const RateFunctionLaw& arm : arms)
        for (const Beta beta : arm.shapes())
            leastShape = std::min({leastShape, beta.a, beta.b});
    const Normal rough = roughDifference(arms);
    const double needed = normalQuantile(level);
    const double excess = (rough.mean - cut) / rough.sd - needed;
    const double doubt = skewAllowance * (1 + square(needed) / 2) / std::sqrt(leastShape);
    return std::abs(excess) > doubt ? std::optional(excess > 0) : std::nullopt;
}

QuickStatement finerDifferenceStatement(const std::array<RateFunctionLaw, 2>& arms, double cut, double guarantee) {
    const QuickStatement coarse = quickDifferenceStatement(arms, cut, guarantee);
    if (std::abs(tailOf(coarse.above) - tailOf(guarantee)) > coarse.error)
        return coarse;
    const double fine = quickDifferenceAbove(arms, cut, finePoints - coarsePoints);
    return {fine, std::abs(fine - coarse.above)};
}

} // namespace midcourse
