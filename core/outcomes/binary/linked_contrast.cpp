#include "core/outcomes/binary/linked_contrast.h"

#include "core/numerics/rate_distribution.h"
#include "core/outcomes/shared/counts/beta_contrast.h"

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

} // namespace midcourse
