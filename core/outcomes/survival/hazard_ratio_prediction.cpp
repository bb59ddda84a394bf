#include "core/numerics/job.h"
#include "core/numerics/normal_mixture.h"
#include "core/numerics/roots.h"
#include "core/numerics/special.h"
#include "core/outcomes/survival/hazard_ratio_model.h"
#include <numbers>

namespace midcourse {
namespace {

/// Information below this is taken as this, so that a change in the score can stand for an estimate.
constexpr double leastInformation = 0.01;

/// Where the data give the only evidence of the pace: the recent one, or else the mean since the first entry.
Accrual paceOf(const RiskSummary& risk) {
    const double longest = risk.bands.back().end;
    if (!risk.recentPace && longest == 0)
        throw NoResult("To foresee the events, enter the pace of enrolment on the Plan page.");
    return {{{0, risk.recentPace.value_or((risk.entered[0] + risk.entered[1]) / longest)}}};
}

/// Without a limit in the plan, enrolment goes on unless it has visibly stopped with enough patients for the events.
double entrantsFor(const RiskSummary& risk, const Timing& timing, int events) {
    if (timing.patients)
        return std::max(*timing.patients - risk.entered[0] - risk.entered[1], 0.0);
    const bool enough = events * (risk.events + risk.lost) <= risk.observed * risk.events;
    return timing.accrual.empty() && !risk.recentPace && enough ? 0 : infinity;
}

/// Factors on the hazard with their weights: Gauss and Hermite's three points on its log, whose variance is one over
/// the events. It matters only where the time is fixed and the events are few.
Mixture<double> hazardFactors(const RiskSummary& risk, const Prospects& prospects) {
    constexpr double manyEvents = 100;
    if (prospects.events || risk.events == 0 || risk.events >= manyEvents)
        return {{1, 1}};
    const double centre = -0.5 / risk.events;
    const double step = std::sqrt(3 / risk.events);
    return {{1.0 / 6, std::exp(centre - step)}, {2.0 / 3, std::exp(centre)}, {1.0 / 6, std::exp(centre + step)}};
}

} // namespace

const RiskSummary& HazardRatioModel::riskOf(Fit& fit) {
    return fit.risk ? *fit.risk : fit.risk.emplace(summariseRisk(fit.patients));
}

Prospects HazardRatioModel::prospects(const RiskSummary& risk, const Size& horizon, bool nobodyEnters) const {
    const Timing timing = trial().timing.value_or(Timing{});
    const double entered = risk.entered[0] + risk.entered[1];
    // Without a planned ratio the arms fill as they have so far, which ten patients in each keep from extremes.
    const double ratio = endpoint().allocationRatio.value_or((risk.entered[0] + 10) / (risk.entered[1] + 10));
    Prospects ahead{.accrual = timing.accrual, .firstShare = ratio / (1 + ratio), .dropout = timing.dropout};
    if (ahead.dropout == 0 && risk.exposure > 0)
        ahead.dropout = risk.lost / risk.exposure;
    if (const auto median = partOf<EventTimePlan>(endpoint()).controlMedian)
        ahead.controlHazard = std::numbers::ln2 / *median;
    else if (risk.events == 0)
        throw NoResult("To foresee the events before there are any, enter the control’s median on the Plan page.");
    if (!countsPatients())
        ahead.events = horizon[0] - static_cast<int>(risk.events);
    if (!nobodyEnters)
        ahead.entrants = ahead.events ? entrantsFor(risk, timing, *ahead.events) : std::max(horizon[0] - entered, 0.0);
    if (ahead.entrants > 0 && ahead.accrual.empty())
        ahead.accrual = paceOf(risk);
    if (countsPatients()) {
        const double lastEntry = ahead.entrants > 0 ? ahead.accrual.timeOf(horizon[0]) - ahead.accrual.timeOf(entered)
                                                    : -risk.sinceLastEntry;
        ahead.time = std::max(lastEntry + *finalFollowUp(), 0.0);
    }
    return ahead;
}

int HazardRatioModel::eventsOnceClosed(const Data& data, std::size_t arm, int total) const {
    Patients againstRest = patientsOf(data);
    for (int& own : againstRest.arm)
        own = own - 1 == static_cast<int>(arm) ? 1 : 2;
    const RiskSummary risk = summariseRisk(againstRest, Banding::None);
    const TimeBand& all = risk.bands.front();
    if (countsPatients() || risk.events == 0 || risk.events >= total || std::ranges::min(all.exposure) == 0)
        return 0;
    Prospects ahead = prospects(risk, {total});
    ahead.firstShare = 0;
    // Half an event keeps the hazard of an arm with none above 0.
    const double ratio = (all.events[0] + 0.5) / all.exposure[0] / ((all.events[1] + 0.5) / all.exposure[1]);
    return static_cast<int>(std::lround(projectFirstArm(risk, ahead, std::log(ratio))));
}

double HazardRatioModel::finalError(const Data& data, const Size& horizon) const {
    Fit& fit = fitOf(data);
    const double effect = fit.likelihood->peakUnder(vague).mean;
    const ScoreOutlook outlook =
        projectScore(riskOf(fit), prospects(riskOf(fit), horizon, cameAfterEnrolment(data)), effect, effect);
    return 1 / std::sqrt((isEmpty(data) ? 0 : 1 / square(fit.estimate.sd)) +
                         std::max(outlook.gain.information, leastInformation));
}

NormalMixture HazardRatioModel::finalEstimate(const Data& data, const Belief& belief, const Size& horizon) const {
    if (isEmpty(data) && !countsPatients())
        return ScoreModel::finalEstimate(data, belief, horizon);
    const auto now = isEmpty(data) ? std::nullopt : std::optional(estimateOf(data));
    return estimateLater(effectUnder(belief, now), now, finalError(data, horizon));
}

Endpoint HazardRatioModel::asObserved(const Data& data) const {
    if (!countsPatients())
        return ScoreModel::asObserved(data);
    Endpoint observed = endpoint();
    const Size end = finalSize(data);
    partOf<ScorePlan>(observed).unitSd = finalError(data, end) * std::sqrt(end.total());
    return observed;
}

double HazardRatioModel::designError(const Size& size) const {
    if (!countsPatients() || partOf<ScorePlan>(endpoint()).unitSd)
        return ScoreModel::designError(size);
    if (endpoint().plan.empty() || size.total() >= endpoint().plan.back().total())
        return completedError(size);
    const RiskSummary nobody = summariseRisk({});
    Prospects untilLastEntry = prospects(nobody, size);
    untilLastEntry.time -= *finalFollowUp();
    return 1 / std::sqrt(projectScore(nobody, untilLastEntry, 0, 0).gain.information);
}

double HazardRatioModel::completedError(const Size& size) const {
    if (!countsPatients() || partOf<ScorePlan>(endpoint()).unitSd)
        return ScoreModel::designError(size);
    const RiskSummary nobody = summariseRisk({});
    return 1 / std::sqrt(projectScore(nobody, prospects(nobody, size), 0, 0).gain.information);
}

double HazardRatioModel::neededChange(const Target& target, double information) const {
    const double all = target.now.information + std::max(information, leastInformation);
    const double score = target.claim.byTest ? target.z * std::sqrt(all)
                                             : (criticalEstimate(target.claim, 1 / std::sqrt(all)) - target.at) * all;
    return score - target.now.slope + target.correction;
}

HazardRatioModel::Target& HazardRatioModel::targetOf(Fit& fit, const Claim& claim, const Size& horizon,
                                                     const Prospects& ahead) const {
    for (Target& known : fit.targets)
        if (known.claim == lasting(claim) && known.horizon == horizon[0] && known.prospects.entrants == ahead.entrants)
            return known;
    Target target{lasting(claim), horizon[0], ahead, toLine(claim.cut)};
    if (claim.byTest) {
        target.z = (claim.side == Side::Above ? -1 : 1) * normalQuantile(claim.level);
        target.now = testScore(fit, claim.cut);
        return fit.targets.emplace_back(std::move(target));
    }
    // Midway from the cut to the estimate that just concludes, the score alone nearly decides the posterior's tail.
    constexpr double farthestEstimate = 3;
    const auto gainAt = [&](double effect, double at) {
        return std::max(projectScore(riskOf(fit), target.prospects, effect, at).gain.information, leastInformation);
    };
    const double cut = target.at;
    const double error = 1 / std::sqrt(fit.likelihood->scoreAt(cut).information + gainAt(cut, cut));
    const double critical = cut + std::clamp(criticalEstimate(claim, error) - cut, -farthestEstimate, farthestEstimate);
    target.at = (cut + critical) / 2;
    target.now = fit.likelihood->scoreAt(target.at);
    // What is to come is a normal likelihood, which with a normal prior is again a normal prior.
    const double gain = gainAt(critical, target.at);
    const double z = (claim.side == Side::Above ? 1 : -1) * normalQuantile(claim.level);
    const auto excess = [&](double change) {
        const NormalMixture prior =
            afterEstimate(claim.prior->effect, {target.at + change / gain, 1 / std::sqrt(gain)});
        return normalScoreAbove(EffectPosterior(fit.likelihood, prior).tails(claim.cut)) - z;
    };
    constexpr double changeTolerance = 1e-4;
    if (const double guess = neededChange(target, gain); std::isfinite(guess))
        target.correction = risingRoot(excess, guess, 0.1 / error, changeTolerance) - guess;
    // With unequal risk sets that likelihood is skewed. Its cubic term moves the tail as this much slope would, by the
    // third moments of a normal on each side of the cut.
    const double cubic = (gainAt(critical, target.at - error) - gainAt(critical, target.at + error)) / (2 * error);
    if (std::isfinite(z))
        target.correction -= cubic * square(error) * (2 + square(z) / 4) / 6;
    return fit.targets.emplace_back(std::move(target));
}

Tails HazardRatioModel::tailsUnder(Fit& fit, const Target& target, double effect) const {
    checkpoint();
    Prospects ahead = target.prospects;
    Tails sum;
    for (const auto& [weight, factor] : hazardFactors(riskOf(fit), ahead)) {
        ahead.hazardFactor = factor;
        const ScoreOutlook outlook =
            projectScore(riskOf(fit), ahead, effect, target.at, std::isfinite(target.z) ? target.z : 0);
        sum.add(weight, outlook.tails(neededChange(target, outlook.gain.information)));
    }
    return shortOfCertain(sum);
}

Chance HazardRatioModel::predict(const Claim& claim, const Data& data, const Belief& belief,
                                 const Size& horizon) const {
    if (isEmpty(data) && !countsPatients())
        return predictKnown(claim, {}, belief, designError(horizon));
    Fit& fit = fitOf(data);
    Target& target =
        targetOf(fit, claim, horizon, prospects(riskOf(fit), horizon, belief.nobodyEnters || cameAfterEnrolment(data)));
    if (target.prospects.entrants == 0 && riskOf(fit).observed == 0)
        return {concludes(claim, data) ? 1.0 : 0.0};
    if (!belief.prior) {
        const auto estimate = isEmpty(data) ? std::nullopt : std::optional(fit.estimate);
        return {onSide(tailsUnder(fit, target, effectUnder(belief, estimate).front().shape.mean), claim.side)};
    }
    // The chance's probit is nearly linear in the true log ratio, so a few projections serve the whole posterior.
    constexpr double widestStep = 0.2;
    constexpr double greatestRatio = 8; // on the log
    constexpr double mostSteepness = 100;
    const double step = std::min(fit.estimate.sd, widestStep);
    const auto probitAt = [&](int node) {
        const auto known = target.probits.find(node);
        return known != target.probits.end()
                   ? known->second
                   : target.probits[node] = normalScoreAbove(tailsUnder(fit, target, fit.estimate.mean + node * step));
    };
    const auto chanceAt = [&](double effect) {
        const double place = (std::clamp(effect, -greatestRatio, greatestRatio) - fit.estimate.mean) / step;
        const int node = static_cast<int>(std::floor(place));
        return onSide(normalTails(-std::lerp(probitAt(node), probitAt(node + 1), place - node)), claim.side);
    };
    const int middle = static_cast<int>(std::lround((target.at - fit.estimate.mean) / step));
    const double steepness = std::abs(probitAt(middle + 1) - probitAt(middle)) / step;
    return {shortOfCertain(EffectPosterior(fit.likelihood, belief.prior->effect)
                               .expectation(chanceAt, 1 / std::min(steepness, mostSteepness)))};
}

} // namespace midcourse
