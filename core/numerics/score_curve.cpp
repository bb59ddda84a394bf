#include "core/numerics/score_curve.h"

#include "core/numerics/roots.h"
#include "core/numerics/special.h"

namespace midcourse {
namespace {

using Knot = ScoreCurve::Knot;

/// Beyond this score a tail, and so the slope, is near underflow.
constexpr double greatestScore = 30;
constexpr double steepestSlope = 1e100;
/// A curve is traced until its tails are below 3e-7, or its logit can no longer be told from an end.
constexpr double tracedScore = 5;
constexpr double tracedReach = 30;
/// The error in probability at which a piece is split, unless it is narrower than this share of the spread.
constexpr double pieceTolerance = 5e-5;
constexpr double narrowestPiece = 1e-2;

/// Hermite's cubic, with the end slopes limited to three times the chord so that it never falls (Fritsch and
/// Carlson, 1980).
Knot between(const Knot& low, const Knot& high, double z) {
    const double width = high.z - low.z;
    const double chord = (high.score - low.score) / width;
    const double first = std::min(low.slope, 3 * chord);
    const double last = std::min(high.slope, 3 * chord);
    const double quadratic = 3 * chord - 2 * first - last;
    const double cubic = first + last - 2 * chord;
    const double u = (z - low.z) / width;
    return {z, low.score + width * u * (first + u * (quadratic + u * cubic)),
            first + u * (2 * quadratic + 3 * u * cubic)};
}

} // namespace

Knot Knot::of(double z, Tails tails, double density) {
    const double score = -normalScoreAbove(tails);
    return {z, score, density / normalDensity(score)};
}

ScoreCurve::ScoreCurve(const std::vector<Knot>& knots) {
    for (const Knot& knot : knots)
        if (std::abs(knot.score) < greatestScore && knot.slope > 0 &&
            (knots_.empty() || knot.score > knots_.back().score))
            knots_.push_back({knot.z, knot.score, std::min(knot.slope, steepestSlope)});
    if (knots_.empty())
        throw NoConvergence("This distribution is too close to a point mass to be tabulated.");
}

ScoreCurve ScoreCurve::tracing(const std::function<Knot(double)>& knotAt, double centre, double spread) {
    std::vector knots{knotAt(centre)};
    for (const double direction : {-1.0, 1.0}) {
        Knot last = knots.front();
        for (double step = 2.5 * spread; direction * last.score < tracedScore && direction * last.z < tracedReach;
             step *= 1.3) {
            last = knotAt(std::clamp(last.z + direction * step, -tracedReach, tracedReach));
            knots.push_back(last);
        }
    }
    std::ranges::sort(knots, {}, &Knot::z);
    std::vector done{knots.front()};
    std::vector pending(knots.rbegin(), knots.rend() - 1);
    while (!pending.empty()) {
        const Knot low = done.back();
        const Knot high = pending.back();
        const Knot middle = knotAt((low.z + high.z) / 2);
        // The slope reveals an error that changes sign at the middle.
        const Knot guess = between(low, high, middle.z);
        const double miss =
            std::abs(guess.score - middle.score) + std::abs(guess.slope - middle.slope) * (high.z - low.z) / 7;
        const double height = normalDensity(std::clamp(0.0, low.score, std::max(low.score, high.score)));
        // Keeping the point that tested a piece cuts its error about sixteenfold.
        if (miss * height > pieceTolerance && high.z - low.z > narrowestPiece * spread) {
            pending.push_back(middle);
            continue;
        }
        done.insert(done.end(), {middle, high});
        pending.pop_back();
    }
    return ScoreCurve(done);
}

Knot ScoreCurve::read(double z) const {
    const auto high = std::ranges::upper_bound(knots_, z, {}, &Knot::z);
    if (high != knots_.begin() && high != knots_.end())
        return between(*(high - 1), *high, z);
    const Knot& end = high == knots_.begin() ? knots_.front() : knots_.back();
    return {z, end.score + end.slope * (z - end.z), end.slope};
}

Tails ScoreCurve::tails(double z) const {
    return normalTails(read(z).score);
}

double ScoreCurve::density(double z) const {
    const Knot knot = read(z);
    return knot.slope * normalDensity(knot.score);
}

double ScoreCurve::at(double score) const {
    const auto high = std::ranges::upper_bound(knots_, score, {}, &Knot::score);
    if (high != knots_.begin() && high != knots_.end()) {
        // Rounding could leave the cubic just short of its upper knot.
        const auto excess = [&](double z) {
            return (z < high->z ? between(*(high - 1), *high, z) : *high).score - score;
        };
        return findRoot(excess, {(high - 1)->z, high->z});
    }
    const Knot& end = high == knots_.begin() ? knots_.front() : knots_.back();
    return end.z + (score - end.score) / end.slope;
}

} // namespace midcourse
