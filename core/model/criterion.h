#pragma once

#include "core/trial/endpoint.h"

namespace midcourse {

/// A conclusion with its names resolved: a statement, and what it takes to conclude it.
struct Claim {
    Side side = Side::Above;
    double cut = 0;
    const Prior* prior = nullptr;
    bool byTest = false;
    double level = 0; ///< the guarantee, or the test's alpha

    bool operator==(const Claim&) const = default;
};

Claim claimOf(const Endpoint& endpoint, const Conclusion& conclusion);

/// Where future data come from: a prior updated with the data so far, or a fixed truth, or else the current estimate.
struct Belief {
    const Prior* prior = nullptr;
    Truth truth{};

    bool operator==(const Belief&) const = default;
};

/// A probability, with the standard error that it has if it was simulated.
struct Chance {
    double value = 0;
    double standardError = 0;
};

enum class Comparison { AtLeast, Below, AtMost };

/// A quantity against a threshold. Rules and final conclusions are both this.
struct Criterion {
    Quantity quantity = Quantity::Posterior;
    Claim claim{};   ///< `Posterior` takes its prior from here
    Belief belief{}; ///< for the quantities that predict
    Size horizon{};  ///< the evaluated size at which those judge the claim
    Comparison comparison = Comparison::AtLeast;
    double threshold = 0;

    bool operator==(const Criterion&) const = default;
    /// A value that equals the threshold up to rounding counts as equal.
    bool metBy(double value) const {
        const double slack = std::min(1e-12 * threshold, 1e-3 * std::abs(1 - threshold));
        if (comparison == Comparison::AtMost)
            return value <= threshold + slack;
        return (value >= threshold - slack) == (comparison == Comparison::AtLeast);
    }
    bool predicts() const {
        return quantity == Quantity::Predictive || quantity == Quantity::PredictiveEnrolled ||
               quantity == Quantity::Conditional;
    }
    /// Whether it is high results of the first arm that meet it.
    bool upward() const {
        const bool rises =
            quantity == Quantity::Events || (claim.side == Side::Above) != (quantity == Quantity::PValue);
        return rises == (comparison == Comparison::AtLeast);
    }
};

inline Criterion criterionOf(const Claim& claim) {
    return {claim.byTest ? Quantity::PValue : Quantity::Posterior,   claim,      {}, {},
            claim.byTest ? Comparison::AtMost : Comparison::AtLeast, claim.level};
}

} // namespace midcourse
