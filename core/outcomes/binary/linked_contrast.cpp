#include "core/outcomes/binary/linked_contrast.h"

#include "core/numerics/rate_distribution.h"
#include "core/outcomes/shared/counts/beta_contrast.h"

#include <numeric>

namespace midcourse {
namespace {

using Node = LinkedRates::Node;

template <class Value>
Normal momentsOf(const std::vector<Node>& nodes, const Value& value) {
    double total = 0;
    double sum = 0;
    double squares = 0;
    for (const Node& node : nodes) {
        if (node.weight == 0)
            continue;
        const double x = value(node);
        total += node.weight;
        sum += node.weight * x;
        squares += node.weight * x * x;
    }
    return {sum / total, std::sqrt(std::max(squares / total - square(sum / total), 0.0))};
}

} // namespace

LinkedContrast::LinkedContrast(Contrast contrast, LinkedRates rates) : contrast_(contrast), rates_(std::move(rates)) {
    const auto nodes = rates_.nodes({.negligible = 1e-18});
    for (const Node& node : nodes)
        total_ += node.weight;
    // The mean of a very uncertain ratio comes from farther out than the nodes reach.
    if (contrast != Contrast::Difference &&
        momentsOf(nodes, [](const Node& node) { return node.first - node.second; }).sd > 2.5)
        return;
    mean_ = momentsOf(nodes, [&](const Node& node) {
                if (contrast == Contrast::Difference)
                    return expit(node.first) - expit(node.second);
                if (contrast == Contrast::OddsRatio)
                    return std::exp(node.first - node.second);
                return std::exp(UnitPoint::fromLogit(node.first).logP - UnitPoint::fromLogit(node.second).logP);
            }).mean;
}

Tails LinkedContrast::tails(double x) const {
    if (x <= support().low || x >= support().high)
        return x <= support().low ? Tails{0, 1} : Tails{1, 0};
    const ContrastCurve curve(contrast_, x);
    return tailsOf(rates_.nodes({&curve}));
}

double LinkedContrast::density(double x) const {
    return x <= support().low || x >= support().high ? 0 : rates_.density({contrast_, x}) / total_;
}

NormalMixture LinkedContrast::sketch() const {
    NormalMixture parts;
    for (const auto& part : rates_.outline())
        parts.push_back({part.weight, contrastSketch(contrast_, part.first, part.second, part.covariance)});
    return normalised(parts);
}

DistributionPtr linkedRate(const LinkedRates& rates, int arm) {
    const Normal moments =
        momentsOf(rates.nodes({}), [&](const Node& node) { return expit(arm == 0 ? node.first : node.second); });
    const double strength = std::max(moments.mean * (1 - moments.mean) / square(moments.sd) - 1, 1e-3);
    return std::make_shared<RateDistribution>(
        BetaMixture{{1, {moments.mean * strength, (1 - moments.mean) * strength}}});
}

LinkedWalk::LinkedWalk(Contrast contrast, double value, NormalMixture effect, BetaMixture control)
    : curve_(contrast, value), effect_(std::move(effect)), control_(std::move(control)) {}

double LinkedWalk::above(std::array<int, 2> events, std::array<int, 2> n) {
    double drift = 0;
    for (int arm = 0; arm < 2; ++arm)
        drift += std::abs(events[arm] - origin_[arm]) / reach_[arm];
    if (n != n_ || !(drift <= 1))
        restart(events, n);
    for (int arm = 0; arm < 2; ++arm) {
        for (; events_[arm] < events[arm]; ++events_[arm])
            std::ranges::transform(weights_, odds_[arm], weights_.begin(), std::multiplies());
        for (; events_[arm] > events[arm]; --events_[arm])
            std::ranges::transform(weights_, odds_[arm], weights_.begin(), std::divides());
    }
    const double upper = std::reduce(weights_.begin(), weights_.begin() + aboveCount_);
    return upper / (upper + std::reduce(weights_.begin() + aboveCount_, weights_.end()));
}

void LinkedWalk::restart(std::array<int, 2> events, std::array<int, 2> n) {
    n_ = n;
    origin_ = events_ = events;
    constexpr double negligible = 1e-24;
    auto nodes = LinkedRates(effect_, control_, events, n).nodes({&curve_, {}, negligible});
    const double heaviest = std::ranges::max(nodes, {}, &Node::weight).weight;
    std::erase_if(nodes, [&](const Node& node) { return node.weight < negligible * heaviest; });
    aboveCount_ =
        std::partition(nodes.begin(), nodes.end(), [](const Node& node) { return node.above; }) - nodes.begin();
    weights_.resize(nodes.size());
    std::ranges::transform(nodes, weights_.begin(), &Node::weight);
    for (int arm = 0; arm < 2; ++arm) {
        const auto logitOf = [&](const Node& node) { return arm == 0 ? node.first : node.second; };
        const Normal spread = momentsOf(nodes, logitOf);
        double farthest = 0;
        odds_[arm].clear();
        for (const Node& node : nodes) {
            farthest = std::max(farthest, std::abs(logitOf(node) - spread.mean));
            odds_[arm].push_back(std::exp(logitOf(node) - spread.mean));
        }
        // So many steps raise the outermost node by at most e^26, which leaves it negligible.
        reach_[arm] = 26 / farthest;
    }
}

} // namespace midcourse
