#include "core/numerics/distribution.h"

#include "core/numerics/special.h"

#include <array>

namespace midcourse {
namespace {

constexpr double edgeOfDoubles = 700;

struct Landmark {
    double z;
    double height;
};

Normal overallSketch(const NormalMixture& sketch) {
    const NormalMixture parts = normalised(sketch);
    double mean = 0;
    double variance = 0;
    for (const auto& [weight, normal] : parts)
        mean += weight * normal.mean;
    for (const auto& [weight, normal] : parts)
        variance += weight * (square(normal.sd) + square(normal.mean - mean));
    return {mean, std::sqrt(variance)};
}

/// The density at points close enough together that it is monotone between them, its peaks and troughs included.
std::vector<Landmark> survey(const Distribution& distribution, double reach, double spacing) {
    const Unbounding scale{distribution.support()};
    const auto height = [&](double z) { return distribution.density(scale.fromLine(z)); };
    const double limit = std::isfinite(scale.support.high) ? 30 : std::isfinite(scale.support.low) ? 200 : infinity;
    std::vector<Range> wanted; // each point with the spacing that it asks for
    for (const auto& [weight, normal] : distribution.sketch())
        for (int i = 0; weight > 1e-12 && i * spacing <= 2 * reach; ++i)
            wanted.push_back(
                {std::clamp(normal.mean + (i * spacing - reach) * normal.sd, -limit, limit), normal.sd * spacing});
    std::ranges::sort(wanted, {}, &Range::low);
    std::vector<Landmark> marks;
    for (const auto& [z, gap] : wanted)
        if (marks.empty() || z - marks.back().z > gap / 2)
            marks.push_back({z, height(z)});
    const double highest = std::ranges::max(marks, {}, &Landmark::height).height;
    for (std::size_t i = 1; i + 1 < marks.size(); ++i) {
        const double rise = marks[i].height - marks[i - 1].height;
        const double sign = rise > 0 ? 1 : -1;
        if (std::abs(rise) > 1e-11 * highest && sign * (marks[i].height - marks[i + 1].height) >= 0) {
            marks[i].z = findPeak([&](double z) { return sign * height(z); }, {marks[i - 1].z, marks[i + 1].z});
            marks[i].height = height(marks[i].z);
        }
    }
    return marks;
}

bool isFlat(const std::vector<Landmark>& marks) {
    const auto [lowest, highest] = std::ranges::minmax(marks, {}, &Landmark::height);
    return lowest.height > highest.height * (1 - 1e-9);
}

double massBetween(Tails low, Tails high) {
    return std::max(0.0, low.above < high.below ? low.above - high.above : high.below - low.below);
}

} // namespace

double Unbounding::toLine(double x) const {
    if (!std::isfinite(support.low))
        return x;
    return std::log(std::isfinite(support.high) ? (x - support.low) / (support.high - x) : x - support.low);
}

double Unbounding::fromLine(double z) const {
    if (!std::isfinite(support.low))
        return z;
    return support.low + (std::isfinite(support.high) ? support.width() * expit(z) : std::exp(z));
}

// The normal score of the tail is nearly straight on the unbounded scale, so secants need about five evaluations.
double Distribution::quantile(double probability) const {
    const Unbounding scale{support()};
    const double target = normalQuantile(probability);
    const auto excess = [&](double z) {
        const Tails at = shortOfCertain(tails(scale.fromLine(z)));
        return (at.below < at.above ? normalQuantile(at.below) : -normalQuantile(at.above)) - target;
    };
    const double limit = std::isfinite(scale.support.low) ? edgeOfDoubles : 1e300;
    const Normal rough = overallSketch(sketch());
    Range bracket{-infinity, infinity};
    double z = std::clamp(rough.mean + target * rough.sd, -limit, limit);
    double miss = excess(z);
    double step = -miss * rough.sd;
    for (int round = 0; round < 300 && std::abs(miss) > 1e-12; ++round) {
        (miss < 0 ? bracket.low : bracket.high) = z;
        if (bracket.low >= limit || bracket.high <= -limit)
            return miss < 0 ? scale.support.high : scale.support.low;
        double next = z + step;
        const bool trusted = next > bracket.low && next < bracket.high && (round < 10 || round % 2 == 0);
        if (trusted && round > 0 && std::abs(miss) < 1e-8)
            return scale.fromLine(next);
        if (!trusted)
            next = std::isfinite(bracket.width()) ? (bracket.low + bracket.high) / 2
                                                  : z - std::copysign(std::ldexp(rough.sd, round), miss);
        next = std::clamp(next, -limit, limit);
        if (bracket.width() <= 1e-15 * std::abs(z) || next == z)
            break;
        const double nextMiss = excess(next);
        step = -nextMiss * (next - z) / (nextMiss - miss);
        z = next;
        miss = nextMiss;
    }
    return scale.fromLine(z);
}

std::optional<double> Distribution::mode() const {
    if (!proper())
        return std::nullopt;
    const auto marks = survey(*this, 4, 1);
    const auto highest = std::ranges::max_element(marks, {}, &Landmark::height);
    if (isFlat(marks) || highest == marks.begin() || highest + 1 == marks.end())
        return std::nullopt;
    // A search on heights finds half of the digits; one step of Newton's method on their slope finds the rest.
    const Unbounding scale{support()};
    const double step = 1e-3 * ((highest + 1)->z - (highest - 1)->z);
    const auto at = [&](int steps) { return density(scale.fromLine(highest->z + steps * step)); };
    const std::array near{at(-2), at(-1), at(1), at(2)};
    const double shift =
        (8 * (near[2] - near[1]) - (near[3] - near[0])) / (12 * (2 * highest->height - near[1] - near[2]));
    return scale.fromLine(highest->z + (std::abs(shift) < 1e-2 ? shift * step : 0));
}

std::vector<Range> Distribution::highestDensity(double level) const {
    if (!proper())
        return {equalTails(level)};
    const auto marks = survey(*this, 16, 0.25);
    if (isFlat(marks))
        return {equalTails(level)};
    const Unbounding scale{support()};
    const auto piecesAbove = [&](double logHeight) {
        const double height = std::exp(logHeight);
        std::vector<Range> pieces;
        if (marks.front().height >= height)
            pieces.push_back(scale.support);
        for (std::size_t i = 1; i < marks.size(); ++i) {
            const bool inside = marks[i].height >= height;
            if (inside == (marks[i - 1].height >= height))
                continue;
            const double edge =
                scale.fromLine(findRoot([&](double z) { return std::min(density(scale.fromLine(z)), 1e300) - height; },
                                        {marks[i - 1].z, marks[i].z}));
            if (inside)
                pieces.push_back({edge, scale.support.high});
            else
                pieces.back().high = edge;
        }
        return pieces;
    };
    const auto surplus = [&](double logHeight) {
        double mass = 0;
        for (const Range piece : piecesAbove(logHeight))
            mass += massBetween(piece.low == scale.support.low ? Tails{0, 1} : tails(piece.low),
                                piece.high == scale.support.high ? Tails{1, 0} : tails(piece.high));
        return mass - level;
    };
    const double top = std::log(std::min(std::ranges::max(marks, {}, &Landmark::height).height, 1e300));
    double depth = 8;
    while (depth < 1000 && surplus(top - depth) < 0)
        depth *= 2;
    return piecesAbove(findRoot(surplus, {top - depth, top}));
}

std::vector<double> Distribution::regions(const std::vector<double>& cuts) const {
    std::vector<double> masses;
    Tails previous{0, 1};
    for (std::size_t i = 0; !cuts.empty() && i <= cuts.size(); ++i) {
        const Tails next = i < cuts.size() ? tails(cuts[i]) : Tails{1, 0};
        const double mass = i == 0 ? next.below : i == cuts.size() ? previous.above : massBetween(previous, next);
        masses.push_back(proper() ? shortOfCertain(mass) : mass);
        previous = next;
    }
    return masses;
}

} // namespace midcourse
