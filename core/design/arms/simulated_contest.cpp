#include "core/design/arms/simulated_contest.h"

#include "core/arms/contest.h"
#include "core/model/drawn_answer.h"
#include "core/numerics/special.h"

namespace midcourse {
namespace {

constexpr std::size_t mostFutures = 256;

/// Normal scores at the points of a Kronecker sequence, which fill the space more evenly than random ones do.
const std::vector<std::array<double, limits::arms>>& evenScores() {
    static const auto scores = [] {
        constexpr std::array<double, limits::arms> primes{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
        std::vector<std::array<double, limits::arms>> all(mostFutures);
        for (std::size_t i = 0; i < all.size(); ++i)
            std::ranges::transform(primes, all[i].begin(), [&](double prime) {
                return normalQuantile(std::fmod((static_cast<double>(i) + 0.5) * std::sqrt(prime), 1));
            });
        return all;
    }();
    return scores;
}

} // namespace

SimulatedContest::SimulatedContest(const Trial& plan, std::size_t endpoint, ArmOutcomes& outcomes)
    : plan_(plan), endpoint_(endpoint), outcomes_(outcomes) {}

void SimulatedContest::convene(ArmSet field, ArmSet late) {
    known_.clear();
    ahead_.reset();
    field_ = field;
    concurrent_ = late.any() && hasControl(plan_);
    plain_ = !concurrent_ && field.count() == plan_.arms.size();
}

bool SimulatedContest::roughValues(std::size_t prior, Side side, std::span<NearlyNormal> values, bool compared) {
    if (plain_ && !compared)
        return outcomes_.roughValues(prior, values);
    constexpr double outOfReach = 1e100;
    std::ranges::fill(values, NearlyNormal{side == Side::Above ? -outOfReach : outOfReach, 1});
    return field_.count() > 1 && outcomes_.comparedValues(prior, field_, values);
}

std::optional<BestChances> SimulatedContest::roughBest(std::size_t prior, Side side) {
    if (plain_)
        return outcomes_.roughBest(prior, side);
    std::array<NearlyNormal, limits::arms> values;
    const auto used = std::span(values).first(plan_.arms.size());
    const auto chances = roughValues(prior, side, used) ? roughChancesOfBest(used, side) : std::nullopt;
    int least = limits::patients;
    for (std::size_t arm = 0; arm < used.size(); ++arm)
        least = field_[arm] ? std::min(least, outcomes_.evaluated()[arm]) : least;
    // With concurrent controls a real look rests on the same normal approximation.
    return chances ? std::optional(BestChances{*chances, concurrent_ ? 0 : roughDoubt(least)}) : std::nullopt;
}

std::optional<BestChances> SimulatedContest::asInRealLook(std::size_t prior, Side side) {
    Trial trial = plan_;
    const Endpoint& endpoint = trial.endpoints[endpoint_];
    trial.looks.emplace_back().data[endpoint.name] = outcomes_.data();
    return ifDefined([&] {
        const Lineup lineup(trial);
        BestChances best;
        for (std::size_t arm = 0; arm < trial.arms.size(); ++arm)
            best.chances.push_back(
                field_[arm] ? lineup.contest(endpoint_, 0).best(arm, side, endpoint.priors[prior]).value : 0);
        return best;
    });
}

const BestChances* SimulatedContest::found(std::size_t prior, Side side, bool exactly) {
    auto known =
        std::ranges::find_if(known_, [&](const Known& each) { return each.prior == prior && each.side == side; });
    if (known == known_.end()) {
        known = known_.insert(known, {prior, side, roughBest(prior, side)});
        exactly = exactly || !known->best;
    }
    if (exactly) {
        known->best = plain_ ? outcomes_.exactBest(prior, side) : std::nullopt;
        known->best = known->best ? known->best : asInRealLook(prior, side);
    }
    return known->best ? &*known->best : nullptr;
}

std::optional<bool> SimulatedContest::meets(std::size_t arm, const Criterion& criterion, std::size_t prior) {
    // What the rough integral leaves out at its ends.
    constexpr double beyondReach = 2e-5;
    const double threshold = criterion.threshold;
    const BestChances* best = chances(prior, criterion.claim.side);
    if (best && best->doubt > 0 &&
        std::abs(best->chances[arm] - threshold) < best->doubt * std::min(threshold, 1 - threshold) + beyondReach)
        best = found(prior, criterion.claim.side, true);
    return best ? std::optional(criterion.metBy(shortOfCertain(best->chances[arm]))) : std::nullopt;
}

void SimulatedContest::drawFuture(Ahead& ahead) const {
    const Size& sofar = outcomes_.evaluated();
    const auto& scores = evenScores()[ahead.futures.size()];
    auto then = ahead.judged;
    for (std::size_t arm = 0; arm < sofar.size(); ++arm) {
        const double known = std::min((sofar[arm] + 1.0) / (ahead.end[arm] + 1), 1.0);
        const auto [mean, sd] = finalValue({then[arm].mean, then[arm].sd},
                                           {ahead.believed[arm].mean, ahead.believed[arm].sd}, known, scores[arm]);
        then[arm] = {mean, sd};
    }
    ahead.futures.push_back(
        roughChancesOfBest(std::span(then).first(sofar.size()), ahead.side).value_or(PerArm<double>()));
}

std::optional<bool> SimulatedContest::meetsPrediction(std::size_t arm, const Criterion& criterion, std::size_t judge,
                                                      std::size_t belief, const Size& end) {
    const Claim& claim = criterion.claim;
    if (!ahead_ || ahead_->judge != judge || ahead_->belief != belief || ahead_->side != claim.side ||
        ahead_->end != end) {
        ahead_ = {judge, belief, claim.side, end};
        // Two priors may give their own values on different scales, but their comparisons on one.
        const bool differ = judge != belief;
        const bool found = roughValues(judge, claim.side, ahead_->judged, differ);
        ahead_->believed = ahead_->judged;
        if (!found || (differ && !roughValues(belief, claim.side, ahead_->believed, true))) {
            ahead_.reset();
            return std::nullopt;
        }
    }
    constexpr double clearErrors = 1.5; // of random futures, which err about twice as much as these
    return metByDraws(criterion, mostFutures, clearErrors, [&](std::size_t future) {
        if (ahead_->futures.size() == future)
            drawFuture(*ahead_);
        return ahead_->futures[future][arm] >= claim.level;
    });
}

} // namespace midcourse
