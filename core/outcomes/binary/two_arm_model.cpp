#include "core/outcomes/binary/two_arm_model.h"

#include "core/numerics/rate_distribution.h"
#include "core/numerics/special.h"
#include "core/outcomes/binary/binary_data.h"
#include "core/outcomes/binary/grid_cohort.h"
#include "core/outcomes/binary/two_arm_tests.h"
#include "core/outcomes/shared/counts/beta_contrast.h"
#include "core/outcomes/shared/counts/rate_model.h"
#include "core/trial/arms.h"
#include "core/trial/scenarios.h"
#include <deque>

namespace midcourse {
namespace {

/// Under a prior on the odds ratio, the most results that are held at once.
constexpr double mostLinkedCells = 5e6;

std::array<int, 2> pairOf(const PerArm<int>& counts) {
    return {counts[0], counts[1]};
}

bool isLinked(const Prior& prior) {
    return !prior.effect.empty();
}

LinkedRates linkedRates(const Prior& prior, const Data& data) {
    return {prior.effect, partOf<RatePriors>(prior).control, pairOf(data.events), pairOf(data.n)};
}

BetaMixture updatedArm(const Prior& prior, const Data& data, int arm) {
    return updated(partOf<RatePriors>(prior).arms[arm], data.events[arm], data.n[arm]);
}

bool anyArmPrior(const Criterion& criterion, bool (*test)(const BetaMixture&)) {
    return std::ranges::any_of(priorsOf(criterion), [&](const Prior* prior) {
        return prior && std::ranges::any_of(partOf<RatePriors>(*prior).arms, test);
    });
}

/// Whether two rates crowd so closely at an end that the contrast's density is infinite where they are equal.
bool hasPoleAtNoEffect(Contrast contrast, const std::vector<BetaMixture>& arms) {
    for (const auto& [firstWeight, first] : arms[0])
        for (const auto& [secondWeight, second] : arms[1]) {
            const bool atZero = contrast == Contrast::Difference && first.a + second.a <= 1;
            const bool atOne = contrast != Contrast::OddsRatio && first.b + second.b <= 1;
            if (firstWeight * secondWeight > 0 && (atZero || atOne))
                return true;
        }
    return false;
}

Forecast linkedForecast(const LinkedRates& rates, std::array<int, 2> more) {
    const auto nodes = rates.nodes({.moreData = more});
    double total = 0;
    for (const auto& node : nodes)
        total += node.weight;
    Forecast terms;
    double second = infinity;
    for (const auto& node : nodes) {
        const double weight = node.weight / total;
        if (weight < 1e-15)
            continue;
        if (node.second != second)
            terms.push_back({1, {CountMass{0, {}}, binomialMass(more[1], expit(second = node.second))}});
        terms.back().shape[0].add(weight, binomialMass(more[0], expit(node.first), std::min(1e-15 / weight, 1e-3)));
    }
    return terms;
}

} // namespace

TwoArmModel::TwoArmModel(const Trial& trial, const Endpoint& endpoint)
    : LatticeModel(trial, endpoint), contrast_(contrastFor(endpoint.measure)) {}

Traits TwoArmModel::traits() const {
    return {.support = contrastSupport(contrast_),
            .planWidth = 2,
            .truthWidth = 2,
            .discrete = true,
            .slowBoundaries = !endpoint().priors.empty() && isLinked(endpoint().priors.front()),
            .endpointKeys = {"lag", "adjust"},
            .priorKeys = {"arms", "effect", "control"},
            .dataFields = binaryFields(endpoint(), arms())};
}

void TwoArmModel::checkPrior(const Prior& prior, bool forHarm, const Checker& check) const {
    const auto& [rates, control] = partOf<RatePriors>(prior);
    if (isLinked(prior) || !control.empty()) {
        (check / "arms").that(rates.empty(), "cannot stand beside effect and control: give one kind of prior");
        if ((check / "effect").mixture(prior.effect))
            for (const auto& part : prior.effect)
                (check / "effect" / "normal")
                    .that(std::abs(part.shape.mean) <= 50 && Range{1e-4, 1e4}.contains(part.shape.sd),
                          "must be on the log odds ratio, with a mean from -50 to 50 and a standard deviation from "
                          "0.0001 to 10,000");
        if ((check / "control").mixture(control))
            (check / "control" / "beta").that(isProper(control), "must have both shapes above 0");
    } else if ((check / "arms")
                   .that(rates.size() == arms() || (rates.size() == 1 && isJudgedByArm(trial())),
                         "must hold one distribution for all arms or one for each, unless effect and control are "
                         "given")) {
        for (std::size_t arm = 0; arm < rates.size(); ++arm)
            checkRatePrior(rates[arm], forHarm, (check / "arms")[arm]);
    }
}

void TwoArmModel::checkData(const Data& data, const Checker& check) const {
    checkBinaryLook(data, arms(), check);
}

void TwoArmModel::checkTruth(const Truth& truth, const Checker& check) const {
    checkTwoRates(truth, check);
}

void TwoArmModel::place(Data& data, const Size& size, int row, int column) const {
    data.n = size;
    data.events = {column, row};
}

DistributionPtr TwoArmModel::posterior(const Prior& prior, const Data& data) const {
    if (isLinked(prior))
        return std::make_shared<LinkedContrast>(contrast_, linkedRates(prior, data));
    return std::make_shared<BetaContrast>(contrast_, updatedArm(prior, data, 0), updatedArm(prior, data, 1));
}

DistributionPtr TwoArmModel::armPosterior(const Prior& prior, const Data& data, int arm) const {
    if (isLinked(prior))
        return linkedRate(linkedRates(prior, data), arm);
    return std::make_shared<RateDistribution>(updatedArm(prior, data, arm));
}

Tails TwoArmModel::statement(const Prior& prior, const Data& data, double cut) const {
    if (!isLinked(prior))
        return Model::statement(prior, data, cut);
    const ContrastCurve curve(contrast_, cut);
    return tailsOf(linkedRates(prior, data).nodes({&curve}));
}

// Equal rates are one hypothesis whatever the measure, and a prior on the odds ratio leaves the control's prior as it
// is only when it is conditioned on that scale.
std::optional<double> TwoArmModel::pointBayesFactor(const Prior& prior, const Data& data, double value,
                                                    const Distribution& before, const Distribution& after) const {
    if (value == noEffect() && isLinked(prior) && contrast_ != Contrast::OddsRatio)
        return Model::pointBayesFactor(prior, data, 1,
                                       LinkedContrast(Contrast::OddsRatio, linkedRates(prior, noData())),
                                       LinkedContrast(Contrast::OddsRatio, linkedRates(prior, data)));
    if (value == noEffect() && !isLinked(prior) && hasPoleAtNoEffect(contrast_, partOf<RatePriors>(prior).arms))
        return std::nullopt;
    return Model::pointBayesFactor(prior, data, value, before, after);
}

double TwoArmModel::pValue(const Claim& claim, const Data& data) const {
    return shortOfCertain(onSide(normalTails(scoreStatistic(contrast_, claim.cut, data.events, data.n)), claim.side));
}

Truth TwoArmModel::fixedRates(const Belief& belief, const Data& data) const {
    if (belief.truth.size() == 2)
        return belief.truth;
    if (data.n[1] == 0 || (belief.truth.empty() && data.n[0] == 0))
        throw NoResult("An arm has no estimate yet.");
    if (belief.truth.empty())
        return {1.0 * data.events[0] / data.n[0], 1.0 * data.events[1] / data.n[1]};
    // At a control rate of 0 or 1 no ratio could show.
    const double half = data.events[1] == 0 || data.events[1] == data.n[1] ? 0.5 : 0;
    const double second = (data.events[1] + half) / (data.n[1] + 2 * half);
    return {firstRateFor(contrast_, belief.truth[0], second), second};
}

Forecast TwoArmModel::forecast(const Data& data, const Belief& belief, std::array<int, 2> more) const {
    if (belief.prior && isLinked(*belief.prior))
        return linkedForecast(linkedRates(*belief.prior, data), more);
    Forecast terms(1);
    for (int arm = 0; arm < 2; ++arm)
        if (more[arm] > 0)
            terms.front().shape[arm] = belief.prior ? betaBinomialMass(more[arm], updatedArm(*belief.prior, data, arm))
                                                    : binomialMass(more[arm], fixedRates(belief, data)[arm]);
    return terms;
}

std::span<const Span> TwoArmModel::concludingCells(const Claim& claim, const Size& size, int row, Range columns) const {
    return concluding(claim, size, {}).row(row, columns);
}

Chance TwoArmModel::predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const {
    const std::array more{horizon[0] - data.n[0], horizon[1] - data.n[1]};
    const Forecast terms = forecast(data, belief, more);
    Concluding& region = concluding(claim, horizon, {});
    Range columns{infinity, 0};
    for (const auto& term : terms)
        columns = {std::min(columns.low, 1.0 * data.events[0] + term.shape[0].first),
                   std::max(columns.high, 1.0 * data.events[0] + term.shape[0].last())};

    // Summing from the end that concludes keeps the digits of a small probability.
    const bool upward = claim.side == Side::Above;
    double sum = 0;
    std::vector<double> beyond;
    for (const auto& [weight, arms] : terms) {
        const auto& [first, second] = arms;
        const int width = static_cast<int>(first.mass.size());
        beyond.assign(width + 1, 0);
        for (int i = 0; i < width; ++i)
            beyond[i + 1] = beyond[i] + first.mass[upward ? width - 1 - i : i];
        const auto upTo = [&](double column) {
            const int passed = std::clamp(static_cast<int>(column) - data.events[0] - first.first, 0, width);
            return upward ? -beyond[width - passed] : beyond[passed];
        };
        for (int i = 0; i < std::ssize(second.mass); ++i)
            for (const Span& span : region.row(data.events[1] + second.first + i, columns))
                sum += weight * second.mass[i] * (upTo(span.high + 1) - upTo(span.low));
    }

    const bool likely = sum > 0.5;
    const bool determined = terms.size() == 1 && columns.width() == 0 && terms.front().shape[1].mass.size() == 1;
    if (determined) {
        const Size events{static_cast<int>(columns.low), data.events[1] + terms.front().shape[1].first};
        return {concludes(claim, {.n = horizon, .events = events}) ? 1.0 : 0.0};
    }
    if (std::min(sum, 1 - sum) > 1e-12 || !monotone(criterionOf(claim)))
        return {shortOfCertain(sum)};
    // The outcome is certain if even the most contrary future agrees.
    const bool firstHigh = likely != upward;
    const double column = data.events[0] + (firstHigh ? more[0] : 0);
    const auto spans = region.row(data.events[1] + (firstHigh ? 0 : more[1]), {column, column});
    const bool concluded = !spans.empty() && Range{spans.front().low, spans.front().high}.contains(column);
    return {concluded == likely ? (likely ? 1.0 : 0.0) : shortOfCertain(sum)};
}

TwoArmModel::Walk& TwoArmModel::walkFor(const Claim& claim) const {
    const Prior* prior = lasting(claim.prior);
    auto& walks = cache<std::deque<Walk>>();
    for (Walk& walk : walks)
        if (walk.prior == prior && walk.cut == claim.cut)
            return walk;
    Walk& walk = walks.emplace_back(Walk{prior, claim.cut, {}, {}});
    if (isLinked(*claim.prior))
        walk.linked = LinkedTable::shared(contrast_, claim.cut, prior->effect, partOf<RatePriors>(*prior).control);
    else
        walk.pairs.resize(partOf<RatePriors>(*prior).arms[0].size() * partOf<RatePriors>(*prior).arms[1].size(),
                          {contrast_, claim.cut});
    return walk;
}

const LinkedOutlook* TwoArmModel::outlookFor(const Criterion& criterion, const Size& size) const {
    constexpr double cellsForOnePrediction = 20'000;
    const Size& horizon = criterion.horizon;
    if (!criterion.predicts() || !criterion.belief.prior || !isLinked(*criterion.belief.prior) || horizon.size() != 2 ||
        size[0] > horizon[0] || size[1] > horizon[1] || 1.0 * horizon[0] * horizon[1] > mostLinkedCells)
        return nullptr;
    auto& outlook = cache<Outlook>();
    if (const Criterion asked{criterion.quantity, lasting(criterion.claim), lasting(criterion.belief), horizon};
        outlook.criterion != asked || outlook.size != size)
        outlook = {asked, size};
    if (!outlook.chances && ++outlook.asked * cellsForOnePrediction > 1.0 * horizon[0] * horizon[1]) {
        Claim believed = *statementsOf(criterion.claim).front().statement;
        believed.prior = criterion.belief.prior;
        outlook.chances.emplace(*walkFor(believed).linked, pairOf(size), pairOf(horizon), [&](int row) {
            std::vector<double> holds(horizon[0] + 1);
            for (const Span& span : concludingCells(criterion.claim, horizon, row, extent(horizon, row)))
                std::fill_n(&holds[static_cast<int>(span.low)], static_cast<int>(span.high - span.low) + 1, 1.0);
            return holds;
        });
    }
    return outlook.chances ? &*outlook.chances : nullptr;
}

Boundary TwoArmModel::leafBoundary(const Size& size, const Criterion& criterion, const Boundary& near) const {
    // Without an edge to follow, every result will be asked for.
    if (criterion.quantity == Quantity::Posterior && criterion.claim.oneSided() && isLinked(*criterion.claim.prior) &&
        !monotone(criterion) && size.size() == 2 && 1.0 * size[0] * size[1] <= mostLinkedCells)
        walkFor(criterion.claim).linked->whole(pairOf(size));
    return LatticeModel::leafBoundary(size, criterion, near);
}

double TwoArmModel::nearby(const Criterion& criterion, const Data& data) const {
    if (const LinkedOutlook* outlook = outlookFor(criterion, data.n))
        return outlook->at(pairOf(data.events));
    if (criterion.quantity != Quantity::Posterior)
        return quantity(criterion, data).value;
    const Claim& claim = criterion.claim;
    if (claim.upTo) {
        const auto [lower, upper] = claim.halves(0);
        return nearby({Quantity::Posterior, lower}, data) + nearby({Quantity::Posterior, upper}, data) - 1;
    }
    Walk& walk = walkFor(claim);
    double above = 0;
    if (walk.linked) {
        above = walk.linked->at(pairOf(data.events), pairOf(data.n)).above;
    } else {
        const BetaMixture seconds = updatedArm(*claim.prior, data, 1);
        auto pair = walk.pairs.begin();
        for (const auto& first : updatedArm(*claim.prior, data, 0))
            for (const auto& second : seconds) {
                if (first.weight * second.weight > 1e-14)
                    above += first.weight * second.weight * pair->above(first.shape, second.shape);
                ++pair;
            }
    }
    return claim.side == Side::Above ? above : 1 - above;
}

// A prior on the odds ratio moves both rates together, which can carry another measure back across a margin.
bool TwoArmModel::sideIsMonotone(const Criterion& criterion) const {
    const Claim& claim = criterion.claim;
    const bool usesPrior = criterion.quantity == Quantity::Posterior || (criterion.predicts() && !claim.byTest);
    const bool margin = contrast_ != Contrast::OddsRatio && claim.cut != noEffect();
    return !(usesPrior && margin && isLinked(*claim.prior)) && !anyArmPrior(criterion, isImproperMixture);
}

bool TwoArmModel::mayLackValue(const Criterion& criterion, const Data& cell) const {
    const bool atEstimate = criterion.predicts() && !criterion.belief.prior && criterion.belief.truth.size() < 2;
    return (atEstimate && std::min(cell.n[0], cell.n[1]) == 0) ||
           anyArmPrior(criterion, [](const BetaMixture& rate) { return !isProper(rate); });
}

std::unique_ptr<Cohort> TwoArmModel::cohort(std::vector<Belief> beliefs) const {
    return std::make_unique<GridCohort>(*this, std::move(beliefs));
}

std::size_t TwoArmModel::beliefsPerCohort(const Size& size) const {
    return size.total() > 10000 ? 1 : size.total() > 600 ? 16 : 1000;
}

double TwoArmModel::plainEstimate(const Size& events, const Size& n) const {
    const double half = contrast_ == Contrast::Difference ? 0 : 0.5;
    const double value =
        contrastOf(contrast_, (events[0] + half) / (n[0] + 2 * half), (events[1] + half) / (n[1] + 2 * half));
    return contrast_ == Contrast::Difference ? value : std::log(value);
}

Normal TwoArmModel::estimateOf(const Data& data) const {
    if (data.n[0] == 0 || data.n[1] == 0)
        throw NoResult("An arm has no estimate yet.");
    const auto extreme = [&](int arm) { return data.events[arm] == 0 || data.events[arm] == data.n[arm]; };
    const double half = extreme(0) || extreme(1) ? 0.5 : 0;
    const std::array sizes{data.n[0] + 2 * half, data.n[1] + 2 * half};
    return contrastEstimate(contrast_, {(data.events[0] + half) / sizes[0], (data.events[1] + half) / sizes[1]}, sizes);
}

Truth TwoArmModel::truthWith(double value, const Truth& like) const {
    double second = like[1];
    if (like.size() < 2) {
        const Prior& prior = endpoint().priors.front();
        const BetaMixture& control =
            isLinked(prior) ? partOf<RatePriors>(prior).control : partOf<RatePriors>(prior).arms[1];
        second = isProper(control) ? mixtureMean(control) : 0.5;
    }
    return {firstRateFor(contrast_, value, second), second};
}

double TwoArmModel::measureOf(const Truth& truth) const {
    return truth.size() == 1 ? truth[0] : contrastOf(contrast_, truth[0], truth[1]);
}

double TwoArmModel::spread(const Size& size, const Truth& truth) const {
    const auto arm = [&](int i) {
        const double rate = std::clamp(truth[i], 0.001, 0.999);
        const double n = size.size() == 1 ? size[0] / 2.0 : size[i] > 0 ? size[i] : size.total();
        return Normal{logit(rate), 1 / std::sqrt(n * rate * (1 - rate) + 1)};
    };
    return contrastSketch(contrast_, arm(0), arm(1)).sd;
}

Classical TwoArmModel::classical(const Claim& claim, const Data& data, double level) const {
    if (data.n[0] == 0 || data.n[1] == 0)
        return {};
    const auto [inclusive, exclusive] = fisherTest(data.events, data.n, claim.side);
    const std::string scope = claim.cut == noEffect() ? "" : "Against equal rates, not against the margin. ";
    const bool above = claim.side == Side::Above;
    const auto equals = [&](bool contrary) {
        return scope + "Equals the posterior probability of the null hypothesis under " +
               (contrary == above ? "Beta(0, 1) and Beta(1, 0)" : "Beta(1, 0) and Beta(0, 1)");
    };
    return {{{"Fisher’s exact, inclusive", inclusive, equals(true)},
             {"Fisher’s exact, exclusive", exclusive, equals(false)},
             {"Fisher’s exact, mid-p", (inclusive + exclusive) / 2, scope + "The mean of those two"},
             {"Score test", pValue(claim, data), "A normal approximation"}},
            {{"Score interval", scoreInterval(contrast_, data.events, data.n, level),
              "The values that the score test does not reject"}}};
}

double TwoArmModel::plannedControlRate(const Prior& prior) const {
    const std::vector<Scenario> scenarios = truthsOf(trial(), endpoint());
    return std::clamp(scenarios.empty() ? mixtureMean(partOf<RatePriors>(prior).control) : scenarios.front().at[1],
                      0.001, 0.999);
}

// A vague control rate is often near 0 or 1, where any odds ratio is a difference of almost nothing.
std::pair<Prior, std::string> TwoArmModel::asDrawn(const Prior& prior) const {
    if (!isLinked(prior) || contrast_ == Contrast::OddsRatio)
        return {prior, ""};
    constexpr double allButKnown = 1e4;
    const double rate = plannedControlRate(prior);
    Prior drawn = prior;
    partOf<RatePriors>(drawn).control = {{1, {rate * allButKnown, (1 - rate) * allButKnown}}};
    return {drawn, "At a control rate of " + exactText(std::round(1000 * rate) / 10) + "%"};
}

PriorCheck TwoArmModel::priorCheck(const Prior& prior, const Data& data) const {
    PriorCheck check;
    if (isLinked(prior)) {
        const double rate = plannedControlRate(prior);
        if (prior.effect.size() > 1)
            return check;
        const Normal effect = prior.effect.front().shape;
        check.worth = 4 / (rate * (1 - rate) * square(effect.sd));
        if (data.n[0] == 0 || data.n[1] == 0)
            return check;
        double variance = 0;
        double estimate = 0;
        for (int arm = 0; arm < 2; ++arm) {
            const Beta padded{data.events[arm] + 0.5, data.n[arm] - data.events[arm] + 0.5};
            variance += 1 / padded.a + 1 / padded.b;
            estimate += (arm == 0 ? 1 : -1) * std::log(padded.a / padded.b);
        }
        check.weight = variance / (variance + square(effect.sd));
        check.surprise = shortOfCertain(
            2 * normalTails(std::abs(estimate - effect.mean) / std::sqrt(variance + square(effect.sd))).above);
        return check;
    }
    const auto first = effectiveSize(partOf<RatePriors>(prior).arms[0]);
    const auto second = effectiveSize(partOf<RatePriors>(prior).arms[1]);
    if (first && second)
        check.worth = *first + *second;
    if (check.worth && data.n.total() > 0)
        check.weight = *check.worth / (*check.worth + data.n.total());
    for (int arm = 0; arm < 2; ++arm)
        if (data.n[arm] > 0 && canConflict(partOf<RatePriors>(prior).arms[arm]))
            check.surprise = std::min(check.surprise.value_or(1),
                                      surpriseOf(partOf<RatePriors>(prior).arms[arm], data.events[arm], data.n[arm]));
    return check;
}

std::optional<Data> TwoArmModel::withOutcomesChanged(const Data& data, std::size_t arm, int change) const {
    if (!Range{0, 1.0 * data.n[arm]}.contains(data.events[arm] + change))
        return std::nullopt;
    Data changed = summary(data);
    changed.events[arm] += change;
    return changed;
}

} // namespace midcourse
