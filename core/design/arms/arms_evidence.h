#pragma once

#include "core/design/arms/course.h"
#include "core/design/arms/simulated_contest.h"

namespace midcourse {

/// Every part's outcomes in a simulated trial with several arms, and what they say of one judged arm at a time.
class ArmsEvidence final : public Evidence {
public:
    explicit ArmsEvidence(const TrialDesign& design);

    ArmsCourse::Outcomes outcomes() const { return all_; }
    /// By part, those of a judged arm's own trial.
    std::span<const std::unique_ptr<SimulatedOutcomes>> ownOutcomes(std::size_t arm) const { return own_[arm]; }

    /// Begins a look, by which the `joined` have opened, some have closed, and so many patients have entered.
    void convene(ArmSet joined, ArmSet closed, const Size& entered);
    /// The shares that these arms would have after the look. Before any look, those of the start.
    Shares shares(ArmSet open, bool begun = true);
    /// An arm's own, with the final size that the look's shares would give it where the plan has totals.
    Headway headway(std::size_t arm, std::size_t part);

    void turnTo(std::size_t arm) { arm_ = arm; }
    std::optional<bool> meets(std::size_t part, const Question& question) override {
        return concludes(part, question.criterion);
    }
    std::optional<bool> concludes(std::size_t part, const Criterion& criterion) override;

private:
    struct Followed {
        std::size_t part;
        std::size_t prior;
        Side side;
    };

    std::optional<bool> isBest(std::size_t part, const Criterion& leaf);
    /// Each arm's size in a part, once those who have entered are evaluated.
    Size enrolled(std::size_t part) const;
    /// How much more each arm will have by the end.
    const Size& toCome(std::size_t part);
    Size finalSizes(std::size_t part, bool atEnd);

    const TrialDesign& design_;
    std::vector<std::vector<std::unique_ptr<SimulatedOutcomes>>> own_; ///< by judged arm and part
    std::vector<std::unique_ptr<ArmOutcomes>> all_;
    std::vector<SimulatedContest> contests_;
    std::vector<bool> plansEvents_;
    std::optional<Followed> followed_;
    std::vector<double> fixedWeights_;
    bool predicts_ = false;
    ArmSet late_;
    ArmSet joined_;
    ArmSet open_;
    Size entered_;
    std::vector<Size> toCome_;           ///< by part; empty until this look asks
    std::vector<int> ofEnteredControls_; ///< the part of the control's events to come that its patients so far bring
    std::size_t arm_ = 0;
};

} // namespace midcourse
