#include "core/numerics/distribution.h"

#include "core/numerics/convergence.h"
#include "core/numerics/normal_mixture.h"
#include "core/numerics/roots.h"
#include "core/numerics/special.h"

#include <array>

namespace midcourse {
namespace {

/// The greatest logarithm of a double, nearly.
constexpr double edgeOfDoubles = 700;
constexpr double nearOverflow = 1e300;
/// A part of a sketch with less weight is not surveyed.
constexpr double unseenWeight = 1e-12;
/// Heights that differ by less than this share differ by the noise of their integrals.
constexpr double heightNoise = 1e-11;
/// A density whose heights differ by less than this share has no peak.
constexpr double flatness = 1e-9;

struct Landmark {
    double z;
    double height;
};

/// How far along the line a point can be told from the ends of its support.
double resolvedReach(Range support) {
    if (std::isfinite(support.high))
        return 30;
    return std::isfinite(support.low) ? 200 : infinity;
}

/// The density at points close enough together that it is monotone between them, its peaks and troughs included.
std::vector<Landmark> survey(const Distribution& distribution, double reach, double spacing) {
    const Unbounding scale{distribution.support()};
    const auto height = [&](double z) { return distribution.density(scale.fromLine(z)); };
    const double limit = resolvedReach(scale.support);
    std::vector<Range> wanted; // each point with the spacing that it asks for
    for (const auto& [weight, normal] : distribution.sketch())
        for (int i = 0; weight > unseenWeight && i * spacing <= 2 * reach; ++i)
            wanted.push_back(
                {std::clamp(normal.mean + (i * spacing - reach) * normal.sd, -limit, limit), normal.sd * spacing});
    if (wanted.empty() || std::ranges::any_of(wanted, [](Range each) { return std::isnan(each.low); }))
        throwNoConvergence();
    std::ranges::sort(wanted, {}, &Range::low);
    std::vector<Landmark> marks;
    for (const auto& [z, gap] : wanted)
        if (marks.empty() || z - marks.back().z > gap / 2)
            marks.push_back({z, height(z)});
    const double highest = std::ranges::max(marks, {}, &Landmark::height).height;
    for (std::size_t i = 1; i + 1 < marks.size(); ++i) {
        const double rise = marks[i].height - marks[i - 1].height;
        const double sign = rise > 0 ? 1 : -1;
        if (std::abs(rise) > heightNoise * highest && sign * (marks[i].height - marks[i + 1].height) >= 0) {
            marks[i].z = findPeak([&](double z) { return sign * height(z); }, {marks[i - 1].z, marks[i + 1].z});
            marks[i].height = height(marks[i].z);
        }
    }
    return marks;
}

bool isFlat(const std::vector<Landmark>& marks) {
    const auto [lowest, highest] = std::ranges::minmax(marks, {}, &Landmark::height);
    return lowest.height > highest.height * (1 - flatness);
}

double massBetween(Tails low, Tails high) {
    return std::max(low.above < high.below ? low.above - high.above : high.below - low.below, 0.0);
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
    if (probability <= 0 || probability >= 1)
        return probability <= 0 ? scale.support.low : scale.support.high;
    constexpr double exactScore = 1e-12;
    constexpr double nearScore = 1e-8; // one more secant step then gives the rest
    const double target = normalQuantile(probability);
    const double limit = std::isfinite(scale.support.low) ? edgeOfDoubles : nearOverflow;
    const Normal rough = mixtureMoments(sketch());
    std::optional<std::pair<double, double>> previous;
    std::optional<double> end;
    const auto secantStep = [&](double z) -> NewtonStep {
        const double miss = -normalScoreAbove(tails(scale.fromLine(std::clamp(z, -limit, limit)))) - target;
        if (miss < 0 ? z >= limit : z <= -limit)
            end = miss < 0 ? scale.support.high : scale.support.low;
        if (end || std::abs(miss) <= exactScore)
            return {0, true};
        const double run = previous ? std::abs((z - previous->first) / (miss - previous->second)) : rough.sd;
        const bool last = previous && std::abs(miss) < nearScore && std::isfinite(run);
        previous = {z, miss};
        return {-miss * run, last};
    };
    const double z = newtonRoot(secantStep, std::clamp(rough.mean + target * rough.sd, -limit, limit), 8 * rough.sd);
    return end.value_or(scale.fromLine(std::clamp(z, -limit, limit)));
}

std::optional<double> Distribution::mode() const {
    if (!proper())
        return std::nullopt;
    const auto marks = survey(*this, 4, 1);
    const auto highest = std::ranges::max_element(marks, {}, &Landmark::height);
    if (isFlat(marks) || highest == marks.begin() || highest + 1 == marks.end())
        return std::nullopt;
    // A search on heights finds half of the digits; one step of Newton's method on their slope, by
    // five-point differences, finds the rest. A longer step than the search could have missed by is noise.
    constexpr double differenceShare = 1e-3;
    constexpr double longestShift = 1e-2;
    const Unbounding scale{support()};
    const double step = differenceShare * ((highest + 1)->z - (highest - 1)->z);
    const auto at = [&](int steps) { return density(scale.fromLine(highest->z + steps * step)); };
    const std::array near{at(-2), at(-1), at(1), at(2)};
    const double shift =
        (8 * (near[2] - near[1]) - (near[3] - near[0])) / (12 * (2 * highest->height - near[1] - near[2]));
    return scale.fromLine(highest->z + (std::abs(shift) < longestShift ? shift * step : 0));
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
            // Bounded, since interpolating towards a pole would overflow.
            const auto excess = [&](double z) {
                const double at = std::min(density(scale.fromLine(z)), nearOverflow);
                return (at - height) / (at + height);
            };
            const double edge = scale.fromLine(findRoot(excess, {marks[i - 1].z, marks[i].z}));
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
    const double top = std::log(std::min(std::ranges::max(marks, {}, &Landmark::height).height, nearOverflow));
    // A pole can hold more than the level within rounding of itself.
    if (surplus(top) >= 0)
        return piecesAbove(top);
    double depth = 8;
    while (depth < edgeOfDoubles && surplus(top - depth) < 0)
        depth *= 2;
    return piecesAbove(findRoot(surplus, {top - depth, top}));
}

std::vector<double> Distribution::regions(const std::vector<double>& cuts) const {
    std::vector<double> masses;
    Tails previous{0, 1};
    for (std::size_t i = 0; !cuts.empty() && i <= cuts.size(); ++i) {
        const Tails next = i < cuts.size() ? tails(cuts[i]) : Tails{1, 0};
        double mass = i == 0 ? next.below : previous.above;
        if (i > 0 && i < cuts.size())
            mass = massBetween(previous, next);
        masses.push_back(proper() ? shortOfCertain(mass) : mass);
        previous = next;
    }
    return masses;
}

} // namespace midcourse
