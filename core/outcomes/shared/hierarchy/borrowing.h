#pragma once

#include "core/outcomes/shared/hierarchy/hierarchy.h"
#include "core/trial/problem.h"

#include <optional>

// A prior for a new study from earlier ones, by a hierarchical model.
namespace midcourse {

/// What stands for one patient's standard deviation on the logit scale.
inline constexpr double logitUnitSd = 2;

struct EarlierStudy {
    std::string name;
    int n = 0;
    int events = 0;      ///< of a rate
    double estimate = 0; ///< of an effect; for a ratio, its log
    double se = 0;
    bool operator==(const EarlierStudy&) const = default;
};

struct Borrowing {
    bool rates = true;
    std::vector<EarlierStudy> studies;
    /// The scale of the half-normal prior on the standard deviation between studies, as a share of one patient's
    /// standard deviation.
    double heterogeneity = 0.5;
    double vagueWeight = 0.2;
};

/// A median and its 95% interval.
struct Estimated {
    double median = 0;
    Range interval;
};

/// Values are rates, or on the scale of the estimates.
struct BorrowedPrior {
    std::vector<Estimated> alone;    ///< each study by itself: under Jeffreys's prior, or a flat one
    std::vector<Estimated> shrunken; ///< each study in the light of the others
    Estimated predicted;             ///< a new study
    double mean = 0;
    double sd = 0;
    double gap = 0; ///< the fitted mixture's greatest error in probability

    // One of these two is the prior: the fitted parts, then the vague one.
    BetaMixture rate;
    NormalMixture effect;
    std::optional<double> worth; ///< in patients
};

/// The prior of a common mean logit.
inline constexpr Normal meanLogitPrior{0, 2};

/// Throws a Refusal that names the study and the field.
BorrowedPrior borrow(const Borrowing& borrowing);

Estimated estimatedRate(const ScoreCurve& logit);
Estimated rateAlone(int events, int n);

} // namespace midcourse
