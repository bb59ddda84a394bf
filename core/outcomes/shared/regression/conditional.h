#pragma once

#include "core/outcomes/shared/regression/marginal.h"

#include <map>

namespace midcourse::regression {

/// The posterior of a function of the parameters given the arm's coefficient, by importance sampling on the ridges of a
/// `Marginal`. The function is the log of a factor on the coefficient, and the draws are as many as their product
/// needs.
class Conditional {
public:
    Conditional(std::shared_ptr<const Marginal> marginal, ParameterFunction function)
        : marginal_(std::move(marginal)), function_(std::move(function)) {}

    /// The normal scores at which the quantiles are given: so far apart, and so many each way from zero.
    static constexpr double scoreStep = 0.125;
    static constexpr int scoresEachWay = 44;
    static Array scores();

    Array quantilesAt(double effect) const;

private:
    void chooseDraws() const;

    std::shared_ptr<const Marginal> marginal_;
    ParameterFunction function_;
    mutable std::mutex mutex_;
    mutable std::optional<Draws> draws_;
    mutable std::map<int, Array> quantiles_; ///< by node
};

} // namespace midcourse::regression
