#pragma once

#include "core/outcomes/shared/regression/axis_shape.h"
#include "core/outcomes/shared/regression/laplace.h"

namespace midcourse::regression {

using ParameterFunction = std::function<double(const Vector&)>;

/// Draws of the other parameters for importance sampling, in opposite pairs and stratified along each axis. The same
/// draws are laid on every ridge, so that nearly all of their noise cancels between values of the coefficient.
class Draws {
public:
    /// None yet. The likelihood must outlive it.
    Draws(const Likelihood& likelihood, const Ridge& centre);

    /// Later draws follow the posterior's own shape along each axis, and not a normal's.
    void followShape(const Ridge& centre);
    bool followsShape() const { return !shapes_.empty(); }
    /// Later draws are stratified along the direction in which this changes fastest. Shaped ones also reach further
    /// along it, for the sake of its tails.
    void stratifyFor(const Ridge& centre, const ParameterFunction& quantity);
    /// Of a power of two, each eighth is as even by itself as so few can be.
    void draw(Index pairs);

    Index count() const { return points_.cols(); }
    /// The value of a function at each draw. The second half are the opposites of the first.
    Array valuesOn(const Ridge& ridge, const ParameterFunction& function) const;
    /// The mean of their exponentials is the ratio of the true volume to Laplace's, times a constant.
    Array logWeightsOn(const Ridge& ridge) const;

private:
    /// Each column is one standard deviation of all the parameters, uncorrelated with the rest.
    Matrix axesOn(const Ridge& ridge) const;
    /// Turns standard normal scores into a point, and gives minus the log of its density.
    double place(Vector& scores) const;
    void matchMoments(const Ridge& centre);

    const Likelihood& likelihood_;
    std::vector<Index> order_; ///< least informed first
    std::vector<AxisShape> shapes_;
    Vector mirror_;      ///< the unit normal of a reflection of the draws, or empty
    Index mirrored_ = 0; ///< the axis that it turns
    Matrix stretch_;     ///< with `shift_`, moves the shaped draws; or empty
    Vector shift_;
    Matrix points_;
    Array depths_; ///< minus the log density with which each was drawn
};

/// As many pairs of draws as may be spent on one ridge: a power of two.
Index mostPairsFor(const Likelihood& likelihood);
/// With a mean of 1.
Array relativeWeights(const Array& logWeights);

} // namespace midcourse::regression
