#include "core/outcomes/shared/scores/score_model.h"

#include "core/model/outcome_type.h"
#include "core/numerics/normal_mixture.h"
#include "core/numerics/roots.h"
#include "core/numerics/special.h"
#include "core/outcomes/shared/scores/cases.h"
#include "core/outcomes/shared/scores/score_cohort.h"

namespace midcourse {
namespace {

Range supportOf(const Endpoint& endpoint) {
    const Measure measure = endpoint.measure;
    if (measure == Measure::Survival || measure == Measure::SurvivalDifference ||
        (measure == Measure::Difference && typeOf(endpoint).yesNo))
        return {measure == Measure::Survival ? 0.0 : -1.0, 1};
    return {isRatio(measure) ? 0 : -infinity, infinity};
}

double signOf(Side side) {
    return side == Side::Above ? 1 : -1;
}

} // namespace

ScoreModel::ScoreModel(const Trial& trial, const Endpoint& endpoint)
    : Model(trial, endpoint), logarithmic_(isRatio(endpoint.measure)), support_(supportOf(endpoint)) {}

void ScoreModel::checkEndpoint(const Checker& check) const {
    if (const auto unit = partOf<ScorePlan>(endpoint()).unitSd;
        unit && (check / "unit_sd").inside(*unit, {0, infinity}))
        (check / "unit_sd").inside(*unit, {1e-50, 1e50});
}

void ScoreModel::checkPrior(const Prior& prior, bool /*forHarm*/, const Checker& check) const {
    if (!prior.effect.empty())
        (check / "effect").mixture(prior.effect);
}

void ScoreModel::checkTruth(const Truth& truth, const Checker& check) const {
    if (truth.size() != 1 || !std::isfinite(toLine(truth[0])))
        Model::checkTruth(truth, check);
    else
        check.inside(truth[0], {-1e50, 1e50});
}

double ScoreModel::toLine(double value) const {
    if (value <= support_.low || value >= support_.high)
        return value <= support_.low ? -infinity : infinity;
    return logarithmic_ ? std::log(value) : value;
}

double ScoreModel::fromLine(double position) const {
    return logarithmic_ ? std::exp(position) : std::clamp(position, support_.low, support_.high);
}

double ScoreModel::designError(const Size& size) const {
    const auto unit = partOf<ScorePlan>(endpoint()).unitSd;
    return (unit ? *unit : usualUnitSd()) / std::sqrt(size.total());
}

std::optional<double> ScoreModel::unitSd(const Data& data) const {
    const auto& plan = endpoint().plan;
    const Size size = plan.empty() ? Size::filled(evaluated(data).size(), 100) : plan.back();
    const auto observed = [&](const Data& some) { return estimateOf(some).sd * std::sqrt(evaluated(some).total()); };
    const auto attempt = [](const auto& compute) -> std::optional<double> {
        const std::optional<double> found = ifDefined(compute);
        return found && *found > 0 && std::isfinite(*found) ? found : std::nullopt;
    };
    auto unit = attempt([&] { return designError(size) * std::sqrt(size.total()); });
    unit = unit ? unit : attempt([&] { return observed(data); });
    for (auto look = trial().looks.rbegin(); !unit && look != trial().looks.rend(); ++look)
        if (const Data* latest = look->find(endpoint().name))
            unit = attempt([&] { return observed(*latest); });
    return unit;
}

Endpoint ScoreModel::asObserved(const Data& data) const {
    Endpoint observed = endpoint();
    partOf<ScorePlan>(observed).unitSd = estimateOf(data).sd * std::sqrt(evaluated(data).total());
    return observed;
}

NormalMixture ScoreModel::effectUnder(const Belief& belief, std::optional<Normal> estimate) const {
    if (!belief.prior && !belief.truth.empty())
        return {{1, {logarithmic_ ? std::log(measureOf(belief.truth)) : measureOf(belief.truth), 0}}};
    if (!belief.prior && estimate)
        return {{1, {estimate->mean, 0}}};
    const NormalMixture effect = belief.prior ? effectOf(*belief.prior) : NormalMixture{};
    if (estimate)
        return afterEstimate(effect, *estimate);
    if (effect.empty())
        throw NoResult(belief.prior ? "A flat prior says nothing until there are data." : "There is no estimate yet.");
    return normalised(effect);
}

double ScoreModel::criticalEstimate(const Claim& claim, double error) const {
    const double cut = toLine(claim.cut);
    const double z = signOf(claim.side) * (claim.byTest ? -1 : 1) * normalQuantile(claim.level);
    const NormalMixture prior = claim.byTest ? NormalMixture{} : effectOf(*claim.prior);
    if (prior.empty() || std::isinf(z))
        return cut + z * error;
    if (prior.size() == 1) {
        const double weight = square(error / prior.front().shape.sd);
        return cut + (cut - prior.front().shape.mean) * weight + z * error * std::sqrt(1 + weight);
    }
    const auto excess = [&](double x) {
        return normalScoreAbove(mixtureTails(afterEstimate(prior, {x, error}), cut)) - z;
    };
    return risingRoot(excess, cut + z * error, error);
}

NormalMixture ScoreModel::estimateLater(NormalMixture effect, std::optional<Normal> now, double finalError) {
    const double toCome = now ? 1 - square(finalError / now->sd) : 1;
    for (auto& [weight, normal] : effect)
        normal = {now ? std::lerp(now->mean, normal.mean, toCome) : normal.mean,
                  std::sqrt(square(toCome * normal.sd) + toCome * square(finalError))};
    return effect;
}

NormalMixture ScoreModel::finalEstimate(const Data& data, const Belief& belief, const Size& horizon) const {
    if (isEmpty(data))
        return estimateLater(effectUnder(belief, {}), {}, designError(horizon));
    const Normal now = estimateOf(data);
    return estimateLater(effectUnder(belief, now), now,
                         now.sd * std::sqrt(1.0 * evaluated(data).total() / horizon.total()));
}

Chance ScoreModel::predictKnown(const Claim& claim, std::optional<Normal> now, const Belief& belief,
                                double finalError) const {
    const NormalMixture later = estimateLater(effectUnder(belief, now), now, finalError);
    return {onSide(mixtureTails(later, criticalEstimate(claim, finalError)), claim.side)};
}

const std::vector<Size>& planFollowedBy(const Trial& trial, const Endpoint& endpoint) {
    return endpoint.plan.empty() ? trial.endpoints.front().plan : endpoint.plan;
}

double reciprocalSize(const Size& size) {
    double sum = 0;
    for (const int count : size)
        sum += count > 0 ? 1.0 / count : infinity;
    return sum;
}

// The estimate is moved to where a normal likelihood would give the claim's real probability, so that the chance ends
// at 0 or 1 just as the advice does.
double ScoreModel::chanceFrom(const Claim& claim, Normal estimate, double score, const Belief& belief, const Size& size,
                              const Size& horizon) const {
    constexpr double farthestScore = 6;
    Normal anchored = estimate;
    if (std::abs(score) < farthestScore) {
        Claim asNow = claim;
        asNow.level = claim.byTest ? normalTails(score).above : normalTails(score).below;
        anchored.mean = criticalEstimate(asNow, estimate.sd);
    }
    Size end = horizon;
    for (std::size_t arm = 0; arm < end.size(); ++arm)
        end[arm] = std::max(end[arm], size[arm]);
    const double finalError = estimate.sd * std::sqrt(reciprocalSize(end) / reciprocalSize(size));
    const NormalMixture later =
        estimateLater(effectUnder(belief, belief.prior ? anchored : estimate), anchored, finalError);
    return onSide(mixtureTails(later, criticalEstimate(claim, finalError)), claim.side);
}

Chance ScoreModel::predictFromScore(const ScoreModel& mapping, const Claim& claim, const Data& data,
                                    const Belief& belief, const Size& horizon) const {
    if (std::ranges::equal(horizon, evaluated(data), std::less_equal()))
        return {concludes(claim, data) ? 1.0 : 0.0};
    const auto estimate = ifDefined([&] { return estimateOf(data); });
    if (!estimate) {
        // Data that do not yet compare the arms leave the prior to predict. Those that cannot be analysed throw here.
        if (!isEmpty(data))
            statement(endpoint().priors.front(), data, claim.cut);
        return predictKnown(claim, {}, belief, designError(horizon));
    }
    const double score = claim.byTest ? -normalQuantile(pValue(claim, data))
                                      : signOf(claim.side) * normalScoreAbove(statement(*claim.prior, data, claim.cut));
    return {shortOfCertain(mapping.chanceFrom(claim, *estimate, score, belief, evaluated(data), horizon))};
}

NormalMixture ScoreModel::posteriorIfNormal(const Prior& prior, Normal likelihood) const {
    return afterEstimate(effectOf(prior), likelihood);
}

Normal ScoreModel::posteriorNear(const Prior& prior, const Data& data, double cut) const {
    const double sd = mixtureMoments(posteriorIfNormal(prior, estimateOf(data))).sd;
    return {toLine(cut) + sd * normalScoreAbove(statement(prior, data, cut)), sd};
}

bool ScoreModel::meetsIfNormal(const Criterion& criterion, Normal likelihood, const Size& size) const {
    const Claim& claim = criterion.claim;
    if (criterion.predicts() && std::ranges::equal(criterion.horizon, size, std::less_equal()))
        return criterion.metBy(meetsIfNormal(criterionOf(claim), likelihood, size) ? 1 : 0);
    if (criterion.predicts())
        return criterion.metBy(chanceFrom(claim, likelihood, infinity, criterion.belief, size, criterion.horizon));
    const bool byTest = criterion.quantity == Quantity::PValue;
    const Tails tails = mixtureTails(
        byTest ? NormalMixture{{1, likelihood}} : posteriorIfNormal(*claim.prior, likelihood), toLine(claim.cut));
    return criterion.metBy(onSide(tails, byTest ? opposite(claim.side) : claim.side));
}

std::vector<std::string> ScoreModel::covariateRemarks(const Data& data) const {
    return isAdjusted(endpoint(), data) ? casesOf(endpoint(), data).remarks : std::vector<std::string>();
}

double ScoreModel::predictiveEdge(const Size& size, const Criterion& criterion) const {
    const double error = designError(size);
    const double finalError = completedError(criterion.horizon);
    const double critical = criticalEstimate(criterion.claim, std::min(error, finalError));
    const double z = signOf(criterion.claim.side) * normalQuantile(criterion.threshold);
    if (criterion.threshold > 0 && (finalError >= error || std::isinf(critical)))
        return critical;
    if (std::isinf(z))
        return z;
    const auto excess = [&](double x) {
        const Normal now{x, error};
        return normalScoreAbove(
                   mixtureTails(estimateLater(effectUnder(criterion.belief, now), now, finalError), critical)) -
               z;
    };
    return risingRoot(excess, critical, error);
}

Boundary ScoreModel::predictingCompound(const Size& size, const Criterion& criterion) const {
    const double error = designError(size);
    const double finalError = std::min(error, completedError(criterion.horizon));
    const Boundary concluding =
        concludingOnLine(criterion.claim, [&](const Claim& side) { return criticalEstimate(side, finalError); });
    const auto margin = [&](double x) {
        const Normal now{x, error};
        const NormalMixture later = estimateLater(effectUnder(criterion.belief, now), now, finalError);
        double chance = 0;
        for (const Span& span : concluding)
            chance += finalError < error ? mixtureTails(later, span.low).above - mixtureTails(later, span.high).above
                                         : static_cast<double>(Range{span.low, span.high}.contains(x));
        return criterion.comparison == Comparison::AtLeast ? chance - criterion.threshold
                                                           : criterion.threshold - chance;
    };
    // Under a fixed truth, the estimate so far counts only by its share of the information.
    const double reach = 10 * error * square(error / finalError);
    constexpr int steps = 400;
    Range scanned{infinity, -infinity};
    for (const Behind& each : statementsOf(criterion.claim))
        scanned = {std::min(scanned.low, toLine(each.statement->cut) - reach),
                   std::max(scanned.high, toLine(each.statement->upTo.value_or(each.statement->cut)) + reach)};
    Boundary region;
    for (const Range range : positiveRanges(margin, scanned, steps, fullRootTolerance))
        region.push_back({0, fromLine(range.low), fromLine(range.high)});
    return region;
}

// With a known error, every quantity of a one-sided claim is monotone in the estimate, whatever the prior.
Boundary ScoreModel::leafBoundary(const Size& size, const Criterion& criterion, const Boundary& /*near*/) const {
    const double error = designError(size);
    if (!std::isfinite(error))
        return {};
    if (!criterion.claim.oneSided())
        return predictingCompound(size, criterion);
    Claim claim = criterion.claim;
    claim.byTest = criterion.quantity == Quantity::PValue;
    claim.level = criterion.threshold;
    const double edge =
        fromLine(criterion.predicts() ? predictiveEdge(size, criterion) : criticalEstimate(claim, error));
    const Span span = criterion.upward() ? Span{0, edge, support_.high} : Span{0, support_.low, edge};
    return span.low < span.high ? Boundary{span} : Boundary{};
}

double ScoreModel::valueAtEdge(const Criterion& own, const Claim& test, const Size& size, const Data& like) const {
    const Claim& claim = own.claim;
    const bool byTest = own.quantity == Quantity::PValue;
    const auto seen = ifDefined([&] { return estimateOf(like); });
    const double error = seen ? seen->sd * std::sqrt(1.0 * evaluated(like).total() / size.total()) : designError(size);
    const auto scoreAt = [&](double estimate) {
        const NormalMixture after = afterEstimate(byTest ? NormalMixture{} : effectOf(*claim.prior), {estimate, error});
        return signOf(claim.side) * normalScoreAbove(mixtureTails(after, toLine(claim.cut)));
    };
    double score = scoreAt(criticalEstimate(test, error));
    // A likelihood that is not quite normal would let the two disagree near the edge, so the data's own values anchor
    // it.
    constexpr double nearEnough = 6;
    const auto tested =
        seen && evaluated(like) == size ? ifDefined([&] { return -normalQuantile(pValue(test, like)); }) : std::nullopt;
    if (tested && std::abs(*tested) < nearEnough) {
        const double real = byTest ? -normalQuantile(pValue(claim, like))
                                   : signOf(claim.side) * normalScoreAbove(statement(*claim.prior, like, claim.cut));
        score += real - scoreAt(toLine(test.cut) + signOf(test.side) * *tested * error);
    }
    return byTest ? normalTails(score).above : normalTails(score).below;
}

double ScoreModel::walkEdge(const Size& /*size*/, double edge, double /*drift*/, Normal /*effect*/) const {
    return toLine(edge);
}

std::unique_ptr<Cohort> ScoreModel::cohort(std::vector<Belief> beliefs) const {
    return std::make_unique<ScoreCohort>(*this, beliefs);
}

Span ScoreModel::position(const Data& data) const {
    const double value = fromLine(estimateOf(data).mean);
    return {0, value, value};
}

double ScoreModel::spread(const Size& size, const Truth& truth) const {
    const auto unit = unitSd(noData());
    if (!unit)
        return Model::spread(size, truth);
    const double stretch = std::isfinite(support_.high) && !truth.empty()
                               ? 1 / (measureOf(truth) - support_.low) + 1 / (support_.high - measureOf(truth))
                               : 1;
    return stretch * *unit / std::sqrt(std::max(size.total(), 1));
}

PriorCheck ScoreModel::priorCheck(const Prior& prior, const Data& data) const {
    if (prior.effect.empty())
        return {};
    const NormalMixture parts = normalised(effectOf(prior));
    PriorCheck check;
    if (const auto unit = unitSd(data))
        check.worth = square(*unit) * (parts.size() == 1 ? 1 / square(parts[0].shape.sd) : mixtureInformation(parts));
    if (isEmpty(data))
        return check;
    const Normal estimate = estimateOf(data);
    const NormalMixture after = afterEstimate(parts, estimate);
    check.weight = 0;
    for (std::size_t i = 0; i < parts.size(); ++i)
        *check.weight += after[i].weight * square(after[i].shape.sd / parts[i].shape.sd);
    // Box's check: the prior's probability of an estimate no more likely than this one.
    const NormalMixture expected = estimateLater(parts, {}, estimate.sd);
    const double height = mixtureDensity(expected, estimate.mean) * (1 + 1e-9);
    check.surprise = 0;
    for (const auto& [weight, normal] : expected) {
        const double reach = std::abs(estimate.mean - normal.mean) / normal.sd + 4;
        const auto rarer = [&, own = normal](double z) {
            return height - mixtureDensity(expected, own.mean + z * own.sd);
        };
        for (const Range range : positiveRanges(rarer, {-reach, reach}, 400, 1e-10))
            *check.surprise += weight * normalMass(range);
    }
    check.surprise = shortOfCertain(*check.surprise);
    return check;
}

Classical ScoreModel::waldReading(const Claim& claim, const Data& data, double level) const {
    const auto [estimate, error] = estimateOf(data);
    const double reach = error * normalQuantile((1 + level) / 2);
    const Tails tails = shortOfCertain(normalTails((toLine(claim.cut) - estimate) / error));
    return {
        {{"z test", onSide(tails, opposite(claim.side)),
          "Equals the posterior probability of the null hypothesis under a flat prior"}},
        {{"Wald", {fromLine(estimate - reach), fromLine(estimate + reach)}, "The credible interval of a flat prior"}}};
}

} // namespace midcourse
