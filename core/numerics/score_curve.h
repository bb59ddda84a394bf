#pragma once

#include "core/numerics/no_result.h"
#include "core/numerics/probability.h"

#include <functional>
#include <vector>

namespace midcourse {

/// A distribution on the line, tabulated as the normal score of its lower tail. That is nearly straight, so a few
/// cubic pieces hold it; beyond them it goes on straight.
class ScoreCurve {
public:
    struct Knot {
        double z;
        double score;
        double slope;

        static Knot of(double z, Tails tails, double density);
    };

    /// The knots are in increasing order; those that do not rise are dropped.
    explicit ScoreCurve(const std::vector<Knot>& knots);
    /// Takes knots from `knotAt` until the pieces are good to about 1e-5 in probability.
    static ScoreCurve tracing(const std::function<Knot(double)>& knotAt, double centre, double spread);

    Tails tails(double z) const;
    double density(double z) const;
    /// The point with this normal score.
    double at(double score) const;

private:
    Knot read(double z) const;

    std::vector<Knot> knots_;
};

} // namespace midcourse
