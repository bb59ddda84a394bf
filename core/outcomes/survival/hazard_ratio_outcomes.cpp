#include "core/numerics/normal_mixture.h"
#include "core/numerics/special.h"
#include "core/outcomes/shared/scores/overfit.h"
#include "core/outcomes/shared/simulated/event_times.h"
#include "core/outcomes/shared/simulated/simulated_covariates.h"
#include "core/outcomes/survival/hazard_ratio_model.h"

namespace midcourse {
namespace {

/// Two arms' times to an event, reduced at each look to their risk sets.
class HazardRatioOutcomes : public EventTimes {
public:
    explicit HazardRatioOutcomes(const HazardRatioModel& model)
        : EventTimes(model), own_(model), byEvents_(model.traits().plansEvents) {}

    double allocationRatio() const override { return model().endpoint().allocationRatio.value_or(1); }
    void requireWhole(const Truth& /*truth*/) const override {
        if (!partOf<EventTimePlan>(model().endpoint()).controlMedian)
            throw MissingAssumption("control_median", "Give the control’s median time to “" + model().endpoint().name +
                                                          "”, which decides how soon the events come.");
    }

    double timeOfSize(int total) override { return byEvents_ ? dateOfEvent(total) : timeOfPatients(total); }
    double timeOfEnd(std::size_t entered) override {
        return byEvents_ ? dateOfEventOrLast(model().endpoint().plan.back()[0], entered)
                         : endAfter(roster().entry[entered - 1]);
    }

    Headway observe(double time, std::size_t entered) override {
        cutAt(time, entered);
        findRiskSets();
        likelihood_.reset();
        const int size = byEvents_ ? events_.total() : static_cast<int>(entered);
        const auto& plan = model().endpoint().plan;
        return {{size}, {size}, {std::max(size, plan.empty() ? 0 : plan.back().total())}};
    }

    Data data() const override { return {.patients = patients()}; }

    std::optional<bool> meets(const Criterion& criterion) override {
        const Claim& claim = criterion.claim;
        if (sets_.empty())
            return meetsInFull(criterion, data());
        if (criterion.predicts())
            return meetsPrediction(criterion);
        if (criterion.quantity == Quantity::PValue) {
            const Score score = testScore(claim);
            return score.information > 0 ? std::optional(criterion.metBy(onSide(
                                               normalTails(score.slope / std::sqrt(score.information)), claim.side)))
                                         : std::nullopt;
        }
        // The posterior is nearly normal, the more so the more events the poorer arm has.
        const double needed = normalQuantile(shortOfCertain(criterion.threshold));
        const double score = normalQuantile(shortOfCertain(
            onSide(mixtureTails(roughPosterior(*claim.prior, claim.cut), std::log(claim.cut)), claim.side)));
        if (std::abs(score - needed) >= (0.5 + square(needed) / 4) * roughness())
            return (score > needed) == (criterion.comparison == Comparison::AtLeast);
        return criterion.metBy(onSide(EffectPosterior(likelihood(), claim.prior->effect).tails(claim.cut), claim.side));
    }

    std::optional<double> estimate() override {
        return sets_.empty() ? std::nullopt : ifDefined([&] { return estimated(); });
    }
    Normal roughMeasure(const Prior& prior) override {
        return mixtureMoments(sets_.empty() ? normalised(prior.effect) : roughPosterior(prior, 1));
    }

protected:
    // What covariates change. Each needs an event.
    virtual double estimated() { return fit().mean; }
    virtual Score testScore(const Claim& claim) {
        return claim.cut == 1 ? logRank(sets_) : likelihood()->scoreAt(std::log(claim.cut));
    }
    /// It is wanted most near this cut.
    virtual NormalMixture roughPosterior(const Prior& prior, double /*cut*/) {
        return prior.effect.size() == 1 ? NormalMixture{{1, likelihood()->peakUnder(prior.effect.front().shape)}}
                                        : afterEstimate(prior.effect, fit());
    }
    /// The scale of that posterior's error in a normal score, if the full computation would mend it.
    virtual double roughness() const { return 1 / std::sqrt(std::min(events_[0], events_[1])); }

    const HazardRatioModel& own() const { return own_; }
    Normal fit() {
        const CoxLikelihood& cox = *likelihood();
        if (!fit_)
            fit_ = cox.maximum();
        if (!fit_)
            fit_ = cox.peakUnder(HazardRatioModel::vague);
        return *fit_;
    }

private:
    Law lawOf(std::size_t arm, const Truth& truth) const override { return lawUnderRatio(arm, truth[0]); }
    double endAfter(double lastEntry) const override { return lastEntry + *model().finalFollowUp(); }

