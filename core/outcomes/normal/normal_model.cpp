#include "core/outcomes/normal/normal_model.h"

#include "core/numerics/normal_mixture.h"
#include "core/numerics/roots.h"
#include "core/numerics/sampling_tails.h"
#include "core/numerics/special.h"
#include "core/trial/arms.h"

namespace midcourse {
namespace {

bool hasSpread(const Data& data) {
    for (std::size_t arm = 0; arm < data.n.size(); ++arm)
        if (data.n[arm] < 2 || !(partOf<Means>(data).sd[arm] > 0))
            return false;
    return !data.n.empty();
}

bool isFitted(const Endpoint& endpoint, const Data& data) {
    return isAdjusted(endpoint, data) || partOf<SimulatedFit>(data).fit;
}

} // namespace

bool usesEffectPrior(const Criterion& criterion) {
    const bool judged = criterion.quantity == Quantity::Posterior || (criterion.predicts() && !criterion.claim.byTest);
    return (judged && !criterion.claim.prior->effect.empty()) ||
           (criterion.predicts() &&
            (criterion.belief.prior ? !criterion.belief.prior->effect.empty() : !criterion.belief.truth.empty()));
}

Traits NormalModel::traits() const {
    Traits traits{
        .support = support(),
        .planWidth = arms(),
        .endpointKeys = {"variances", "planning_sd", "lag"},
        .priorKeys = {"effect"},
        .dataFields = {
            {"n", "Patients evaluated", arms(), commonLens<int, &Data::n>()},
            {"mean", "Mean", arms(), DataLens<double>([](auto& data) -> auto& { return partOf<Means>(data).mean; })},
            {"sd", "SD", arms(), DataLens<double>([](auto& data) -> auto& { return partOf<Means>(data).sd; })},
            {"pending", "Outcome pending", arms(), commonLens<int, &Data::pending>()},
            {"lost", "Lost", arms(), commonLens<int, &Data::lost>()}}};
    if (hasControl(trial()))
        traits.endpointKeys.emplace_back("adjust");
    return traits;
}

void NormalModel::checkEndpoint(const Checker& check) const {
    const auto& plan = partOf<NormalPlan>(endpoint());
    if (endpoint().adjusted())
        (check / "variances").that(plan.variances != Variances::Separate, "must be common in an adjusted analysis");
    else
        (check / "variances")
            .that(!hasControl(trial()) || plan.variances, "is needed for two arms: common or separate");
    const Checker planned = check / "planning_sd";
    const bool byArm = arms() > 1 && (!hasControl(trial()) || plan.variances == Variances::Separate);
    planned.that(plan.planningSd.size() <= 1 || (byArm && plan.planningSd.size() == arms()),
                 byArm ? "must be one number, or one for each arm" : "must be one number");
    for (const double sd : plan.planningSd)
        if (planned.inside(sd, {0, infinity}))
            planned.inside(sd, {1e-50, 1e50});
    const bool known = !plan.planningSd.empty() || std::ranges::any_of(trial().looks, [&](const Look& look) {
        return look.find(endpoint().name) && hasSpread(*look.find(endpoint().name));
    });
    planned.that(known || !endpoint().spender(), "is needed to spend error before there are data");
}

void NormalModel::checkData(const Data& data, const Checker& check) const {
    (check / "pending").counts(data.pending, arms(), true);
    (check / "lost").counts(data.lost, arms(), true);
    if (!(check / "n").counts(data.n, arms()))
        return;
    const int most = std::ranges::max(data.n);
    const auto given = [&](const PerArm<double>& values, const char* key, bool needed) {
        return (values.empty() && !needed) ||
               (check / key).that(values.size() == arms(), values.empty() ? "is needed" : numbersWanted(arms()));
    };
    if (given(partOf<Means>(data).mean, "mean", most > 0))
        for (const double mean : partOf<Means>(data).mean)
            (check / "mean").inside(mean, {-1e50, 1e50});
    if (!given(partOf<Means>(data).sd, "sd", most > 1))
        return;
    double spread = 0;
    bool sound = true;
    for (std::size_t arm = 0; arm < partOf<Means>(data).sd.size(); ++arm) {
        const double sd = partOf<Means>(data).sd[arm];
        sound = (check / "sd").that(sd >= 0, "must be above 0", exactText(sd)) &&
                (sd == 0 || (check / "sd").inside(sd, {1e-50, 1e50})) && sound;
        spread += data.n[arm] > 1 ? sd : 0;
    }
    (check / "sd").that(!sound || most < 2 || spread > 0, "must be above 0", "0");
}

const LinearFit& NormalModel::regressionOf(const Data& data) const {
    if (const auto& fit = partOf<SimulatedFit>(data).fit)
        return *fit;
    return cache<RecentFits<LinearFit>>().of(data, [&] { return linearRegression(casesOf(endpoint(), data).rows); });
}

// Covariates that are drawn from those seen add, on average, the imbalance that as many coefficients give by chance.
VarianceSources NormalModel::sourcesAt(const Data& data, const Size& size) const {
    VarianceSources sources = varianceSources(size, separate());
    if (!isFitted(endpoint(), data) || isEmpty(data))
        return sources;
    const LinearFit& fit = regressionOf(data);
    const double factor = square(fit.error / fit.residualSd);
    const double coefficients = data.n.total() - 2 - fit.df;
    const double seen = 1.0 * data.n.total() / size.total();
    auto& [df, own] = sources.front();
    df -= coefficients;
    own = std::min(factor, own * std::lerp(1 + coefficients / df, factor / reciprocalSize(data.n), seen));
    return sources;
}

StudentEstimate NormalModel::studentOf(const Data& data) const {
    const VarianceSources sources = varianceSources(evaluated(data), separate());
    if (!estimable(sources))
        throw NoResult(arms() == 1  ? "A standard deviation needs at least two patients."
                       : separate() ? "Separate variances need at least two patients in each arm."
                                    : "A difference needs a patient in each arm, and three in all.");
    if (isFitted(endpoint(), data)) {
        const LinearFit& fit = regressionOf(data);
        return {fit.estimate, {{1.0 * fit.df, square(fit.error)}}};
    }
    StudentEstimate estimate{partOf<Means>(data).mean[0] - partOf<Means>(data).mean[1]};
    for (const VarianceSource& source : sources)
        estimate.sources.push_back({source.df, 0});
    for (std::size_t arm = 0; arm < arms(); ++arm) {
        const std::size_t j = separate() ? arm : 0;
        estimate.sources[j].variance +=
            square(partOf<Means>(data).sd[arm]) * (data.n[arm] - 1) * sources[j].factor / sources[j].df;
    }
    if (std::ranges::count(estimate.sources, 0, &StudentEstimate::Source::variance) > 0)
        throw NoResult("An arm’s values are all the same, so its variance cannot be estimated yet.");
    return estimate;
}

Normal NormalModel::estimateOf(const Data& data) const {
    const StudentEstimate estimate = studentOf(data);
    return {estimate.value, estimate.error()};
}

Span NormalModel::position(const Data& data) const {
    if (isFitted(endpoint(), data))
        return ScoreModel::position(data);
    const double value = partOf<Means>(data).mean[0] - partOf<Means>(data).mean[1];
    return {0, value, value};
}

DistributionPtr NormalModel::posterior(const Prior& prior, const Data& data) const {
    if (isEmpty(data))
        return std::make_shared<NormalMixtureDistribution>(effectUnder({&prior}, {}), false);
    return studentPosterior(prior.effect, studentOf(data));
}

double NormalModel::pValue(const Claim& claim, const Data& data) const {
    const StudentEstimate estimate = studentOf(data);
    return shortOfCertain(
        onSide(studentTails((claim.cut - estimate.value) / estimate.error(), estimate.df()), opposite(claim.side)));
}

Classical NormalModel::classical(const Claim& claim, const Data& data, double level) const {
    const StudentEstimate estimate = studentOf(data);
    const double reach = estimate.error() * studentQuantile((1 + level) / 2, estimate.df());
    const std::string nearly = separate() ? "Nearly" : "Exactly";
    return {{{separate() ? "Welch’s t test" : "Student’s t test", pValue(claim, data),
              nearly + " the posterior probability of the null hypothesis under the reference prior"}},
            {{separate() ? "Welch" : "Student",
              {estimate.value - reach, estimate.value + reach},
              nearly + " the credible interval of the reference prior"}}};
}

NormalPrediction NormalModel::predictionFrom(const Data& data, const Belief& belief, const Size& horizon) const {
    NormalPrediction::Start start{.seed = static_cast<unsigned>(trial().simulationSeed())};
    if (isEmpty(data)) {
        start.effect = effectUnder(belief, {});
        for (const double sd : planningSd())
            start.planned.push_back(square(sd));
    } else {
        start.estimate = studentOf(data);
        start.sources = sourcesAt(data, evaluated(data));
        start.effect = belief.prior ? belief.prior->effect : effectUnder(belief, Normal{start.estimate->value});
    }
    return {std::move(start), sourcesAt(data, horizon)};
}

Chance NormalModel::predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const {
    Size end = horizon;
    for (std::size_t arm = 0; arm < arms(); ++arm)
        end[arm] = std::max(end[arm], data.n[arm]);
    return end == data.n ? Chance{concludes(claim, data) ? 1.0 : 0.0}
                         : predictionFrom(data, belief, end).chanceOf(claim);
}

NormalMixture NormalModel::finalEstimate(const Data& data, const Belief& belief, const Size& horizon) const {
    return predictionFrom(data, belief, horizon).finalEstimate();
}

PerArm<double> NormalModel::observedSd(const Data& data) const {
    const StudentEstimate estimate = studentOf(data);
    const VarianceSources sources = varianceSources(evaluated(data), separate());
    PerArm<double> sd;
    for (std::size_t j = 0; j < sources.size(); ++j)
        sd.push_back(std::sqrt(estimate.sources[j].variance / sources[j].factor));
    return sd;
}

Endpoint NormalModel::asObserved(const Data& data) const {
    Endpoint observed = endpoint();
    partOf<NormalPlan>(observed).planningSd = observedSd(data);
    observed.adjust.explained.reset();
    if (observed.adjusted())
        observed.adjust.coefficients = 0;
    return observed;
}

// The walk makes each look right by itself, and takes the looks to hang together as normal variables do. With these
// degrees of freedom at the first look, the tests find it within 0.2 points of the simulated error and 1 of the power.
bool NormalModel::needsSimulation() const {
    constexpr int enoughWithFlatPriors = 20;
    constexpr int enoughWithAnyPrior = 100;
    const Endpoint& own = endpoint();
    // Edges that move apart with the standard deviation are beyond the walk.
    if (needsRefitting() || std::ranges::any_of(own.rules, &Rule::compound) ||
        std::ranges::any_of(own.conclusions, [](const Conclusion& each) { return each.compound() || each.between(); }))
        return true;
    const auto flat = [](const Prior* prior) { return prior->effect.empty(); };
    const bool scaleFree =
        std::ranges::all_of(own.conclusions,
                            [&](const Conclusion& each) { return each.alpha || flat(own.findPrior(each.prior)); }) &&
        std::ranges::all_of(own.rules, [&](const Rule& rule) {
            return !rule.at && (rule.when == Quantity::PValue || flat(own.priorOf(rule)));
        });
    const std::vector<Size>& plan = planFollowedBy(trial(), own);
    if (plan.empty() || std::ranges::any_of(own.rules, [](const Rule& rule) { return rule.every.has_value(); }))
        return true;
    if (scaleFree && plan.size() == 1 && !separate())
        return false;
    return std::ranges::min(varianceSources(plan.front(), separate()), {}, &VarianceSource::df).df <
           (scaleFree ? enoughWithFlatPriors : enoughWithAnyPrior);
}

bool NormalModel::needsRefitting() const {
    constexpr int patientsForEach = 15;
    const std::vector<Size>& plan = planFollowedBy(trial(), endpoint());
    return endpoint().adjusted() &&
           patientsForEach * plannedCoefficients(trial(), endpoint()) > (plan.empty() ? 0 : plan.front().total());
}

// Chance imbalance in p covariates multiplies the variance by (n − 3) / (n − 3 − p).
double NormalModel::imbalanceAt(int patients) const {
    constexpr double mostSpent = 0.9;
    return 1 / (1 - std::min(plannedCoefficients(trial(), endpoint()) / std::max(patients - 3.0, 1.0), mostSpent));
}

double NormalModel::finalImbalance() const {
    const std::vector<Size>& plan = planFollowedBy(trial(), endpoint());
    return plan.empty() ? 1 : imbalanceAt(plan.back().total());
}

// The first look stands in, and not the latest, so that a threshold once used never changes.
PerArm<double> NormalModel::planningSd() const {
    PerArm<double> sd = partOf<NormalPlan>(endpoint()).planningSd;
    if (sd.size() == 1 && endpoint().adjusted())
        sd[0] *= std::sqrt(endpoint().unexplained() * finalImbalance());
    for (const Look& look : trial().looks)
        if (const Data* data = sd.empty() ? look.find(endpoint().name) : nullptr; data && hasSpread(*data))
            sd = observedSd(*data);
    if (sd.empty())
        throw MissingAssumption("planning_sd",
                                "Give the standard deviation that you expect of “" + endpoint().name + "”.");
    return sd.size() == arms() ? sd : PerArm<double>::filled(arms(), sd[0]);
}

double NormalModel::designError(const Size& size) const {
    const PerArm<double> sd = planningSd();
    double variance = 0;
    for (std::size_t arm = 0; arm < arms(); ++arm)
        variance += size[arm] > 0 ? square(sd[arm]) / size[arm] : infinity;
    return std::sqrt(variance);
}

Data NormalModel::plannedData(const Size& size, double estimate, double scale) const {
    Data data{.n = size, .parts = Means{PerArm<double>::filled(arms())}};
    partOf<Means>(data).mean[0] = estimate;
    for (const double sd : planningSd())
        partOf<Means>(data).sd.push_back(scale * sd);
    return data;
}

double NormalModel::valueAtEdge(const Criterion& own, const Claim& test, const Size& size, const Data& like) const {
    Data data = hasSpread(like)
                    ? Data{.n = size, .parts = Means{PerArm<double>::filled(arms()), partOf<Means>(like).sd}}
                    : plannedData(size, 0, 1);
    if (isAdjusted(endpoint(), like) && hasSpread(like))
        partOf<Means>(data).sd = PerArm<double>::filled(arms(), observedSd(like)[0]);
    const StudentEstimate spread = studentOf(data);
    const double reach = spread.error() * studentQuantile(test.level, spread.df());
    partOf<Means>(data).mean[0] = test.cut + (test.side == Side::Above ? -reach : reach);
    return quantity(own, data).value;
}

// A far estimate can be put down to a large variance, and a prior then wins again, so regions need not be half-lines.
// The scan is dense near the cut and reaches 60 standard errors.
Boundary NormalModel::scan(const Size& size, const Criterion& criterion, double scale) const {
    const double error = scale * designError(size);
    const auto estimateAt = [&](double u) { return criterion.claim.cut + 2 * error * std::sinh(u); };
    const bool decided = criterion.predicts() && criterion.horizon.total() <= size.total();
    if (decided && criterion.threshold > 0) {
        const Boundary concluded = scan(size, criterionOf(criterion.claim), scale);
        return criterion.comparison == Comparison::AtLeast ? concluded : complement(size, concluded);
    }
    const double sign = criterion.comparison == Comparison::AtLeast ? 1 : -1;
    const double needed = normalQuantile(criterion.threshold);
    if (std::isinf(needed))
        return sign * needed < 0 ? everything(size) : Boundary{};
    const auto margin = [&](double u) {
        const Data data = plannedData(size, estimateAt(u), scale);
        const Claim& claim = criterion.claim;
        // Two variances and a prior make a large grid, and a scan needs it many times.
        const bool coarse = criterion.quantity == Quantity::Posterior && separate() && usesEffectPrior(criterion);
        const double value =
            coarse ? onSide(studentStatement(claim.prior->effect, studentOf(data), claim.cut, {1.2, 20}), claim.side)
                   : quantity(criterion, data).value;
        return sign * (normalQuantile(shortOfCertain(value)) - needed);
    };
    const bool bends = usesEffectPrior(criterion) || criterion.predicts();
    const int steps = !usesEffectPrior(criterion) ? 6 : criterion.predicts() ? 12 : 64;
    const double reach =
        bends ? 4.1 : std::asinh(2 * studentQuantile(1 - 1e-15, varianceSources(size, separate())[0].df));
    Boundary region;
    for (const Range range : positiveRanges(margin, {-reach, reach}, steps, criterion.predicts() ? 1e-8 : 1e-12))
        region.push_back({0, estimateAt(range.low), estimateAt(range.high)});
    return region;
}

Boundary NormalModel::leafBoundary(const Size& size, const Criterion& criterion, const Boundary& /*near*/) const {
    if (!estimable(varianceSources(size, separate())))
        return {};
    // Such a design is simulated, so its boundary is only drawn: the known error is near enough.
    if (!criterion.claim.oneSided())
        return ScoreModel::leafBoundary(size, criterion, {});
    constexpr double nudge = 0.05;
    Boundary region = scan(size, criterion, 1);
    const Boundary wider =
        usesEffectPrior(criterion) && !region.empty() ? scan(size, criterion, 1 + nudge) : Boundary{};

    for (std::size_t i = 0; i < region.size(); ++i)
        for (const auto& [end, drift] :
             {std::pair(&Span::low, &Span::lowDrift), std::pair(&Span::high, &Span::highDrift)}) {
            const double edge = region[i].*end;
            const double moved = wider.size() == region.size() ? wider[i].*end - edge : infinity;
            if (std::isfinite(edge))
                region[i].*drift = std::isfinite(moved) ? moved / nudge : edge - criterion.claim.cut;
        }
    return region;
}

// An edge moves with the estimated standard deviation. The walk, whose error is known, takes the edge that is crossed
// as often: so each look alone is exact, and only the dependence between looks is that of normal variables.
double NormalModel::walkEdge(const Size& size, double edge, double drift, Normal effect) const {
    if (drift == 0)
        return edge;
    const double sd = std::hypot(effect.sd, designError(size));
    Tails tails;
    for (const auto& [weight, ratio] :
         fromLogWeights(chiSquareRule(studentOf(plannedData(size, 0, 1)).df(), fullFineness)))
        tails.add(weight, normalTails((edge + drift * (std::sqrt(ratio) - 1) - effect.mean) / sd));
    return effect.mean - sd * normalScoreAbove(tails);
}

} // namespace midcourse
