#pragma once

#include "core/numerics/mixture.h"

namespace midcourse {

/// What fitting the covariates' coefficients does to the arm's, in a regression on log odds or log hazards. Chance
/// imbalance widens its error. And as the coefficients follow the noise, they inflate it by more than they widen its
/// posterior, which is therefore too sure of itself. The constants were fitted to simulated patients. It serves only
/// trials that are large for their coefficients, and a test holds it to refitted patients there.
class Overfit {
public:
    /// `load` is the coefficients for each patient, times the unevenness of the patients' information. `ties` is the
    /// chance that three patients share a level of the outcome, and counts as 1 for a time to an event.
    Overfit(double load, double ties);

    /// The likelihood as the regression would find it, from the one that known coefficients would give.
    Normal ofCoefficient(Normal known, double truth, bool forTest) const;
    /// The same for a comparison of mean risks, which is not inflated.
    Normal ofStandardised(Normal known, double truth, double coefficientError, bool forTest) const;

private:
    double inflation(double coefficientError, bool forTest) const;

    double load_;
    double steepness_;
    double widening_;
};

/// The mean square of the patients' binomial variances over their squared mean, if the risks follow a Beta.
double unevenness(double risk, double explained);

} // namespace midcourse
