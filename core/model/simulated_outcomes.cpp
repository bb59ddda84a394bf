#include "core/model/simulated_outcomes.h"

#include "core/model/arm_outcomes.h"
#include "core/numerics/normal_mixture.h"
#include "core/numerics/special.h"

namespace midcourse {

std::vector<std::uint8_t> allocationOrder(std::span<const Size> sizes) {
    std::vector<std::uint8_t> order;
    Size from;
    for (const Size& to : sizes) {
        Size now = Size::filled(to.size());
        for (std::size_t arm = 0; arm < to.size(); ++arm)
            now[arm] = from[arm];
        // The next patient goes to the arm whose next place falls due first.
        const auto due = [&](std::size_t arm) {
            return now[arm] < to[arm] ? (now[arm] - from[arm] + 0.5) / (to[arm] - from[arm]) : infinity;
        };
        while (now.total() < to.total()) {
            std::uint8_t next = 0;
            for (std::size_t arm = 1; arm < to.size(); ++arm)
                next = due(arm) < due(next) ? static_cast<std::uint8_t>(arm) : next;
            order.push_back(next);
            ++now[next];
        }
        from = now;
    }
    return order;
}

double Luck::normal(std::size_t patient) {
    return tied_.empty() ? random_.normal() : normalQuantile(tied_[patient]);
}

Truth SimulatedOutcomes::drawTruth(const Prior& prior, const Truth& like, Random& random) {
    constexpr std::size_t slices = 400;
    std::vector<double>& quantiles = quantiles_[&prior];
    if (quantiles.empty()) {
        const DistributionPtr alone = model_.posterior(prior, model_.noData());
        if (!alone->proper())
            throw NoResult("An improper prior gives no probabilities before there are data.");
        for (std::size_t slice = 0; slice < slices; ++slice)
            quantiles.push_back(alone->quantile((slice + 0.5) / slices));
    }
    return model_.truthWith(quantiles[random() % slices], like);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the overrides keep the list
std::unique_ptr<ArmOutcomes> SimulatedOutcomes::ofAllArms(const Model& whole, std::vector<SimulatedOutcomes*> /*own*/) {
    throw NoResult("“" + whole.endpoint().name + "” cannot be simulated in a trial with several arms.");
}

Normal SimulatedOutcomes::roughMeasure(const Prior& prior) {
    const DistributionPtr measure = model_.posterior(prior, data());
    const Range middle = measure->equalTails(normalMass({-1, 1}));
    const auto [low, high] =
        isRatio(model_.endpoint().measure) ? Range{std::log(middle.low), std::log(middle.high)} : middle;
    return {std::midpoint(low, high), (high - low) / 2};
}

std::optional<bool> SimulatedOutcomes::answer(const Criterion& criterion) {
    const Claim& claim = criterion.claim;
    if (claim.oneSided() || meetsAnyClaim())
        return meets(criterion);
    const auto inFull = [&] { return meetsInFull(criterion, data()); };
    if (claim.parts.empty())
        return judgedByHalves(criterion, [&](const Criterion& half) { return meets(half); }, inFull);
    if (!claim.monotone())
        return inFull();
    // Statements that point one way are concluded nearly in order, so the chance of their junction is nearly that of
    // the one which binds. Only a chance whose odds are within this factor of the threshold's is computed.
    constexpr double doubt = 1.25;
    const auto passes = [&](double factor) {
        const double threshold = expit(logit(criterion.threshold) + std::log(factor));
        const auto statements = statementsOf(claim);
        return judged(claim, [&](const Claim& statement) {
            const bool denied = std::ranges::find(statements, &statement, &Behind::statement)->denied;
            return meets({criterion.quantity, statement, criterion.belief, criterion.horizon, Comparison::AtLeast,
                          denied ? 1 - threshold : threshold});
        });
    };
    const bool metIfPassed = criterion.comparison == Comparison::AtLeast;
    if (passes(doubt) == true)
        return metIfPassed;
    return passes(1 / doubt) == false ? !metIfPassed : inFull();
}

std::optional<bool> SimulatedOutcomes::meetsInFull(const Criterion& criterion, const Data& data) const {
    return ifDefined([&] { return criterion.metBy(model_.quantity(criterion, data).value); });
}

double normalPrediction(const Claim& claim, double cut, Normal judged, Normal believed, double error) {
    const double precision = 1 / square(judged.sd) + 1 / square(error);
    const double score = normalQuantile(claim.byTest ? 1 - claim.level : claim.level);
    const double finalMean = cut + (claim.side == Side::Above ? score : -score) / std::sqrt(precision);
    const double needed = (finalMean * precision - judged.mean / square(judged.sd)) * square(error);
    return onSide(normalTails((needed - believed.mean) / std::hypot(believed.sd, error)), claim.side);
}

} // namespace midcourse
