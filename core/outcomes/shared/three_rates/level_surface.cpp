#include "core/outcomes/shared/three_rates/level_surface.h"

#include "core/numerics/job.h"
#include "core/numerics/matched_rule.h"
#include "core/outcomes/shared/three_rates/beta_average.h"

namespace midcourse {
namespace {

template <std::size_t Corners>
auto withFirstFixed(const std::array<std::array<double, Corners>, 4>& slice, BetaAverage::Rate rate) {
    std::array<std::array<double, Corners / 2>, 4> rest{};
    for (std::size_t k = 0; k < 4; ++k)
        for (std::size_t i = 0; i < Corners / 2; ++i)
            rest[k][i] = slice[k][i] * rate.q + slice[k][i + Corners / 2] * rate.p;
    return rest;
}

BetaAverage::Rate rateOf(double p) {
    return {p, 1 - p};
}

void addKink(double odds, std::vector<double>& kinks) {
    if (odds > 0 && odds < infinity)
        kinks.push_back(std::log(odds));
}

UnitPoint pointAtOdds(double odds) {
    const double q = 1 / (1 + odds);
    return {odds * q, q, std::log(odds * q), std::log(q)};
}

} // namespace

LevelSurface::LevelSurface(const RateFunction& function, const BetaTriple& shapes, double value)
    : fractions_(function.fractions.size()) {
    Slice<8> cube{};
    for (std::size_t k = 0; k < fractions_; ++k) {
        const auto& [top, bottom] = function.fractions[k];
        for (std::size_t i = 0; i < 8; ++i)
            cube[k][i] = top[i] - value * bottom[i];
        cube[k + 2] = bottom;
    }
    const RateTriple means{shapes[0].mean(), shapes[1].mean(), shapes[2].mean()};
    const double centre = function(means);
    farSide_ = centre > value ? Part::Below : Part::Above;

    // Each rate is rated by the chance that it alone crosses the surface, and by how far it moves the function.
    RateTriple crossing{-1, -1, -1};
    RateTriple influence{-1, -1, -1};
    double closeness = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (!shapes[axis].proper())
            continue;
        const std::array order{(axis + 1) % 3, (axis + 2) % 3, axis};
        arrange(cube, shapes, order);
        crossing[axis] = alongLast(
            withFirstFixed(withFirstFixed(cube_, rateOf(means[order[0]])), rateOf(means[order[1]])), farSide_);
        closeness += 1 / square(normalQuantile(std::min(crossing[axis], 0.4)));
        RateTriple moved = means;
        const double step = 1e-3 * means[axis] * (1 - means[axis]);
        moved[axis] += step;
        influence[axis] = std::abs(function(moved) - centre) / step * std::sqrt(shapes[axis].variance());
        spread_ = std::hypot(spread_, influence[axis]);
    }
    expected_ = closeness > 0 ? std::clamp(normalTails(1 / std::sqrt(closeness)).above, 1e-290, 0.1) : 1e-6;
    const bool central = std::ranges::max(crossing) > 0.1;
    std::array order{0, 1, 2};
    std::ranges::sort(order, {}, [&](int axis) {
        return std::pair(central && crossing[axis] > 0 ? 1 : crossing[axis], influence[axis]);
    });
    arrange(cube, shapes, order);
}

void LevelSurface::arrange(const Slice<8>& cube, const BetaTriple& shapes, std::array<int, 3> order) {
    for (std::size_t i = 0; i < 8; ++i) {
        std::size_t source = 0;
        for (std::size_t axis = 0; axis < 3; ++axis)
            source |= ((i >> (2 - axis)) & 1) << (2 - order[axis]);
        for (std::size_t k = 0; k < 4; ++k)
            cube_[k][i] = cube[k][source];
    }
    shapes_ = {shapes[order[0]], shapes[order[1]], shapes[order[2]]};
    logNormaliser_ = logBeta(shapes_[2].a, shapes_[2].b);
}

