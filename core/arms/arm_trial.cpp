#include "core/arms/arm_trial.h"

#include "core/arms/contest.h"
#include "core/model/family.h"
#include "core/model/keep_arms.h"
#include "core/model/outcome_type.h"
#include "core/model/validation.h"
#include "core/trial/history.h"

#include <utility>

namespace midcourse {
namespace {

/// `skipped` planned looks came before the arm opened.
void fitRule(Rule& rule, const Trial& plan, const Endpoint& owner, std::size_t place, std::size_t skipped) {
    for (Rule* condition : rule.conditions()) {
        for (Thresholds* thresholds : {&condition->atLeast, &condition->below})
            if (auto& byLook = thresholds->byLook; byLook.size() > 1) {
                byLook.erase(byLook.begin(), byLook.begin() + std::min(skipped, byLook.size()));
                byLook.resize(std::max<std::size_t>(byLook.size(), 1));
            }
        const auto fit = [&](Truth& truth) {
            truth = truthOfArm(*makeModel(plan, *endpointNamed(plan, owner, condition->endpoint)), truth, place);
        };
        if (condition->at)
            fit(condition->at->truth);
        if (condition->spending)
            fit(condition->spending->null);
    }
}

class Projection {
public:
    Projection(const Lineup& lineup, std::size_t arm, LookIndex look)
        : lineup_(lineup), whole_(lineup.trial()), arm_(arm), look_(look), earlier_(whole_.endpoints.size()),
          earlierAtRisk_(whole_.endpoints.size()) {}

    ArmTrial make() {
        ArmTrial made{{.title = whole_.title, .note = whole_.note}};
        Trial& own = made.trial;
        for (std::size_t index = 0; look_ && index <= *look_; ++index) {
            const Look& look = whole_.looks[index];
            Look& copy = own.looks.emplace_back(Look{look.label, look.date, dataAt(index, made.doubts)});
            copy.decision = look.decision;
            if (copy.decision)
                copy.decision->close.clear();
        }
        fitPlan(own, whole_, whole_.endpoints, whole_.arms);
        if (lockedLooks(whole_) > 0) {
            const Plan today = planOf(whole_);
            const Plan ownToday = planOf(own);
            for (std::size_t index = 0; index < own.looks.size(); ++index)
                addLock(own.looks[index], index, today, ownToday);
        }
        return made;
    }

private:
    bool hasOpened(std::size_t look) const { return look >= lineup_.opening(arm_).looksBefore; }

    /// How many planned looks come before the arm opens.
    std::size_t skippedLooks(const std::vector<Size>& plan, std::size_t endpoint, std::size_t place) const {
        if (!plan.empty() && plan.front().size() > 1)
            return std::ranges::count_if(plan, [&](const Size& size) { return size[place] == 0; });
        const std::size_t before = lineup_.opening(arm_).looksBefore;
        return before == 0 || plan.empty() ? 0
                                           : std::min(lineup_.stages(endpoint)[before - 1].reached, plan.size() - 1);
    }

    LookData dataAt(std::size_t look, std::vector<std::string>& doubts) {
        LookData kept;
        if (!whole_.looks[look].data.empty())
            doubts.clear();
        for (std::size_t index = 0; hasOpened(look) && index < whole_.endpoints.size(); ++index) {
            const Endpoint& endpoint = whole_.endpoints[index];
            const Stage& stage = lineup_.stages(index)[look];
            if (!stage.data || stage.look != look)
                continue;
            ArmData own = dataOfArm(lineup_.model(index), look, *stage.data, arm_, lineup_.opening(arm_));
            const std::size_t skipped = skippedLooks(endpoint.plan, index, arm_);
            if (!endpoint.plan.empty())
                own.data.planned = static_cast<int>(std::max(lineup_.reaches(index, look), skipped) - skipped);
            if (dependsOnAllArms(endpoint))
                partOf<AmongRivals<Data>>(own.data) = {&lineup_.contest(index, look), arm_};
            earlier_[index] = own.earlier;
            if (lineup_.opening(arm_).late())
                earlierAtRisk_[index] = earlierShareAtRisk(own.data, *stage.data, armsAt(whole_, look).size());
            if (!own.doubt.empty() && std::ranges::count(doubts, own.doubt) == 0)
                doubts.push_back(own.doubt);
            kept[endpoint.name] = std::move(own.data);
        }
        return kept;
    }

