#include "core/outcomes/survival/hazard_ratio_model.h"

#include "core/numerics/normal_mixture.h"
#include "core/numerics/special.h"
#include "core/outcomes/shared/scores/cases.h"
#include "core/outcomes/shared/scores/ratio_prior.h"

namespace midcourse {

Traits HazardRatioModel::traits() const {
    return {.support = support(),
            .plansEvents = !countsPatients(),
            .endpointKeys = {"allocation_ratio", "unit_sd", "unit", "follow_up", "control_median", "planning_shape",
                             "milestones", "adjust", "strata"},
            .priorKeys = {"effect"},
            .dataFields = {{"patients"}}};
}

void HazardRatioModel::checkEndpoint(const Checker& check) const {
    PatientsModel::checkEndpoint(check);
    if (const auto ratio = endpoint().allocationRatio)
        (check / "allocation_ratio").inside(*ratio, {0.001, 1000});
    const auto followUp = partOf<SurvivalPlan>(endpoint()).followUp;
    if (followUp && (check / "follow_up").that(countsPatients(), "applies only where the plan counts patients"))
        (check / "follow_up").inside(*followUp, {1e-9, 1e9});
    (check / "follow_up")
        .that(followUp || !countsPatients(), "is needed: the time from the last patient’s entry to the final analysis");
}

void HazardRatioModel::checkPrior(const Prior& prior, bool /*forHarm*/, const Checker& check) const {
    checkRatioPrior(prior, "an arm has no event", "hazard ratio", check);
}

Size HazardRatioModel::evaluated(const Data& data) const {
    return {countsPatients() ? *patientsEntered(data) : eventsOf(patientsOf(data))};
}

bool HazardRatioModel::awaitsOutcomes(const Data& data) const {
    return countsPatients() && anyObservedShortOf(patientsOf(data), *finalFollowUp());
}

std::optional<double> HazardRatioModel::finalFollowUp() const {
    return partOf<SurvivalPlan>(endpoint()).followUp;
}

double HazardRatioModel::usualUnitSd() const {
    const double ratio = endpoint().allocationRatio.value_or(1);
    return (1 + ratio) / std::sqrt(ratio);
}

HazardRatioModel::Fit& HazardRatioModel::fitOf(const Data& data) const {
    return cache<RecentFits<Fit>>().of(data, [&]() -> Fit {
        const Patients& patients = patientsOf(data);
        const std::vector<RiskSet> sets = riskSets(patients);
        const auto crude = std::make_shared<CoxLikelihood>(sets);
        const auto maximum = crude->maximum();
        if (!isAdjusted(endpoint(), data) || sets.empty())
            return {patients, crude, logRank(sets), maximum ? *maximum : crude->peakUnder(vague), maximum.has_value()};
        const RegressionPtr cox = coxRegression(casesOf(endpoint(), data).rows);
        const auto estimate = maximum ? ifDefined([&] { return cox->estimate(); }) : std::nullopt;
        return {patients, cox, cox->scoreAt(0), estimate ? *estimate : cox->peakUnder(vague), estimate.has_value(),
                cox};
    });
}

Normal HazardRatioModel::estimateOf(const Data& data) const {
    if (isEmpty(data))
        throw NoResult("There has been no event yet.");
    return fitOf(data).estimate;
}

DistributionPtr HazardRatioModel::posterior(const Prior& prior, const Data& data) const {
    if (isEmpty(data))
        return std::make_shared<NormalMixtureDistribution>(normalised(prior.effect), true);
    return std::make_shared<EffectPosterior>(fitOf(data).likelihood, prior.effect);
}

Tails HazardRatioModel::statement(const Prior& prior, const Data& data, double cut) const {
    const RegressionPtr fit = hasSimulatedCases(data) ? fitOf(data).adjusted : nullptr;
    return fit ? fit->roughTails(prior.effect, cut) : Model::statement(prior, data, cut);
}

Score HazardRatioModel::testScore(const Fit& fit, double cut) const {
    return cut == 1 ? fit.atNoEffect : fit.likelihood->scoreAt(toLine(cut));
}

double HazardRatioModel::pValue(const Claim& claim, const Data& data) const {
    const Score score = testScore(fitOf(data), claim.cut);
    if (!(score.information > 0))
        throw NoResult("The test needs an event while both arms are at risk.");
    return shortOfCertain(onSide(normalTails(score.slope / std::sqrt(score.information)), claim.side));
}

Classical HazardRatioModel::classical(const Claim& claim, const Data& data, double level) const {
    const bool adjusted = isAdjusted(endpoint(), data);
    const char* ranks = adjusted && !endpoint().strata.empty() ? "Stratified log-rank test" : "Log-rank test";
    const bool covariates = adjusted && (!endpoint().adjust.numbers.empty() || !endpoint().adjust.groups.empty());
    Classical all{{{claim.cut == 1 && !covariates ? ranks : "Cox score test", pValue(claim, data)}}};
    if (fitOf(data).bounded) {
        const Classical wald = waldReading(claim, data, level);
        const std::string reading = "A normal approximation, which is poor with few events";
        all.tests.push_back({"Cox Wald test", wald.tests.front().p, reading});
        all.intervals.push_back({"Cox, Wald", wald.intervals.front().range, reading});
    }
    return all;
}

} // namespace midcourse
