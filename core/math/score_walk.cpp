#include "core/math/score_walk.h"

#include "core/math/job.h"
#include "core/math/normal_mixture.h"
#include "core/math/special.h"

#include <numbers>

namespace midcourse {
namespace {

/// The standard deviations of a bell that one panel integrates to about 1e-9.
constexpr double panelSpan = 10.5;
constexpr double mostPanels = 50'000;
constexpr double rootTwoPi = std::numbers::sqrt2 / std::numbers::inv_sqrtpi;

Range overlap(Range a, Range b) {
    return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

bool differs(double a, double b) {
    return std::abs(a - b) > 1e-12 * a;
}

} // namespace

// One effect alone may be a null that spends a tiny error, so its tails are followed further.
ScoreWalk::ScoreWalk(std::vector<double> effects, double spread)
    : effects_(std::move(effects)), spread_(spread), reach_(effects_.size() == 1 ? 10 : 6.2) {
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
    const auto rule = gaussRule();
    if (earlier_ == 0) {
        for (std::size_t k = 0; k < order; ++k)
            panel.values[k] = rule[k].weight * panel.width;
        return;
    }
    const double sd = bridge();
    const double centre = panel.centre * earlier_ / information_;
    const double width = panel.width * earlier_ / information_ / sd;
    const double near = (reach_ + width / 2) * sd;
    auto source =
        std::ranges::partition_point(passed_, [&](const Panel& p) { return p.centre + p.width / 2 < centre - near; });
    for (; source != passed_.end() && source->centre - source->width / 2 < centre + near; ++source) {
        const double sourceWidth = source->width / sd;
        if (differs(sourceWidth * width, crossedArea_)) {
            crossedArea_ = sourceWidth * width;
            for (std::size_t j = 0, mirrorJ = order - 1; j < order / 2; ++j, --mirrorJ)
                for (std::size_t k = 0, mirrorK = order - 1; k < order / 2; ++k, --mirrorK) {
                    const double term =
                        k < j ? crossed_[k][j]
                              : std::exp(crossedArea_ * (rule[j].position - 0.5) * (rule[k].position - 0.5));
                    crossed_[j][k] = crossed_[mirrorJ][mirrorK] = term;
                    crossed_[j][mirrorK] = crossed_[mirrorJ][k] = 1 / term;
                }
        }
        const double gap = (source->centre - centre) / sd;
        Values factors;
        for (std::size_t j = 0; j < order; ++j)
            factors[j] = source->values[j] * std::exp(-square(gap + (rule[j].position - 0.5) * sourceWidth) / 2);
        Values sums{};
        for (std::size_t j = 0; j < order; ++j)
            for (std::size_t k = 0; k < order; ++k)
                sums[k] += factors[j] * crossed_[j][k];
        for (std::size_t k = 0; k < order; ++k) {
            const double offset = (rule[k].position - 0.5) * width;
            panel.values[k] += sums[k] * std::exp(offset * (gap - offset / 2));
        }
    }
    for (std::size_t k = 0; k < order; ++k)
        panel.values[k] *= rule[k].weight * panel.width / (sd * rootTwoPi);
}

// An effect's density splits in the same way, which leaves one exponential for each effect and panel.
void ScoreWalk::addTilted(const Panel& panel, std::span<double> sums) const {
    const auto rule = gaussRule();
    const std::size_t count = effects_.size();
    if (differs(panel.width, tiltedWidth_)) {
        tiltedWidth_ = panel.width;
        tilts_.resize(count * order);
        for (std::size_t e = 0; e < count; ++e)
            for (std::size_t k = 0; k < order / 2; ++k) {
                tilts_[e * order + k] = std::exp(effects_[e] * (rule[k].position - 0.5) * panel.width);
                tilts_[e * order + order - 1 - k] = 1 / tilts_[e * order + k];
            }
    }
    const double precision = 1 / scoreVariance();
    const double height = std::sqrt(precision) / rootTwoPi;
    Values factors;
    for (std::size_t k = 0; k < order; ++k) {
        const double offset = (rule[k].position - 0.5) * panel.width;
        factors[k] = height * panel.values[k] * std::exp(-offset * (panel.centre + offset / 2) * precision);
    }
    for (std::size_t e = 0; e < count; ++e) {
        std::array<double, 4> lanes{};
        for (std::size_t k = 0; k < order; k += lanes.size())
            for (std::size_t lane = 0; lane < lanes.size(); ++lane)
                lanes[lane] += factors[k + lane] * tilts_[e * order + k + lane];
        sums[e] += (lanes[0] + lanes[2] + (lanes[1] + lanes[3])) *
                   std::exp(-square(panel.centre - effects_[e] * information_) * precision / 2);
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
                weight * (centre_ + (panel.centre + (gaussRule()[k].position - 0.5) * panel.width) / information_);
        addTilted(panel, sums);
    });
}

} // namespace midcourse
