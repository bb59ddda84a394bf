#include "core/outcomes/ordinal/level_odds.h"

#include "core/numerics/sampling_tails.h"
#include "core/numerics/special.h"
#include "core/outcomes/shared/simulated/latent_scale.h"

namespace midcourse {
namespace {

/// Neighbouring levels are joined until each has so many patients, and the last takes what is left.
LevelTable joinedLevels(const LevelTable& counts, double least) {
    LevelTable joined;
    std::array<double, 2> waiting{};
    for (std::size_t level = 0; level < counts[0].size(); ++level) {
        waiting = {waiting[0] + counts[0][level], waiting[1] + counts[1][level]};
        if (waiting[0] + waiting[1] < least)
            continue;
        for (const std::size_t arm : {0, 1})
            joined[arm].push_back(std::exchange(waiting[arm], 0));
    }
    for (std::size_t arm = 0; arm < 2 && !joined[arm].empty(); ++arm)
        joined[arm][joined[arm].size() - 1] += waiting[arm];
    return joined;
}

/// Fisher's scoring. The cut points' information is tridiagonal, so a step costs little more than the shares do.
class OddsScoring {
public:
    OddsScoring(const LevelTable& counts, double logOdds)
        : counts_(counts), cuts_(counts[0].size() - 1), sizes_{counts[0].total(), counts[1].total()},
          logOdds_(logOdds) {
        double below = 0;
        for (std::size_t cut = 0; cut < cuts_; ++cut) {
            below += counts[0][cut] + counts[1][cut];
            oddsAbove_[cut] =
                (sizes_[0] + sizes_[1] - below) / below * std::exp(-logOdds * sizes_[0] / (sizes_[0] + sizes_[1]));
        }
    }

    /// The step's squared length in standard errors; infinite if the cut points have lost their order.
    double step(bool fixed) {
        if (!gather())
            return infinity;
        // Thomas's elimination, with the log odds ratio last.
        double length = 0;
        for (std::size_t cut = 0; cut < cuts_; ++cut) {
            if (cut > 0) {
                const double factor = beside_[cut - 1] / diagonal_[cut - 1];
                diagonal_[cut] -= factor * beside_[cut - 1];
                slopes_[cut] -= factor * slopes_[cut - 1];
                cross_[cut] -= factor * cross_[cut - 1];
            }
            score_.slope -= cross_[cut] * slopes_[cut] / diagonal_[cut];
            score_.information -= square(cross_[cut]) / diagonal_[cut];
            length += square(slopes_[cut]) / diagonal_[cut];
        }
        const double change = fixed ? 0 : score_.slope / score_.information;
        logOdds_ += change;
        double next = 0;
        for (std::size_t cut = cuts_; cut-- > 0;) {
            next = (slopes_[cut] - cross_[cut] * change - beside_[cut] * next) / diagonal_[cut];
            oddsAbove_[cut] *= std::exp(next);
        }
        return length + change * score_.slope;
    }

    /// The likelihood is that before the last step, whose gain was half of its squared length.
    OddsFit result(double lastStep) const {
        OddsFit fit{{logOdds_, 1 / std::sqrt(score_.information)}, lastStep / 2};
        for (const std::size_t arm : {0, 1})
            for (std::size_t level = 0; level <= cuts_; ++level)
                fit.logLikelihood += counts_[arm][level] * std::log(shares_[arm][level]);
        return fit;
    }

private:
    using Row = std::array<double, limits::levels>;

    bool gather() {
        for (Row* row : {&slopes_, &diagonal_, &beside_, &cross_})
            std::fill_n(row->begin(), cuts_, 0.0);
        score_ = {};
        for (const std::size_t arm : {0, 1}) {
            const double ratio = arm == 0 ? std::exp(logOdds_) : 1;
            double from = 1;
            for (std::size_t level = 0; level <= cuts_; ++level) {
                const double odds = level < cuts_ ? oddsAbove_[level] * ratio : 0;
                const double to = odds / (1 + odds);
                shares_[arm][level] = from - to;
                if (!(from > to))
                    return false;
                addCell(arm, level, from * (1 - from), -to * (1 - to));
                from = to;
            }
        }
        return true;
    }

    /// `lower` and `upper` are the slopes of the cell's share in the cut points on either side.
    void addCell(std::size_t arm, std::size_t level, double lower, double upper) {
        const double observed = counts_[arm][level] / shares_[arm][level];
        const double weight = sizes_[arm] / shares_[arm][level];
        const double effect = arm == 0 ? lower + upper : 0;
        score_.slope += observed * effect;
        score_.information += weight * square(effect);
        const auto addCut = [&](std::size_t cut, double slope) {
            slopes_[cut] += observed * slope;
            diagonal_[cut] += weight * square(slope);
            cross_[cut] += weight * slope * effect;
        };
        if (level > 0) {
            addCut(level - 1, lower);
            beside_[level - 1] += weight * lower * upper;
        }
        if (level < cuts_)
            addCut(level, upper);
    }

