#include "core/outcomes/survival/landmark_model.h"

#include "core/numerics/job.h"
#include "core/numerics/normal_mixture.h"
#include "core/outcomes/shared/simulated/chance_of_hits.h"
#include "core/trial/arms.h"
#include "core/trial/scenarios.h"
#include <deque>

namespace midcourse {

Traits LandmarkModel::traits() const {
    return {.support = support(),
            .planWidth = arms(),
            .truthWidth = hasControl(trial()) ? 2U : 1U,
            .hasTest = false,
            .endpointKeys = {"landmark", "follow_up", "imputations", "unit_sd", "lag", "planning_shape", "milestones"},
            .priorKeys = {"weibull"},
            .dataFields = {{"patients"}}};
}

void LandmarkModel::checkEndpoint(const Checker& check) const {
    PatientsModel::checkEndpoint(check);
    const auto& plan = partOf<SurvivalPlan>(endpoint());
    if ((check / "landmark").that(plan.landmark.has_value(), "is needed: the time at which survival is judged") &&
        (check / "landmark").inside(landmark(), {0, infinity}))
        (check / "follow_up")
            .that(followUp() >= landmark() && followUp() <= 1000 * landmark(),
                  "must be from the landmark to 1,000 times the landmark", exactText(followUp()));
    (check / "imputations")
        .that(imputations() >= 100 && imputations() <= 100'000, "must be from 100 to 100,000",
              std::to_string(imputations()));
}

void LandmarkModel::checkPrior(const Prior& prior, bool /*forHarm*/, const Checker& parent) const {
    const auto& weibull = partOf<WeibullPriors>(prior).weibull;
    (parent / "weibull")
        .that(weibull.size() <= 1 || weibull.size() == arms(), "must have one entry for all arms, or one for each");
    for (std::size_t arm = 0; arm < weibull.size(); ++arm) {
        const Checker check = (parent / "weibull")[arm];
        const auto& [survival, events, shape] = weibull[arm];
        (check / "survival")
            .that(Range{0.001, 0.999}.contains(survival), "must be from 0.001 to 0.999", exactText(survival));
        (check / "events").that(Range{0.1, 1e6}.contains(events), "must be from 0.1 to 1,000,000", exactText(events));
        const auto [mean, sd] = weibull[arm].logShape();
        (check / "shape")
            .that(shape.size() <= 1 && std::abs(mean) <= 2 && Range{1e-6, 1.5}.contains(sd),
                  "must be one normal on the log of the shape, with a mean within ±2 and a standard deviation from "
                  "1e-6 to 1.5");
    }
}

void LandmarkModel::checkTruth(const Truth& truth, const Checker& check) const {
    if (truth.size() != 2 || !hasControl(trial()))
        PatientsModel::checkTruth(truth, check);
    else
        for (const double survival : truth)
            check.inside(survival, {0, 1});
}

Truth LandmarkModel::truthWith(double value, const Truth& like) const {
    constexpr double margin = 1e-6;
    if (like.size() != 2)
        return {value};
    return {std::clamp(like[1] + value, margin, 1 - margin), like[1]};
}

std::vector<WeibullPosterior> LandmarkModel::armPosteriors(const Prior& prior, const Data& data) const {
    return weibullPosteriors(prior, weibullArms(patientsOf(data), arms(), landmark(), followUp()));
}

DistributionPtr LandmarkModel::posterior(const Prior& prior, const Data& data) const {
    std::vector<WeibullPosterior> posteriors = armPosteriors(prior, data);
    // Without patients every shape has the same gamma.
    for (std::size_t arm = 0; arm < arms(); ++arm)
        if (evaluated(data)[arm] == 0)
            posteriors[arm] = posteriors[arm].condensed();
    return landmarkDistribution(std::move(posteriors));
}

std::vector<std::size_t> LandmarkModel::extrapolatedArms(const Data& data) const {
    const Size entered = evaluated(data);
    std::vector<std::size_t> found;
    for (std::size_t arm = 0; arm < arms(); ++arm)
        if (entered[arm] > 0 && isBefore(longestTime(patientsOf(data), arm), landmark()))
            found.push_back(arm);
    return found;
}

Normal LandmarkModel::estimateOf(const Data& data) const {
    if (isEmpty(data))
        throw NoResult("No patient has entered yet.");
    return landmarkMoments(armPosteriors({}, data));
}

NormalMixture LandmarkModel::effectOf(const Prior& prior) const {
    return {{1, landmarkMoments(armPosteriors(prior, {}))}};
}

double LandmarkModel::planningSurvival() const {
    if (arms() == 1)
        return endpoint().conclusions.empty() ? 0.5 : endpoint().aim().cut();
    for (const Scenario& scenario : truthsOf(trial(), endpoint()))
        if (scenario.at.size() == 2)
            return scenario.at[1];
    return partOf<WeibullPriors>(endpoint().priors.front()).weibullOf(1).survival;
}

double LandmarkModel::usualUnitSd() const {
    return std::sqrt(planningSurvival() * (1 - planningSurvival()));
}

double LandmarkModel::designError(const Size& size) const {
    if (partOf<ScorePlan>(endpoint()).unitSd)
        return ScoreModel::designError(size);
    // The arm of a historical control has no patients, and its prior carries all of its uncertainty.
    double sum = 0;
    for (const int patients : size)
        sum += patients > 0 ? 1.0 / patients : 0;
    return sum > 0 ? usualUnitSd() * std::sqrt(sum) : infinity;
}

LandmarkModel::Run& LandmarkModel::runFor(const Data& data, const Belief& belief, const Size& horizon,
                                          const Prior* judge) const {
    const Patients& patients = patientsOf(data);
    auto& runs = cache<std::deque<Run>>();
    for (Run& run : runs)
        if (run.belief == lasting(belief) && run.horizon == horizon && run.judge == lasting(judge) &&
            run.patients == patients)
            return run;
    if (1.0 * imputations() * horizon.total() > 2e9)
        throw NoResult("Imputations times patients may be at most 2,000 million: lower the number of imputations.");
    const auto rows = weibullArms(patients, arms(), landmark(), followUp());
    Completion completion{.source = weibullPosteriors(belief.prior ? *belief.prior : endpoint().priors.front(), rows),
                          .size = horizon,
                          .followUp = followUp() / landmark(),
                          .judge = judge,
                          .count = imputations(),
                          .seed = static_cast<unsigned>(trial().simulationSeed())};
    if (!belief.prior)
        completion.truth = belief.truth.empty() ? estimateOf(data).mean : measureOf(belief.truth);
    Run run{patients, lasting(belief), horizon, lasting(judge), impute(rows, completion)};
    if (runs.size() >= 12)
        runs.pop_front();
    return runs.emplace_back(std::move(run));
}

Chance LandmarkModel::predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const {
    if (isEmpty(data))
        return predictKnown(claim, {}, belief, designError(horizon));
    // Runs for different priors share their seed, and so their futures.
    const Criterion aim = criterionOf(claim);
    std::map<const Criterion*, std::vector<bool>> met;
    for (const Criterion* leaf : leavesOf(aim)) {
        Run& run = runFor(data, belief, horizon, leaf->claim.prior);
        for (const double cut : {leaf->claim.cut, leaf->claim.upTo.value_or(leaf->claim.cut)}) {
            if (run.statements.contains(cut))
                continue;
            std::vector<Tails> statements(run.finals.size());
            parallelFor(statements.size(),
                        [&](std::size_t i) { statements[i] = landmarkTails(run.finals[i], cut, WeibullGrid::Quick); });
            run.statements[cut] = std::move(statements);
        }
        for (std::size_t i = 0; i < run.finals.size(); ++i)
            met[leaf].push_back(
                leaf->metBy(probabilityOf(leaf->claim, [&](double cut) { return run.statements[cut][i]; })));
    }
    double hits = 0;
    for (int i = 0; i < imputations(); ++i)
        hits += *judged(aim, [&](const Criterion& leaf) -> bool { return met[&leaf][i]; }) ? 1 : 0;
    return chanceOfHits(hits, imputations());
}

const Prior* LandmarkModel::aimPrior() const {
    return endpoint().findPrior(endpoint().conclusions.empty() ? "" : endpoint().aim().prior);
}

Endpoint LandmarkModel::asObserved(const Data& data) const {
    Endpoint observed = endpoint();
    if (isEmpty(data))
        return observed;
    const Size end = finalSize(data);
    const auto& all = runFor(data, {&endpoint().priors.front()}, end, aimPrior()).finals;
    double information = 0;
    for (const auto& finals : all)
        information += 1 / square(landmarkMoments(finals).sd) / all.size();
    // The design adds the prior's information itself.
    const double own = information - 1 / square(effectOf(*aimPrior()).front().shape.sd);
    partOf<ScorePlan>(observed).unitSd = std::sqrt(end.total() / std::max(own, information / 10));
    return observed;
}

NormalMixture LandmarkModel::finalEstimate(const Data& data, const Belief& belief, const Size& horizon) const {
    if (isEmpty(data))
        return ScoreModel::finalEstimate(data, belief, horizon);
    std::vector<double> estimates;
    for (const auto& finals : runFor(data, belief, horizon, aimPrior()).finals)
        estimates.push_back(landmarkMoments(finals).mean);
    std::ranges::sort(estimates);
    // A kernel estimate on a hundred quantiles.
    NormalMixture kernels;
    for (std::size_t i = 0; i < 100; ++i)
        kernels.push_back({0.01, {estimates[(2 * i + 1) * estimates.size() / 200], 0}});
    const double bandwidth = std::max(0.3 * mixtureMoments(kernels).sd, 1e-6);
    for (auto& kernel : kernels)
        kernel.shape.sd = bandwidth;
    return kernels;
}

} // namespace midcourse
