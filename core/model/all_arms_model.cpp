#include "core/model/all_arms_model.h"

#include "core/model/keep_arms.h"
#include "core/model/simulated_outcomes.h"
#include "core/trial/history.h"

namespace midcourse {

void throwJudgedByArm() {
    throw NoResult("This is not available for a trial with several arms.");
}

AllArmsModel::AllArmsModel(std::unique_ptr<Model> own) : Model(own->trial(), own->endpoint()), own_(std::move(own)) {}

bool AllArmsModel::countsTogether() const {
    return hasControl(trial()) && own_->traits().planWidth == 1;
}

Traits AllArmsModel::traits() const {
    Traits traits = own_->traits();
    const auto& plan = endpoint().plan;
    const bool totals = trial().allocation.way == Allocation::AtRandom ||
                        (countsTogether() && (plan.empty() || plan.front().size() == 1));
    traits.planWidth = totals ? 1 : arms();
    traits.truthWidth = traits.truthWidth > 1 ? arms() : judgedArms(trial());
    return traits;
}

void AllArmsModel::checkEndpoint(const Checker& check) const {
    own_->checkEndpoint(check);
    const auto& plan = endpoint().plan;
    if (plan.empty())
        return;
    const std::size_t width = traits().planWidth;
    (check / "plan")
        .that(width == 1 || plan.front().size() > 1,
              "gives totals, which need an allocation object; without one it needs a size for each arm");
    (check / "plan")
        .that(width > 1 || plan.front().size() != arms(),
              "gives a size for each arm, which fixes the arms; with an allocation object it needs totals");
    if (width > 1 && std::ranges::all_of(plan, [&](const Size& size) { return size.size() == width; }))
        checkGrowth(check / "plan");
}

void AllArmsModel::checkGrowth(const Checker& check) const {
    const auto& plan = endpoint().plan;
    for (std::size_t arm = 0; arm < judgedArms(trial()); ++arm) {
        const auto size = [&](std::size_t look) {
            return plan[look][arm] + (hasControl(trial()) ? plan[look][arms() - 1] : 0);
        };
        const std::string name = "“" + trial().arms[arm] + "”";
        check[plan.size() - 1].that(plan.back()[arm] > 0, "needs a size above 0 for " + name);
        for (std::size_t look = 1; look < plan.size(); ++look)
            if (plan[look - 1][arm] > 0 && size(look) == size(look - 1))
                check[look].that(false, "must be larger for " + name + " than the look before it");
    }
}

void AllArmsModel::checkTruth(const Truth& truth, const Checker& check) const {
    const std::size_t width = traits().truthWidth;
    if (!check.that(truth.size() == width, numbersWanted(width) + (width == arms() ? "" : " but the control"),
                    exactText(truth)))
        return;
    const std::size_t before = check.count();
    for (std::size_t arm = 0; arm < judgedArms(trial()) && check.count() == before; ++arm)
        own_->checkTruth(truthOfArm(*this, truth, arm), check);
}

void AllArmsModel::checkRuleTruth(const Truth& truth, const Checker& check) const {
    if (truth.size() == traits().truthWidth || truth.size() > 2)
        checkTruth(truth, check);
    else
        own_->checkTruth(truth, check);
}

Data AllArmsModel::noData() const {
    Data data = own_->noData();
    for (PerArm<int>* counts : {&data.n, &data.events})
        if (!counts->empty())
            *counts = PerArm<int>::filled(arms());
    return data;
}

Size AllArmsModel::evaluated(const Data& data) const {
    const Size sizes = sizeByArm(*this, data);
    return traits().planWidth == 1 ? Size{sizes.total()} : sizes;
}

std::size_t AllArmsModel::plannedBySize(const Data& data, std::size_t look) const {
    std::call_once(closedKnown_, [&] { closed_ = closedByLook(trial()); });
    const Attendance attendance = attendanceOf(*this, data, look, closed_[look]);
    if (attendance.plan.empty())
        return 0;
    const bool ended = enrolmentEndedBefore(trial(), look).has_value();
    if (attendance.evaluated + attendance.lost < attendance.plan.back().total() && !(ended && coversAllEntered(data)))
        return ended ? 0 : latestReached(attendance.plan, attendance.evaluated);
    // Nobody waits for the outcomes of a closed arm.
    ArmChoice open{armsAt(trial(), look).size(), {}};
    for (std::size_t arm = 0; arm < arms(); ++arm)
        if (const auto place = placeAmong(armsAt(trial(), look), trial(), arm); place && !closed_[look][arm])
            open.kept.push_back(*place);
    Data own = data;
    keepArms(own, endpoint(), open);
    return awaitsOutcomes(own) ? 0 : attendance.plan.size();
}

DistributionPtr AllArmsModel::posterior(const Prior& /*prior*/, const Data& /*data*/) const {
    throwJudgedByArm();
}

Chance AllArmsModel::predict(const Claim& /*claim*/, const Data& /*data*/, const Belief& /*belief*/,
                             const Size& /*horizon*/) const {
    throwJudgedByArm();
}

std::unique_ptr<SimulatedOutcomes> AllArmsModel::simulated() const {
    throwJudgedByArm();
}

double AllArmsModel::measureOf(const Truth& truth) const {
    return own_->measureOf(truthOfArm(*this, truth, 0));
}

Truth AllArmsModel::truthWith(double value, const Truth& like) const {
    Truth truth = like;
    truth[0] = own_->truthWith(value, truthOfArm(*this, like, 0))[0];
    return truth;
}

Size sizeByArm(const Model& model, const Data& data) {
    // Data that are totals already need no summary, which would copy their record.
    const Data summary = data.n.empty() ? model.summary(data) : Data{.n = data.n};
    return model.traits().plansEvents && !summary.events.empty() ? summary.events : summary.n;
}

Size eventsOfEntered(const Model& model, const Data& data, ArmSet arms, int total) {
    Size events = sizeByArm(model, data);
    int left = std::max(total - events.total(), 0);
    // Where the events are never reached, the open arms' own predictions say so.
    for (std::size_t arm = 0; arm < events.size(); ++arm)
        left -= events[arm] =
            arms[arm] ? std::min(ifDefined([&] { return model.eventsOnceClosed(data, arm, total); }).value_or(0), left)
                      : 0;
    return events;
}

ArmSet armsOutOfStep(const Trial& trial, ArmSet closed, bool anyLate) {
    return anyLate || !trial.allocation.follow.empty() ? ArmSet().set() : closed;
}

double earlierShareAtRisk(const Data& comparison, const Data& whole, std::size_t arms) {
    const auto atRisk = [](const Data& data, std::size_t control) {
        int count = 0;
        for (std::size_t i = 0; data.patients && i < data.patients->time.size(); ++i)
            count += data.patients->armOf(i) == control && data.patients->observed(i) ? 1 : 0;
        return count;
    };
    const int all = atRisk(whole, arms - 1);
    return all > 0 ? 1 - 1.0 * atRisk(comparison, 1) / all : 0;
}

Attendance attendanceOf(const Model& model, const Data& data, std::size_t look, ArmSet closed) {
    const Trial& trial = model.trial();
    const auto& plan = model.endpoint().plan;
    const bool lapses = !plan.empty() && plan.front().size() > 1;
    const Size sizes = sizeByArm(model, data);
    Attendance attendance{.plan = std::vector(plan.size(), Size{0})};
    for (std::size_t arm = 0; arm < model.arms(); ++arm) {
        if (lapses && closed[arm])
            continue;
        if (const auto place = placeAmong(armsAt(trial, look), trial, arm)) {
            attendance.evaluated += sizes[*place];
            attendance.lost += data.lost[*place];
        }
        for (std::size_t i = 0; i < plan.size(); ++i)
            attendance.plan[i][0] += plan[i][arm];
    }
    return attendance;
}

} // namespace midcourse
