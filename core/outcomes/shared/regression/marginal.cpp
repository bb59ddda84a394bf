#include "core/outcomes/shared/regression/marginal.h"

#include "core/numerics/special.h"

namespace midcourse::regression {
namespace {

constexpr Normal vaguePrior{0, 2};
/// Further from the centre than this, the profile goes on as a parabola.
constexpr double farthest = 40;
/// A log likelihood on a logit or log scale bends little within this, whatever the number of patients.
constexpr double nodeSpacing = 0.6;
constexpr double mostSpreadsApart = 8;
/// Far out the likelihood is ever straighter, so the spacing grows to this share of the distance.
constexpr double spacingShare = 0.25;

// Errors in the tilt of the correction, for one standard deviation of the coefficient. A tilt of 0.0075 moves a
// probability by at most 0.003. The standard errors ignore the gain from strata, and so err on the high side.
constexpr double negligibleTilt = 0.001;
constexpr double wantedTiltError = 0.0015;
constexpr double worstTiltError = 0.006;

constexpr Index trialPairs = 4;
constexpr Index plainPairs = 32;
constexpr Index fewestShapedPairs = 128;

double logMeanWeight(const Array& logWeights) {
    const double greatest = logWeights.maxCoeff();
    return greatest + std::log((logWeights - greatest).exp().mean());
}

/// The standard error of the difference between two logs of mean weights.
double differenceError(const Array& one, const Array& other) {
    const Array apart = relativeWeights(one) - relativeWeights(other);
    const Index pairs = apart.size() / 2;
    return std::sqrt(((apart.head(pairs) + apart.tail(pairs)) / 2).square().sum() /
                     static_cast<double>(pairs * (pairs - 1)));
}

} // namespace

Marginal::Marginal(std::shared_ptr<const Likelihood> likelihood)
    : likelihood_(std::move(likelihood)), centre_(ridgeAtPeak(*likelihood_, vaguePrior, likelihood_->start())),
      spread_(1 / std::sqrt(centre_.score.information + 1 / square(vaguePrior.sd))), nodes_{{centre_}} {}

Normal Marginal::estimate() const {
    constexpr double leastInformation = 1e-9;
    const auto [slope, information] = centre_.score;
    if (!(information > leastInformation))
        throw NoResult("The data do not yet compare the arms.");
    return {centre_.effect() + slope / information, 1 / std::sqrt(information)};
}

double Marginal::nearPeak(Normal prior) const {
    return std::lerp(centre_.effect(), prior.mean, square(spread_) / (square(spread_) + square(prior.sd)));
}

Marginal::Node& Marginal::node(int index) const {
    const auto beyond = [&](const Ridge& last, double direction) {
        constexpr double heightTolerance = 1e-3; // for each standard deviation between nodes
        const double distance = std::abs(last.effect() - centre_.effect());
        const double step =
            std::max(std::min(nodeSpacing, std::max(mostSpreadsApart * spread_, distance)), spacingShare * distance);
        const double tolerance = heightTolerance * std::min(step / spread_, mostSpreadsApart);
        return Node{ridgeAt(*likelihood_, last.effect() + direction * step, last, tolerance)};
    };
    for (; index < lowest_; --lowest_)
        nodes_.push_front(beyond(nodes_.front().ridge, -1));
    while (index - lowest_ >= std::ssize(nodes_))
        nodes_.push_back(beyond(nodes_.back().ridge, 1));
    return nodes_[index - lowest_];
}

int Marginal::nodeBelow(double effect) const {
    int index = 0;
    while (node(index).ridge.effect() > effect)
        --index;
    while (node(index + 1).ridge.effect() <= effect)
        ++index;
    return index;
}

// Hermite's quintic, from the height, slope and curvature at the nodes on either side.
Marginal::Profile Marginal::profileAt(double effect) const {
    const double within = std::clamp(effect, centre_.effect() - farthest, centre_.effect() + farthest);
    const int index = nodeBelow(within);
    const Ridge& low = node(index).ridge;
    const Ridge& high = node(index + 1).ridge;
    const double width = high.effect() - low.effect();
    const double linear = low.score.slope * width;
    const double quadratic = -low.score.information * square(width) / 2;
    const double rise = high.height - low.height - linear - quadratic;
    const double turn = high.score.slope * width - linear - 2 * quadratic;
    const double bend = -high.score.information * square(width) - 2 * quadratic;
    const std::array terms{
        6 * rise - 3 * turn + bend / 2, 7 * turn - 15 * rise - bend, 10 * rise - 4 * turn + bend / 2, quadratic, linear,
        low.height - centre_.height};
    const double u = (within - low.effect()) / width;
    double height = 0;
    double slope = 0;
    double curvature = 0;
    for (const double term : terms) {
        curvature = curvature * u + 2 * slope;
        slope = slope * u + height;
        height = height * u + term;
    }
    const double information = std::max(0.0, -curvature / square(width));
    const double further = effect - within;
    // A likelihood that has levelled off may still seem to rise, by rounding.
    slope = slope * further > 0 ? 0 : slope / width;
    return {height + further * (slope - information * further / 2), {slope - information * further, information}};
}

// Lagrange's cubic through the four nearest nodes.
std::array<Marginal::Share, 4> Marginal::sharesAt(double effect) const {
    const double within = std::clamp(effect, centre_.effect() - farthest, centre_.effect() + farthest);
    const int first = nodeBelow(within) - 1;
    std::array<Share, 4> near{};
    for (int i = 0; i < 4; ++i)
        near[i] = {first + i, &node(first + i).ridge, 1};
    for (Share& own : near)
        for (const Share& other : near)
            if (other.node != own.node)
                own.share *= (within - other.ridge->effect()) / (own.ridge->effect() - other.ridge->effect());
    return near;
}

double Marginal::logVolumeAt(double effect) const {
    if (!draws_)
        chooseDraws();
    if (tooSparse_)
        throw NoResult("The patients are too few, or their outcomes too alike, for a model with so many levels and "
                       "covariates, so its posterior cannot be found accurately.");
    double sum = 0;
    for (const auto& [index, ridge, share] : sharesAt(effect)) {
        std::optional<double>& known = node(index).logVolume;
        if (!known)
            known = logVolumeFrom(*ridge, draws_->count() > 0 ? draws_->logWeightsOn(*ridge) : Array());
        sum += share * *known;
    }
    return sum;
}

double Marginal::logVolumeFrom(const Ridge& ridge, const Array& logWeights) const {
    const double logVolume =
        ridge.logVolume - centre_.logVolume + (logWeights.size() > 0 ? logMeanWeight(logWeights) : 0);
    if (!std::isfinite(logVolume))
        throwNoConvergence();
    return logVolume;
}

void Marginal::chooseDraws() const {
    Draws draws(*likelihood_, centre_);
    if (centre_.information.size() == 0) {
        draws_.emplace(draws);
        return;
    }
    Node& low = node(-1);
    Node& high = node(1);
    const double perSpread = spread_ / (high.ridge.effect() - low.ridge.effect());
    Array atLow;
    Array atHigh;
    const auto tiltErrorWith = [&](Index pairs) {
        draws.draw(pairs);
        atLow = draws.logWeightsOn(low.ridge);
        atHigh = draws.logWeightsOn(high.ridge);
        return differenceError(atLow, atHigh) * perSpread;
    };
    constexpr double errorsOfMargin = 3;
    if (const double error = tiltErrorWith(trialPairs);
        std::abs(logMeanWeight(atHigh) - logMeanWeight(atLow)) * perSpread + errorsOfMargin * error < negligibleTilt) {
        draws_.emplace(*likelihood_, centre_);
        return;
    }
    // Normal draws can miss a long tail and not show it, so they must pass with room to spare.
    if (!(tiltErrorWith(plainPairs) < wantedTiltError / 3)) {
        draws.followShape(centre_);
        Index pairs = fewestShapedPairs;
        const Index most = mostPairsFor(*likelihood_);
        double error = tiltErrorWith(pairs);
        while (!(error < wantedTiltError) && pairs < most)
            error = tiltErrorWith(pairs = std::min(most, (error < 2 * wantedTiltError ? 2 : 4) * pairs));
        tooSparse_ = !(error < worstTiltError);
    }
    draws_.emplace(std::move(draws));
    low.logVolume = logVolumeFrom(low.ridge, atLow);
    high.logVolume = logVolumeFrom(high.ridge, atHigh);
}

double Marginal::logAt(double effect) const {
    const std::scoped_lock lock(mutex_);
    return profileAt(effect).height + logVolumeAt(effect);
}

Score Marginal::scoreAt(double effect) const {
    const std::scoped_lock lock(mutex_);
    return profileAt(effect).score;
}

Tails Marginal::roughTails(const NormalMixture& prior, double ratio) const {
    const std::scoped_lock lock(roughMutex_);
    if (!lastRough_ || lastRough_->prior != prior || lastRough_->ratio != ratio) {
        const auto tails = roughTailsOf(prior, [&](const Vector& at) {
            const Index last = at.size() - 1;
            return Expansion{at[last] - std::log(ratio), Vector::Unit(at.size(), last),
                             Matrix::Zero(at.size(), at.size())};
        });
        lastRough_ = {prior, ratio, tails ? *tails : EffectPosterior(shared_from_this(), prior).tails(ratio)};
    }
    return lastRough_->tails;
}

std::optional<Tails> Marginal::roughTailsOf(const NormalMixture& prior, const Surface& surface) const {
    Mixture<Tails> parts;
    parts.reserve(prior.size());
    for (const auto& [weight, normal] : prior) {
        const Vector start = centre_.peak + (nearPeak(normal) - centre_.effect()) * centre_.tangent;
        const auto part = tailsBySaddlepoint(
            *likelihood_, normal, normal == vaguePrior ? centre_.peak : ridgeAtPeak(*likelihood_, normal, start).peak,
            surface);
        if (!part)
            return std::nullopt;
        parts.push_back({std::log(weight) + part->weight, part->shape});
    }
    Tails sum;
    for (const auto& [weight, tails] : fromLogWeights(std::move(parts)))
        sum.add(weight, tails);
    return shortOfCertain(sum);
}

std::array<Marginal::Share, 4> Marginal::ridgesAround(double effect) const {
    const std::scoped_lock lock(mutex_);
    return sharesAt(effect);
}

Draws Marginal::draws() const {
    const std::scoped_lock lock(mutex_);
    if (!draws_)
        chooseDraws();
    return *draws_;
}

} // namespace midcourse::regression