double LevelSurface::alongLast(const Slice<2>& line, Part part) const {
    // The function is above the value between these odds, each set by one of the fractions.
    Range odds{0, infinity};
    std::array<std::size_t, 2> setBy{};
    for (std::size_t k = 0; k < fractions_; ++k) {
        const auto [atZero, atOne] = line[k];
        const double root = -atZero / atOne;
        if (atZero <= 0 && atOne <= 0) {
            odds.high = 0;
        } else if (atZero < 0 && root > odds.low) {
            odds.low = root;
            setBy[0] = k;
        } else if (atOne < 0 && root < odds.high) {
            odds.high = root;
            setBy[1] = k;
        }
    }
    if (odds.low >= odds.high)
        return part == Part::Below ? 1 : 0;
    const Beta beta = shapes_[2];
    if (part == Part::Density) {
        const auto flow = [&](double at, std::size_t k) {
            if (at < 1e-300 || at > 1e300)
                return 0.0;
            const UnitPoint x = pointAtOdds(at);
            return std::exp((beta.a - 1) * x.logP + (beta.b - 1) * x.logQ - logNormaliser_) *
                   (line[k + 2][0] * x.q + line[k + 2][1] * x.p) / std::abs(line[k][1] - line[k][0]);
        };
        return spread_ * (flow(odds.low, setBy[0]) + flow(odds.high, setBy[1]));
    }
    const Tails low = odds.low > 0 ? betaTails(beta, pointAtOdds(odds.low), logNormaliser_) : Tails{0, 1};
    const Tails high = odds.high < infinity ? betaTails(beta, pointAtOdds(odds.high), logNormaliser_) : Tails{1, 0};
    if (part == Part::Below)
        return low.below + high.above;
    return low.above < high.below ? low.above - high.above : high.below - low.below;
}

/// Where the surface crosses an edge of the cube.
std::vector<double> LevelSurface::firstKinks() const {
    std::vector<double> kinks;
    for (std::size_t k = 0; k < fractions_; ++k)
        for (std::size_t i = 0; i < 4; ++i)
            addKink(-cube_[k][i] / cube_[k][i + 4], kinks);
    return kinks;
}

/// Where the surface leaves the face, and where two fractions change places.
void LevelSurface::middleKinks(const Slice<4>& face, std::vector<double>& kinks) const {
    kinks.clear();
    for (std::size_t k = 0; k < fractions_; ++k)
        for (std::size_t end = 0; end < 2; ++end)
            addKink(-face[k][end] / face[k][end + 2], kinks);
    if (fractions_ == 1)
        return;
    const auto cross = [&](std::size_t i, std::size_t j) {
        return face[0][i] * face[1][j + 1] - face[0][i + 1] * face[1][j];
    };
    const double linear = cross(0, 2) + cross(2, 0);
    const double larger =
        -(linear + std::copysign(std::sqrt(square(linear) - 4 * cross(0, 0) * cross(2, 2)), linear)) / 2;
    addKink(larger / cross(2, 2), kinks);
    addKink(cross(0, 0) / larger, kinks);
}

double LevelSurface::integrateAt(Part part, double scale) const {
    checkpoint();
    const double depth = 19 - std::log(scale);
    const double tolerance = scale < 1e-8 ? 1e-2 : 1e-5;
    // Beside a pole, a density need only come out large.
    const auto integralAbove = [&](double floor) {
        AdaptiveIntegral sum{floor, tolerance};
        if (part == Part::Density)
            sum.intolerable = infinity;
        return sum;
    };
    BetaAverage first(shapes_[0], depth);
    BetaAverage middle(shapes_[1], depth);
    std::vector<double> kinks;
    return first(firstKinks(), integralAbove(scale), [&](BetaAverage::Rate outer, double allowed) {
        const Slice<4> face = withFirstFixed(cube_, outer);
        middleKinks(face, kinks);
        return middle(kinks, integralAbove(allowed),
                      [&](BetaAverage::Rate inner, double) { return alongLast(withFirstFixed(face, inner), part); });
    });
}

double LevelSurface::integral(Part part, double floor) const {
    floor = std::max(floor, 1e-290);
    const double scale = std::max(floor, part == farSide_ || part == Part::Density ? expected_ : 1e-3);
    double result = integrateAt(part, scale);
    if (std::max(result, floor) < scale / 100)
        result = integrateAt(part, std::max(result, floor));
    return part == Part::Density ? result / spread_ : result;
}

double LevelSurface::quickAbove(int size) const {
    const WeightedPoints inner = matchedRule(shapes_[1], size);
    double sum = 0;
    for (const QuadratureNode& outer : matchedRule(shapes_[0], size)) {
        const Slice<4> face = withFirstFixed(cube_, rateOf(outer.position));
        for (const QuadratureNode& node : inner)
            sum += outer.weight * node.weight * alongLast(withFirstFixed(face, rateOf(node.position)), Part::Above);
    }
    return sum;
}

} // namespace midcourse
