#pragma once

#include "core/model/model.h"
#include "core/outcomes/shared/scores/cases.h"
#include "core/outcomes/shared/simulated/latent_scale.h"

namespace midcourse {

/// Gives simulated patients the covariates of the plan. Numbers are normal, and the first is the prognosis, which has
/// all that they explain. Groups share the other coefficients, and their levels are equally common.
class SimulatedCovariates {
public:
    explicit SimulatedCovariates(const Model& model);

    int coefficients() const { return coefficients_; }
    /// Whether the first look is too small for `Overfit` to stand in for the fit. `events` is the share of its size
    /// that has the rarer outcome, or that is not at the commonest level.
    bool needRefitting(double events) const;

    /// Rows with no patient yet.
    RegressionRows begin(std::size_t patients) const;
    /// A patient whose covariates foretell nothing. They are drawn from the digits of `own`, a number that chance gave
    /// this patient, and so are the same at every look and in every comparison.
    void addUnrelated(RegressionRows& rows, int arm, double value, double own) const;
    /// Centres and scales the columns, as those of real patients are.
    SimulatedCases finish(RegressionRows rows) const;

    /// Which trial this is, and which of its arms is compared with the control.
    struct Source {
        std::uint64_t seed = 0;
        std::size_t arm = 0;
    };
    /// Patients with these counts at each level, in each arm. Each one's covariates are drawn given the level, and are
    /// the same at every later look, and for a control in every comparison.
    SimulatedCases behind(std::array<std::span<const double>, 2> counts, std::array<const LatentScale*, 2> scales,
                          Source source) const;

private:
    void add(RegressionRows& rows, int arm, double prognosis, Random& random) const;

    int coefficients_;
    double explained_;
    int firstSize_ = 0;
    std::size_t numbers_;
    std::vector<std::size_t> levels_; ///< of each group
};

} // namespace midcourse