    /// Each arm's size at a planned look of totals, in today's order.
    Size sizesAt(std::size_t endpoint, const std::vector<Size>& plan, std::size_t planned) const {
        for (std::size_t look = 0; look_ && look <= *look_; ++look)
            if (lineup_.stages(endpoint)[look].planned == planned + 1)
                return lineup_.sizes(endpoint, look, planned + 1 == plan.size());
        return lineup_.sizesAtTotal(endpoint, look_, plan[planned][0]);
    }

    /// The events still to come among the controls who entered before the arm opened.
    int laterOfEarlier(std::size_t endpoint, int total) const {
        if (earlierAtRisk_[endpoint] == 0)
            return 0;
        const int ofControls = lineup_.eventsToCome(endpoint, look_, total)[whole_.arms.size() - 1];
        return static_cast<int>(std::lround(earlierAtRisk_[endpoint] * ofControls));
    }

    std::vector<Size> planOfArm(const std::vector<Size>& plan, std::size_t endpoint, const ArmChoice& choice,
                                bool together) const {
        const std::size_t skipped = skippedLooks(plan, endpoint, choice.kept[0]);
        const bool totals = !plan.empty() && plan.front().size() == 1;
        const auto sizeAt = [&](std::size_t planned) {
            Size size = totals ? sizesAt(endpoint, plan, planned) : plan[planned];
            (totals ? choiceAmong(whole_.arms, whole_, arm_) : choice).apply(size);
            return size;
        };
        const int earlier = earlier_[endpoint].value_or(skipped > 0 ? sizeAt(skipped - 1)[1] : 0);
        std::vector<Size> own;
        for (std::size_t planned = skipped; planned < plan.size(); ++planned) {
            Size size = sizeAt(planned);
            if (size.size() == 2)
                size[1] = std::max(size[1] - earlier - (totals ? laterOfEarlier(endpoint, plan[planned][0]) : 0), 0);
            size = together ? Size{size.total()} : size;
            const Size before = own.empty() ? Size{} : own.back();
            for (std::size_t i = 0; i < size.size(); ++i)
                size[i] = std::max(size[i], before[i]);
            size[0] += size.total() == before.total() ? 1 : 0;
            own.push_back(size);
        }
        return own;
    }

    /// The part of all patients to come that these arms will have.
    double pace() const {
        Shares shares = lineup_.expectedShares(look_);
        if (!(shares[arm_] > 0))
            return (hasControl(whole_) ? 2.0 : 1.0) / static_cast<double>(whole_.arms.size());
        choiceAmong(whole_.arms, whole_, arm_).apply(shares);
        return shares.total();
    }

    void fitTiming(Timing& timing) const {
        const double part = pace();
        for (Accrual::Step& step : timing.accrual.steps)
            step.rate *= part;
        const Stage stage = lineup_.stage(0, look_);
        Size entered = stage.data ? lineup_.model(0).summary(*stage.data).n : Size{};
        const int all = entered.total();
        if (stage.data && hasOpened(stage.look))
            choiceAmong(armsAt(whole_, stage.look), whole_, arm_).apply(entered);
        else
            entered = {};
        if (timing.patients)
            timing.patients = std::max(
                entered.total() + static_cast<int>(std::lround(part * std::max(*timing.patients - all, 0))), 1);
    }

