#include "core/design/arms/arm_plans.h"

#include "core/design/scenarios.h"
#include "core/model/family.h"
#include "core/model/keep_arms.h"
#include "core/trial/scenarios.h"

namespace midcourse {
namespace {

Trial planAlone(const Trial& trial) {
    return {.title = trial.title,
            .arms = trial.arms,
            .allocation = trial.allocation,
            .seed = trial.seed,
            .timing = trial.timing,
            .endpoints = trial.endpoints,
            .scenarios = trial.scenarios};
}

/// The first arm's own model of an endpoint, which knows what its true values mean.
class FirstArm {
public:
    explicit FirstArm(const Model& whole) : whole_(whole), plans_(whole.trial()) {
        const Trial& own = plans_.own.front();
        model_ = makeModel(own, *std::ranges::find(own.endpoints, whole.endpoint().name, &Endpoint::name));
    }

    const Model& model() const { return *model_; }
    PerArm<double> measures(const Truth& truth) const {
        PerArm<double> values;
        for (std::size_t arm = 0; arm < plans_.own.size(); ++arm)
            values.push_back(model_->measureOf(truthOfArm(whole_, truth, arm)));
        return values;
    }
    Truth inEveryArm(const Truth& own) const {
        Truth truth = Truth::filled(plans_.own.size(), own[0]);
        if (own.size() > 1)
            truth.push_back(own[1]);
        return truth;
    }

    /// The measure so many standard errors beyond that of its own truth, on the aim's side.
    double beyond(const Truth& own, double errors) const {
        const Traits traits = model_->traits();
        const Unbounding scale{traits.support};
        const std::vector<Size> sizes = plannedSizes(*model_);
        const double step =
            errors * model_->spread(sizes.empty() ? Size::filled(traits.planWidth, 100) : sizes.back(), own);
        return scale.fromLine(scale.toLine(model_->measureOf(own)) +
                              (whole_.endpoint().aim().side() == Side::Above ? step : -step));
    }

    Truth null() const {
        const Endpoint& endpoint = whole_.endpoint();
        const std::vector<Scenario> scenarios = truthsOf(whole_.trial(), endpoint);
        const bool best = endpoint.aim().best.has_value();
        for (const Scenario& scenario : scenarios) {
            const PerArm<double> values = measures(scenario.at);
            const double alike = hasControl(whole_.trial()) ? noEffectOf(endpoint.measure) : values[0];
            const double cut = best ? alike : endpoint.aim().cut();
            if (std::ranges::all_of(values, [&](double value) { return std::abs(value - cut) < 1e-9; }))
                return scenario.at;
        }
        if (!best)
            return inEveryArm(nullTruth(*model_));
        const Truth like = scenarios.empty() ? Truth{} : truthOfArm(whole_, scenarios[0].at, plans_.own.size() - 1);
        if (hasControl(whole_.trial()))
            return inEveryArm(model_->truthWith(noEffectOf(endpoint.measure), like));
        return inEveryArm(like.empty() ? Truth{Unbounding{model_->traits().support}.fromLine(0)} : like);
    }

private:
    const Model& whole_;
    ArmPlans plans_;
    std::unique_ptr<Model> model_;
};

} // namespace

ArmPlans::ArmPlans(const Trial& trial) : whole(planAlone(trial)), lineup(whole) {
    own.reserve(judgedArms(whole));
    for (std::size_t arm = 0; arm < judgedArms(whole); ++arm)
        own.push_back(trialOfArm(lineup, arm, std::nullopt).trial);
}

PerArm<int> looksBeforeOpening(const Trial& trial) {
    const auto& plan = trial.endpoints.front().plan;
    auto looks = PerArm<int>::filled(judgedArms(trial));
    if (plan.empty())
        return looks;
    const Lineup lineup(trial);
    for (std::size_t arm = 0; arm < looks.size(); ++arm) {
        const Opening& opening = lineup.opening(arm);
        if (plan.front().size() > 1)
            looks[arm] = static_cast<int>(std::ranges::count(plan, 0, [&](const Size& size) { return size[arm]; }));
        else if (opening.looksBefore > 0)
            looks[arm] = static_cast<int>(std::min(lineup.stages(0)[opening.looksBefore - 1].reached, plan.size() - 1));
        else if (opening.late() && trial.looks.empty())
            looks[arm] = plan.size() > 1 ? 1 : 0;
    }
    return looks;
}

Truth nullTruthOfArms(const Model& whole) {
    return FirstArm(whole).null();
}

Truth hopedTruthOfArms(const Model& whole) {
    const FirstArm first(whole);
    const Endpoint& endpoint = whole.endpoint();
    const Claim aim = claimOf(endpoint, endpoint.conclusions.front());
    for (const Scenario& scenario : truthsOf(whole.trial(), endpoint)) {
        const PerArm<double> values = first.measures(scenario.at);
        for (std::size_t arm = 0; arm < values.size(); ++arm)
            if (aim.best ? isTrulyBest(endpoint, values, arm, aim.side) : holdsAt(aim, values[arm]))
                return scenario.at;
    }
    const Truth null = first.null();
    const Model& own = first.model();
    const Truth alike = truthOfArm(whole, null, 0);
    if (!aim.best)
        return withArmAt(null, 0, own.truthWith(own.measureOf(hopedTruth(own)), alike));
    constexpr double errors = 4;
    const Range support = own.traits().support;
    const double value = first.beyond(alike, errors);
    const double room = std::min({std::abs(value - own.measureOf(alike)), value - support.low, support.high - value});
    return withArmAt(null, 0, own.truthWith(roundValue(value, room / 4), alike));
}

std::vector<Truth> truthsOfFirstArm(const Model& whole, int count) {
    const FirstArm first(whole);
    const Model& own = first.model();
    const Truth null = first.null();
    const Truth alike = truthOfArm(whole, null, 0);
    std::vector<double> values;
    if (whole.endpoint().aim().best) {
        const auto [low, high] = std::minmax({first.beyond(alike, -1.5), first.beyond(alike, 7)});
        for (int i = 0; i < count; ++i)
            values.push_back(std::lerp(low, high, 1.0 * i / (count - 1)));
    } else {
        for (const Truth& truth : truthsAround(own, count))
            values.push_back(own.measureOf(truth));
    }
    std::vector<Truth> truths;
    truths.reserve(values.size());
    for (const double value : values)
        truths.push_back(withArmAt(null, 0, own.truthWith(value, alike)));
    return truths;
}

Truth withArmAt(Truth like, std::size_t arm, const Truth& own) {
    like[arm] = own[0];
    return like;
}

bool isTrulyBest(const Endpoint& endpoint, const PerArm<double>& values, std::size_t arm, Side side) {
    const auto beats = [&](double other) { return holdsAt({side, other}, values[arm]); };
    return std::ranges::count_if(values, beats) + 1 == std::ssize(values) &&
           (!comparesArms(endpoint.measure) || beats(noEffectOf(endpoint.measure)));
}

} // namespace midcourse
