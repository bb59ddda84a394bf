#include "core/outcomes/shared/three_rates/three_rate_model.h"

#include "core/numerics/roots.h"
#include "core/outcomes/shared/three_rates/quick_statement.h"
#include "core/outcomes/shared/three_rates/rate_function_difference.h"

namespace midcourse {
namespace {

constexpr int oneArmDraws = 10'000;
constexpr int twoArmDraws = 4'000;

RateTriple ratesOf(const Counts& counts, double padding) {
    const auto rate = [&](Count count) {
        return count.n == 0 ? 0.5 : (count.events + padding) / (count.n + 2 * padding);
    };
    return {rate(counts[0]), rate(counts[1]), rate(counts[2])};
}

/// Holds the first rate at its estimate and moves the others' logits by equally many standard errors.
RateTriple ratesWith(const RateFunction& function, const Counts& counts, double value, bool orNearest = false) {
    const RateTriple start = ratesOf(counts, 0.5);
    const double secondWay = function({0.5, 0.6, 0.5}) > function({0.5, 0.4, 0.5}) ? 1 : -1;
    const auto moved = [&](double errors) {
        RateTriple rates = start;
        for (const std::size_t i : {1U, 2U}) {
            const double error = 1 / std::sqrt((counts[i].n + 1) * start[i] * (1 - start[i]));
            rates[i] = expit(std::clamp(logit(start[i]) + (i == 1 ? secondWay : 1) * errors * error, -30.0, 30.0));
        }
        return rates;
    };
    constexpr double farthest = 12;
    const auto excess = [&](double t) { return function(moved(std::sinh(t))) - value; };
    const auto root = rootIfBracketed(excess, {-farthest, farthest});
    if (!root && !orNearest)
        throw NoResult("That true value is out of reach while the share of each row stays at its estimate.");
    return moved(std::sinh(root                                                       ? *root
                           : std::abs(excess(farthest)) < std::abs(excess(-farthest)) ? farthest
                                                                                      : -farthest));
}

} // namespace

RateMixtures ThreeRateModel::updatedRates(const Prior& prior, const Counts& counts, std::size_t arm) const {
    RateMixtures rates = priorRates(prior, arm);
    for (std::size_t i = 0; i < 3; ++i) {
        const auto [events, n] = counts[i];
        // Beta(0, 0) without data is kept, because the measure may not depend on that rate.
        if (const Beta beta = rates[i].front().shape; rates[i].size() == 1)
            rates[i].front() = {1, {beta.a + events, beta.b + (n - events)}};
        else
            rates[i] = updated(rates[i], events, n);
    }
    return rates;
}

Mixture<RateFunctionLaw> ThreeRateModel::lawsOf(const RateMixtures& rates) const {
    Mixture<RateFunctionLaw> laws;
    for (const auto& first : rates[0])
        for (const auto& second : rates[1])
            for (const auto& third : rates[2])
                if (const double weight = first.weight * second.weight * third.weight; weight > 1e-14)
                    laws.push_back({weight, {function(), {first.shape, second.shape, third.shape}}});
    return laws;
}

RateFunctionDistribution ThreeRateModel::armPosterior(const Prior& prior, const Counts& counts, std::size_t arm) const {
    const RateMixtures rates = updatedRates(prior, counts, arm);
    auto remarks = remarksOn(rates);
    remarks.improper = counts == Counts{} && !std::ranges::all_of(rates, isProper);
    return {lawsOf(rates), remarks};
}

DistributionPtr ThreeRateModel::posteriorAt(const Prior& prior, const std::vector<Counts>& counts) const {
    if (arms() == 1)
        return std::make_shared<RateFunctionDistribution>(armPosterior(prior, counts[0], 0));
    return std::make_shared<RateFunctionDifference>(
        std::array{armPosterior(prior, counts[0], 0), armPosterior(prior, counts[1], 1)});
}

DistributionPtr ThreeRateModel::posterior(const Prior& prior, const Data& data) const {
    std::vector<Counts> counts;
    counts.reserve(arms());
    for (std::size_t arm = 0; arm < arms(); ++arm)
        counts.push_back(countsOf(data, arm));
    return posteriorAt(prior, counts);
}

std::optional<double> ThreeRateModel::observed(const Data& data, std::size_t arm) const {
    const Counts counts = countsOf(data, arm);
    const double value = function()(ratesOf(counts, 0));
    const bool seen = std::ranges::all_of(counts, [](Count count) { return count.n > 0; });
    return seen && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

bool ThreeRateModel::concludesAt(const Claim& claim, const std::vector<Counts>& counts, double share) const try {
    if (!claim.parts.empty())
        return *judged(claim, [&](const Claim& statement) { return concludesAt(statement, counts, share); });
    if (claim.upTo) {
        const auto half = [&](Criterion side) {
            side.claim.level = side.threshold;
            return concludesAt(side.claim, counts, share);
        };
        return *judgedByHalves(criterionOf(claim), half, [&] {
            return criterionOf(claim).metBy(probabilityOf(claim, *posteriorAt(*claim.prior, counts)));
        });
    }
    const auto laws = lawsOf(updatedRates(*claim.prior, counts[0], 0));
    const QuickStatement quick =
        arms() == 1 ? quickStatement(laws, claim.cut, claim.level)
                    : quickDifferenceStatement(
                          {laws.front().shape, lawsOf(updatedRates(*claim.prior, counts[1], 1)).front().shape},
                          claim.cut, claim.level);
    // The full integral of a difference is slow, so is kept for an end that could move the simulated chance by half of
    // its greatest standard error.
    const bool matters = arms() == 1 || share > 0.25 / std::sqrt(twoArmDraws);
    double probability = claim.side == Side::Above ? quick.above : 1 - quick.above;
    if (matters && std::abs(probability - claim.level) <= quick.error)
        probability = onSide(posteriorAt(*claim.prior, counts)->tails(claim.cut), claim.side);
    return criterionOf(claim).metBy(shortOfCertain(probability));
} catch (const NoConvergence&) {
    throw;
} catch (const NoResult&) {
    // An improper prior leaves the measure undefined at this end, so nothing is concluded there.
    return false;
}

std::vector<RateTriple> ThreeRateModel::trueRates(const Truth& truth, bool orNearest) const {
    // Counts so large stand for the rates themselves.
    constexpr int many = 1'000'000;
    const RateTriple planned = plannedRates();
    Counts counts;
    std::ranges::transform(planned, counts.begin(),
                           [](double rate) { return Count{static_cast<int>(std::lround(rate * many)), many}; });
    const RateTriple first =
        ratesWith(function(), counts, truth[0] + (arms() == 2 ? function()(planned) : 0), orNearest);
    return arms() == 2 ? std::vector{first, planned} : std::vector{first};
}

void ThreeRateModel::fixTruth(const Truth& truth, std::vector<Future>& futures) const {
    for (Future& future : futures) {
        if (truth.empty() && std::ranges::any_of(future.now, [](Count count) { return count.n == 0; }))
            throw NoResult("There is no estimate yet.");
        if (future.now[0].n == 0)
            throw NoResult("Before any data, a true value does not say how common each result is. Use a prior.");
        future.truth = ratesOf(future.now, truth.empty() ? 0 : 0.5);
    }
    if (!truth.empty())
        futures[0].truth =
            ratesWith(function(), futures[0].now, truth[0] + (arms() == 2 ? function()(*futures[1].truth) : 0));
}

Chance ThreeRateModel::predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const {
    std::vector<Future> futures;
    for (std::size_t arm = 0; arm < arms(); ++arm) {
        Future& future = futures.emplace_back(futureTo(horizon, data, arm));
        future.now = countsOf(data, arm);
        if (belief.prior)
            future.rates = updatedRates(*belief.prior, future.now, arm);
    }
    if (!belief.prior)
        fixTruth(belief.truth, futures);
    if (arms() == 1 && claim.monotone()) {
        auto& edges = cache<std::vector<std::pair<Claim, KnownEdges>>>();
        auto known = std::ranges::find(edges, lasting(claim), &std::pair<Claim, KnownEdges>::first);
        if (known == edges.end())
            known = edges.insert(known, {lasting(claim), {}});
        if (const auto chance = summedChance(
                futures.front(), claim.side, [&](const Counts& end) { return concludesAt(claim, {end}, 1); },
                known->second))
            return {*chance};
    }
    return simulatedChance(
        futures, arms() == 1 ? oneArmDraws : twoArmDraws, trial().simulationSeed(),
        [&](const std::vector<Counts>& end, double share) { return concludesAt(claim, end, share); });
}

} // namespace midcourse
