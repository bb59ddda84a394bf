#pragma once

#include "core/numerics/beta.h"
#include "core/numerics/quadrature.h"

#include <vector>

namespace midcourse {

/// Means of functions of one Beta variable. It integrates over t, where logit = peak + scale · sinh t, which gives a
/// narrow bell and a long exponential tail alike a few panels.
class BetaAverage {
public:
    /// Rates whose density is e^`depth` times below the peak are left out.
    BetaAverage(Beta beta, double depth);

    /// `f(rate, floor)` is the function, which may err by the tolerance times that floor. `kinks` are the logits at
    /// which it is not smooth.
    template <class Function>
    double operator()(const std::vector<double>& kinks, AdaptiveIntegral sum, const Function& f) {
        if (!beta_.proper())
            return f(Rate{beta_.mean(), 1 - beta_.mean()}, sum.floor);
        for (const Piece& piece : piecesBetween(kinks))
            sum.addSampled({0, 1}, [&](Range panel) {
                const Nodes& nodes = nodesOn(piece, panel);
                std::array<double, kronrodSize> values{};
                for (std::size_t i = 0; i < kronrodSize; ++i)
                    if (const double floor = sum.scale() / (nodes[i].density * panel.width()); floor < 1e9)
                        values[i] = nodes[i].density * f(nodes[i].rate, floor);
                return values;
            });
        return sum.total;
    }

    struct Rate {
        double p;
        double q;
    };

private:
    struct Node {
        Rate rate;
        double density;
    };
    using Nodes = std::array<Node, kronrodSize>;
    struct End {
        double t;
        bool kink;
        bool operator==(const End&) const = default;
    };
    using Piece = std::array<End, 2>;
    struct Remembered {
        Piece piece;
        Range panel;
        Nodes nodes;
    };

    const std::vector<Piece>& piecesBetween(const std::vector<double>& kinks);
    const Nodes& nodesOn(const Piece& piece, Range panel);
    double logDensity(const UnitPoint& point) const;

    Beta beta_;
    double peak_ = 0;
    double scale_ = 1;
    double logNormaliser_ = 0;
    Range reach_;
    std::vector<End> ends_;
    std::vector<Piece> pieces_;
    std::vector<Remembered> remembered_;
    Nodes scratch_{};
};

} // namespace midcourse
