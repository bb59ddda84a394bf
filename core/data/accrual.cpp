#include "core/data/accrual.h"

#include "core/numerics/beta.h"
#include "core/numerics/job.h"
#include "core/numerics/trapezoid.h"

#include <vector>

namespace midcourse {
namespace {

/// Under Jeffreys's prior, a Poisson rate has a Gamma posterior of this shape.
double shapeAfter(int count) {
    return count + 0.5;
}

/// `reachedBy` is the probability that the target is reached within so many days of the cut-off.
Arrival arrivalOf(Day cutOff, const std::function<double(double)>& reachedBy) {
    const auto quantile = [&](double probability) -> double {
        checkpoint();
        const auto excess = [&](double logDays) { return reachedBy(std::exp(logDays)) - probability; };
        const Range bracket{std::log(1e-3), std::log(forecastHorizon)};
        if (excess(bracket.high) < 0)
            return infinity;
        return cutOff + (excess(bracket.low) >= 0 ? 0 : std::exp(findRoot(excess, bracket, 1e-8)));
    };
    return {quantile((1 - forecastLevel) / 2), quantile(0.5), quantile((1 + forecastLevel) / 2)};
}

/// The probability of at least `count`, for the binomial or negative binomial with this mean and variance.
double atLeast(int count, double mean, double variance) {
    if (mean <= 0)
        return 0;
    // Both become the Poisson distribution at a ratio of 1, where neither formula holds.
    const double ratio = std::abs(variance / mean - 1) < 1e-5 ? 1 + 1e-5 : variance / mean;
    const double shape = ratio > 1 ? mean / (ratio - 1) : mean / (1 - ratio) - count + 1;
    const double chance = ratio > 1 ? 1 - 1 / ratio : 1 - ratio;
    return shape < 1e-9 ? 0 : betaTails(Beta{static_cast<double>(count), shape}, UnitPoint::at(chance)).below;
}

/// From 8 standard deviations of the logarithm below the mean to 5 above.
std::vector<QuadratureNode> gammaNodes(double shape, double rate) {
    const double sd = 1 / std::sqrt(shape);
    const auto inRange = [&](double value, double) { return Range{-8 * sd, 5 * sd}.contains(std::log(value)); };
    std::vector<QuadratureNode> nodes;
    for (const auto& [weight, value] : fromLogWeights(gammaTrapezoid(shape, 0.11 * sd, inRange)))
        nodes.push_back({shape / rate * value, weight});
    return nodes;
}

} // namespace

Pace recentPace(std::span<const Day> entries, Day cutOff) {
    if (entries.size() < 3 || cutOff <= entries.front())
        throw NoResult("A forecast needs at least three patients, and more than one day of enrolment.");
    const auto over = [&](int days) {
        return Pace{static_cast<int>(entries.end() - std::ranges::upper_bound(entries, cutOff - days)), 1.0 * days};
    };
    const int all = cutOff - entries.front();
    if (entries.size() < 20)
        return over(all);
    // The later half, unless its own later part has clearly another pace.
    constexpr int fewestDays = 60;
    constexpr double unlikely = 0.005;
    Pace pace = over(all - all / 2);
    for (int days = (all - all / 2) / 2; days >= fewestDays; days /= 2) {
        const Pace later = over(days);
        const auto tails = [&](int least) { return binomialTails(least, pace.patients, later.days / pace.days); };
        if (std::min(tails(later.patients).above, tails(later.patients + 1).below) < unlikely)
            pace = later;
    }
    return pace;
}

Arrival forecastEnrolment(std::span<const Day> entries, Day cutOff, int target) {
    if (target <= std::ssize(entries)) {
        const double day = target > 0 ? entries[target - 1] : cutOff;
        return {day, day, day};
    }
    const Pace pace = recentPace(entries, cutOff);
    const Beta waiting{static_cast<double>(target - std::ssize(entries)), shapeAfter(pace.patients)};
    return arrivalOf(cutOff,
                     [&](double days) { return betaTails(waiting, UnitPoint::at(days / (days + pace.days))).below; });
}

Arrival forecastEvents(const PooledFollowUp& followUp, int target) {
    if (followUp.events == 0 || followUp.exposure <= 0)
        throw NoResult("A forecast of events needs at least one event, and some follow-up.");
    const auto hazards = gammaNodes(shapeAfter(followUp.events), followUp.exposure);
    const double loss = followUp.lost / followUp.exposure;
    const double paceShape = followUp.enrolment ? shapeAfter(followUp.enrolment->patients) : 1;
    const double pace = followUp.enrolment ? paceShape / followUp.enrolment->days : 0;
    const double entrants = followUp.entrants ? *followUp.entrants : infinity;
    if (followUp.events + followUp.atRisk + (followUp.enrolment ? entrants : 0) < target)
        return {infinity, infinity, infinity, false};
    return arrivalOf(followUp.cutOff, [&](double days) {
        double probability = 0;
        for (const auto [hazard, weight] : hazards) {
            const double leaving = hazard + loss;
            const double left = -std::expm1(-leaving * days);
            // Events are binomial among those at risk, and negative binomial among those still to enter.
            const double risk = hazard / leaving * left;
            const auto laterAt = [&, share = hazard / leaving](double rate) {
                const double open = std::min(days, entrants / rate);
                return rate * share *
                       (open + (std::expm1(-leaving * days) - std::expm1(-leaving * (days - open))) / leaving);
            };
            // Once all have entered their number is fixed, and the pace matters less and less.
            constexpr double nudge = 1e-4;
            const double later = pace > 0 ? laterAt(pace) : 0;
            const double byPace = pace > 0 ? (laterAt(pace * (1 + nudge)) - later) / nudge : 0;
            const double byChance = later * (pace * days > entrants ? 1 - later / entrants : 1);
            probability +=
                weight * atLeast(std::max(target - followUp.events, 1), followUp.atRisk * risk + later,
                                 followUp.atRisk * risk * (1 - risk) + byChance + byPace * byPace / paceShape);
        }
        return probability;
    });
}

} // namespace midcourse
