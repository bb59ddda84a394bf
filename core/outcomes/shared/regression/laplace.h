#pragma once

#include "core/outcomes/shared/regression/likelihood.h"

namespace midcourse::regression {

/// The other parameters at their peak, given the arm's coefficient.
struct Ridge {
    Vector peak;        ///< of all the parameters
    Vector tangent;     ///< how that moves with the coefficient
    Matrix information; ///< on the others
    double height;      ///< the profile log likelihood
    Score score;        ///< its slope and curvature
    double logVolume;   ///< what Laplace's approximation adds to the height, less a constant

    double effect() const { return peak[peak.size() - 1]; }
};

/// Through the peak of all the parameters, under a normal prior on the coefficient.
Ridge ridgeAtPeak(const Likelihood& likelihood, Normal prior, const Vector& start);
/// `tolerance` is the distance from the peak, in standard deviations, at which a last step needs no checking.
Ridge ridgeAt(const Likelihood& likelihood, double effect, const Ridge& near, double tolerance);

} // namespace midcourse::regression
