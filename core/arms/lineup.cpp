#include "core/arms/lineup.h"

#include "core/arms/contest.h"
#include "core/model/all_arms_model.h"
#include "core/model/family.h"
#include "core/model/keep_arms.h"
#include "core/trial/history.h"

namespace midcourse {

Lineup::Lineup(const Trial& trial) : trial_(trial), closed_(closedByLook(trial)), openings_(openingsOf(trial)) {
    endpoints_.reserve(trial.endpoints.size());
    for (const Endpoint& endpoint : trial.endpoints) {
        OfEndpoint& own = endpoints_.emplace_back(OfEndpoint{makeModel(trial, endpoint)});
        own.stages = stagesOf(*own.model);
        own.reaches.resize(trial.looks.size());
        for (std::size_t look = 0; look < trial.looks.size(); ++look)
            if (const Stage& stage = own.stages[look]; stage.data && stage.look == look && !stage.awaitsOthers)
                own.reaches[look] =
                    stage.data->planned ? *stage.data->planned : own.model->plannedBySize(*stage.data, look);
    }
}

Lineup::~Lineup() = default;

ArmState Lineup::state(std::size_t arm, LookIndex look) const {
    if (closed(look)[arm])
        return ArmState::Closed;
    return look && *look < openings_[arm].looksBefore ? ArmState::Waiting : ArmState::Open;
}

LookIndex Lineup::lastOpen(std::size_t arm, LookIndex look) const {
    while (closed(look)[arm])
        look = *look > 0 ? LookIndex(*look - 1) : std::nullopt;
    return look;
}

const Contest& Lineup::contest(std::size_t endpoint, LookIndex look) const {
    auto& contest = contests_[{endpoint, look}];
    if (!contest)
        contest = std::make_unique<Contest>(*this, endpoint, look);
    return *contest;
}

ArmSet Lineup::enrolling(LookIndex look) const {
    ArmSet open;
    const std::string today = look ? trial_.looks[*look].date : "";
    for (std::size_t arm = 0; arm < trial_.arms.size(); ++arm) {
        const bool unopened = !look || state(arm, look) == ArmState::Waiting;
        const bool joined = !look || placeAmong(armsAt(trial_, *look), trial_, arm);
        open[arm] = !closed(look)[arm] && joined && !(unopened && openings_[arm].date > today);
    }
    return open;
}

Shares Lineup::shares(LookIndex look, ArmSet closing) const {
    const std::size_t arms = trial_.arms.size();
    const ArmSet open = enrolling(look) & ~closing;
    const auto& plan = trial_.endpoints.front().plan;
    if (!plan.empty() && plan.front().size() > 1) {
        // A plan that fixes each arm gives them the places of its next step.
        const std::size_t next = std::min(stage(0, look).reached, plan.size() - 1);
        std::vector<double> places(arms);
        for (std::size_t arm = 0; arm < arms; ++arm)
            places[arm] = plan[next][arm] - (next > 0 ? plan[next - 1][arm] : 0);
        return sharesAmong({}, arms, open, places);
    }
    std::vector<double> best;
    if (const auto followed = followedEndpoint(trial_)) {
        const Endpoint& endpoint = trial_.endpoints[*followed];
        const Conclusion& conclusion = *endpoint.findConclusion(trial_.allocation.follow);
        const Data* data = stage(*followed, look).data;
        if (data && !model(*followed).isEmpty(*data)) {
            const Contest& field = contest(*followed, look);
            // An arm that is only now opening counts as an average one.
            best.assign(arms, 1 / static_cast<double>(field.arms().size()));
            for (const std::size_t arm :
                 field.arms().size() > 1 ? std::span(field.arms()) : std::span<const std::size_t>())
                best[arm] = field.best(arm, conclusion.side(), *endpoint.findPrior(conclusion.prior)).value;
        }
    }
    if (const auto ratio = trial_.endpoints.front().allocationRatio;
        ratio && trial_.allocation.way == Allocation::Fixed) {
        best.assign(arms, *ratio);
        best.back() = 1;
    }
    return sharesAmong(trial_.allocation, arms, open, best);
}

Shares Lineup::expectedShares(LookIndex look) const {
    const auto known = ifDefined([&] { return shares(look); });
    return known ? *known : sharesAmong(trial_.allocation, trial_.arms.size(), enrolling(look), {});
}

Size Lineup::inTodaysOrder(Size counts, std::size_t look) const {
    widening(armsAt(trial_, look), trial_).apply(counts);
    return counts;
}

Size Lineup::sizes(std::size_t endpoint, LookIndex look, bool entered) const {
    const Stage at = stage(endpoint, look);
    if (!at.data)
        return Size::filled(trial_.arms.size());
    Size counts = sizeByArm(model(endpoint), *at.data);
    for (std::size_t arm = 0; entered && arm < counts.size(); ++arm)
        counts[arm] += at.data->pending[arm] + at.data->lost[arm];
    return inTodaysOrder(counts, at.look);
}

Size Lineup::eventsToCome(std::size_t endpoint, LookIndex look, int total) const {
    const Stage at = stage(endpoint, look);
    const ArmSet wanted = armsOutOfStep(trial_, closed(look), std::ranges::any_of(openings_, &Opening::late));
    if (!at.data || wanted.none() || !model(endpoint).outlastsEnrolment())
        return Size::filled(trial_.arms.size());
    ArmSet then;
    for (std::size_t arm = 0; arm < trial_.arms.size(); ++arm)
        if (const auto place = placeAmong(armsAt(trial_, at.look), trial_, arm))
            then[*place] = wanted[arm];
    return inTodaysOrder(eventsOfEntered(model(endpoint), *at.data, then, total), at.look);
}

Size Lineup::sizesAtTotal(std::size_t endpoint, LookIndex look, int total) const {
    Size all = sizes(endpoint, look, true);
    const Size later = eventsToCome(endpoint, look, total);
    for (std::size_t arm = 0; arm < all.size(); ++arm)
        all[arm] += later[arm];
    const int sofar = all.total();
    const Shares next = total > sofar ? expectedShares(look) : Shares{};
    // Rounding the running sum keeps the total whole.
    double sum = 0;
    for (std::size_t arm = 0; arm < all.size(); ++arm) {
        const long before = std::lround(sum);
        sum += total >= sofar ? all[arm] + next[arm] * (total - sofar) : 1.0 * all[arm] * total / sofar;
        all[arm] = static_cast<int>(std::lround(sum) - before);
    }
    return all;
}

Size Lineup::finalSizes(std::size_t endpoint, LookIndex look, bool atEnd) const {
    const auto& plan = trial_.endpoints[endpoint].plan;
    atEnd = atEnd && (!enrolmentEndedBefore(trial_, look.value_or(0)) || model(endpoint).outlastsEnrolment());
    Size all = sizes(endpoint, look, true);
    if (atEnd && !plan.empty() && plan.back().size() == 1)
        all = sizesAtTotal(endpoint, look, std::max(plan.back()[0], all.total()));
    const Stage at = stage(endpoint, look);
    const Size lost = at.data ? inTodaysOrder(at.data->lost, at.look) : Size{};
    for (std::size_t arm = 0; arm < all.size(); ++arm) {
        if (atEnd && !plan.empty() && plan.back().size() > 1 && !closed(look)[arm])
            all[arm] = std::max(all[arm], plan.back()[arm]);
        all[arm] -= lost[arm];
    }
    return all;
}

} // namespace midcourse