    /// Sorts them, by buckets, since a comparison sort would take most of a trial's time.
    void prepareExits() override {
        const auto& all = exits();
        double mean = 0;
        for (const Exit& exit : all)
            mean += exit.time / all.size();
        const auto bucketOf = [&](const Exit& exit) {
            return static_cast<std::size_t>(all.size() * (exit.time / (exit.time + mean)));
        };
        bucketEnds_.assign(all.size() + 2, 0);
        for (const Exit& exit : all)
            ++bucketEnds_[bucketOf(exit) + 1];
        std::partial_sum(bucketEnds_.begin(), bucketEnds_.end(), bucketEnds_.begin());
        sorted_.resize(all.size());
        for (std::size_t i = 0; i < all.size(); ++i)
            sorted_[bucketEnds_[bucketOf(all[i])]++] = {all[i], static_cast<std::uint32_t>(i)};
        for (std::size_t i = 1; i < sorted_.size(); ++i)
            for (std::size_t j = i; j > 0 && sorted_[j].exit.time < sorted_[j - 1].exit.time; --j)
                std::swap(sorted_[j], sorted_[j - 1]);
    }

    /// Those still followed are censored in the reverse order of their entry, so the two orders only need merging.
    void findRiskSets() {
        const auto& all = exits();
        std::array<int, 2> atRisk{};
        for (const Exit& exit : std::span(all).first(entered()))
            ++atRisk[exit.arm];
        sets_.clear();
        events_ = {0, 0};
        std::size_t followed = entered();
        for (const auto& [exit, patient] : sorted_) {
            if (exit.date > date() || patient >= entered())
                continue;
            for (; followed > 0 && date() - roster().entry[followed - 1] < exit.time; --followed)
                atRisk[all[followed - 1].arm] -= all[followed - 1].date > date() ? 1 : 0;
            if (exit.event) {
                sets_.push_back({exit.time, atRisk, {1 - exit.arm, exit.arm}});
                ++events_[exit.arm];
            }
            --atRisk[exit.arm];
        }
    }

    const std::shared_ptr<const CoxLikelihood>& likelihood() {
        if (!likelihood_) {
            likelihood_ = std::make_shared<CoxLikelihood>(sets_);
            fit_.reset();
        }
        return likelihood_;
    }

    /// The posterior is taken as normal. Far from the threshold its information grows with the events; nearer, as the
    /// projection expects; and with few events, the prediction itself decides.
    std::optional<bool> meetsPrediction(const Criterion& criterion) {
        const Claim& claim = criterion.claim;
        const Belief& belief = criterion.belief;
        const int coming = criterion.horizon[0] - events_.total();
        if (byEvents_ && coming <= 0) {
            const auto concluded = meets(criterionOf(claim));
            return concluded ? std::optional(criterion.metBy(*concluded ? 1 : 0)) : std::nullopt;
        }
        const double cut = std::log(claim.cut);
        const Score score = claim.byTest ? testScore(claim) : Score{0, 1};
        const int fewest = std::min(events_[0], events_[1]);
        // Without the covariates, whose full posterior would take a hundred times as long.
        const auto inFull = [&] { return meetsInFull(criterion, HazardRatioOutcomes::data()); };
        if (fewest == 0 || !(score.information > 0))
            return inFull();
        const Normal judged = claim.byTest
                                  ? Normal{cut + score.slope / score.information, 1 / std::sqrt(score.information)}
                                  : mixtureMoments(roughPosterior(*claim.prior, claim.cut));
        Normal believed = judged;
        if (claim.byTest || belief.prior != claim.prior)
            believed = belief.prior ? mixtureMoments(roughPosterior(*belief.prior, claim.cut)) : Normal{estimated(), 0};
        if (!belief.truth.empty())
            believed.mean = std::log(belief.truth[0]);
        const auto beyond = [&](double gain, double doubt) {
            const double chance = normalPrediction(claim, cut, judged, believed, 1 / std::sqrt(gain));
            const double gap =
                normalQuantile(shortOfCertain(chance)) - normalQuantile(shortOfCertain(criterion.threshold));
            return std::abs(gap) >= doubt ? std::optional(criterion.metBy(chance)) : std::nullopt;
        };
        const double pairs = 1.0 * events_[0] * events_[1] / square(events_.total());
        if (byEvents_ && !belief.nobodyEnters && criterion.horizon[0] <= eventsEver())
            if (const auto met = beyond(coming * pairs, 0.4 / std::sqrt(fewest) + std::abs(believed.mean) / 2))
                return met;
        constexpr int enoughEvents = 10;
        const RiskSummary risk = summariseRisk(patients());
        const double gain = projectScore(risk, own_.prospects(risk, criterion.horizon, belief.nobodyEnters),
                                         believed.mean, (cut + believed.mean) / 2)
                                .gain.information;
        const auto met = gain > 0 ? beyond(gain, fewest < enoughEvents ? 0.5 * roughness() : 0) : std::nullopt;
        return met ? met : inFull();
    }

