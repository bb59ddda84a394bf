#include "core/model/outcome_type.h"
#include "core/numerics/normal_mixture.h"
#include "core/numerics/rate_distribution.h"
#include "core/numerics/rough_ranks.h"
#include "core/outcomes/binary/basket/basket_model.h"
#include "core/outcomes/binary/best_rate.h"
#include "core/outcomes/binary/binary_keys.h"
#include "core/outcomes/binary/one_arm_model.h"
#include "core/outcomes/binary/play_the_winner_model.h"
#include "core/outcomes/shared/simulated/delayed_arms.h"
#include "core/outcomes/shared/simulated/known_regions.h"

namespace midcourse {
namespace {

template <class Shape>
Shape drawPart(const Mixture<Shape>& mixture, Random& random) {
    double left = random.uniform();
    for (const auto& [weight, shape] : normalised(mixture))
        if (left -= weight; left <= 0)
            return shape;
    return mixture.back().shape;
}

double drawRate(const BetaMixture& prior, Random& random) {
    if (!isProper(prior))
        throw NoResult("An improper prior gives no probabilities before there are data.");
    const Beta beta = drawPart(prior, random);
    return random.beta(beta.a, beta.b);
}

bool hasEvent(double draw, double rate, double shift) {
    return draw > 1 - (shift == 0 ? rate : expit(logit(rate) + shift));
}

class YesNoArms;

class YesNoOutcomes final : public DelayedOutcomes {
public:
    YesNoOutcomes(const Model& model, bool playTheWinner)
        : DelayedOutcomes(model, model.arms()), playTheWinner_(playTheWinner), regions_(model),
          borrows_(borrowsFromOtherArms(model.endpoint())) {}

    Truth drawTruth(const Prior& prior, const Truth& /*like*/, Random& random) override {
        if (borrows(prior))
            throw NoResult("True rates are not drawn from a prior under which cohorts borrow.");
        const auto& own = partOf<RatePriors>(prior);
        Truth rates;
        for (const BetaMixture& arm : own.arms)
            rates.push_back(drawRate(arm, random));
        if (!rates.empty())
            return rates;
        const double control = drawRate(own.control, random);
        const Normal effect = drawPart(prior.effect, random);
        return {expit(logit(control) + effect.mean + effect.sd * random.normal()), control};
    }

    Data data() const override {
        Data data = counted();
        data.events = events_;
        if (playTheWinner_)
            data.next = nextArm_ + 1;
        return data;
    }

    std::optional<bool> meets(const Criterion& criterion) override {
        if (borrows_ && dependsOnCohorts(criterion))
            return meetsWithOthers(criterion);
        std::optional<bool> met;
        if (playTheWinner_)
            met = regions_.meet(criterion, {known().total()}, model().position(data()));
        else if (steady() || known().size() == 1 || known()[0] * known()[1] == 0)
            met = regions_.meet(criterion, known(), {events_[1], 1.0 * events_[0], 1.0 * events_[0]});
        else
            met = asksOfLogOdds(criterion) ? meetsByLogOdds(criterion) : meetsByFar(criterion);
        return met ? met : meetsInFull(criterion, data());
    }

    bool meetsAnyClaim() const override { return true; }

    std::optional<bool> eventOf(std::size_t patient) const override {
        return isKnown(patient) ? std::optional(outcomes_[patient] != 0) : std::nullopt;
    }

    std::optional<double> estimate() override {
        if (std::ranges::count(known(), 0) > 0)
            return std::nullopt;
        return known().size() == 1 ? 1.0 * events_[0] / known()[0]
                                   : static_cast<const TwoArmModel&>(model()).plainEstimate(events_, known());
    }

    /// By the delta method. One rate stands as its logit, and a prior on the odds ratio gives that, which rank alike.
    Normal roughMeasure(const Prior& prior) override {
        const auto& priors = partOf<RatePriors>(prior).arms;
        std::array<Normal, 2> logits{};
        for (std::size_t arm = 0; arm < known().size(); ++arm) {
            const BetaMixture after =
                updated(priors.empty() ? jeffreysRate() : priors[arm % priors.size()], events_[arm], known()[arm]);
            if (!isProper(after))
                throw NoResult("The arms cannot be ranked while one has an improper posterior.");
            logits[arm] = mixtureMoments(RateDistribution(after).sketch());
        }
        const auto [own, control] = logits;
        const Measure measure = model().endpoint().measure;
        const Normal odds{own.mean - control.mean, std::hypot(own.sd, control.sd)};
        if (!prior.effect.empty())
            return mixtureMoments(afterEstimate(prior.effect, odds));
        const double first = expit(own.mean);
        const double second = expit(control.mean);
        if (measure == Measure::Difference)
            return {first - second, std::hypot(own.sd * first * (1 - first), control.sd * second * (1 - second))};
        return measure == Measure::Ratio
                   ? Normal{std::log(first / second), std::hypot(own.sd * (1 - first), control.sd * (1 - second))}
                   : odds;
    }

