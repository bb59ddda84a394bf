#include "core/outcomes/binary/logistic/logistic_model.h"

#include "core/numerics/normal_mixture.h"
#include "core/numerics/special.h"
#include "core/outcomes/binary/binary_data.h"
#include "core/outcomes/binary/linked_contrast.h"
#include "core/outcomes/shared/scores/ratio_prior.h"
#include "core/trial/scenarios.h"

namespace midcourse {
namespace {

double withinRisks(double rate) {
    constexpr double rarest = 1e-6;
    return std::clamp(rate, rarest, 1 - rarest);
}

RegressionRows rowsOfTotals(const Data& data) {
    return {.arm = {0, 0, 1, 1},
            .outcome = {1, 0, 1, 0},
            .weight = {1.0 * data.events[0], 1.0 * (data.n[0] - data.events[0]), 1.0 * data.events[1],
                       1.0 * (data.n[1] - data.events[1])}};
}

} // namespace

Traits LogisticModel::traits() const {
    return {.support = support(),
            .planWidth = 2,
            .truthWidth = 2,
            .endpointKeys = {"lag", "adjust"},
            .priorKeys = {"effect"},
            .dataFields = binaryFields(endpoint(), arms())};
}

void LogisticModel::checkPrior(const Prior& prior, bool /*forHarm*/, const Checker& check) const {
    checkRatioPrior(prior, "an arm has no event", "odds ratio", check);
}

void LogisticModel::checkData(const Data& data, const Checker& check) const {
    checkBinaryLook(data, arms(), check);
}

void LogisticModel::checkTruth(const Truth& truth, const Checker& check) const {
    checkTwoRates(truth, check);
}

LogisticModel::Fit& LogisticModel::fitOf(const Data& data) const {
    return cache<RecentFits<Fit>>().of(data, [&] {
        constexpr std::array wanted{Standardised::Difference, Standardised::Ratio, Standardised::None};
        return Fit{
            logisticRegression(isAdjusted(endpoint(), data) ? casesOf(endpoint(), data).rows : rowsOfTotals(data),
                               wanted[static_cast<std::size_t>(contrast_)])};
    });
}

const LogisticModel::Fit& LogisticModel::estimated(const Data& data) const {
    if (data.n[0] == 0 || data.n[1] == 0)
        throw NoResult("An arm has no estimate yet.");
    Fit& fit = fitOf(data);
    if (fit.estimate)
        return fit;
    const Normal coefficient = fit.regression->estimate();
    const std::vector<double> logOdds = fit.regression->fittedLogOdds();
    const double share = 1 / static_cast<double>(logOdds.size());
    std::array<double, 2> risks{};
    double within = 0;
    for (const double own : logOdds) {
        risks = {risks[0] + share * expit(own + coefficient.mean / 2),
                 risks[1] + share * expit(own - coefficient.mean / 2)};
        fit.risk += share * expit(own);
        within += share * expit(own) * expit(-own);
    }
    risks = {withinRisks(risks[0]), withinRisks(risks[1])};
    const double left = within / (fit.risk * (1 - fit.risk));
    fit.explained = 1 - left;
    // The arms are worth as many patients as would give the mean risks' log odds ratio its real error.
    const double worth = square(contrastEstimate(Contrast::OddsRatio, risks, {1.0 * data.n[0], 1.0 * data.n[1]}).sd /
                                (left * coefficient.sd));
    fit.estimate = contrast_ == Contrast::OddsRatio
                       ? coefficient
                       : contrastEstimate(contrast_, risks, {worth * data.n[0], worth * data.n[1]});
    return fit;
}

Normal LogisticModel::estimateOf(const Data& data) const {
    return *estimated(data).estimate;
}

Endpoint LogisticModel::asObserved(const Data& data) const {
    Endpoint observed = ScoreModel::asObserved(data);
    const Fit& fit = estimated(data);
    partOf<MiddleRisk>(observed).risk = fit.risk;
    observed.adjust.explained = fit.explained;
    return observed;
}

DistributionPtr LogisticModel::posterior(const Prior& prior, const Data& data) const {
    if (isEmpty(data) && contrast_ == Contrast::OddsRatio)
        return std::make_shared<NormalMixtureDistribution>(normalised(prior.effect), true);
    if (isEmpty(data)) {
        // The vague intercept would put nearly all of the prior at risks of 0 and 1, so it is shown at the planned one.
        constexpr double worth = 1000;
        NormalMixture effect = prior.effect;
        for (auto& [weight, part] : effect)
            part = {part.mean * endpoint().unexplained(), part.sd * endpoint().unexplained()};
        const double risk = ifDefined([&] { return middleRisk(); }).value_or(0.5);
        return std::make_shared<LinkedContrast>(contrast_,
                                                LinkedRates(effect, {{1, {worth * risk, worth * (1 - risk)}}}, {}, {}));
    }
    Fit& fit = fitOf(data);
    for (const auto& [effect, known] : fit.posteriors)
        if (effect == prior.effect)
            return known;
    return fit.posteriors.emplace_back(prior.effect, fit.regression->standardised(prior.effect)).second;
}

std::optional<double> LogisticModel::oddsRatioAt(double cut) const {
    if (contrast_ == Contrast::OddsRatio)
        return cut;
    return cut == noEffect() ? std::optional(1.0) : std::nullopt;
}

Tails LogisticModel::statement(const Prior& prior, const Data& data, double cut) const {
    const auto ratio = isEmpty(data) ? std::nullopt : oddsRatioAt(cut);
    if (hasSimulatedCases(data) && !isEmpty(data) && std::isfinite(toLine(cut))) {
        const LogisticRegression& fit = *fitOf(data).regression;
        return ratio ? fit.roughTails(prior.effect, *ratio) : fit.roughStandardised(prior.effect, cut);
    }
    return ratio ? EffectPosterior(fitOf(data).regression, prior.effect).tails(*ratio)
                 : Model::statement(prior, data, cut);
}

std::optional<double> LogisticModel::pointBayesFactor(const Prior& prior, const Data& data, double value,
                                                      const Distribution& before, const Distribution& /*after*/) const {
    const auto ratio = oddsRatioAt(value);
    if (!ratio || isEmpty(data))
        return ratio ? Model::pointBayesFactor(prior, data, value, before, before) : std::nullopt;
    return Model::pointBayesFactor(prior, data, *ratio, NormalMixtureDistribution(normalised(prior.effect), true),
                                   EffectPosterior(fitOf(data).regression, prior.effect));
}

double LogisticModel::pValue(const Claim& claim, const Data& data) const {
    const Normal estimate = estimateOf(data);
    Score score{(estimate.mean - toLine(claim.cut)) / estimate.sd, 1};
    if (const auto ratio = oddsRatioAt(claim.cut))
        score = fitOf(data).regression->scoreAt(std::log(*ratio));
    if (!(score.information > 0))
        throw NoResult("The data do not yet compare the arms.");
    return shortOfCertain(onSide(normalTails(score.slope / std::sqrt(score.information)), claim.side));
}

Classical LogisticModel::classical(const Claim& claim, const Data& data, double level) const {
    const std::string reading = "A normal approximation, which is poor with few events";
    Classical all{.tests = {},
                  .intervals = {{"Logistic, Wald", waldReading(claim, data, level).intervals.front().range, reading}}};
    all.tests.push_back(
        {oddsRatioAt(claim.cut) ? "Logistic score test" : "Wald test", pValue(claim, data), "A normal approximation"});
    return all;
}

Chance LogisticModel::predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const {
    const Endpoint observed = ifDefined([&] { return asObserved(data); }).value_or(endpoint());
    return predictFromScore(LogisticModel(trial(), observed), claim, data, belief, horizon);
}

NormalMixture LogisticModel::finalEstimate(const Data& data, const Belief& belief, const Size& horizon) const {
    if (isEmpty(data))
        return ScoreModel::finalEstimate(data, belief, horizon);
    const Endpoint observed = asObserved(data);
    const Normal now = estimateOf(data);
    return estimateLater(LogisticModel(trial(), observed).effectUnder(belief, now), now,
                         now.sd * std::sqrt(reciprocalSize(horizon) / reciprocalSize(data.n)));
}

PriorCheck LogisticModel::priorCheck(const Prior& prior, const Data& data) const {
    Endpoint onOdds = endpoint();
    onOdds.measure = Measure::OddsRatio;
    return contrast_ == Contrast::OddsRatio ? ScoreModel::priorCheck(prior, data)
                                            : LogisticModel(trial(), onOdds).priorCheck(prior, data);
}

// The first look stands in, and not the latest, so that a threshold once used never changes.
double LogisticModel::middleRisk() const {
    if (const auto risk = partOf<MiddleRisk>(endpoint()).risk)
        return withinRisks(*risk);
    if (const std::vector<Scenario> scenarios = truthsOf(trial(), endpoint());
        !scenarios.empty() && scenarios.front().at.size() > 1)
        return withinRisks(*(scenarios.front().at.end() - 1));
    if (const Rule* spender = endpoint().spender(); spender && !spender->spending->null.empty())
        return withinRisks(*(spender->spending->null.end() - 1));
    for (const Look& look : trial().looks)
        if (const Data* data = look.find(endpoint().name); data && !isEmpty(*data))
            return (data->events.total() + 0.5) / (data->n.total() + 1);
    throw MissingAssumption("scenarios",
                            "Give a scenario with the rates that you expect of “" + endpoint().name + "”.");
}

NormalMixture LogisticModel::effectOf(const Prior& prior) const {
    NormalMixture effect = prior.effect;
    if (contrast_ == Contrast::OddsRatio)
        return effect;
    const double middle = logit(middleRisk());
    const auto onLine = [&](double coefficient) {
        const double half = endpoint().unexplained() * coefficient / 2;
        return toLine(contrastOf(contrast_, withinRisks(expit(middle + half)), withinRisks(expit(middle - half))));
    };
    constexpr double step = 0.25;
    constexpr double leastSlope = 1e-9;
    for (auto& [weight, part] : effect)
        part = {onLine(part.mean),
                part.sd * std::max((onLine(part.mean + step) - onLine(part.mean - step)) / (2 * step), leastSlope)};
    return effect;
}

Normal LogisticModel::estimateAt(std::array<double, 2> risks, const Size& size) const {
    const double left = endpoint().unexplained();
    const Normal estimate =
        contrastEstimate(contrast_, {withinRisks(risks[0]), withinRisks(risks[1])}, {size[0] / left, size[1] / left});
    return contrast_ == Contrast::OddsRatio ? Normal{estimate.mean / left, estimate.sd / left} : estimate;
}

double LogisticModel::designError(const Size& size) const {
    if (partOf<ScorePlan>(endpoint()).unitSd)
        return ScoreModel::designError(size);
    const double risk = middleRisk();
    return estimateAt({risk, risk}, size).sd;
}

Truth LogisticModel::truthWith(double value, const Truth& like) const {
    const double second = like.size() == 2 ? like[1] : ifDefined([&] { return middleRisk(); }).value_or(0.5);
    return {firstRateFor(contrast_,
                         contrast_ == Contrast::OddsRatio ? std::pow(value, endpoint().unexplained()) : value, second),
            second};
}

double LogisticModel::measureOf(const Truth& truth) const {
    if (truth.size() == 1)
        return truth[0];
    const double value = contrastOf(contrast_, truth[0], truth[1]);
    return contrast_ == Contrast::OddsRatio ? std::pow(value, 1 / endpoint().unexplained()) : value;
}

double LogisticModel::spread(const Size& size, const Truth& truth) const {
    const double error = estimateAt({truth[0], truth[1]}, {std::max(size[0], 1), std::max(size[1], 1)}).sd;
    return contrast_ == Contrast::Difference ? 2 * error : error;
}

} // namespace midcourse
