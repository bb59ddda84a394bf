#include "core/model/model.h"

#include "core/model/pending.h"
#include "core/model/rivals.h"
#include "core/numerics/normal_mixture.h"
#include "core/numerics/special.h"
#include "core/trial/history.h"
#include <list>

namespace midcourse {
namespace {

[[noreturn]] void noBoundaries() {
    throw NoResult("This type of endpoint has no boundaries, so its design is simulated.");
}

void requireOwn(const auto& tree, const Endpoint& own) {
    if (reachesBeyond(tree, own))
        throw NoResult("This depends on another endpoint as well.");
}

std::pair<const Rivals*, std::size_t> rivalsOf(const Model& model, const Data& data) {
    if (const auto& among = partOf<AmongRivals<Data>>(data); among.rivals)
        return {among.rivals, among.arm};
    const auto& before = partOf<AmongRivals<Endpoint>>(model.endpoint());
    if (!before.rivals || !model.isEmpty(data))
        throw NoResult("This depends on the other arms as well.");
    return {before.rivals, before.arm};
}

} // namespace

void Model::checkTruth(const Truth& truth, const Checker& check) const {
    if (truth.size() == 1)
        check.inside(truth[0], traits().support);
    else
        check.that(false, "must be one number", exactText(truth));
}

Size Model::enrolled(const Data& data) const {
    Size size = evaluated(data);
    for (std::size_t arm = 0; arm < size.size(); ++arm)
        size[arm] += size.size() == 1 ? data.pending.total() : data.pending[arm];
    return size;
}

Size Model::endWithoutEntrants(const Size& enrolled) const {
    return outlastsEnrolment() ? std::ranges::max(enrolled, endpoint().plan.back(), {}, &Size::total) : enrolled;
}

bool Model::cameAfterEnrolment(const Data& data) const {
    const auto ended = enrolmentEndedBefore(trial(), trial().looks.size());
    return ended && std::ranges::any_of(std::span(trial().looks).subspan(*ended + 1),
                                        [&](const Look& look) { return look.find(endpoint().name) == &data; });
}

int Model::enteredInAll() const {
    for (std::size_t look = enrolmentEndedBefore(trial(), trial().looks.size()).value() + 1; look-- > 0;)
        if (const Data* then = trial().looks[look].find(endpoint().name))
            return progress(*then) +
                   (then->pending.empty() ? expectedPending(*this, evaluated(*then)) : then->pending).total();
    return 0;
}

bool Model::coversAllEntered(const Data& data) const {
    if (!outlastsEnrolment())
        return progress(data) + data.pending.total() >= enteredInAll();
    for (std::size_t i = 0; data.patients && i < data.patients->time.size(); ++i)
        if (data.patients->observed(i))
            return false;
    return data.patients.has_value();
}

Size Model::finalSize(const Data& data) const {
    Size size = enrolled(data);
    if (cameAfterEnrolment(data))
        return endWithoutEntrants(size);
    for (std::size_t arm = 0; arm < size.size(); ++arm)
        size[arm] =
            std::max(size[arm], endpoint().plan.back()[arm] - (size.size() == 1 ? data.lost.total() : data.lost[arm]));
    return size;
}

std::size_t latestReached(const std::vector<Size>& plan, int evaluated) {
    // A look reaches a planned total if it is short of it by less than one part in so many of the step before.
    constexpr long long partsOfAStep = 20;
    for (std::size_t look = plan.size() - 1; look > 0; --look) {
        const int total = plan[look - 1].total();
        if (partsOfAStep * (total - evaluated) < total - (look > 1 ? plan[look - 2].total() : 0))
            return look;
    }
    return 0;
}

std::size_t Model::plannedBySize(const Data& data, std::size_t look) const {
    const auto& plan = endpoint().plan;
    if (plan.empty())
        return 0;
    const bool closed = enrolmentEndedBefore(trial(), look).has_value();
    if (progress(data) >= plan.back().total() || (closed && coversAllEntered(data)))
        return awaitsOutcomes(data) ? 0 : plan.size();
    return closed ? 0 : latestReached(plan, evaluated(data).total());
}

Data Model::summary(const Data& data) const {
    Data shown = data;
    shown.imported.reset();
    for (const DataField& field : traits().dataFields) {
        if (field.key == "pending" && shown.pending.empty())
            shown.pending = PerArm<int>::filled(field.width);
        if (field.key == "lost" && shown.lost.empty())
            shown.lost = PerArm<int>::filled(field.width);
    }
    return shown;
}

std::optional<int> Model::patientsEntered(const Data& data) const {
    if (traits().plansEvents)
        return std::nullopt;
    return evaluated(data).total() + data.pending.total() + data.lost.total();
}

const Prior* Model::lasting(const Prior* prior) const {
    if (!prior || std::ranges::any_of(endpoint_.priors, [&](const Prior& own) { return &own == prior; }))
        return prior;
    auto& copies = cache<std::list<Prior>>();
    const auto copy = std::ranges::find(copies, *prior);
    return copy == copies.end() ? &copies.emplace_front(*prior) : &*copy;
}

Claim Model::lasting(Claim claim) const {
    claim.prior = lasting(claim.prior);
    for (Claim& part : claim.parts)
        part = lasting(std::move(part));
    return claim;
}

double Model::pValue(const Claim& /*claim*/, const Data& /*data*/) const {
    throw NoResult("This type of endpoint has no test.");
}

Normal Model::estimateOf(const Data& /*data*/) const {
    throw NoResult("This type of endpoint has no plain estimate.");
}

Tails Model::statement(const Prior& prior, const Data& data, double cut) const {
    return posterior(prior, data)->tails(cut);
}

// Savage and Dickey's ratio.
std::optional<double> Model::pointBayesFactor(const Prior& /*prior*/, const Data& /*data*/, double value,
                                              const Distribution& before, const Distribution& after) const {
    const double earlier = before.density(value);
    const double factor = after.density(value) / earlier;
    return std::isfinite(earlier) && std::isfinite(factor) ? std::optional(factor) : std::nullopt;
}

Boundary Model::concludingRanks(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon,
                                double& error) const {
    return concludingOnLine(claim, [&](const Claim& side) {
        const Chance chance = chanceOf(side, data, belief, horizon);
        error = std::max(error, chance.standardError);
        return (side.side == Side::Above ? -1 : 1) * normalQuantile(chance.value);
    });
}

Chance Model::predictCompound(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const {
    Chance sum;
    for (const Span& span : concludingRanks(claim, data, belief, horizon, sum.standardError))
        sum.value += normalMass({span.low, span.high});
    return {shortOfCertain(sum.value), sum.standardError};
}

Chance Model::chanceOf(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const {
    requireOwn(claim, endpoint_);
    if (claim.best && claim.parts.empty()) {
        const auto [rivals, arm] = rivalsOf(*this, data);
        return rivals->predictBest(arm, claim, belief, horizon != enrolled(data) || outlastsEnrolment());
    }
    requireNoBest(claim);
    const Size end = belief.nobodyEnters ? endWithoutEntrants(horizon) : horizon;
    if (end.total() <= evaluated(data).total() && !awaitsOutcomes(data))
        return {concludes(claim, data) ? 1.0 : 0.0};
    return claim.oneSided() ? predict(claim, data, belief, end) : predictCompound(claim, data, belief, end);
}

Chance Model::quantity(const Criterion& criterion, const Data& data) const {
    const Claim& claim = criterion.claim;
    if (claim.best && criterion.quantity == Quantity::Posterior) {
        const auto [rivals, arm] = rivalsOf(*this, data);
        return rivals->best(arm, claim.side, *claim.prior);
    }
    switch (criterion.quantity) {
    case Quantity::Posterior:
        return {probabilityOf(claim, [&](double cut) { return statement(*claim.prior, data, cut); })};
    case Quantity::PValue:
        if (!claim.upTo)
            return {pValue(claim, data)};
        // Schuirmann's two one-sided tests.
        return {std::max(pValue(claim.halves(0)[0], data), pValue(claim.halves(0)[1], data))};
    case Quantity::Events: return {static_cast<double>(summary(data).events[0])};
    default: return chanceOf(claim, data, criterion.belief, criterion.horizon);
    }
}

double Model::probability(Claim statement, const Prior& prior, const Data& data) const {
    statement.prior = &prior;
    return quantity({Quantity::Posterior, std::move(statement)}, data).value;
}

bool Model::meets(const Criterion& criterion, const Data& data) const {
    requireOwn(criterion, endpoint_);
    return *judged(criterion, [&](const Criterion& leaf) { return leaf.metBy(quantity(leaf, data).value); });
}

bool Model::concludes(const Claim& claim, const Data& data) const {
    return meets(criterionOf(claim), data);
}

Boundary Model::boundary(const Size& size, const Criterion& criterion, const Boundary& near) const {
    requireOwn(criterion, endpoint_);
    requireNoBest(criterion);
    if (criterion.rests || !criterion.parts.empty())
        return space(size).meeting(criterion, [&](const Criterion& leaf) { return boundary(size, leaf); });
    if (!criterion.claim.upTo || criterion.predicts() || traits().discrete)
        return leafBoundary(size, criterion, near);
    Claim between = criterion.claim;
    between.byTest = criterion.quantity == Quantity::PValue;
    between.level = criterion.threshold;
    const Range whole = extent(size, 0);
    const auto stretch = stretchBetween(between, [&](const Claim& half) {
        const Boundary region = leafBoundary(size, criterionOf(half), {});
        if (half.side == Side::Above)
            return region.empty() ? whole.high : region.front().low;
        return region.empty() ? whole.low : region.back().high;
    });
    const Boundary passing = stretch ? Boundary{{0, stretch->low, stretch->high}} : Boundary{};
    return (criterion.comparison == Comparison::AtLeast) != between.byTest ? passing : complement(size, passing);
}

Boundary Model::leafBoundary(const Size& /*size*/, const Criterion& /*criterion*/, const Boundary& /*near*/) const {
    noBoundaries();
}

Boundary Model::boundaryWithin(const Size& /*size*/, const Criterion& /*criterion*/, Range /*rows*/,
                               Range /*columns*/) const {
    noBoundaries();
}

std::vector<std::optional<double>> Model::influences(const Data& data) const {
    std::vector<std::optional<double>> values;
    if (!data.imported)
        return values;
    const KeptRows& rows = data.imported->patients;
    values.reserve(rows.value.size());
    for (std::size_t i = 0; i < std::min(rows.value.size(), rows.status.size()); ++i)
        values.push_back(rows.status[i] == 0 ? std::optional(rows.value[i]) : std::nullopt);
    return values;
}

Forecast Model::forecast(const Data& /*data*/, const Belief& /*belief*/, std::array<int, 2> /*more*/) const {
    throw NoResult("This type of endpoint has no yes/no outcomes to foresee.");
}

Range Model::attainable(const Size& /*size*/, const Criterion& criterion, const Boundary& /*region*/) const {
    return {criterion.threshold, criterion.threshold};
}

std::unique_ptr<Cohort>
Model::cohort(std::vector<Belief> /*beliefs*/) const { // NOLINT(performance-unnecessary-value-param)
    noBoundaries();
}

void Model::place(Data& /*data*/, const Size& /*size*/, int /*row*/, int /*column*/) const {
    noBoundaries();
}

double Model::valueAtEdge(const Criterion& /*own*/, const Claim& /*test*/, const Size& /*size*/,
                          const Data& /*like*/) const {
    noBoundaries();
}

Span Model::position(const Data& /*data*/) const {
    noBoundaries();
}

double Model::spread(const Size& size, const Truth& /*truth*/) const {
    return 2 / std::sqrt(std::max(size.total(), 1));
}

ResultSpace Model::space(const Size& size) const {
    ResultSpace all{Boundary(rows(size)), traits().discrete ? 1.0 : 0.0};
    for (int row = 0; Span & span : all.whole) {
        const Range columns = extent(size, row);
        span = {row++, columns.low, columns.high};
    }
    return all;
}

} // namespace midcourse
