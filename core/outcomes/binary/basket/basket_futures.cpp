#include "core/outcomes/binary/basket/basket_futures.h"

#include "core/model/rivals.h"
#include "core/numerics/beta.h"
#include "core/numerics/job.h"
#include "core/numerics/job_caches.h"
#include "core/outcomes/binary/binary_keys.h"

namespace midcourse {
namespace {

BasketFutures::Source sourceOf(const Prior& belief) {
    if (borrows(belief))
        return *partOf<BasketPrior>(belief).exchangeable;
    const Prior* whole = partOf<WholePrior>(belief).prior;
    return partOf<RatePriors>(whole ? *whole : belief).arms;
}

PerArm<double> drawIndependent(const std::vector<BetaMixture>& priors, const Cohorts& now, Random& random) {
    PerArm<double> rates;
    for (std::size_t cohort = 0; cohort < now.n.size(); ++cohort) {
        const BetaMixture after = updated(priors[cohort % priors.size()], now.events[cohort], now.n[cohort]);
        if (!isProper(after))
            throw NoResult("An improper prior predicts nothing for a cohort until it has both kinds of outcome.");
        auto part = after.begin();
        for (double left = random.uniform(); std::next(part) != after.end() && (left -= part->weight) > 0;)
            ++part;
        rates.push_back(random.beta(part->shape.a, part->shape.b));
    }
    return rates;
}

} // namespace

bool anyBorrows(const Claim& claim) {
    return claim.parts.empty() ? !claim.byTest && claim.prior && borrows(*claim.prior)
                               : std::ranges::any_of(claim.parts, anyBorrows);
}

BasketFutures& BasketFutures::of(const Prior& belief, const Cohorts& now, PerArm<int> end, int seed) {
    for (std::size_t cohort = 0; cohort < end.size(); ++cohort)
        end[cohort] = std::max(end[cohort], now.n[cohort]);
    Source source = sourceOf(belief);
    auto& known = jobCaches().shared<std::deque<BasketFutures>>();
    for (BasketFutures& futures : known)
        if (futures.now_ == now && futures.end_ == end && futures.seed_ == seed && futures.source_ == source)
            return futures;
    constexpr std::size_t mostKept = 24;
    if (known.size() >= mostKept)
        known.pop_front();
    return known.emplace_back(std::move(source), now, end, seed);
}

BasketFutures::BasketFutures(Source source, const Cohorts& now, const PerArm<int>& end, int seed)
    : source_(std::move(source)), now_(now), end_(end), seed_(seed) {}

const Cohorts& BasketFutures::finalOf(std::size_t future) {
    const auto* shared = std::get_if<Exchangeable>(&source_);
    // Many are drawn at once, while the lattice is still weighed for the present.
    constexpr std::size_t batch = 32;
    while (finals_.size() <= future || finals_.size() % batch != 0) {
        checkpoint();
        Random random(seed_, finals_.size(), 0);
        const PerArm<double> rates =
            shared ? Basket::of(*shared, now_.n.total(), Basket::Lattice::Rough).drawRates(now_, random)
                   : drawIndependent(std::get<1>(source_), now_, random);
        Cohorts& final = finals_.emplace_back(Cohorts{end_, now_.events});
        for (std::size_t cohort = 0; cohort < end_.size(); ++cohort)
            final.events[cohort] += random.binomial(end_[cohort] - now_.n[cohort], rates[cohort]);
    }
    return finals_[future];
}

const PerArm<double>& BasketFutures::below(std::size_t future, const Exchangeable& prior, double cut) {
    auto known =
        std::ranges::find_if(judged_, [&](const Judged& each) { return each.cut == cut && each.prior == prior; });
    std::vector<PerArm<double>>& all =
        (known == judged_.end() ? judged_.emplace_back(Judged{prior, cut}) : *known).below;
    while (all.size() <= future) {
        const Cohorts& final = finalOf(all.size());
        Basket& basket = Basket::of(prior, end_.total(), Basket::Lattice::Rough);
        PerArm<double> each;
        for (std::size_t cohort = 0; cohort < end_.size(); ++cohort)
            each.push_back(basket.tails(final, cohort, cut).below);
        all.push_back(each);
    }
    return all[future];
}

bool BasketFutures::concludes(std::size_t future, const Model& model, const Claim& claim, std::size_t cohort) {
    return *judged(claim, [&](const Claim& statement) {
        if (!anyBorrows(statement))
            return model.concludes(statement, {.n = {end_[cohort]}, .events = {finalOf(future).events[cohort]}});
        return criterionOf(statement).metBy(probabilityOf(statement, [&](double cut) {
            const double chance = below(future, *partOf<BasketPrior>(*statement.prior).exchangeable, cut)[cohort];
            return Tails{chance, 1 - chance};
        }));
    });
}

} // namespace midcourse
