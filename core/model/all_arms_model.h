#pragma once

#include "core/model/model.h"
#include "core/trial/arms.h"

#include <mutex>

namespace midcourse {

/// An endpoint of a trial that is judged arm by arm. It knows what the keys take and how far the whole trial has come,
/// from the type's own model. Posteriors and predictions belong to each arm's trial, which core/arms makes.
class AllArmsModel final : public Model {
public:
    explicit AllArmsModel(std::unique_ptr<Model> own);

    Traits traits() const override;
    void checkEndpoint(const Checker& check) const override;
    void checkPrior(const Prior& prior, bool forHarm, const Checker& check) const override {
        own_->checkPrior(prior, forHarm, check);
    }
    void checkData(const Data& data, const Checker& check) const override { own_->checkData(data, check); }
    void checkTruth(const Truth& truth, const Checker& check) const override;
    void checkRuleTruth(const Truth& truth, const Checker& check) const override;

    Data noData() const override;
    Size evaluated(const Data& data) const override;
    std::size_t plannedBySize(const Data& data, std::size_t look) const override;
    bool awaitsOutcomes(const Data& data) const override { return own_->awaitsOutcomes(data); }
    Data summary(const Data& data) const override { return own_->summary(data); }
    std::optional<int> patientsEntered(const Data& data) const override { return own_->patientsEntered(data); }
    std::optional<double> finalFollowUp() const override { return own_->finalFollowUp(); }
    bool outlastsEnrolment() const override { return own_->outlastsEnrolment(); }
    int eventsOnceClosed(const Data& data, std::size_t arm, int total) const override {
        return own_->eventsOnceClosed(data, arm, total);
    }
    bool needsSimulation() const override { return true; }
    bool followsInTime() const override { return own_->followsInTime(); }
    bool followsAllAlike() const override { return own_->followsAllAlike(); }

    DistributionPtr posterior(const Prior& prior, const Data& data) const override;
    Chance predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const override;
    std::unique_ptr<SimulatedOutcomes> simulated() const override;
    /// The first arm's.
    double measureOf(const Truth& truth) const override;
    Truth truthWith(double value, const Truth& like) const override;

private:
    /// Whether one comparison's plan is a single number, as for a count of events.
    bool countsTogether() const;
    void checkGrowth(const Checker& check) const;

    std::unique_ptr<Model> own_;
    mutable std::once_flag closedKnown_;
    mutable std::vector<ArmSet> closed_;
};

/// Each arm's part of a look's size, in the plan's unit, in the order of the data.
Size sizeByArm(const Model& model, const Data& data);
/// The events to come among the patients who have entered these arms, by the time that all arms have `total`. Both are
/// in the order of the data.
Size eventsOfEntered(const Model& model, const Data& data, ArmSet arms, int total);
/// The arms for which that must be worked out. Elsewhere those at risk are in the same proportions as those to come.
ArmSet armsOutOfStep(const Trial& trial, ArmSet closed, bool anyLate);
/// The share of a trial's controls at risk whom one arm's comparison leaves out.
double earlierShareAtRisk(const Data& comparison, const Data& whole, std::size_t arms);
/// The size of the arms that count at a look, and the plan's totals for them. With a size for each arm in the plan, a
/// closed arm counts in neither.
struct Attendance {
    int evaluated = 0;
    int lost = 0;
    std::vector<Size> plan{};
};
Attendance attendanceOf(const Model& model, const Data& data, std::size_t look, ArmSet closed);

[[noreturn]] void throwJudgedByArm();

} // namespace midcourse
