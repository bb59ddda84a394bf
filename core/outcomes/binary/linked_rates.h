#pragma once

#include "core/outcomes/shared/counts/contrast.h"

#include <functional>
#include <vector>

namespace midcourse {

/// The joint posterior of two rates under a prior on their log odds ratio and on the second rate. On the logits, each
/// pair of the mixtures' parts is log-concave, so nested marches from its peak integrate it.
class LinkedRates {
public:
    LinkedRates(const NormalMixture& effect, const BetaMixture& control, std::array<int, 2> events,
                std::array<int, 2> n);

    struct Node {
        double first; ///< logit
        double second;
        double weight; ///< on a common scale, not normalised
        bool above;
    };
    struct Grid {
        const ContrastCurve* split = nullptr; ///< no panel straddles it, and `Node::above` tells the side
        std::array<int, 2> moreData{};        ///< also resolves the likelihood of so many more patients
        double negligible = 1e-13;
    };
    /// Nodes with the same second logit follow one another.
    std::vector<Node> nodes(const Grid& grid) const;
    /// Added to the log of the nodes' total, this gives that of the chance of any one order of the outcomes, up to a
    /// constant of the prior.
    double logUnit() const { return logUnit_; }
    /// The density of the contrast at the curve's value, on the scale of the nodes' weights.
    double density(const ContrastCurve& curve) const;

    /// A part's share and the spread of its two logits, by Laplace's approximation.
    struct Outline {
        double weight;
        Normal first;
        Normal second;
        double covariance;
    };
    std::vector<Outline> outline() const;

private:
    struct Part {
        Beta first; ///< the likelihood alone, so shapes may be 0
        Beta second;
        Normal effect;
        double logScale = 0;
        std::array<double, 2> peak{};

        double logFirst(const UnitPoint& rate, double u, double v) const;
        double logSecond(const UnitPoint& rate) const;
        double firstPeak(double v) const;
    };
    void addNodes(const Part& part, const Stretch& stretch, int side, const Grid& grid, std::vector<Node>& nodes) const;

    std::vector<Part> parts_;
    double logUnit_ = 0;
};

Tails tailsOf(const std::vector<LinkedRates::Node>& nodes);

} // namespace midcourse