    const LevelTable& counts_;
    std::size_t cuts_;
    std::array<double, 2> sizes_;
    double logOdds_;
    Row oddsAbove_{}; ///< in the second arm
    std::array<Row, 2> shares_{};
    Row slopes_{};
    Row diagonal_{};
    Row beside_{};
    Row cross_{};
    Score score_;
};

} // namespace

ByLevel shiftedShares(const ByLevel& shares, double logOdds) {
    ByLevel shifted = shares;
    const double ratio = std::exp(logOdds);
    double above = 0;
    double done = 0;
    for (std::size_t level = shares.size(); level-- > 0;) {
        above = std::min(above + shares[level], 1.0);
        const double moved = level == 0 ? 1 : ratio * above / (ratio * above + (1 - above));
        shifted[level] = moved - std::exchange(done, moved);
    }
    return shifted;
}

double oddsInformation(const ByLevel& shares) {
    double cubes = 0;
    for (const double share : shares)
        cubes += share * square(share);
    return (1 - cubes) / 3;
}

double informationAfterAdjusting(const ByLevel& shares, double explained, double shift) {
    return (1 - LatentScale::explaining({shares.begin(), shares.end()}, explained).shifted(shift).ties()) / 3 /
           oddsInformation(shiftedShares(shares, shift));
}

Score rankScore(const LevelTable& counts) {
    const double first = counts[0].total();
    const double second = counts[1].total();
    if (first == 0 || second == 0)
        return {};
    const double all = first + second;
    ByLevel pooled = counts[0];
    for (std::size_t level = 0; level < pooled.size(); ++level)
        pooled[level] += counts[1][level];
    const PatientPairs pairs = pairsOf(counts);
    return {first * second * (pairs.later - pairs.earlier) / all,
            first * second / (all - 1) * oddsInformation(sharesOf(pooled))};
}

std::optional<OddsFit> fitOdds(const LevelTable& counts, std::optional<double> fixed) {
    constexpr int mostSteps = 40;
    constexpr double lastStep = 1e-7;
    constexpr double unbounded = 8;
    const LevelTable seen = joinedLevels(counts, std::numeric_limits<double>::min());
    if (seen[0].size() < 2 || seen[0].total() == 0 || seen[1].total() == 0)
        return std::nullopt;
    OddsScoring scoring(seen, fixed.value_or(0));
    for (int round = 0; round < mostSteps; ++round) {
        const double length = scoring.step(fixed.has_value());
        if (!std::isfinite(length))
            break;
        if (length < lastStep) {
            const OddsFit fit = scoring.result(length);
            return fit.logOdds.sd < unbounded ? std::optional(fit) : std::nullopt;
        }
    }
    return std::nullopt;
}

std::optional<double> proportionalOddsP(const LevelTable& counts) {
    constexpr double leastPatients = 10;
    const LevelTable joined = joinedLevels(counts, leastPatients);
    const auto fit = joined[0].size() > 2 ? fitOdds(joined) : std::nullopt;
    if (!fit)
        return std::nullopt;
    double gain = -fit->logLikelihood;
    for (const ByLevel& arm : joined)
        for (const double count : arm)
            gain += count > 0 ? count * std::log(count / arm.total()) : 0;
    return shortOfCertain(gammaTails(std::max(gain, 0.0), static_cast<double>(joined[0].size() - 2) / 2).above);
}

Normal splitLogOdds(const LevelTable& counts, std::size_t level) {
    std::array<double, 4> cells{};
    for (const std::size_t arm : {0, 1})
        for (std::size_t each = 0; each < counts[arm].size(); ++each)
            cells[2 * arm + (each > level ? 0 : 1)] += counts[arm][each];
    const double added = std::ranges::min(cells) == 0 ? 0.5 : 0;
    double variance = 0;
    for (double& cell : cells)
        variance += 1 / (cell += added);
    return {std::log(cells[0] * cells[3] / (cells[1] * cells[2])), std::sqrt(variance)};
}

PatientPairs pairsOf(const LevelTable& counts) {
    const LevelTable shares{sharesOf(counts[0]), sharesOf(counts[1])};
    PatientPairs pairs;
    std::array<double, 2> below{};
    std::array<double, 2> squares{};
    for (std::size_t level = 0; level < counts[0].size(); ++level) {
        pairs.later += shares[0][level] * below[1];
        pairs.tied += shares[0][level] * shares[1][level];
        pairs.earlier += shares[1][level] * below[0];
        squares[0] += shares[0][level] * square(below[1] + shares[1][level] / 2);
        squares[1] += shares[1][level] * square(1 - below[0] - shares[0][level] / 2);
        below = {below[0] + shares[0][level], below[1] + shares[1][level]};
    }
    double variance = 0;
    for (const std::size_t arm : {0, 1})
        variance += std::max(squares[arm] - square(pairs.index()), 0.0) / (counts[arm].total() - 1);
    pairs.error = std::sqrt(variance);
    return pairs;
}

std::optional<Range> PatientPairs::interval(double level) const {
    constexpr double rounding = 1e-7;
    if (!(error > rounding && error < infinity))
        return std::nullopt;
    const double reach = normalQuantile((1 + level) / 2) * error / (index() * (1 - index()));
    return Range{expit(logit(index()) - reach), expit(logit(index()) + reach)};
}

} // namespace midcourse
