#include "core/numerics/mixture_fit.h"

#include "core/numerics/beta.h"
#include "core/numerics/job.h"
#include "core/numerics/normal_mixture.h"

namespace midcourse {
namespace {

/// A point or a part with less weight is left alone.
constexpr double negligibleShare = 1e-9;
/// The fit ends at this gain in mean log density. One that ends by the rounds is still a fit: greatestGap() judges it.
constexpr double settledGain = 1e-8;
constexpr int mostRefits = 600;

// Both shapes are exponential families in two statistics, so one algorithm fits either.
using Statistics = std::array<double, 2>;

Statistics statisticsOf(Beta /*family*/, double z) {
    const UnitPoint rate = UnitPoint::fromLogit(z);
    return {rate.logP, rate.logQ};
}

Statistics statisticsOf(Normal /*family*/, double z) {
    return {z, z * z};
}

/// The log density on the line: the factors of the two statistics, and a constant.
std::array<double, 3> exponentOf(Beta beta) {
    return {beta.a, beta.b, -logBeta(beta.a, beta.b)};
}

std::array<double, 3> exponentOf(Normal normal) {
    const double precision = 1 / square(normal.sd);
    return {normal.mean * precision, -precision / 2, -square(normal.mean) * precision / 2 - std::log(normal.sd)};
}

/// Moves a shape to, or for a Beta one Newton step towards, the one whose statistics have these means.
void improve(Beta& beta, Statistics means) {
    const double shared = trigamma(beta.a + beta.b);
    const double whole = digamma(beta.a + beta.b);
    const Statistics slope{means[0] - digamma(beta.a) + whole, means[1] - digamma(beta.b) + whole};
    const Statistics curvature{trigamma(beta.a) - shared, trigamma(beta.b) - shared};
    const double determinant = curvature[0] * curvature[1] - square(shared);
    const Beta step{(curvature[1] * slope[0] + shared * slope[1]) / determinant,
                    (curvature[0] * slope[1] + shared * slope[0]) / determinant};
    const double length = 1 / std::max({1.0, -2 * step.a / beta.a, -2 * step.b / beta.b});
    beta = {beta.a + length * step.a, beta.b + length * step.b};
}

void improve(Normal& normal, Statistics means) {
    normal = {means[0], std::sqrt(means[1] - square(means[0]))};
}

double lowerTail(const BetaMixture& mixture, double z) {
    return betaTails(mixture, UnitPoint::fromLogit(z)).below;
}

double lowerTail(const NormalMixture& mixture, double z) {
    return mixtureTails(mixture, z).below;
}

/// One round of expectation and maximisation (Dempster, Laird and Rubin, 1977). Returns the mean log density before it.
template <class Shape>
double refit(Mixture<Shape>& mixture, const Mixture<Statistics>& points) {
    std::vector<std::array<double, 3>> exponents;
    for (const auto& part : mixture)
        exponents.push_back(exponentOf(part.shape));
    Mixture<Statistics> sums(mixture.size(), {0, {}});
    std::vector<double> heights(mixture.size());
    double fit = 0;
    for (const auto& [mass, at] : points) {
        double total = std::numeric_limits<double>::min();
        for (std::size_t k = 0; k < mixture.size(); ++k) {
            heights[k] =
                mixture[k].weight * std::exp(exponents[k][0] * at[0] + exponents[k][1] * at[1] + exponents[k][2]);
            total += heights[k];
        }
        fit += mass * std::log(total);
        for (std::size_t k = 0; k < mixture.size(); ++k) {
            const double share = mass * heights[k] / total;
            sums[k] = {sums[k].weight + share, {sums[k].shape[0] + share * at[0], sums[k].shape[1] + share * at[1]}};
        }
    }
    for (std::size_t k = 0; k < mixture.size(); ++k) {
        const auto [weight, sum] = sums[k];
        mixture[k].weight = weight;
        if (weight > negligibleShare)
            improve(mixture[k].shape, {sum[0] / weight, sum[1] / weight});
    }
    return fit;
}

} // namespace

template <class Shape>
Mixture<Shape> fittedMixture(const LineDensity& target, int parts) {
    constexpr bool rates = std::is_same_v<Shape, Beta>;
    const ScoreCurve curve = target.curve();
    const Normal bulk{curve.at(0), (curve.at(1) - curve.at(-1)) / 2};
    // Normals are fitted about the median, so that a far mean costs no digits.
    const double origin = rates ? 0 : bulk.mean;
    Mixture<Statistics> points;
    for (const auto& [z, mass] : target.points())
        if (mass > negligibleShare)
            points.push_back({mass, statisticsOf(Shape{}, z - origin)});
    // A predictive density has one peak and long tails, so the parts begin with one centre and growing widths.
    Mixture<Shape> mixture;
    for (int k = 0; k < parts; ++k) {
        const double sd = bulk.sd * std::pow(2.0, k - (parts - 1) / 2.0);
        if constexpr (rates)
            mixture.push_back({1.0 / parts, {1 / (expit(-bulk.mean) * sd * sd), 1 / (expit(bulk.mean) * sd * sd)}});
        else
            mixture.push_back({1.0 / parts, {0, sd}});
    }
    double previous = -infinity;
    for (int round = 0; round < mostRefits; ++round) {
        checkpoint();
        const double fit = refit(mixture, points);
        if (std::abs(fit - previous) < settledGain)
            break;
        previous = fit;
    }
    if constexpr (!rates)
        for (auto& part : mixture)
            part.shape.mean += origin;
    std::ranges::sort(mixture, std::greater(), &Weighted<Shape>::weight);
    return normalised(std::move(mixture));
}

template <class Shape>
double greatestGap(const LineDensity& target, const Mixture<Shape>& mixture) {
    const ScoreCurve curve = target.curve();
    double gap = 0;
    for (const QuadratureNode& point : target.points())
        gap = std::max(gap, std::abs(curve.tails(point.position).below - lowerTail(mixture, point.position)));
    return gap;
}

template BetaMixture fittedMixture(const LineDensity&, int);
template NormalMixture fittedMixture(const LineDensity&, int);
template double greatestGap(const LineDensity&, const BetaMixture&);
template double greatestGap(const LineDensity&, const NormalMixture&);

} // namespace midcourse
