#pragma once

#include "core/outcomes/shared/scores/effect_posterior.h"

// Regressions on the arm and on covariates. Only this folder's own files include Eigen.
namespace midcourse {

/// The analysed patients, as lists of equal length.
struct RegressionRows {
    std::vector<int> arm{};       ///< 0 for the first, which is coded +½, and 1 for the second, −½
    std::vector<int> outcome{};   ///< 1 for an event and 0 for none, or a level from 0
    std::vector<double> weight{}; ///< how many patients each row stands for, or empty for one; not for Cox
    std::vector<double> value{};  ///< the measurement, or for Cox the time
    std::vector<int> stratum{};   ///< for Cox, from 0, or empty
    /// Centred. Outside the linear model, the coefficient of each has the prior N(0, 2.5²).
    std::vector<std::vector<double>> columns{};

    bool operator==(const RegressionRows&) const = default;
};

/// The likelihood of the arm's coefficient, with every other parameter integrated out under its prior. So
/// `EffectPosterior(regression, prior)` is the marginal posterior of the ratio. `scoreAt` is that of the profile.
/// Making one costs a single fit; the rest is worked out when first needed. Threads may share it.
class Regression : public EffectLikelihood {
public:
    /// The coefficient and its standard error: one Newton step from the peak under a vague prior, which leaves it
    /// finite even if the data set no bound. Throws NoResult if they say nothing of it.
    virtual Normal estimate() const = 0;
    /// The posterior's tails at this ratio, nearly, for the cost of a second fit: what a simulated trial can afford.
    virtual Tails roughTails(const NormalMixture& prior, double ratio) const = 0;
};
using RegressionPtr = std::shared_ptr<const Regression>;

/// Which comparison of the mean risks of all the patients, under each arm, a logistic model is to give besides.
enum class Standardised { None, Difference, Ratio };

class LogisticRegression : public Regression {
public:
    /// The posterior of that comparison, or else of the odds ratio, under a prior on the coefficient.
    virtual DistributionPtr standardised(const NormalMixture& prior) const = 0;
    /// As `roughTails`, at a value of that comparison which lies inside its support.
    virtual Tails roughStandardised(const NormalMixture& prior, double cut) const = 0;
    /// Each patient's fitted log odds, midway between the arms.
    virtual std::vector<double> fittedLogOdds() const = 0;
};

/// The intercept has the prior N(0, 10²).
std::shared_ptr<const LogisticRegression> logisticRegression(const RegressionRows& rows, Standardised wanted);
/// The coefficient is the log odds ratio of a later level. At zero on every column, the levels have a Dirichlet prior
/// with weights 1 / `levels`. Levels may be empty, and weights zero.
RegressionPtr proportionalOddsRegression(const RegressionRows& rows, int levels);
/// Cox's partial likelihood, with Efron's rule for ties. Times are tied only if they are equal.
RegressionPtr coxRegression(const RegressionRows& rows);

/// Least squares, whose posterior under flat priors and 1/σ² is Student's.
struct LinearFit {
    double estimate = 0;
    double error = 0;
    int df = 0;
    double residualSd = 0;
    bool operator==(const LinearFit&) const = default;
};
/// Columns that repeat others are left out. Throws NoResult if they also tell the arm, or leave no spread.
LinearFit linearRegression(const RegressionRows& rows);

struct Redundancy {
    std::vector<bool> repeats{}; ///< for each column, whether it follows from the strata and those before it
    bool tellsArm = false;       ///< whether the arm follows from them all
};
Redundancy redundancyOf(const RegressionRows& rows);

} // namespace midcourse
