#include "core/decision/protocol.h"

#include "core/decision/threshold_search.h"
#include "core/numerics/special.h"

#include <numbers>

namespace midcourse {
namespace {

std::size_t indexOf(const Endpoint& endpoint, const Rule& rule) {
    return endpoint.findConclusion(rule.of) - endpoint.conclusions.data();
}

/// At each look, the most lenient threshold that keeps the error so far within what may be spent. Other rules are left
/// out, so that the error holds even if the committee overrides them.
void spend(Protocol& protocol, Rule& rule) {
    const Model& model = *protocol.model;
    const Spending spending = *rule.spending;
    const auto running = model.cohort({{nullptr, spending.null}});
    double spent = 0;
    const auto levelWithin = [&](const Size& size, const Criterion& criterion, double allowed) {
        running->advance(size);
        const auto error = [&](const Level& level) {
            double mass = 0;
            running->measure(level.region, {&mass, 1});
            return mass;
        };
        const auto level = mostLenient(model, size, criterion, error, allowed - spent);
        if (level) {
            spent += error(*level);
            running->remove(level->region);
        }
        return level ? std::optional(level->threshold) : std::nullopt;
    };

    const Criterion interim = protocol.criterion(rule, {}, {});
    const double whole = model.endpoint().plan.back().total();
    Thresholds thresholds{std::vector<std::optional<double>>(std::max<std::size_t>(protocol.interims(), 1))};
    for (std::size_t look = 0; look < protocol.interims(); ++look)
        if (protocol.timetable.skipped.empty() || !protocol.timetable.skipped[look])
            thresholds.byLook[look] =
                levelWithin(protocol.size(look), interim, errorSpent(spending, protocol.size(look).total() / whole));
    Claim& claim = protocol.claims[indexOf(model.endpoint(), rule)];
    claim.level =
        levelWithin(protocol.timetable.sizes.back(), criterionOf(claim), spending.alpha).value_or(claim.byTest ? 0 : 1);
    (rule.wantsHigh() ? rule.atLeast : rule.below) = std::move(thresholds);
    rule.spending.reset();
}

} // namespace

Protocol::Protocol(const Model& model, Timetable timetable)
    : model(&model), timetable(std::move(timetable)), lag(model.endpoint().lag), rules(model.endpoint().rules) {
    for (const Conclusion& conclusion : model.endpoint().conclusions)
        claims.push_back(claimOf(model.endpoint(), conclusion));
    for (Rule& rule : rules)
        if (rule.spending)
            spend(*this, rule);
}

Size Protocol::enrolled(std::size_t look) const {
    Size total = size(look);
    for (std::size_t arm = 0; arm < total.size(); ++arm)
        total[arm] = std::min(total[arm] + lag[arm], timetable.sizes.back()[arm]);
    return total;
}

Criterion Protocol::criterion(const Rule& rule, const Size& enrolled, const Size& final) const {
    Criterion criterion{.quantity = rule.when,
                        .horizon = rule.when == Quantity::PredictiveEnrolled ? enrolled : final,
                        .comparison = rule.wantsHigh() ? Comparison::AtLeast : Comparison::Below};
    if (rule.when == Quantity::Events)
        return criterion;
    const Endpoint& endpoint = model->endpoint();
    criterion.claim = claims[indexOf(endpoint, rule)];
    if (rule.when == Quantity::Posterior)
        criterion.claim.prior = endpoint.priorOf(rule);
    else
        criterion.belief = rule.at ? Belief{nullptr, rule.at->truth} : Belief{endpoint.priorOf(rule), {}};
    return criterion;
}

std::optional<double> Protocol::threshold(const Rule& rule, std::size_t look) const {
    const Thresholds& thresholds = rule.thresholds();
    const bool harm = rule.stop == Stop::Harm;
    if (look >= interims()) {
        const bool carries = harm && (rule.when != Quantity::Events || thresholds.byLook.size() == 1);
        return carries ? thresholds.byLook.back() : std::nullopt;
    }
    const bool offItsSize = rule.when == Quantity::Events && size(look) != model->endpoint().plan[look];
    if ((!timetable.skipped.empty() && timetable.skipped[look]) || (offItsSize && !harm))
        return std::nullopt;
    return thresholds.at(look);
}

bool spendsError(const Endpoint& endpoint) {
    return std::ranges::any_of(endpoint.rules, [](const Rule& rule) { return rule.spending.has_value(); });
}

Timetable defaultTimetable(const Model& model) {
    return spendsError(model.endpoint()) ? actualTimetable(model, stagesOf(model)) : plannedTimetable(model);
}

double errorSpent(const Spending& spending, double fraction) {
    fraction = std::min(fraction, 1.0);
    if (spending.function == SpendingFunction::Pocock)
        return spending.alpha * std::log1p((std::numbers::e - 1) * fraction);
    return 2 * normalTails(normalQuantile(spending.alpha / 2) / std::sqrt(fraction)).below;
}

} // namespace midcourse
