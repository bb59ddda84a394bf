#include "core/outcomes/shared/counts/rate_model.h"

#include "core/numerics/rate_distribution.h"
#include "core/numerics/special.h"
#include "core/outcomes/shared/counts/contrast_walk.h"
#include "core/outcomes/shared/counts/line_cohort.h"

namespace midcourse {

bool checkBinaryData(const Data& data, std::size_t arms, const Checker& check) {
    const std::size_t before = check.count();
    const bool sized = (check / "n").counts(data.n, arms);
    if ((check / "events").counts(data.events, arms) && sized)
        for (std::size_t arm = 0; arm < arms; ++arm)
            (check / "events")
                .that(data.events[arm] <= data.n[arm],
                      "cannot be more than the " + groupedText(data.n[arm]) + " patients evaluated",
                      std::to_string(data.events[arm]));
    (check / "pending").counts(data.pending, arms, true);
    (check / "lost").counts(data.lost, arms, true);
    return check.count() == before;
}

void checkRatePrior(const BetaMixture& prior, bool forHarm, const Checker& check) {
    if (check.mixture(prior))
        (check / "beta")
            .that(!forHarm || isProper(prior),
                  "must be proper, with both shapes above 0, because a harm rule uses this prior");
}

bool canConflict(const BetaMixture& prior) {
    return isProper(prior) && std::ranges::any_of(prior, [](const auto& part) {
               return part.weight > 0 && std::max(part.shape.a, part.shape.b) > 1;
           });
}

double surpriseOf(const BetaMixture& prior, int events, int n) {
    const CountMass expected = betaBinomialMass(n, normalised(prior), 1e-200);
    const double observed = expected.at(events) * (1 + 1e-9);
    double sum = 0;
    for (const double mass : expected.mass)
        sum += mass <= observed ? mass : 0;
    return sum > 1 - 1e-12 ? 1 : shortOfCertain(sum);
}

Data RateModel::noData() const {
    Data data;
    place(data, {0}, 0, 0);
    return data;
}

BetaMixture RateModel::updatedMixture(const Prior& prior, const Data& data) const {
    return updated(mixtureOf(prior), data.events[0], evaluated(data)[0]);
}

Tails RateModel::statement(const Prior& prior, const Data& data, double cut) const {
    return betaTails(updatedMixture(prior, data), UnitPoint::at(rateAt(cut, data)));
}

double RateModel::pValue(const Claim& claim, const Data& data) const {
    const int least = data.events[0] + (claim.side == Side::Above ? 0 : 1);
    return onSide(binomialTails(least, evaluated(data)[0], rateAt(claim.cut, data)), claim.side);
}

CountMass RateModel::finalCount(const Data& data, const Belief& belief, int size, double negligible) const {
    const int n = evaluated(data)[0];
    const int more = std::max(size - n, 0);
    if (!belief.prior && belief.truth.empty() && n == 0)
        throw NoResult("There is no estimate yet.");
    CountMass count =
        belief.prior
            ? betaBinomialMass(more, updatedMixture(*belief.prior, data), negligible)
            : binomialMass(more, belief.truth.empty() ? 1.0 * data.events[0] / n : rateAt(belief.truth[0], data),
                           negligible);
    count.first += data.events[0];
    return count;
}

std::span<const Span> RateModel::concludingCounts(const Claim& claim, const Data& data, const Size& size) const {
    return concluding(claim, size, data).row(0, extent(size, 0));
}

Chance RateModel::predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const {
    const CountMass count = finalCount(data, belief, horizon[0], 1e-100);
    const Range possible = count.mass.size() == 1
                               ? Range{1.0 * count.first, 1.0 * count.first}
                               : Range{1.0 * data.events[0], 1.0 * data.events[0] + horizon[0] - evaluated(data)[0]};
    std::optional<double> sum;
    for (const Span& needed : concludingCounts(claim, data, horizon)) {
        if (needed.low <= possible.low && possible.high <= needed.high)
            return {1};
        if (needed.high >= possible.low && needed.low <= possible.high)
            sum = sum.value_or(0) + count.between(static_cast<int>(needed.low), static_cast<int>(needed.high));
    }
    return {sum ? shortOfCertain(*sum) : 0};
}

/// At least k of m future patients succeed when the rate exceeds the k-th least of m uniform draws, which is a Beta. So
/// a predictive probability is the chance that one Beta exceeds another, and neighbouring looks differ by one step.
struct RateModel::QuickPrediction {
    int n;
    int more;
    bool above;  ///< whether it is the counts from `edge` on that conclude, or those before
    double edge; ///< a final count
    const BetaMixture* prior = nullptr;
    std::span<ContrastWalk> walks{}; ///< one for each of its parts
    std::optional<double> rate{};    ///< without either, the estimate

