#include "core/numerics/rough_ranks.h"

#include "core/numerics/special.h"

#include <array>

namespace midcourse {
namespace {

/// Beyond so many standard deviations lie three parts in a million.
constexpr double roughReach = 4.5;
constexpr std::size_t mostRoughValues = 16;
constexpr int mostRoughNodes = 256;

/// The normal distribution and its density, by straight lines through a table.
class NormalTable {
public:
    struct Entry {
        float below;
        float density;
    };

    NormalTable() {
        for (std::size_t i = 0; i < entries_.size(); ++i) {
            const double z = static_cast<double>(i) / perUnit - edge;
            entries_[i] = {static_cast<float>(normalTails(z).below), static_cast<float>(normalDensity(z))};
        }
    }

    /// From a score on the table's own scale.
    Entry at(float place) const {
        const int index = static_cast<int>(place);
        const float part = place - static_cast<float>(index);
        const Entry& low = entries_[index];
        const Entry& high = entries_[index + 1];
        return {low.below + part * (high.below - low.below), low.density + part * (high.density - low.density)};
    }

    static constexpr int perUnit = 64;
    static constexpr int edge = 7;

private:
    std::array<Entry, 2 * edge * perUnit + 2> entries_{};
};

/// Cornish and Fisher's normal score, as a cubic in the standardised value (Abramowitz and Stegun, 26.2.49).
struct CubicScore {
    float start;
    float stride;
    float constant;
    float linear;
    float quadratic;
    float cubic;
};

CubicScore cubicScore(const NearlyNormal& value, double from, double step) {
    // Beyond this the cubic would turn back within its reach.
    const double kurtosis = std::min(value.kurtosis, 0.25 + 2 * square(value.skew)) * (1.0 / 24);
    const double skew = value.skew * (1.0 / 6);
    const double precision = 1 / value.sd;
    const auto scaled = [](double term) { return static_cast<float>(NormalTable::perUnit * term); };
    return {static_cast<float>((from - value.mean) * precision),
            static_cast<float>(step * precision),
            scaled(skew + NormalTable::edge),
            scaled(1 + 3 * kurtosis - 7 * skew * skew),
            scaled(-skew),
            scaled(4 * skew * skew - kurtosis)};
}

} // namespace

// The cumulants are polygamma functions, whose series in one over the shape less a half converge the fastest.
NearlyNormal logitOf(Beta beta) {
    const double a = 1 / (beta.a - 0.5);
    const double b = 1 / (beta.b - 0.5);
    const double cubes = a * a * a + b * b * b;
    const double variance = a + b - cubes * (1.0 / 12);
    const double sd = std::sqrt(variance);
    const double perSquare = 1 / (variance * variance);
    return {std::log((beta.a - 0.5) * b) + (a * a - b * b) * (1.0 / 24), sd, (b * b - a * a) * sd * perSquare,
            2 * cubes * perSquare};
}

std::optional<bool> logOddsClearlyAbove(Beta first, Beta second, double cut, double level) {
    const double least = std::min({first.a, first.b, second.a, second.b});
    if (least < 4 || level < 1e-5 || level > 1 - 1e-5)
        return std::nullopt;
    const NearlyNormal own = logitOf(first);
    const NearlyNormal other = logitOf(second).mirrored();
    const double sd = std::sqrt(square(own.sd) + square(other.sd));
    const std::array part{own.sd / sd, other.sd / sd};
    const double skew = own.skew * part[0] * square(part[0]) + other.skew * part[1] * square(part[1]);
    const double kurtosis = own.kurtosis * square(square(part[0])) + other.kurtosis * square(square(part[1]));
    // Cornish and Fisher's quantile, to the second order.
    const double z = -normalQuantile(level);
    const double quantile =
        z + skew * (z * z - 1) / 6 + kurtosis * z * (z * z - 3) / 24 - square(skew) * z * (2 * z * z - 5) / 36;
    const double excess = (own.mean + other.mean - cut) / sd + quantile;
    const double doubt = (1 + square(z * z) / 8) / (4 * least * std::sqrt(least));
    return std::abs(excess) > doubt ? std::optional(excess > 0) : std::nullopt;
}

bool roughChancesOfHighest(std::span<const NearlyNormal> values, std::span<double> chances) {
    static const NormalTable table;
    const auto end = [](const NearlyNormal& value, double score) {
        return value.mean + value.sd * (score + value.skew * ((square(roughReach) - 1) / 6));
    };
    double from = -infinity;
    double to = -infinity;
    for (const NearlyNormal& value : values) {
        from = std::max(from, end(value, -roughReach));
        to = std::max(to, end(value, roughReach));
    }
    std::array<std::size_t, mostRoughValues> rivals; // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::size_t count = 0;
    double finest = infinity;
    for (std::size_t i = 0; i < values.size(); ++i) {
        chances[i] = 0;
        if (end(values[i], roughReach) > from) {
            rivals.at(count++) = i;
            finest = std::min(finest, values[i].sd);
        }
    }
    // The trapezoid rule, whose step shrinks as more curves are multiplied.
    const double step = finest / std::sqrt(1 + 0.17 * static_cast<double>(count));
    if (!(to - from < step * mostRoughNodes))
        return false;
    constexpr int lanes = 4;
    const int blocks = static_cast<int>((to - from) / step) / lanes + 1;
    std::array<CubicScore, mostRoughValues> scores; // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (std::size_t i = 0; i < count; ++i)
        scores[i] = cubicScore(values[rivals[i]], from, step);

    using Lanes = std::array<float, lanes>;
    std::array<Lanes, mostRoughValues> odds; // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (int block = 0; block < blocks; ++block) {
        Lanes allBelow{1, 1, 1, 1};
        for (std::size_t i = 0; i < count; ++i) {
            const CubicScore score = scores[i];
            constexpr float straight = 5.5F;
            constexpr float last = 2 * NormalTable::edge * NormalTable::perUnit;
            Lanes place;
            Lanes slope;
            for (int lane = 0; lane < lanes; ++lane) {
                const float x = score.start + score.stride * static_cast<float>(block * lanes + lane);
                const float w = x < straight ? x : straight;
                const float z = score.constant + w * (score.linear + w * (score.quadratic + w * score.cubic));
                const float low = z > 0 ? z : 0;
                place[lane] = low < last ? low : last;
                slope[lane] = score.stride * (score.linear + w * (2 * score.quadratic + 3 * w * score.cubic));
            }
            Lanes below;
            Lanes density;
            for (int lane = 0; lane < lanes; ++lane) {
                const NormalTable::Entry entry = table.at(place[lane]);
                below[lane] = entry.below;
                density[lane] = entry.density;
            }
            for (int lane = 0; lane < lanes; ++lane) {
                odds[i][lane] = density[lane] * slope[lane] / below[lane];
                allBelow[lane] *= below[lane];
            }
        }
        for (std::size_t i = 0; i < count; ++i)
            chances[rivals[i]] += (odds[i][0] * allBelow[0] + odds[i][1] * allBelow[1]) +
                                  (odds[i][2] * allBelow[2] + odds[i][3] * allBelow[3]);
    }
    double total = 0;
    for (const double chance : chances)
        total += chance;
    const double scale = 1 / total;
    for (double& chance : chances)
        chance *= scale;
    return true;
}

} // namespace midcourse