    std::unique_ptr<ArmOutcomes> ofAllArms(const Model& whole, std::vector<SimulatedOutcomes*> own) override;
    void adoptEvents(const Size& events) { events_ = events; }
    void standAmong(const YesNoArms& all, std::size_t arm) {
        all_ = &all;
        arm_ = arm;
    }

private:
    void drawOutcomes(Roster& roster, const Circumstances& circumstances, Luck& luck) override {
        events_ = Size::filled(known().size());
        outcomes_.resize(roster.size());
        std::uint8_t arm = playTheWinner_ ? luck.random()() % 2 : 0;
        nextArm_ = arm;
        for (std::size_t i = 0; i < roster.size(); ++i) {
            if (playTheWinner_)
                roster.arm[i] = arm;
            const double shift = circumstances.drift == 0 ? 0 : circumstances.drift * roster.place(i);
            outcomes_[i] = hasEvent(luck.uniform(i), circumstances.truth[roster.arm[i]], shift) ? 1 : 0;
            arm ^= 1 - outcomes_[i];
        }
    }

    void add(std::span<const std::uint32_t> patients, std::span<const std::uint8_t> groups) override {
        for (const std::uint32_t patient : patients)
            events_[groups[patient]] += outcomes_[patient];
        if (!patients.empty())
            nextArm_ = groups[patients.back()] ^ (1 - outcomes_[patients.back()]);
    }

    /// Whether it is a probability that the odds ratio of two rates, each with one Beta prior, is beyond a value.
    bool asksOfLogOdds(const Criterion& criterion) const {
        const Claim& claim = criterion.claim;
        const Measure measure = model().endpoint().measure;
        if (criterion.quantity != Quantity::Posterior || !claim.oneSided() ||
            (measure != Measure::OddsRatio && claim.cut != noEffectOf(measure)))
            return false;
        const auto& priors = partOf<RatePriors>(*claim.prior).arms;
        return !priors.empty() && priors.front().size() == 1 && priors.back().size() == 1;
    }

    std::optional<bool> meetsByLogOdds(const Criterion& criterion) {
        const Claim& claim = criterion.claim;
        const auto& priors = partOf<RatePriors>(*claim.prior).arms;
        const auto after = [&](std::size_t arm) {
            const Beta prior = priors[arm % priors.size()].front().shape;
            return Beta{prior.a + events_[arm], prior.b + (known()[arm] - events_[arm])};
        };
        const double cut = model().endpoint().measure == Measure::OddsRatio ? std::log(claim.cut) : 0;
        const auto reaches = claim.side == Side::Above
                                 ? logOddsClearlyAbove(after(0), after(1), cut, criterion.threshold)
                                 : logOddsClearlyAbove(after(1), after(0), -cut, criterion.threshold);
        return reaches ? std::optional(*reaches == (criterion.comparison == Comparison::AtLeast))
                       : meetsByFar(criterion);
    }

    /// From the boundary at rounded sizes, if the same rates lie well to one side of it there.
    std::optional<bool> meetsByFar(const Criterion& criterion) {
        // Rounding moves an edge by under a tenth of a standard deviation, and the lattice by under one event.
        constexpr double deviations = 0.15;
        const auto [near, size] = atRoundedSizes(criterion, known());
        const double second = 1.0 * events_[1] / known()[1];
        const int row = static_cast<int>(std::lround(second * size[1]));
        const double column = size[0] * (1.0 * events_[0] / known()[0] + 1.0 * row / size[1] - second);
        const double pooled = (events_.total() + 0.5) / (known().total() + 1);
        const double doubt = size == known() && near == criterion
                                 ? 0
                                 : 1 + deviations * std::sqrt(pooled * (1 - pooled) * size[0] * size.total() / size[1]);
        const Range columns{std::clamp(std::round(column - doubt), 0.0, 1.0 * size[0]),
                            std::clamp(std::round(column + doubt), 0.0, 1.0 * size[0])};
        return regions_.meet(near, size, {row, columns.low, columns.high});
    }

