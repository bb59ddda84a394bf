#include "core/outcomes/survival/hazard_ratio_model.h"

#include "core/numerics/line_search.h"
#include "core/numerics/normal_mixture.h"

namespace midcourse {

Traits HazardRatioModel::traits() const {
    return {.support = support(),
            .plansEvents = true,
            .endpointKeys = {"allocation_ratio", "unit_sd", "control_median", "planning_shape"},
            .priorKeys = {"effect"},
            .dataFields = {{"patients"}}};
}

void HazardRatioModel::checkEndpoint(const Checker& check) const {
    PatientsModel::checkEndpoint(check);
    if (const auto ratio = endpoint().allocationRatio)
        (check / "allocation_ratio").inside(*ratio, {0.001, 1000});
    if (const auto median = partOf<SurvivalPlan>(endpoint()).controlMedian)
        (check / "control_median").inside(*median, {1e-9, 1e9});
}

void HazardRatioModel::checkPrior(const Prior& prior, bool /*forHarm*/, const Checker& check) const {
    const Checker effect = check / "effect";
    if (!effect.that(!prior.effect.empty(), "is needed, since a flat prior fails while an arm has no event: the vague "
                                            "one is {\"normal\": [0, 2]}") ||
        !effect.mixture(prior.effect))
        return;
    for (const auto& [weight, normal] : prior.effect)
        (effect / "normal")
            .that(
                std::abs(normal.mean) <= 20 && Range{1e-6, 1e4}.contains(normal.sd),
                "on the log hazard ratio, the mean must be within ±20 and the standard deviation from 1e-6 to 10,000");
}

Size HazardRatioModel::evaluated(const Data& data) const {
    return {static_cast<int>(std::ranges::count(patientsOf(data).event, 1))};
}

double HazardRatioModel::usualUnitSd() const {
    const double ratio = endpoint().allocationRatio.value_or(1);
    return (1 + ratio) / std::sqrt(ratio);
}

HazardRatioModel::Fit& HazardRatioModel::fitOf(const Data& data) const {
    auto& fit = cache<std::optional<Fit>>();
    if (const Patients& patients = patientsOf(data); !fit || fit->patients != patients) {
        const std::vector<RiskSet> sets = riskSets(patients);
        const auto likelihood = std::make_shared<CoxLikelihood>(sets);
        const auto maximum = likelihood->maximum();
        fit = {patients, likelihood, logRank(sets), maximum ? *maximum : likelihood->peakUnder(vague)};
    }
    return *fit;
}

Normal HazardRatioModel::estimateOf(const Data& data) const {
    if (isEmpty(data))
        throw NoResult("There has been no event yet.");
    return fitOf(data).estimate;
}

DistributionPtr HazardRatioModel::posterior(const Prior& prior, const Data& data) const {
    if (isEmpty(data))
        return std::make_shared<NormalMixtureDistribution>(normalised(prior.effect), true);
    return std::make_shared<CoxPosterior>(fitOf(data).likelihood, prior.effect);
}

Score HazardRatioModel::testScore(const Fit& fit, double cut) const {
    return cut == 1 ? fit.logRank : fit.likelihood->scoreAt(toLine(cut));
}

double HazardRatioModel::pValue(const Claim& claim, const Data& data) const {
    const Score score = testScore(fitOf(data), claim.cut);
    if (!(score.information > 0))
        throw NoResult("The test needs an event while both arms are at risk.");
    return shortOfCertain(onSide(normalTails(score.slope / std::sqrt(score.information)), claim.side));
}

Classical HazardRatioModel::classical(const Claim& claim, const Data& data, double level) const {
    Classical all{{{claim.cut == 1 ? "Log-rank test" : "Cox score test", pValue(claim, data)}}};
    if (fitOf(data).likelihood->maximum()) {
        const Classical wald = waldReading(claim, data, level);
        const std::string reading = "A normal approximation, which is poor with few events";
        all.tests.push_back({"Cox Wald test", wald.tests.front().p, reading});
        all.intervals.push_back({"Cox, Wald", wald.intervals.front().range, reading});
    }
    return all;
}

double HazardRatioModel::neededEstimate(Fit& fit, const Claim& claim, int events, double error) const {
    const double z = (claim.side == Side::Above ? 1 : -1) * (claim.byTest ? -1 : 1) * normalQuantile(claim.level);
    const double variance = square(error);
    const double cut = toLine(claim.cut);
    if (claim.byTest || std::isinf(z)) {
        const Score score = testScore(fit, claim.cut);
        return cut + (z * std::sqrt(score.information + 1 / variance) - score.slope) * variance;
    }
    for (const auto& known : fit.needed)
        if (known.claim == lasting(claim) && known.events == events)
            return known.estimate;
    // A normal prior times the normal likelihood of the events to come is again a normal prior.
    const auto excess = [&](double estimate) {
        const NormalMixture prior = afterEstimate(claim.prior->effect, {estimate, error});
        return normalScoreAbove(CoxPosterior(fit.likelihood, prior).tails(claim.cut)) - z;
    };
    const double finalError = 1 / std::sqrt(1 / square(fit.estimate.sd) + 1 / variance);
    const double leverage = variance / square(finalError);
    const double guess = fit.estimate.mean + (criticalEstimate(claim, finalError) - fit.estimate.mean) * leverage;
    const double estimate = risingRoot(excess, guess, finalError * leverage / 8);
    fit.needed.push_back({lasting(claim), events, estimate});
    return estimate;
}

Chance HazardRatioModel::predict(const Claim& claim, const Data& data, const Belief& belief,
                                 const Size& horizon) const {
    if (isEmpty(data))
        return predictKnown(claim, {}, belief, designError(horizon));
    Fit& fit = fitOf(data);
    const int events = horizon[0] - evaluated(data)[0];
    // An event to come carries the information of the average one so far; the plan's counts for five events.
    constexpr double planned = 5;
    const double perEvent = (fit.likelihood->scoreAt(fit.likelihood->peakUnder({0, 1}).mean).information +
                             planned / square(designError({1}))) /
                            (fit.likelihood->informativeEvents() + planned);
    const double error = 1 / std::sqrt(events * perEvent);
    const double needed = neededEstimate(fit, claim, events, error);
    const auto chanceAt = [&](double effect) { return onSide(normalTails((needed - effect) / error), claim.side); };
    return {shortOfCertain(belief.prior
                               ? CoxPosterior(fit.likelihood, belief.prior->effect).expectation(chanceAt, error)
                               : chanceAt(effectUnder(belief, fit.estimate).front().shape.mean))};
}

} // namespace midcourse
