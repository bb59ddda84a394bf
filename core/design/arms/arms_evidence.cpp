#include "core/design/arms/arms_evidence.h"

#include "core/design/arms/arm_plans.h"
#include "core/model/all_arms_model.h"

namespace midcourse {

ArmsEvidence::ArmsEvidence(const TrialDesign& design) : design_(design) {
    const Trial& trial = *design.trial;
    for (std::size_t arm = 0; arm < design.opensAfter.size(); ++arm)
        late_[arm] = design.opensAfter[arm] > 0;
    own_.reserve(design.arms.size());
    for (const TrialDesign& arm : design.arms)
        own_.push_back(outcomesOf(arm));
    for (std::size_t part = 0; part < design.parts.size(); ++part) {
        const auto& [index, model, protocol] = design.parts[part];
        std::vector<SimulatedOutcomes*> own;
        own.reserve(own_.size());
        for (const auto& arm : own_)
            own.push_back(arm[part].get());
        all_.push_back(own.front()->ofAllArms(*model, own));
        all_.back()->finalSizes = [this, part](bool atEnd) { return finalSizes(part, atEnd); };
        contests_.emplace_back(design.plans->whole, index, *all_.back());
        plansEvents_.push_back(model->traits().plansEvents);
        predicts_ = predicts_ || anyAsks(protocol.rules, Quantity::Predictive) ||
                    anyAsks(protocol.rules, Quantity::Conditional);
        if (const Endpoint& endpoint = model->endpoint(); followedEndpoint(trial) == index) {
            const Conclusion& best = *endpoint.findConclusion(trial.allocation.follow);
            followed_ = {part, static_cast<std::size_t>(endpoint.findPrior(best.prior) - endpoint.priors.data()),
                         best.side()};
        }
    }
    if (const auto ratio = trial.endpoints.front().allocationRatio;
        ratio && trial.allocation.way == Allocation::Fixed) {
        fixedWeights_.assign(trial.arms.size(), *ratio);
        fixedWeights_.back() = 1;
    }
}

void ArmsEvidence::convene(ArmSet joined, ArmSet closed, const Size& entered) {
    joined_ = joined;
    open_ = joined & ~closed;
    entered_ = entered;
    toCome_.assign(all_.size(), {});
    ofEnteredControls_.assign(all_.size(), 0);
    for (SimulatedContest& contest : contests_)
        contest.convene(joined, joined & late_);
}

Shares ArmsEvidence::shares(ArmSet open, bool begun) {
    const std::size_t arms = design_.trial->arms.size();
    const BestChances* best = begun && followed_ && all_[followed_->part]->evaluated().total() > 0
                                  ? contests_[followed_->part].chances(followed_->prior, followed_->side)
                                  : nullptr;
    if (!best)
        return sharesAmong(design_.trial->allocation, arms, open, fixedWeights_);
    // An arm that is only now opening counts as an average one.
    PerArm<double> weights = best->chances;
    for (std::size_t arm = 0; late_.any() && arm < arms; ++arm)
        weights[arm] = joined_[arm] ? weights[arm] : 1 / static_cast<double>(joined_.count());
    return sharesAmong(design_.trial->allocation, arms, open, {weights.begin(), weights.end()});
}

Size ArmsEvidence::enrolled(std::size_t part) const {
    if (plansEvents_[part])
        return all_[part]->evaluated();
    Size sizes = entered_;
    if (!design_.parts[part].model->followsInTime() && sizes != all_[part]->evaluated()) {
        const Size lost = all_[part]->data().lost;
        for (std::size_t arm = 0; arm < sizes.size(); ++arm)
            sizes[arm] -= lost[arm];
    }
    return sizes;
}

const Size& ArmsEvidence::toCome(std::size_t part) {
    Size& more = toCome_[part];
    if (!more.empty())
        return more;
    const Timetable& timetable = design_.parts[part].protocol.timetable;
    const Size& sofar = plansEvents_[part] ? all_[part]->evaluated() : entered_;
    more = Size::filled(sofar.size());
    if (timetable.empty())
        return more;
    const Size& planned = timetable.back().size;
    const bool total = planned.size() == 1;
    const Model& model = *design_.parts[part].model;
    if (const ArmSet apart = armsOutOfStep(*design_.trial, joined_ & ~open_, late_.any());
        total && plansEvents_[part] && apart.any())
        more = eventsOfEntered(model, all_[part]->data(), apart, planned[0]);
    ofEnteredControls_[part] = more[more.size() - 1];
    const int left = planned[0] - sofar.total() - more.total();
    const Shares next = total ? shares(open_) : Shares();
    for (std::size_t arm = 0; arm < more.size(); ++arm)
        if (open_[arm])
            more[arm] +=
                std::max(total ? static_cast<int>(std::lround(next[arm] * left)) : planned[arm] - sofar[arm], 0);
    return more;
}

Size ArmsEvidence::finalSizes(std::size_t part, bool atEnd) {
    Size end = enrolled(part);
    const Size more = atEnd ? toCome(part) : Size();
    for (std::size_t arm = 0; arm < more.size(); ++arm)
        end[arm] += more[arm];
    return end;
}

Headway ArmsEvidence::headway(std::size_t arm, std::size_t part) {
    Headway headway = all_[part]->headway(arm);
    const auto& plan = design_.parts[part].model->endpoint().plan;
    if (!predicts_ || plan.empty() || plan.front().size() > 1)
        return headway;
    const Size& more = toCome(part);
    headway.final = headway.enrolled;
    headway.final[0] += more[arm];
    if (more.size() == own_.size())
        return headway;
    const double leftOut = late_[arm] && ofEnteredControls_[part] > 0
                               ? earlierShareAtRisk(all_[part]->ofArm(arm).data(), all_[part]->data(), more.size())
                               : 0;
    headway.final[headway.final.size() - 1] +=
        more[own_.size()] - static_cast<int>(std::lround(leftOut * ofEnteredControls_[part]));
    return headway;
}

std::optional<bool> ArmsEvidence::isBest(std::size_t part, const Criterion& leaf) {
    const Prior* priors = design_.arms[arm_].parts[part].model->endpoint().priors.data();
    if (leaf.quantity == Quantity::Posterior)
        return contests_[part].meets(arm_, leaf, leaf.claim.prior - priors);
    if (!leaf.predicts() || !leaf.belief.prior || !leaf.claim.parts.empty())
        return std::nullopt;
    const Size end = finalSizes(part, leaf.quantity != Quantity::PredictiveEnrolled ||
                                          design_.arms[arm_].parts[part].model->outlastsEnrolment());
    if (end != all_[part]->evaluated())
        return contests_[part].meetsPrediction(arm_, leaf, leaf.claim.prior - priors, leaf.belief.prior - priors, end);
    const auto concluded = isBest(part, criterionOf(leaf.claim));
    return concluded ? std::optional(leaf.metBy(*concluded ? 1 : 0)) : std::nullopt;
}

std::optional<bool> ArmsEvidence::concludes(std::size_t part, const Criterion& criterion) {
    return judged(criterion, [&](const Criterion& leaf) -> std::optional<bool> {
        const TrialDesign& own = design_.arms[arm_];
        const std::size_t subject = leaf.claim.other ? own.partOf(leaf.claim, part) : part;
        if (leaf.quantity != Quantity::Events && (leaf.claim.parts.empty() ? leaf.claim.best : asksForBest(leaf.claim)))
            return isBest(subject, leaf);
        SimulatedOutcomes& outcomes = all_[subject]->ofArm(arm_);
        return leaf.claim.other ? answerOfOther(own.parts[subject].protocol, outcomes, headway(arm_, subject), leaf)
                                : outcomes.answer(leaf);
    });
}

} // namespace midcourse