    std::optional<bool> meetsWithOthers(const Criterion& criterion) const;

    bool playTheWinner_;
    KnownRegions regions_;
    bool borrows_;
    const YesNoArms* all_ = nullptr;
    std::size_t arm_ = 0;
    std::vector<std::uint8_t> outcomes_;
    Size events_;
    int nextArm_ = 0;
};

class YesNoArms final : public DelayedArms {
public:
    YesNoArms(const Model& whole, std::vector<SimulatedOutcomes*> own) : DelayedArms(whole, std::move(own)) {
        for (std::size_t arm = 0; arm < judged(); ++arm)
            this->own<YesNoOutcomes>(arm).standAmong(*this, arm);
        for (const Prior& prior : whole.endpoint().priors) {
            std::vector<BetaMixture> rates = partOf<RatePriors>(prior).arms;
            if (rates.size() == 1)
                rates.resize(arms(), BetaMixture(rates.front()));
            best_.push_back(rates.empty() ? std::nullopt : std::optional(BestRate(std::move(rates))));
        }
    }

    Data data() const override {
        Data data = counted();
        data.events = events();
        return data;
    }

    Size events() const {
        Size all;
        for (std::size_t arm = 0; arm < arms(); ++arm)
            all.push_back(static_cast<int>(sumsOf(arm).sum));
        return all;
    }

    bool roughValues(std::size_t prior, std::span<NearlyNormal> values) override {
        return best_[prior] ? best_[prior]->values(events(), evaluated(), values)
                            : DelayedArms::roughValues(prior, values);
    }
    std::optional<BestChances> roughBest(std::size_t prior, Side side) override {
        return best_[prior] ? best_[prior]->rough(events(), evaluated(), side) : DelayedArms::roughBest(prior, side);
    }
    std::optional<BestChances> exactBest(std::size_t prior, Side side) override {
        return best_[prior] ? best_[prior]->exact(events(), evaluated(), side) : std::nullopt;
    }

private:
    double rateOf(std::size_t arm) const { return truthOf(arm).truth[isControl(arm) ? 1 : 0]; }

    double valueOf(std::size_t arm, double draw, double shift) const override {
        return hasEvent(draw, rateOf(arm), shift) ? 1 : 0;
    }
    PatientSums drawSums(std::size_t arm, int count, Random& random) const override {
        return {.known = count, .sum = static_cast<double>(random.binomial(count, rateOf(arm)))};
    }
    void handSums(std::size_t arm, std::span<const PatientSums> sums) override {
        Size events;
        for (const PatientSums& each : sums)
            events.push_back(static_cast<int>(each.sum));
        own<YesNoOutcomes>(arm).adoptEvents(events);
    }

    std::vector<std::optional<BestRate>> best_; ///< by prior, where it makes the rates independent
};

std::optional<bool> YesNoOutcomes::meetsWithOthers(const Criterion& criterion) const {
    if (!all_)
        return meetsAmongCohorts(model(), criterion, {known(), events_}, 0, criterion.horizon);
    const Size end =
        criterion.predicts() ? all_->finalSizes(criterion.quantity != Quantity::PredictiveEnrolled) : Size();
    return meetsAmongCohorts(model(), criterion, {all_->evaluated(), all_->events()}, arm_, end);
}

std::unique_ptr<ArmOutcomes> YesNoOutcomes::ofAllArms(const Model& whole, std::vector<SimulatedOutcomes*> own) {
    return std::make_unique<YesNoArms>(whole, std::move(own));
}

} // namespace

std::unique_ptr<SimulatedOutcomes> OneArmModel::simulated() const {
    return std::make_unique<YesNoOutcomes>(*this, false);
}

std::unique_ptr<SimulatedOutcomes> TwoArmModel::simulated() const {
    return std::make_unique<YesNoOutcomes>(*this, false);
}

std::unique_ptr<SimulatedOutcomes> PlayTheWinnerModel::simulated() const {
    return std::make_unique<YesNoOutcomes>(*this, true);
}

} // namespace midcourse
