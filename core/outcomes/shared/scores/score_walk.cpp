#include "core/outcomes/shared/scores/score_walk.h"

#include "core/numerics/job.h"
#include "core/numerics/job_caches.h"
#include "core/numerics/normal_mixture.h"
#include "core/numerics/special.h"
#include "core/numerics/vector_loops.h"
#include "core/numerics/wide.h"

#include <numbers>

namespace midcourse {
namespace {

/// The standard deviations of a bell that one panel integrates to about 1e-8.
constexpr double panelSpan = 12.5;
constexpr double mostPanels = 50'000;
constexpr double rootTwoPi = std::numbers::sqrt2 / std::numbers::inv_sqrtpi;

Range overlap(Range a, Range b) {
    return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

constexpr std::size_t order = ScoreWalk::order;
using Values = ScoreWalk::Values;

/// The sum of these rows, each times its weight.
MIDCOURSE_WIDE Values weightedRows(const Values* rows, const Values& weights) {
    Values sums{};
    for (std::size_t j = 0; j < order; ++j)
        for (std::size_t k = 0; k < order; ++k)
            sums[k] += weights[j] * rows[j][k];
    return sums;
}

/// Adds each row's product with the factors, times its weight, to its own sum.
MIDCOURSE_WIDE void addRowProducts(const Values* rows, const Values& factors, std::span<const double> weights,
                                   double* sums) {
    for (std::size_t row = 0; row < weights.size(); ++row) {
        std::array<double, 4> lanes{};
        for (std::size_t k = 0; k < order; k += lanes.size())
            for (std::size_t lane = 0; lane < lanes.size(); ++lane)
                lanes[lane] += factors[k + lane] * rows[row][k + lane];
        sums[row] += (lanes[0] + lanes[2] + (lanes[1] + lanes[3])) * weights[row];
    }
}

/// The Gauss rule on a panel of width 1 around 0.
struct Rule {
    Values offsets;
    Values weights;
};

const Rule& centredRule() {
    static const Rule rule = [] {
        Rule centred{};
        for (std::size_t k = 0; k < order; ++k) {
            centred.offsets[k] = gaussRule()[k].position - 0.5;
            centred.weights[k] = gaussRule()[k].weight;
        }
        return centred;
    }();
    return rule;
}

/// exp(width × factor × offset) for each factor and node. Most panels share their width, so the last one is kept.
class ProductTable {
public:
    const std::vector<Values>& of(std::span<const double> factors, double width) {
        if (std::abs(width - width_) <= 1e-12 * width && std::ranges::equal(factors, factors_))
            return rows_;
        width_ = width;
        factors_.assign(factors.begin(), factors.end());
        rows_.resize(factors.size());
        // The rule is symmetric, so half of each row is the reciprocal of the other half.
        constexpr std::size_t half = order / 2;
        const Values& offsets = centredRule().offsets;
        for (std::size_t first = 0; first < factors.size(); first += half) {
            const std::size_t count = std::min(half, factors.size() - first);
            std::array<double, half * half> terms;
            for (std::size_t i = 0; i < count; ++i)
                for (std::size_t k = 0; k < half; ++k)
                    terms[i * half + k] = width * factors[first + i] * offsets[k];
            exponentiate(std::span(terms).first(count * half));
            for (std::size_t i = 0; i < count; ++i)
                for (std::size_t k = 0; k < half; ++k)
                    rows_[first + i][order - 1 - k] = 1 / (rows_[first + i][k] = terms[i * half + k]);
        }
        return rows_;
    }

private:
    double width_ = 0;
    std::vector<double> factors_;
    std::vector<Values> rows_;
};

} // namespace

// One effect alone may be a null that spends a tiny error, so its tails are followed further.
ScoreWalk::ScoreWalk(std::vector<double> effects, double spread)
    : effects_(std::move(effects)), spread_(spread), reach_(effects_.size() == 1 ? 10 : 5.9) {
    const auto [lowest, highest] = std::ranges::minmax(effects_);
    centre_ = (lowest + highest) / 2;
    farthest_ = (highest - lowest) / 2;
    for (double& effect : effects_)
        effect -= centre_;
}

Range ScoreWalk::scoresOf(Range estimates) const {
    return {(estimates.low - centre_) * information_, (estimates.high - centre_) * information_};
}

double ScoreWalk::bridge() const {
    return std::sqrt(earlier_ * (1 - earlier_ / information_));
}

template <class Visit>
void ScoreWalk::cover(Range scores, double scale, const Visit& visit) const {
    const double far = farthest_ * information_ + reach_ * std::sqrt(scoreVariance());
    Range window{-far, far};
    if (earlier_ > 0) {
        if (passed_.empty())
            return;
        const double growth = information_ / earlier_;
        window = overlap(window, {(passed_.front().centre - passed_.front().width / 2 - reach_ * bridge()) * growth,
                                  (passed_.back().centre + passed_.back().width / 2 + reach_ * bridge()) * growth});
    }
    for (const Range running : running_) {
        const Range wanted = overlap(running, scores);
        Range part = overlap(wanted, window);
        if (!(part.width() > 0))
            continue;
        const double count = std::ceil(part.width() / (panelSpan * scale));
        if (count > mostPanels)
            throw NoResult("The prior is too wide, beside the standard error, to judge the design under it.");
        // Where there is room, panels keep their full width, so that their exponentials can be used again.
        if (const double full = count * panelSpan * scale; part.low + full <= wanted.high)
            part.high = part.low + full;
        else if (part.high - full >= wanted.low)
            part.low = part.high - full;
        for (int i = 0; i < count; ++i) {
            Panel panel{part.low + (i + 0.5) * part.width() / count, part.width() / count};
            fillShare(panel);
            visit(panel);
        }
    }
}

// The kernel between two panels splits into a factor for each node and a cross term that only their widths decide.
void ScoreWalk::fillShare(Panel& panel) const {
    const auto& [offsets, weights] = centredRule();
    if (earlier_ == 0) {
        for (std::size_t k = 0; k < order; ++k)
            panel.values[k] = weights[k] * panel.width;
        return;
    }
    struct CrossTerms : ProductTable {};
    ProductTable& crossTerms = jobCaches().shared<CrossTerms>();
    const double sd = bridge();
    const double centre = panel.centre * earlier_ / information_;
    const double width = panel.width * earlier_ / information_ / sd;
    const double near = (reach_ + width / 2) * sd;
    auto source =
        std::ranges::partition_point(passed_, [&](const Panel& p) { return p.centre + p.width / 2 < centre - near; });
    for (; source != passed_.end() && source->centre - source->width / 2 < centre + near; ++source) {
        const double sourceWidth = source->width / sd;
        const double gap = (source->centre - centre) / sd;
        std::array<double, 2 * order> factors;
        for (std::size_t k = 0; k < order; ++k) {
            factors[k] = -square(gap + offsets[k] * sourceWidth) / 2;
            factors[order + k] = offsets[k] * width * (gap - offsets[k] * width / 2);
        }
        exponentiate(factors);
        Values weighted;
        std::transform(source->values.begin(), source->values.end(), factors.begin(), weighted.begin(),
                       std::multiplies());
        const Values sums = weightedRows(crossTerms.of(offsets, sourceWidth * width).data(), weighted);
        for (std::size_t k = 0; k < order; ++k)
            panel.values[k] += sums[k] * factors[order + k];
    }
    const double scale = panel.width / (sd * rootTwoPi);
    for (std::size_t k = 0; k < order; ++k)
        panel.values[k] *= weights[k] * scale;
}

// An effect's density splits in the same way, which leaves one exponential for each effect and panel.
void ScoreWalk::addTilted(const Panel& panel, std::span<double> sums) const {
    struct TiltTerms : ProductTable {};
    ProductTable& tiltTerms = jobCaches().shared<TiltTerms>();
    const std::vector<Values>& tilts = tiltTerms.of(effects_, panel.width);
    const Values& offsets = centredRule().offsets;
    const double precision = 1 / scoreVariance();
    const double height = std::sqrt(precision) / rootTwoPi;
    Values factors;
    for (std::size_t k = 0; k < order; ++k)
        factors[k] = -offsets[k] * panel.width * (panel.centre + offsets[k] * panel.width / 2) * precision;
    exponentiate(factors);
    for (std::size_t k = 0; k < order; ++k)
        factors[k] *= height * panel.values[k];
    for (std::size_t first = 0; first < effects_.size(); first += order) {
        Values densities;
        const std::size_t count = std::min(order, effects_.size() - first);
        for (std::size_t e = 0; e < count; ++e)
            densities[e] = -square(panel.centre - effects_[first + e] * information_) * precision / 2;
        exponentiate(std::span(densities).first(count));
        addRowProducts(&tilts[first], factors, std::span(densities).first(count), &sums[first]);
    }
}

void ScoreWalk::advance(double information) {
    if (!(information > information_))
        return;
    checkpoint();
    if (stoppedHere_) {
        std::vector<Panel> passed;
        const double scale = 1 / std::sqrt(1 / (information_ - earlier_) + 1 / (information - information_));
        cover({-infinity, infinity}, scale, [&](const Panel& panel) { passed.push_back(panel); });
        passed_ = std::move(passed);
        earlier_ = information_;
        running_.assign(1, {-infinity, infinity});
        stoppedHere_ = false;
    }
    information_ = information;
}

void ScoreWalk::remove(Range estimates) {
    const Range scores = scoresOf(estimates);
    if (!(scores.width() > 0))
        return;
    std::vector<Range> left;
    for (const Range running : running_)
        for (const Range beside : {Range{-infinity, scores.low}, Range{scores.high, infinity}})
            if (const Range part = overlap(running, beside); part.width() > 0)
                left.push_back(part);
    running_ = std::move(left);
    stoppedHere_ = true;
}

void ScoreWalk::measure(Range estimates, double weight, std::span<double> sums) const {
    const Range scores = scoresOf(estimates);
    if (!(scores.width() > 0))
        return;
    if (earlier_ > 0 || effects_.size() > order) {
        return cover(scores, std::sqrt(information_ - earlier_), [&](Panel panel) {
            for (double& value : panel.values)
                value *= weight;
            addTilted(panel, sums);
        });
    }
    const double sd = std::sqrt(scoreVariance());
    for (const Range running : running_)
        for (std::size_t e = 0; e < effects_.size(); ++e)
            if (const Range part = overlap(running, scores); part.width() > 0) {
                const double mean = effects_[e] * information_;
                sums[e] += weight * normalMass({(part.low - mean) / sd, (part.high - mean) / sd});
            }
}

void ScoreWalk::measureEstimate(Range estimates, double weight, std::span<double> sums) const {
    const Range scores = scoresOf(estimates);
    if (!(scores.width() > 0))
        return;
    cover(scores, std::sqrt(information_ - earlier_), [&](Panel panel) {
        for (std::size_t k = 0; k < order; ++k)
            panel.values[k] *=
                weight * (centre_ + (panel.centre + centredRule().offsets[k] * panel.width) / information_);
        addTilted(panel, sums);
    });
}

} // namespace midcourse
