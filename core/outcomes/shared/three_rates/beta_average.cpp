#include "core/outcomes/shared/three_rates/beta_average.h"

#include "core/numerics/special.h"

namespace midcourse {

BetaAverage::BetaAverage(Beta beta, double depth) : beta_(beta) {
    if (!beta.proper())
        return;
    const double sd = std::sqrt(1 / beta.a + 1 / beta.b);
    peak_ = std::log(beta.a / beta.b);
    scale_ = std::min(6 * sd, 3.0);
    logNormaliser_ = logBeta(beta.a, beta.b);
    const double lowest = logDensity(UnitPoint::fromLogit(peak_)) - depth;
    // The log density is concave, so Newton's steps reach the level from any start.
    const auto stepAt = [&](double logit) {
        const UnitPoint x = UnitPoint::fromLogit(logit);
        const double excess = logDensity(x) - lowest;
        return NewtonStep{-excess / (beta.a * x.q - beta.b * x.p), std::abs(excess) < 1};
    };
    const auto end = [&](double from) { return std::asinh((newtonRoot(stepAt, from, 1e3 * sd) - peak_) / scale_); };
    reach_ = {end(peak_ - 6 * sd), end(peak_ + 6 * sd)};
}

double BetaAverage::logDensity(const UnitPoint& point) const {
    return beta_.a * point.logP + beta_.b * point.logQ - logNormaliser_;
}

const std::vector<BetaAverage::Piece>& BetaAverage::piecesBetween(const std::vector<double>& kinks) {
    ends_ = {{reach_.low, false}, {reach_.high, false}};
    bool central = false;
    for (const double kink : kinks)
        if (const double t = std::asinh((kink - peak_) / scale_); reach_.low < t && t < reach_.high) {
            ends_.push_back({t, true});
            central = central || (0.2 * reach_.low < t && t < 0.2 * reach_.high);
        }
    if (!central)
        ends_.push_back({0, false});
    std::ranges::sort(ends_, {}, &End::t);
    pieces_.clear();
    for (std::size_t i = 1; i < ends_.size(); ++i)
        if (ends_[i].t - ends_[i - 1].t > 1e-12)
            pieces_.push_back({ends_[i - 1], ends_[i]});
    // Pieces near the peak come first, so that the others are judged against most of the sum.
    std::ranges::sort(pieces_, {}, [](const Piece& piece) { return std::max(piece[0].t, -piece[1].t); });
    return pieces_;
}

const BetaAverage::Nodes& BetaAverage::nodesOn(const Piece& piece, Range panel) {
    const auto [low, high] = piece;
    const bool recurs = !low.kink && !high.kink;
    for (std::size_t i = 0; recurs && i < remembered_.size(); ++i)
        if (remembered_[i].piece == piece && remembered_[i].panel == panel)
            return remembered_[i].nodes;
    // A cubic that comes to rest at a kink makes a square root there smooth, as Jeffreys's half shapes need.
    const double freeSpeed = low.kink || high.kink ? 2 : 1;
    const double first = low.kink ? 0 : freeSpeed;
    const double last = high.kink ? 0 : freeSpeed;
    const double quadratic = 3 - 2 * first - last;
    const double cubic = first + last - 2;
    for (std::size_t i = 0; i < kronrodSize; ++i) {
        const double u = panel.low + panel.width() * kronrodRule()[i].position;
        const double growth = std::exp(low.t + (high.t - low.t) * u * (first + u * (quadratic + u * cubic)));
        const double speed = (high.t - low.t) * (first + u * (2 * quadratic + 3 * u * cubic));
        const UnitPoint x = UnitPoint::fromLogit(peak_ + scale_ * (growth - 1 / growth) / 2);
        scratch_[i] = {{x.p, x.q}, std::exp(logDensity(x)) * speed * scale_ * (growth + 1 / growth) / 2};
    }
    if (recurs && remembered_.size() < 32)
        remembered_.push_back({piece, panel, scratch_});
    return scratch_;
}

} // namespace midcourse