    struct Placed {
        Exit exit;
        std::uint32_t patient;
    };

    const HazardRatioModel& own_;
    bool byEvents_;

    std::vector<Placed> sorted_; ///< by the time from entry
    std::vector<std::uint32_t> bucketEnds_;
    std::vector<RiskSet> sets_;
    Size events_;
    std::shared_ptr<const CoxLikelihood> likelihood_;
    std::optional<Normal> fit_;
};

/// A trial that is large for its coefficients, which `Overfit` charges for.
class ChargedHazards final : public HazardRatioOutcomes {
public:
    ChargedHazards(const HazardRatioModel& model, int coefficients)
        : HazardRatioOutcomes(model), coefficients_(coefficients) {}

private:
    Normal charged(bool forTest) {
        return Overfit(coefficients_ / static_cast<double>(entered()), 1)
            .ofCoefficient(fit(), std::log(truth()[0]), forTest);
    }
    double estimated() override { return charged(true).mean; }
    Score testScore(const Claim& claim) override {
        const auto [estimate, error] = charged(true);
        return {(estimate - std::log(claim.cut)) / square(error), 1 / square(error)};
    }
    NormalMixture roughPosterior(const Prior& prior, double /*cut*/) override {
        return afterEstimate(prior.effect, charged(false));
    }
    double roughness() const override { return 0; }

    int coefficients_;
};

/// The patients have covariates, and each look's model is fitted.
class RefittedHazards final : public HazardRatioOutcomes {
public:
    explicit RefittedHazards(const HazardRatioModel& model) : HazardRatioOutcomes(model), covariates_(model) {}

    Headway observe(double time, std::size_t entered) override {
        data_.reset();
        return HazardRatioOutcomes::observe(time, entered);
    }
    Data data() const override { return withCases(); }
    std::optional<bool> meets(const Criterion& criterion) override {
        return ifDefined([&] { return HazardRatioOutcomes::meets(criterion); }).value_or(std::nullopt);
    }

private:
    const Data& withCases() const {
        if (data_)
            return *data_;
        Data data = HazardRatioOutcomes::data();
        RegressionRows rows = covariates_.begin(entered());
        rows.outcome.assign(data.patients->event.begin(), data.patients->event.end());
        for (std::size_t i = 0; i < entered(); ++i)
            covariates_.addUnrelated(rows, exits()[i].arm, data.patients->time[i], exits()[i].time);
        partOf<SimulatedCases>(data) = covariates_.finish(std::move(rows));
        return data_.emplace(std::move(data));
    }
    double estimated() override { return own().estimateOf(withCases()).mean; }
    Score testScore(const Claim& claim) override { return own().testScore(withCases(), claim.cut); }
    NormalMixture roughPosterior(const Prior& prior, double cut) override {
        return {{1, own().posteriorNear(prior, withCases(), cut)}};
    }
    double roughness() const override { return 0; }

    SimulatedCovariates covariates_;
    mutable std::optional<Data> data_;
};

} // namespace

std::unique_ptr<SimulatedOutcomes> HazardRatioModel::simulated() const {
    const SimulatedCovariates covariates(*this);
    if (covariates.coefficients() == 0)
        return std::make_unique<HazardRatioOutcomes>(*this);
    // Where the plan counts patients, four over the variance is the events that the design expects.
    const auto eventsEach = [&] {
        const Size& first = endpoint().plan.front();
        return 4 / square(designError(first)) / first.total();
    };
    if (covariates.needRefitting(endpoint().plan.empty() ? 0 : ifDefined(eventsEach).value_or(0)))
        return std::make_unique<RefittedHazards>(*this);
    return std::make_unique<ChargedHazards>(*this, covariates.coefficients());
}

} // namespace midcourse