    double operator()(int events) const { return above ? reaches(events) : 1 - reaches(events); }

    double reaches(int events) const {
        const double least = edge - events;
        if (least <= 0 || least > more)
            return least <= 0 ? 1 : 0;
        if (!prior)
            return binomialTails(static_cast<int>(least), more, rate.value_or(1.0 * events / n)).above;
        const Beta orderStatistic{least, more - least + 1};
        if (const Beta shape = prior->front().shape; prior->size() == 1)
            return walks.front().above({shape.a + events, shape.b + (n - events)}, orderStatistic);
        double sum = 0;
        for (auto walk = walks.begin(); const auto& [weight, beta] : updated(*prior, events, n))
            sum += weight * walk++->above(beta, orderStatistic);
        return sum;
    }
};

std::optional<RateModel::QuickPrediction> RateModel::quickPrediction(const Criterion& criterion,
                                                                     const Data& data) const {
    const int n = evaluated(data)[0];
    if (!criterion.predicts() || criterion.horizon[0] <= n || n == 0)
        return std::nullopt;
    const Belief& belief = criterion.belief;
    const BetaMixture* prior = belief.prior ? &mixtureOf(*belief.prior) : nullptr;
    Concluding& region = concluding(criterion.claim, criterion.horizon, data);
    if (!region.monotone() || (prior && isImproperMixture(*prior)))
        return std::nullopt;
    const bool above = criterion.claim.side == Side::Above;
    QuickPrediction quick{n, criterion.horizon[0] - n, above, above ? infinity : -infinity, prior};
    if (const auto needed = region.row(0, extent(criterion.horizon, 0)); !needed.empty())
        quick.edge = above ? needed.front().low : needed.front().high + 1;
    if (prior) {
        auto& walks = cache<std::vector<ContrastWalk>>();
        if (walks.size() < prior->size())
            walks.resize(prior->size(), {Contrast::Difference, 0});
        quick.walks = walks;
    } else if (!belief.truth.empty()) {
        quick.rate = rateAt(belief.truth[0], data);
    }
    return quick;
}

double RateModel::nearby(const Criterion& criterion, const Data& data) const {
    if (criterion.quantity == Quantity::Events)
        return data.events[0];
    const auto quick = quickPrediction(criterion, data);
    return quick ? (*quick)(data.events[0]) : quantity(criterion, data).value;
}

// A look after every patient needs hundreds of these, so what a size's counts share is found once.
Boundary RateModel::leafBoundary(const Size& size, const Criterion& criterion, const Boundary& near) const {
    Data cell;
    place(cell, size, 0, 0);
    const auto quick = quickPrediction(criterion, cell);
    if (!quick || lacksValues(criterion, cell))
        return LatticeModel::leafBoundary(size, criterion, near);
    const auto met = [&](int events) {
        if (const double rough = (*quick)(events); std::abs(rough - criterion.threshold) > nearbyDoubt)
            return criterion.metBy(rough);
        place(cell, size, 0, events);
        return meets(criterion, cell);
    };
    int edge = edgeOf(near, criterion);
    Boundary found;
    addUpToEdge({0, 0, 1.0 * size[0]}, criterion.upward(), met, edge, found);
    return found;
}

bool RateModel::sideIsMonotone(const Criterion& criterion) const {
    return std::ranges::none_of(priorsOf(criterion),
                                [&](const Prior* prior) { return prior && isImproperMixture(mixtureOf(*prior)); });
}

bool RateModel::mayLackValue(const Criterion& criterion, const Data& cell) const {
    const bool atEstimate = criterion.predicts() && !criterion.belief.prior && criterion.belief.truth.empty();
    return (atEstimate && isEmpty(cell)) || std::ranges::any_of(priorsOf(criterion), [&](const Prior* prior) {
               return prior && !isProper(mixtureOf(*prior));
           });
}

std::unique_ptr<Cohort> RateModel::cohort(std::vector<Belief> beliefs) const {
    std::vector<LineCohort::Source> sources;
    sources.reserve(beliefs.size());
    for (const Belief& belief : beliefs) {
        if (belief.prior && !isProper(mixtureOf(*belief.prior)))
            throw NoResult("An improper prior gives no probabilities before there are data.");
        sources.push_back(belief.prior ? LineCohort::Source(normalised(mixtureOf(*belief.prior)))
                                       : LineCohort::Source(rateAt(belief.truth[0], {})));
    }
    return std::make_unique<LineCohort>(std::move(sources),
                                        [this](int events, int n) { return plainEstimate(events, n); });
}

double RateModel::spread(const Size& size, const Truth& truth) const {
    const double rate = rateAt(truth[0], {});
    return 1 / std::sqrt(size[0] * rate * (1 - rate) + 1);
}

Classical RateModel::classical(const Claim& claim, const Data& data, double level) const {
    const int n = evaluated(data)[0];
    const int x = data.events[0];
    const double null = rateAt(claim.cut, data);
    const bool above = claim.side == Side::Above;
    const double inclusive = pValue(claim, data);
    const double exclusive = onSide(binomialTails(above ? x + 1 : x, n, null), claim.side);
    const double observed = 1.0 * x / n;
    const double z = (observed - null) / std::sqrt(null * (1 - null) / n);
    const auto equals = [](const char* prior) {
        return std::string("Equals the posterior probability of the null hypothesis under ") + prior;
    };

    const double quantile = normalQuantile((1 + level) / 2);
    const double wald = quantile * std::sqrt(observed * (1 - observed) / n);
    const double padding = square(quantile) / n;
    const double centre = (observed + padding / 2) / (1 + padding);
    const double wilson = std::hypot(wald, padding / 2) / (1 + padding);
    const auto exact = [&](Beta beta, double probability) {
        return RateDistribution({{1, beta}}).quantile(probability);
    };
    const auto shown = [&](double low, double high) {
        return Range{valueAt(std::max(low, 0.0), data), valueAt(std::min(high, 1.0), data)};
    };
    return {{{"Exact, inclusive", inclusive, equals(above ? "Beta(0, 1)" : "Beta(1, 0)")},
             {"Exact, exclusive", exclusive, equals(above ? "Beta(1, 0)" : "Beta(0, 1)")},
             {"Exact, mid-p", (inclusive + exclusive) / 2,
              "The mean of those two; close to that under Jeffreys’s Beta(½, ½)"},
             {"z test", shortOfCertain(onSide(normalTails(z), claim.side)), "A normal approximation"}},
            {{"Clopper–Pearson",
              shown(exact({1.0 * x, n - x + 1.0}, (1 - level) / 2), exact({x + 1.0, 1.0 * n - x}, (1 + level) / 2)),
              "The envelope of the intervals under Beta(0, 1) and Beta(1, 0)"},
             {"Wilson", shown(x == 0 ? 0 : centre - wilson, x == n ? 1 : centre + wilson),
              "The values that the z test does not reject"},
             {"Wald", shown(observed - wald, observed + wald), "Too narrow with few patients or an extreme rate"}}};
}

PriorCheck RateModel::priorCheck(const Prior& prior, const Data& data) const {
    const int n = evaluated(data)[0];
    PriorCheck check{effectiveSize(mixtureOf(prior))};
    if (n == 0)
        return check;
    check.weight = 0;
    for (const auto& [weight, beta] : updatedMixture(prior, data))
        *check.weight += weight * (1 - n / (beta.a + beta.b));
    if (canConflict(mixtureOf(prior)))
        check.surprise = surpriseOf(mixtureOf(prior), data.events[0], n);
    return check;
}

std::optional<Data> RateModel::withOutcomesChanged(const Data& data, std::size_t arm, int change) const {
    const Size size = evaluated(data);
    if (arm > 0 || !extent(size, 0).contains(data.events[0] + change))
        return std::nullopt;
    Data changed = summary(data);
    place(changed, size, 0, data.events[0] + change);
    return changed;
}

} // namespace midcourse
