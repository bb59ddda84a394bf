#pragma once

#include "core/decision/joint_prediction.h"
#include "core/design/trial_design.h"
#include "core/model/simulated_outcomes.h"

namespace midcourse {

/// By arm, the patients of the roster who are known in both of two plain yes/no outcomes.
std::vector<Pairs> pairsOf(const Roster& roster, const SimulatedOutcomes& one, const SimulatedOutcomes& other);

/// Answers a condition that predicts across endpoints, as a real look with the simulated patients would.
class JointEvidence {
public:
    /// `outcomes` are those of each part of the design. They and the roster must outlive it.
    JointEvidence(const TrialDesign& design, std::span<const std::unique_ptr<SimulatedOutcomes>> outcomes,
                  const Roster& roster, std::size_t owner, const Criterion& condition);

    /// The horizon may differ, since it follows from the data.
    bool isFor(Criterion condition) const;
    /// At the present cut of the outcomes. Nothing where the quantity does not exist.
    std::optional<bool> met();

private:
    Range boundsOn(std::size_t strand, const Claim& statement);

    bool metInFull();

    const Roster& roster_;
    std::deque<Data> data_{1}; ///< by strand, as are the outcomes
    std::vector<SimulatedOutcomes*> outcomes_;
    JointPrediction prediction_;
    std::map<std::vector<double>, bool> known_; ///< by the counts, which many trials share
};

} // namespace midcourse
