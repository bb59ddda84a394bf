#pragma once

#include "core/outcomes/shared/counts/contrast.h"

#include <vector>

namespace midcourse {

/// P(contrast > value) for one pair of Betas after another. Where shapes differ from the last pair's by a few whole
/// numbers, a recurrence of the incomplete beta function takes the place of a new integral. Good to about 1e-11,
/// absolutely: a far tail does not keep its digits.
class ContrastWalk {
public:
    ContrastWalk(Contrast contrast, double value);

    double above(Beta first, Beta second);

private:
    struct Node {
        std::array<double, 4> logs; ///< of each rate and of its complement, in the order of `shapes_`
        std::array<double, 2> logSpeeds;
        double weight;
    };

    void restart(const std::array<double, 4>& shapes);
    void layNodes();
    void step(int shape, int direction);
    void moveShape(int shape, int direction);
    /// What the probability changes by, times the shape, when a shape of this arm rises by one.
    double increment(int arm);

    ContrastCurve curve_;
    bool closedForm_; ///< where the curve is the line of equal rates
    std::array<double, 4> shapes_{};
    double above_ = 0;
    int stepsLeft_ = 0;
    bool fromUniform_ = false; ///< whether that start has been tried

    double increment_ = 0;
    int incrementArm_ = -1; ///< the arm for which `increment_` is current
    std::array<double, 2> normalisers_{};
    std::array<double, 2> strengths_{};
    std::vector<Node> nodes_;
    std::size_t peak_ = 0;
};

} // namespace midcourse
