#include "core/outcomes/shared/counts/contrast_walk.h"

#include "core/numerics/outward_integral.h"
#include "core/numerics/special.h"
#include "core/outcomes/shared/counts/beta_contrast.h"

#include <utility>

namespace midcourse {
namespace {

// Where the steps have a closed form: so many cost as much as an integral, and so many more gather their rounding.
constexpr int longestWalk = 1500;
constexpr int mostClosedSteps = 100'000;

} // namespace

ContrastWalk::ContrastWalk(Contrast contrast, double value)
    : curve_(contrast, value), closedForm_(value == (contrast == Contrast::Difference ? 0 : 1)) {}

double ContrastWalk::above(Beta first, Beta second) {
    const std::array target{first.a, first.b, second.a, second.b};
    // Below a half, a shape has a tail longer than the nodes reach.
    const double leastShape = closedForm_ ? 1e-3 : 0.5;
    std::array<int, 4> moves{};
    int distance = 0;
    bool reachable = true;
    for (int i = 0; i < 4; ++i) {
        if (target[i] < leastShape)
            return contrastTails(curve_.contrast, curve_.value, first, second).above;
        const double offset = target[i] - shapes_[i];
        moves[i] = static_cast<int>(offset + (offset < 0 ? -0.5 : 0.5));
        reachable = reachable && std::abs(offset - moves[i]) < 1e-9;
        distance += std::abs(moves[i]);
    }
    reachable = reachable && distance <= std::min(stepsLeft_, closedForm_ ? longestWalk : 100);
    if (reachable && !closedForm_ && (first.a + first.b > strengths_[0] || second.a + second.b > strengths_[1])) {
        strengths_ = {1.25 * (first.a + first.b), 1.25 * (second.a + second.b)};
        layNodes();
    }
    stepsLeft_ -= distance;
    // Lowering a shape and then raising its partner needs the same increment twice.
    for (; reachable && distance > 0; reachable = !closedForm_ || increment_ > 1e-250)
        for (int arm = 0; arm < 4; arm += 2) {
            const int sooner = moves[arm + 1] < moves[arm] ? arm + 1 : arm;
            for (const int i : {sooner, sooner ^ 1})
                if (moves[i] != 0) {
                    const int direction = moves[i] < 0 ? -1 : 1;
                    step(i, direction);
                    moves[i] -= direction;
                    --distance;
                }
        }
    if (reachable)
        return above_;
    // Against a uniform rate the probability is the first one's mean, so whole shapes need no integral to start from.
    const bool whole = second.a == std::floor(second.a) && second.b == std::floor(second.b);
    if (closedForm_ && whole && second.a + second.b <= longestWalk && !std::exchange(fromUniform_, true)) {
        shapes_ = {first.a, first.b, 1, 1};
        above_ = first.mean();
        increment_ = above_ * first.b / (first.a + first.b + 1);
        stepsLeft_ = mostClosedSteps;
        return above(first, second);
    }
    restart(target);
    return above_;
}

void ContrastWalk::restart(const std::array<double, 4>& shapes) {
    const auto [a, b, c, d] = shapes_ = shapes;
    above_ = contrastTails(curve_.contrast, curve_.value, {a, b}, {c, d}).above;
    normalisers_ = {logBeta(a, b), logBeta(c, d)};
    increment_ = std::exp(logBeta(a + c, b + d) - normalisers_[0] - normalisers_[1]);
    incrementArm_ = -1;
    stepsLeft_ = closedForm_ ? mostClosedSteps : 4000;
}

void ContrastWalk::layNodes() {
    const double reach = 70 + std::log(strengths_[0] + strengths_[1]) + std::abs(curve_.arms[0].shift);
    const auto width = [&](double s) { return curve_.panel(s, strengths_); };
    nodes_.clear();
    for (double s = -reach; s < reach;) {
        const double panel = panelFrom(s, 1, width);
        for (const auto& node : gaussRule()) {
            const auto [first, second] = curve_.at(s + panel * node.position);
            nodes_.push_back({{first.rate.logP, first.rate.logQ, second.rate.logP, second.rate.logQ},
                              {first.logSpeed, second.logSpeed},
                              panel * node.weight});
        }
        s += panel;
    }
    peak_ = nodes_.size() / 2;
}

inline void ContrastWalk::step(int shape, int direction) {
    if (direction < 0)
        moveShape(shape, -1);
    const bool favoursFirst = shape == 0 || shape == 3;
    above_ +=
        (favoursFirst ? direction : -direction) * (closedForm_ ? increment_ : increment(shape / 2)) / shapes_[shape];
    if (direction > 0)
        moveShape(shape, 1);
}

inline void ContrastWalk::moveShape(int shape, int direction) {
    const double own = shapes_[shape] + std::min(direction, 0);
    const double partner = shapes_[shape ^ 1];
    if (closedForm_) {
        const double alike = own + shapes_[shape ^ 2];
        const double top = alike * (own + partner);
        const double bottom = (alike + partner + shapes_[shape ^ 3]) * own;
        increment_ *= direction > 0 ? top / bottom : bottom / top;
    } else {
        normalisers_[shape / 2] += direction * std::log(own / (own + partner));
        incrementArm_ = -1;
    }
    shapes_[shape] += direction;
}

double ContrastWalk::increment(int arm) {
    if (incrementArm_ == arm)
        return increment_;
    const int other = 1 - arm;
    std::array powers = shapes_;
    powers[2 * other] -= 1;
    powers[2 * other + 1] -= 1;
    const double normaliser = normalisers_[0] + normalisers_[1];
    const auto logTerm = [&](std::size_t i) {
        const Node& node = nodes_[i];
        return powers[0] * node.logs[0] + powers[1] * node.logs[1] + powers[2] * node.logs[2] +
               powers[3] * node.logs[3] + node.logSpeeds[other] - normaliser;
    };
    while (peak_ + 1 < nodes_.size() && logTerm(peak_ + 1) > logTerm(peak_))
        ++peak_;
    while (peak_ > 0 && logTerm(peak_ - 1) > logTerm(peak_))
        --peak_;
    const double floor = std::max(logTerm(peak_) - 33, -45.0);
    increment_ = 0;
    for (const int direction : {1, -1})
        for (std::size_t i = direction > 0 ? peak_ : peak_ - 1; i < nodes_.size(); i += direction) {
            const double term = logTerm(i);
            if (term < floor)
                break;
            increment_ += nodes_[i].weight * std::exp(term);
        }
    incrementArm_ = arm;
    return increment_;
}

} // namespace midcourse
