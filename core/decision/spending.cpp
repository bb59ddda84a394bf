#include "core/decision/spending.h"

#include "core/decision/threshold_search.h"
#include "core/numerics/special.h"

#include <numbers>

namespace midcourse {
namespace {

/// Lan and DeMets's cumulative error at this fraction of the information.
double errorSpent(const Spending& spending, double fraction) {
    fraction = std::min(fraction, 1.0);
    if (spending.function == SpendingFunction::Pocock)
        return spending.alpha * std::log1p((std::numbers::e - 1) * fraction);
    return 2 * normalTails(normalQuantile(spending.alpha / 2) / std::sqrt(fraction)).below;
}

/// The normal scores among which a test's level is sought; beyond them a threshold on a posterior rounds to 0 or 1.
constexpr Range usableScores{-8, 8};

Claim testOf(const Claim& claim, const Spending& spending) {
    return {claim.side, spending.null[0], claim.prior, true, 0};
}

/// The trials with no benefit, and how many of them the thresholds so far have let through.
class ErrorAccount {
public:
    ErrorAccount(const Model& model, const Truth& null) : model_(model), running_(model.cohort({{nullptr, null}})) {}

    void advance(const Size& size) { running_->advance(size); }
    void charge(const Boundary& region) {
        spent_ += errorOf(region);
        running_->remove(region);
    }
    /// Charges for the most lenient threshold that keeps the error so far within `allowed`, if there is one.
    std::optional<double> spendUpTo(double allowed, const Size& size, const Criterion& criterion) {
        const auto level = mostLenient(
            model_, size, criterion, [&](const Level& tried) { return errorOf(tried.region); }, allowed - spent_);
        if (!level)
            return std::nullopt;
        charge(level->region);
        return level->threshold;
    }

private:
    double errorOf(const Boundary& region) const {
        double mass = 0;
        running_->measure(region, {&mass, 1});
        return mass;
    }

    const Model& model_;
    std::unique_ptr<Cohort> running_;
    double spent_ = 0;
};

/// Of a compound rule only the condition that spends is charged, as it is at looks to come. If none does, conditions on
/// other endpoints count as met.
Criterion chargeable(const Protocol& protocol, const Protocol::Kept& kept) {
    Criterion own = kept.tested;
    const auto conditions = protocol.rules[kept.rule].conditions();
    for (auto condition = conditions.begin(); Criterion * leaf : leavesOf(own)) {
        if ((*condition++)->spending)
            return *leaf;
        if (reachesBeyond(*leaf, protocol.model->endpoint()))
            *leaf = {.claim = protocol.aim(), .rests = leaf->rests};
    }
    return own;
}

/// Thresholds by planned interim look.
Thresholds spendAtInterims(const Protocol& protocol, const Spending& spending, const Criterion& criterion,
                           ErrorAccount& account) {
    const auto& plan = protocol.model->endpoint().plan;
    Thresholds thresholds{std::vector<std::optional<double>>(std::max<std::size_t>(plan.size() - 1, 1))};
    for (const Analysis& analysis : std::span(protocol.timetable).first(protocol.interims())) {
        if (analysis.planned == 0 || analysis.skipped)
            continue;
        account.advance(analysis.size);
        if (const Protocol::Locked* locked = protocol.lockOf(analysis)) {
            for (const Protocol::Kept& kept : locked->rules)
                if (protocol.rules[kept.rule].stop == Stop::Efficacy)
                    account.charge(protocol.judge(analysis).boundary(analysis.size, chargeable(protocol, kept)));
        } else {
            const double allowed = errorSpent(spending, 1.0 * analysis.size.total() / plan.back().total());
            thresholds.byLook[analysis.planned - 1] = account.spendUpTo(allowed, analysis.size, criterion);
        }
    }
    return thresholds;
}

/// A look that has taken place keeps the threshold of its own data; those to come take the latest.
void wordThePivot(Protocol& protocol, const Criterion& own, Thresholds& thresholds) {
    const Model& model = *protocol.model;
    const Data none = model.noData();
    const Data* latest = &none;
    for (const Analysis& analysis : protocol.timetable) {
        latest = analysis.stage ? analysis.stage->data : latest;
        Claim test = protocol.pivot->test;
        Claim& claim = protocol.claims[protocol.pivot->claim];
        if (analysis.final && test.level > 0)
            claim.level = model.valueAtEdge(criterionOf(claim), test, analysis.size, *latest);
        if (analysis.final || analysis.planned == 0 || analysis.skipped || protocol.lockOf(analysis))
            continue;
        if (auto& threshold = thresholds.byLook[analysis.planned - 1]) {
            test.level = *threshold;
            threshold = model.valueAtEdge(own, test, analysis.size, *latest);
        }
    }
}

} // namespace

bool spendsOnTest(const Model& model) {
    const Traits traits = model.traits();
    return !traits.discrete && traits.hasTest;
}

Criterion testAt(Claim test, double level) {
    test.level = level;
    return {.quantity = Quantity::PValue, .claim = test, .comparison = Comparison::Below, .threshold = level};
}

Criterion testBehind(const Model& model, const Criterion& used, const Spending& spending, const Data& data) {
    Claim test = testOf(used.claim, spending);
    const auto excess = [&](double score) {
        test.level = normalTails(score).above;
        const double value = model.valueAtEdge(used, test, model.evaluated(data), data);
        return strictness(used, shortOfCertain(value)) - strictness(used, shortOfCertain(used.threshold));
    };
    // A strong prior can pull the posterior back at absurd estimates, so the first crossing is the one.
    double low = usableScores.low;
    while (low < usableScores.high && excess(low + 1) < 0)
        ++low;
    const bool crosses = low < usableScores.high && excess(low) < 0;
    return testAt(test, normalTails(crosses ? findRoot(excess, {low, low + 1}, 1e-11) : low).above);
}

void spendError(Protocol& protocol, bool onTest) {
    const Endpoint& endpoint = protocol.model->endpoint();
    const Rule* spender = endpoint.spender();
    if (!spender)
        return;
    const Spending& spending = *spender->spending;
    std::size_t ruleIndex = 0;
    while (std::ranges::count(endpoint.rules[ruleIndex].conditions(), spender) == 0)
        ++ruleIndex;
    const auto conditions = endpoint.rules[ruleIndex].conditions();
    const std::size_t place = std::ranges::find(conditions, spender) - conditions.begin();
    const std::size_t claimIndex = endpoint.findConclusion(spender->of) - endpoint.conclusions.data();
    Claim& claim = protocol.claims[claimIndex];
    const Criterion own = protocol.criterion(*spender, {}, {});
    Claim judged = onTest ? testOf(claim, spending) : claim;

    ErrorAccount account(*protocol.model, spending.null);
    Thresholds thresholds = spendAtInterims(protocol, spending, onTest ? testAt(judged, 0) : own, account);
    const Size& end = protocol.timetable.back().size;
    account.advance(end);
    const auto level = account.spendUpTo(spending.alpha, end, criterionOf(judged));
    claim.level = level.value_or(claim.byTest ? 0 : 1);
    if (onTest) {
        judged.level = level.value_or(0);
        protocol.pivot = {ruleIndex, place, claimIndex, judged, thresholds};
        wordThePivot(protocol, own, thresholds);
    }
    Rule& rule = *protocol.rules[ruleIndex].conditions()[place];
    (rule.wantsHigh() ? rule.atLeast : rule.below) = std::move(thresholds);
    rule.spending.reset();
}

} // namespace midcourse
