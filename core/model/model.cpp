#include "core/model/model.h"
#include <list>

namespace midcourse {
namespace {

[[noreturn]] void noDesign() {
    throw NoResult("This type of endpoint has no boundaries or operating characteristics.");
}

} // namespace

Claim claimOf(const Endpoint& endpoint, const Conclusion& conclusion) {
    return {conclusion.side(), conclusion.cut(), endpoint.findPrior(conclusion.prior), conclusion.alpha.has_value(),
            conclusion.alpha ? *conclusion.alpha : conclusion.guarantee.value_or(0)};
}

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

Size Model::finalSize(const Data& data) const {
    Size size = enrolled(data);
    for (std::size_t arm = 0; arm < size.size(); ++arm)
        size[arm] =
            std::max(size[arm], endpoint().plan.back()[arm] - (size.size() == 1 ? data.lost.total() : data.lost[arm]));
    return size;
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

double Model::pValue(const Claim& /*claim*/, const Data& /*data*/) const {
    throw NoResult("This type of endpoint has no test.");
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

Chance Model::chanceOf(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const {
    if (horizon.total() <= evaluated(data).total() && !awaitsOutcomes(data))
        return {concludes(claim, data) ? 1.0 : 0.0};
    return predict(claim, data, belief, horizon);
}

Chance Model::quantity(const Criterion& criterion, const Data& data) const {
    const Claim& claim = criterion.claim;
    switch (criterion.quantity) {
    case Quantity::Posterior: return {onSide(statement(*claim.prior, data, claim.cut), claim.side)};
    case Quantity::PValue: return {pValue(claim, data)};
    case Quantity::Events: return {static_cast<double>(summary(data).events[0])};
    default: return chanceOf(claim, data, criterion.belief, criterion.horizon);
    }
}

bool Model::concludes(const Claim& claim, const Data& data) const {
    const Criterion criterion = criterionOf(claim);
    return criterion.metBy(quantity(criterion, data).value);
}

Boundary Model::boundary(const Size& /*size*/, const Criterion& /*criterion*/, const Boundary& /*near*/) const {
    noDesign();
}

Boundary Model::boundaryWithin(const Size& /*size*/, const Criterion& /*criterion*/, Range /*rows*/,
                               Range /*columns*/) const {
    noDesign();
}

Forecast Model::forecast(const Data& /*data*/, const Belief& /*belief*/, std::array<int, 2> /*more*/) const {
    throw NoResult("This type of endpoint has no yes/no outcomes to foresee.");
}

Range Model::attainable(const Size& /*size*/, const Criterion& criterion, const Boundary& /*region*/) const {
    return {criterion.threshold, criterion.threshold};
}

std::unique_ptr<Cohort>
Model::cohort(std::vector<Belief> /*beliefs*/) const { // NOLINT(performance-unnecessary-value-param)
    noDesign();
}

void Model::place(Data& /*data*/, const Size& /*size*/, int /*row*/, int /*column*/) const {
    noDesign();
}

double Model::valueAtEdge(const Criterion& /*own*/, const Claim& /*test*/, const Size& /*size*/,
                          const Data& /*like*/) const {
    noDesign();
}

Span Model::position(const Data& /*data*/) const {
    noDesign();
}

double Model::spread(const Size& size, const Truth& /*truth*/) const {
    return 2 / std::sqrt(std::max(size.total(), 1));
}

Boundary Model::everything(const Size& size) const {
    return complement(size, {});
}

Boundary Model::complement(const Size& size, const Boundary& region) const {
    const double step = traits().discrete ? 1 : 0;
    Boundary rest;
    auto span = region.begin();
    for (int row = 0; row < rows(size); ++row) {
        const Range whole = extent(size, row);
        double from = whole.low;
        double drift = 0;
        for (; span != region.end() && span->row == row; ++span) {
            if (span->low > from)
                rest.push_back({row, from, span->low - step, drift, span->lowDrift});
            from = span->high + step;
            drift = span->highDrift;
        }
        if (from < whole.high + step)
            rest.push_back({row, from, whole.high, drift});
    }
    return rest;
}

} // namespace midcourse
