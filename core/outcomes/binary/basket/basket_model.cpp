#include "core/outcomes/binary/basket/basket_model.h"

#include "core/model/drawn_answer.h"
#include "core/model/rivals.h"
#include "core/outcomes/binary/basket/basket_futures.h"
#include "core/outcomes/shared/simulated/chance_of_hits.h"
#include "core/report/wording.h"

namespace midcourse {
namespace {

Basket& basketOf(const Prior& prior, const Cohorts& cohorts) {
    return Basket::of(*partOf<BasketPrior>(prior).exchangeable, cohorts.n.total());
}

bool borrowsToPredict(const Claim& claim, const Belief& belief) {
    return anyBorrows(claim) || (belief.prior && borrows(*belief.prior));
}

AmongRivals<Data> rivalsOf(const Endpoint& endpoint, const Data& data) {
    const auto& before = partOf<AmongRivals<Endpoint>>(endpoint);
    const auto& own = partOf<AmongRivals<Data>>(data);
    if (!own.rivals && before.rivals && data.n.total() > 0)
        throw NoResult("This depends on the other cohorts as well.");
    return own.rivals ? own : AmongRivals<Data>{before.rivals, before.arm};
}

} // namespace

void BasketModel::checkPrior(const Prior& prior, bool forHarm, const Checker& parent) const {
    if (!borrows(prior))
        return OneArmModel::checkPrior(prior, forHarm, parent);
    const Exchangeable& own = *partOf<BasketPrior>(prior).exchangeable;
    const Checker check = parent / "exchangeable";
    (parent / "arms")
        .that(partOf<RatePriors>(prior).arms.empty(), "cannot stand beside exchangeable: give one kind of prior");
    check.that(!endpoint().firstBest(),
               "cannot stand beside a conclusion on the best arm, which needs arms that are independent");
    const auto logitPrior = [&](const char* key, const NormalMixture& normal) {
        (check / key)
            .that(normal.size() == 1 && std::abs(normal.front().shape.mean) <= 10 &&
                      Range{0.05, 100}.contains(normal.front().shape.sd),
                  "must be one normal on the logit, with a mean from -10 to 10 and a standard deviation from 0.05 to "
                  "100");
    };
    logitPrior("mean", own.mean);
    (check / "spread").that(Range{0.01, 10}.contains(own.spread), "must be from 0.01 to 10", exactText(own.spread));
    (check / "weight")
        .that(Range{0, 1}.contains(own.weight.value_or(1)), "must be from 0 to 1", exactText(own.weight.value_or(1)));
    if (!own.alone.empty())
        logitPrior("alone", own.alone);
    else
        (check / "alone").that(own.weight.value_or(1) == 1, "is needed where the weight is below 1");
}

const BetaMixture& BasketModel::mixtureOf(const Prior& prior) const {
    if (borrows(prior))
        throw NoResult("This depends on the other cohorts as well.");
    return OneArmModel::mixtureOf(prior);
}

std::pair<Cohorts, std::size_t> BasketModel::amongCohorts(const Data& data) const {
    const auto [rivals, arm] = rivalsOf(endpoint(), data);
    if (!rivals)
        return {{data.n, data.events}, 0};
    const std::size_t place = rivals->placeInData(arm);
    Cohorts all{rivals->data().n, rivals->data().events};
    all.n[place] = data.n[0];
    all.events[place] = data.events[0];
    return {all, place};
}

DistributionPtr BasketModel::posterior(const Prior& prior, const Data& data) const {
    if (!borrows(prior))
        return OneArmModel::posterior(prior, data);
    const auto [cohorts, place] = amongCohorts(data);
    return basketOf(prior, cohorts).posterior(cohorts, place);
}

Tails BasketModel::statement(const Prior& prior, const Data& data, double cut) const {
    // NOLINTNEXTLINE(bugprone-parent-virtual-call): one arm's short cut needs a mixture of Betas
    return borrows(prior) ? Model::statement(prior, data, cut) : OneArmModel::statement(prior, data, cut);
}

Chance BasketModel::predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const {
    if (!borrowsToPredict(claim, belief))
        return OneArmModel::predict(claim, data, belief, horizon);
    if (!belief.prior)
        throw NoResult("A conclusion that borrows is predicted from a prior, and not at one true value.");
    const auto [now, place] = amongCohorts(data);
    const Rivals* rivals = rivalsOf(endpoint(), data).rivals;
    const Size end = rivals ? rivals->finalSizesInData(horizon.total() > enrolled(data).total()) : horizon;
    if (end == now.n)
        return {concludes(claim, data) ? 1.0 : 0.0};
    BasketFutures& futures = BasketFutures::of(*belief.prior, now, end, trial().simulationSeed());
    double hits = 0;
    for (std::size_t future = 0; future < BasketFutures::most; ++future)
        hits += futures.concludes(future, *this, claim, place) ? 1 : 0;
    return chanceOfHits(hits, static_cast<double>(BasketFutures::most));
}

PriorCheck BasketModel::priorCheck(const Prior& prior, const Data& data) const {
    return borrows(prior) ? PriorCheck{} : OneArmModel::priorCheck(prior, data);
}

std::optional<Data> BasketModel::withOutcomesChanged(const Data& data, std::size_t arm, int change) const {
    auto changed = OneArmModel::withOutcomesChanged(data, arm, change);
    if (changed)
        changed->parts = data.parts;
    return changed;
}

std::unique_ptr<Cohort> BasketModel::cohort(std::vector<Belief> /*beliefs*/) const {
    throw NoResult("Cohorts that borrow from each other have no boundaries of their own.");
}

bool dependsOnCohorts(const Criterion& criterion) {
    return criterion.predicts() ? borrowsToPredict(criterion.claim, criterion.belief)
                                : criterion.quantity == Quantity::Posterior && anyBorrows(criterion.claim);
}

std::optional<bool> meetsAmongCohorts(const Model& model, const Criterion& criterion, const Cohorts& now,
                                      std::size_t cohort, const Size& end) {
    const Claim& claim = criterion.claim;
    if (!criterion.predicts()) {
        const auto probability = [&](Basket::Lattice lattice) {
            Basket& basket = Basket::of(*partOf<BasketPrior>(*claim.prior).exchangeable, now.n.total(), lattice);
            return probabilityOf(claim, [&](double cut) { return basket.tails(now, cohort, cut); });
        };
        const double rough = probability(Basket::Lattice::Rough);
        const bool clear = std::abs(rough - criterion.threshold) > Basket::roughDoubt(criterion.threshold);
        return criterion.metBy(clear ? rough : probability(Basket::Lattice::Fine));
    }
    if (!criterion.belief.prior)
        return std::nullopt;
    // The futures are those of a real look, as far as they are needed.
    constexpr double clearErrors = 2;
    constexpr std::size_t mostFutures = 256;
    BasketFutures& futures = BasketFutures::of(*criterion.belief.prior, now, end, model.trial().simulationSeed());
    return metByDraws(criterion, mostFutures, clearErrors,
                      [&](std::size_t future) { return futures.concludes(future, model, claim, cohort); });
}

std::string describeBasket(const Exchangeable& prior) {
    const double weight = prior.weight.value_or(1);
    return "Cohorts borrow: on the logit, a shared mean " + mixtureText(prior.mean) +
           " and a half-normal spread of scale " + shortText(prior.spread) +
           (weight < 1 ? "; or, with chance " + thresholdText(1 - weight) + ", " + mixtureText(prior.alone) + " alone"
                       : "");
}

} // namespace midcourse