    /// `plan` has the plan of today or of a lock. `endpoints` and `arms` are the same, where they last.
    void fitPlan(Trial& own, const Trial& plan, const std::vector<Endpoint>& endpoints,
                 const std::vector<std::string>& arms) const {
        const ArmChoice choice = choiceAmong(arms, whole_, arm_);
        const std::size_t place = choice.kept[0];
        for (const std::size_t arm : choice.kept)
            own.arms.push_back(arms[arm]);
        own.seed = plan.seed;
        own.timing = plan.timing;
        if (own.timing)
            fitTiming(*own.timing);
        own.subjects = plan.subjects;
        if (own.subjects)
            keepArms(own.subjects->source, choice);
        own.scenarios = plan.scenarios;
        for (TrialScenario& scenario : own.scenarios)
            choice.apply(scenario.both);
        own.endpoints = endpoints;
        for (std::size_t i = 0; i < endpoints.size(); ++i) {
            Endpoint& endpoint = own.endpoints[i];
            const auto model = makeModel(plan, plan.endpoints[i]);
            const auto today = std::ranges::find(whole_.endpoints, endpoint.name, &Endpoint::name);
            const std::size_t index = today == whole_.endpoints.end() ? 0 : today - whole_.endpoints.begin();
            partOf<OfOneArm>(endpoint) = {true, whole_.arms.size() > 2 ? std::optional(arm_) : std::nullopt};
            keepArms(endpoint.parts, typeid(Endpoint), choice);
            for (std::size_t prior = 0; prior < endpoint.priors.size(); ++prior) {
                keepArms(endpoint.priors[prior], choice);
                if (dependsOnAllArms(endpoint))
                    partOf<WholePrior>(endpoint.priors[prior]) = {&endpoints[i].priors[prior], &arms};
            }
            if (dependsOnAllArms(endpoint))
                partOf<AmongRivals<Endpoint>>(endpoint) = {&lineup_.contest(index, std::nullopt), arm_};
            if (endpoint.source)
                keepArms(*endpoint.source, choice);
            const double part = 1.0 * static_cast<double>(choice.kept.size()) / static_cast<double>(choice.of);
            for (Rule& rule : endpoint.rules) {
                fitRule(rule, plan, plan.endpoints[i], place, skippedLooks(endpoint.plan, index, place));
                if (rule.every)
                    rule.every = std::max(static_cast<int>(std::lround(*rule.every * part)), 1);
            }
            for (Scenario& scenario : endpoint.scenarios)
                scenario.at = truthOfArm(*model, scenario.at, place);
            for (TrialScenario& scenario : own.scenarios)
                if (const auto truth = scenario.at.find(endpoint.name); truth != scenario.at.end())
                    truth->second = truthOfArm(*model, truth->second, place);
            const std::size_t width = makeModel(own, endpoint)->traits().planWidth;
            endpoint.plan = planOfArm(endpoints[i].plan, index, choice, width == 1);
            if (endpoint.lag.size() == 1)
                endpoint.lag = Size::filled(
                    width, static_cast<int>(std::lround(endpoint.lag[0] * part / static_cast<double>(width))));
            else if (choice.apply(endpoint.lag); width == 1 && !endpoint.lag.empty())
                endpoint.lag = {endpoint.lag.total()};
        }
    }

    void addLock(Look& own, std::size_t index, const Plan& today, const Plan& ownToday) {
        const Look& look = whole_.looks[index];
        if (!look.locked || !hasOpened(index))
            return;
        const Lock& whole = *look.locked;
        const auto place = placeAmong(whole.plan.arms, whole_, arm_);
        if (!place)
            return;
        Lock lock{.date = whole.date,
                  .stamp = whole.stamp,
                  .version = whole.version,
                  .methods = whole.methods,
                  .label = whole.label,
                  .lookDate = whole.lookDate,
                  .advice = whole.advice,
                  // These stand for the arm if it was the only one then.
                  .results = whole.results,
                  .standing = whole.standing,
                  .data = own.data,
                  .plan = ownToday};
        if (const auto kept = std::ranges::find(whole.arms, whole.plan.arms[*place], &LockedArm::name);
            kept != whole.arms.end()) {
            lock.advice = kept->advice;
            lock.results = kept->results;
            lock.standing = kept->standing;
        } else if (!whole.arms.empty()) {
            return;
        }
        if (whole.plan != today) {
            Trial then;
            adoptPlan(then, whole.plan);
            if (!validate(then).empty() || hasControl(then) != hasControl(whole_))
                return;
            Trial ownThen;
            fitPlan(ownThen, then, whole.plan.endpoints, whole.plan.arms);
            lock.plan = planOf(ownThen);
        }
        // A correction to any arm's data sets aside what the lock keeps of each, since one arm can bear on another.
        std::erase_if(lock.data, [&](const auto& entry) {
            return !whole.data.contains(entry.first) || !look.find(entry.first) ||
                   whole.data.at(entry.first) != look.data.at(entry.first);
        });
        own.locked = std::move(lock);
    }

    const Lineup& lineup_;
    const Trial& whole_;
    std::size_t arm_;
    LookIndex look_;
    std::vector<std::optional<int>> earlier_; ///< by endpoint, the controls left out of its latest data
    std::vector<double> earlierAtRisk_;       ///< and their share of the controls at risk
};

} // namespace

ArmTrial trialOfArm(const Lineup& lineup, std::size_t arm, LookIndex look) {
    return Projection(lineup, arm, look).make();
}

} // namespace midcourse
