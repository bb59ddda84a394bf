#include "core/outcomes/shared/regression/standardised_posterior.h"

#include "core/numerics/normal_mixture.h"
#include "core/numerics/special.h"

namespace midcourse::regression {
namespace {

/// Knots are so far apart in the normal score, or on the curve's own scale, and reach this score.
constexpr double knotSpacing = 0.2;
constexpr double widestPiece = 0.6;
constexpr double outermostScore = 4.6;
/// Past this the measure can no longer be told from an end of its support.
constexpr double edgeOfLine = 200;

/// One square in the plane of the two normal scores. Its probability is spread evenly over the measure's values in it.
struct Cell {
    double middle;
    double width;
    double mass;
};

/// The coefficient at each of these normal scores.
Array coefficientsAt(const Array& scores, const Distribution& ratio) {
    const Normal rough = mixtureMoments(ratio.sketch());
    const auto effectAt = [&](double z) { return std::clamp(rough.mean + z * rough.sd, -edgeOfLine, edgeOfLine); };
    const auto knotAt = [&](double z) {
        const double x = std::exp(effectAt(z));
        return ScoreCurve::Knot::of(z, ratio.tails(x), ratio.density(x) * x * rough.sd);
    };
    const ScoreCurve curve = ScoreCurve::tracing(knotAt, 0, 1);
    return scores.unaryExpr([&](double score) { return effectAt(curve.at(score)); });
}

std::vector<Cell> cellsOf(const Conditional& slope, const Distribution& ratio) {
    const Array scores = Conditional::scores();
    const Index side = scores.size();
    const Array masses = Conditional::scoreStep * scores.unaryExpr([](double score) { return normalDensity(score); });
    const Array effects = coefficientsAt(scores, ratio);
    Matrix values(side, side);
    for (Index j = 0; j < side; ++j)
        values.col(j) =
            (effects[j] * slope.quantilesAt(effects[j]).min(edgeOfLine).exp()).max(-edgeOfLine).min(edgeOfLine);
    std::vector<Cell> cells;
    cells.reserve(side * side);
    for (Index j = 1; j + 1 < side; ++j)
        for (Index i = 1; i + 1 < side; ++i) {
            const double across =
                std::sqrt(square(values(i + 1, j) - values(i - 1, j)) + square(values(i, j + 1) - values(i, j - 1)));
            cells.push_back(
                {values(i, j), std::max(across / 2, std::numeric_limits<double>::min()), masses[i] * masses[j]});
        }
    std::ranges::stable_sort(cells, {}, &Cell::middle);
    return cells;
}

double scoreBelow(const std::vector<Cell>& cells, double z) {
    Tails sum;
    for (const Cell& cell : cells) {
        const double below = std::clamp((z - cell.middle) / cell.width + 0.5, 0.0, 1.0);
        sum.add(cell.mass, {below, 1 - below});
    }
    return -normalScoreAbove(shortOfCertain(sum));
}

/// On the scale asinh(z / `unit`). One is at no effect, where the score is known exactly.
std::vector<ScoreCurve::Knot> knotsOf(const std::vector<Cell>& cells, double unit, double scoreOfNoEffect) {
    const auto apart = [](const ScoreCurve::Knot& one, const ScoreCurve::Knot& other) {
        return std::abs(one.score - other.score) / knotSpacing + std::abs(one.z - other.z) / widestPiece;
    };
    const ScoreCurve::Knot noEffect{0, scoreOfNoEffect, 0};
    std::vector found{noEffect};
    ScoreCurve::Knot last{-infinity, -infinity, 0};
    double below = 0;
    for (const Cell& cell : cells) {
        below += cell.mass;
        const ScoreCurve::Knot rough{std::asinh(cell.middle / unit), normalQuantile(shortOfCertain(below)), 0};
        if (std::abs(rough.score) > outermostScore || apart(rough, last) < 1 || apart(rough, noEffect) < 0.5)
            continue;
        last = rough;
        if (const double score = scoreBelow(cells, cell.middle); (score > scoreOfNoEffect) == (cell.middle > 0))
            found.push_back({rough.z, score, 0});
    }
    std::ranges::stable_sort(found, {}, &ScoreCurve::Knot::z);
    std::vector<ScoreCurve::Knot> knots;
    for (const auto& knot : found)
        if (knots.empty() || (knot.z > knots.back().z && knot.score > knots.back().score))
            knots.push_back(knot);
    if (knots.size() < 2)
        throwNoConvergence();
    // The inverse slope of the parabola through a knot and its neighbours, with the score as its argument.
    for (std::size_t i = 0; i < knots.size(); ++i) {
        const std::size_t left = i > 0 ? i - 1 : 0;
        const std::size_t right = i + 1 < knots.size() ? i : i - 1;
        const double leftRise = knots[left + 1].score - knots[left].score;
        const double rightRise = knots[right + 1].score - knots[right].score;
        knots[i].slope =
            1 / std::lerp((knots[left + 1].z - knots[left].z) / leftRise,
                          (knots[right + 1].z - knots[right].z) / rightRise, leftRise / (leftRise + rightRise));
    }
    return knots;
}

} // namespace

StandardisedPosterior::StandardisedPosterior(const Conditional& slope, const Distribution& ratio, Range support)
    : scale_{support} {

    weights_ = ratio.weights();
    const std::vector<Cell> cells = cellsOf(slope, ratio);
    const Normal coefficient = mixtureMoments(ratio.sketch());
    constexpr Index lowSlope = Conditional::scoresEachWay / 2;
    unit_ = coefficient.sd * std::exp(std::max(slope.quantilesAt(coefficient.mean)[lowSlope], -edgeOfLine));
    curve_.emplace(knotsOf(cells, unit_, -normalScoreAbove(ratio.tails(1))));
    sketch_ = {{1, {lineAt(0), (lineAt(2) - lineAt(-2)) / 4}}};

    // A ratio's mean can rest on a tail that the cells do not reach.
    constexpr double mostFromTail = 1e-2;
    const double far = lineAt(outermostScore);
    double sum = 0;
    double fromTail = 0;
    for (const Cell& cell : cells) {
        const double part = cell.mass * scale_.fromLine(cell.middle);
        sum += part;
        fromTail += cell.middle > far ? part : 0;
    }
    if (std::isfinite(support.high) || fromTail < mostFromTail * sum)
        mean_ = sum;
}

Tails StandardisedPosterior::tails(double x) const {
    if (x <= support().low || x >= support().high)
        return shortOfCertain(x <= support().low ? Tails{0, 1} : Tails{1, 0});
    return shortOfCertain(curve_->tails(std::asinh(scale_.toLine(x) / unit_)));
}

double StandardisedPosterior::density(double x) const {
    const auto [low, high] = support();
    if (!(x > low && x < high))
        return 0;
    const double z = scale_.toLine(x);
    return curve_->density(std::asinh(z / unit_)) / std::hypot(z, unit_) * (1 / (x - low) + 1 / (high - x));
}

double StandardisedPosterior::quantile(double probability) const {
    if (probability <= 0 || probability >= 1)
        return probability <= 0 ? support().low : support().high;
    return scale_.fromLine(lineAt(normalQuantile(probability)));
}

} // namespace midcourse::regression
