#include "core/numerics/special.h"
#include "core/outcomes/shared/simulated/event_times.h"
#include "core/outcomes/shared/simulated/skewed_prediction.h"
#include "core/outcomes/survival/imputation.h"
#include "core/outcomes/survival/landmark_model.h"

namespace midcourse {
namespace {

/// Survival at a landmark. An interim look falls when its last patient enters.
class LandmarkOutcomes final : public EventTimes {
public:
    explicit LandmarkOutcomes(const LandmarkModel& model)
        : EventTimes(model), landmark_(model.landmark()), followUp_(model.followUp()), samples_(model.arms()) {}

    void requireWhole(const Truth& truth) const override {
        if (truth.size() != model().arms())
            throw MissingAssumption("at", "Give the true survival on each arm, the control’s too: a difference alone "
                                          "does not say how many events there will be.");
    }
    double timeOfSize(int total) override { return timeOfPatients(total); }
    double timeOfEnd(std::size_t entered) override { return endAfter(roster().entry[entered - 1]); }

    Headway observe(double time, std::size_t entered) override {
        cutAt(time, entered);
        posteriors_.clear();
        Size size = Size::filled(samples_.size());
        Size completers = size;
        for (WeibullSample& sample : samples_) {
            sample.logTimes.clear();
            sample.events = sample.eventLogTimes = 0;
        }
        waiting_ = size;
        for (std::size_t i = 0; i < entered; ++i) {
            const Exit& exit = exits()[i];
            const bool over = exit.date <= time;
            const double followed = over ? exit.time : time - roster().entry[i];
            ++size[exit.arm];
            waiting_[exit.arm] += !over && followed < landmark_ ? 1 : 0;
            if (followed == followUp_)
                ++completers[exit.arm];
            else if (followed > 0)
                samples_[exit.arm].add(std::log(followed / landmark_), over && exit.event);
        }
        for (std::size_t arm = 0; arm < samples_.size(); ++arm)
            samples_[arm].logTimes.push_back({1.0 * completers[arm], std::log(followUp_ / landmark_)});
        const auto& plan = model().endpoint().plan;
        return {size_ = size, size, plan.empty() ? size : plan.back()};
    }

    Data data() const override { return {.patients = patients()}; }

    std::optional<bool> meets(const Criterion& criterion) override {
        if (criterion.predicts())
            return criterion.metBy(prediction(criterion));
        const Claim& claim = criterion.claim;
        const auto& arms = posteriorsOf(claim.prior);
        const double needed = normalQuantile(shortOfCertain(criterion.threshold));
        const auto judged = [&](double score, double doubt) {
            return std::abs(score - needed) > doubt
                       ? std::optional((score > needed) == (criterion.comparison == Comparison::AtLeast))
                       : std::nullopt;
        };
        // Two rough answers come first, each with more doubt than its error in the tests.
        const double fewest = std::ranges::min(arms, {}, &WeibullPosterior::events).events;
        const Normal moments = landmarkMoments(arms);
        const double sign = claim.side == Side::Above ? 1 : -1;
        if (const auto met =
                judged(sign * (moments.mean - claim.cut) / moments.sd, 0.3 + (1 + square(needed)) / std::sqrt(fewest)))
            return met;
        if (const auto met = judged(sign * normalScoreAbove(landmarkTails(arms, claim.cut, WeibullGrid::Quick)), 0.03))
            return met;
        return criterion.metBy(
            onSide(landmarkTails(posteriors(*claim.prior, WeibullGrid::Full), claim.cut), claim.side));
    }

    std::optional<double> estimate() override { return landmarkMoments(posteriorsOf(&vague_)).mean; }
    Normal roughMeasure(const Prior& prior) override { return landmarkMoments(posteriorsOf(&prior)); }

private:
    /// Without a calendar all enter at once, and have their whole follow-up, as a prediction takes them to.
    double endAfter(double lastEntry) const override { return lastEntry > 0 ? lastEntry + landmark_ : followUp_; }
    Law lawOf(std::size_t arm, const Truth& truth) const override {
        return {-std::log(truth[arm]), landmark_, partOf<EventTimePlan>(model().endpoint()).shapeOf(arm)};
    }
    double longest() const override { return followUp_; }

    std::vector<WeibullPosterior> posteriors(const Prior& prior, WeibullGrid grid) const {
        std::vector<WeibullPosterior> arms;
        arms.reserve(samples_.size());
        for (std::size_t arm = 0; arm < samples_.size(); ++arm)
            arms.push_back(weibullPosterior(weibullStart(prior, arm), samples_[arm], grid));
        return arms;
    }

    const std::vector<WeibullPosterior>& posteriorsOf(const Prior* prior) {
        auto& arms = posteriors_[prior];
        if (arms.empty())
            arms = posteriors(*prior, WeibullGrid::Quick);
        return arms;
    }

    /// In place of thousands of imputations: at the end an arm's log cumulative hazard has a variance of one over its
    /// events, and until then the posterior moves nearly like a normal one.
    double prediction(const Criterion& criterion) {
        const Claim& claim = criterion.claim;
        const Belief& belief = criterion.belief;
        const auto& arms = posteriorsOf(claim.prior);
        Normal judged = landmarkMoments(arms);
        const double score = normalScoreAbove(landmarkTails(arms, claim.cut, WeibullGrid::Quick));
        judged.mean = claim.cut + score * judged.sd;
        double finalVariance = 0;
        bool complete = true;
        for (std::size_t arm = 0; arm < arms.size(); ++arm) {
            const double survival = arms[arm].meanSurvival();
            const int coming = std::max(criterion.horizon[arm] - size_[arm], 0);
            const double priorEvents = arms[arm].events - samples_[arm].events;
            const double events = std::max(arms[arm].events, priorEvents + (size_[arm] + coming) * (1 - survival));
            finalVariance +=
                std::min(square(survival * std::log(survival)) / events, square(arms[arm].survivalMoments().sd));
            complete = complete && coming + waiting_[arm] == 0;
        }
        const double information = 1 / finalVariance - 1 / square(judged.sd);
        if (complete || !(information > 0))
            return meets(criterionOf(claim)) == true ? 1 : 0;
        Normal believed = belief.truth.empty() ? landmarkMoments(posteriorsOf(belief.prior ? belief.prior : &vague_))
                                               : Normal{model().measureOf(belief.truth), 0};
        if (belief.prior)
            believed.mean += judged.mean - landmarkMoments(arms).mean;
        else
            believed.sd = 0;
        return skewedPrediction(claim, judged, believed, 1 / std::sqrt(information), landmarkSkewness(arms));
    }

    double landmark_;
    double followUp_;
    Prior vague_;
    std::vector<WeibullSample> samples_;
    Size size_;
    Size waiting_; ///< for the landmark
    std::map<const Prior*, std::vector<WeibullPosterior>> posteriors_;
};

} // namespace

std::unique_ptr<SimulatedOutcomes> LandmarkModel::simulated() const {
    return std::make_unique<LandmarkOutcomes>(*this);
}

} // namespace midcourse
