#pragma once

#include "core/decision/joint_prediction.h"

namespace midcourse {

/// The counts at which a condition that predicts two yes/no endpoints of one arm together is met.
class JointCounts {
public:
    /// Whether a condition is of that kind.
    static bool suit(const Model& model, const Criterion& condition);
    /// Both endpoints are known in `evaluated` of the `enrolled` patients. The model must outlive it.
    JointCounts(const Model& model, const Criterion& condition, int evaluated, int enrolled);

    const Criterion& condition() const { return prediction_.question(); }
    int evaluated() const { return data_[0].n[0]; }
    const Endpoint& other() const { return prediction_.strands()[1].model->endpoint(); }
    bool meets(int own, int others, int both);

    /// The model's own counts that meet it, at one count of the other endpoint.
    struct Row {
        Boundary surely;
        Boundary perhaps; ///< at some numbers with both events, and not at others
    };
    Row row(int others);

private:
    /// One answer, or one for each possible number with both events.
    const std::vector<bool>& answers(int own, int others);

    std::array<Data, 2> data_;
    JointPrediction prediction_;
    std::vector<std::vector<bool>> answers_;
    std::map<std::pair<const Claim*, int>, double> margins_;
};

} // namespace midcourse
