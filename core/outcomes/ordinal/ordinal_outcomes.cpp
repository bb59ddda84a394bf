#include "core/numerics/normal_mixture.h"
#include "core/numerics/special.h"
#include "core/outcomes/ordinal/mean_score_model.h"
#include "core/outcomes/ordinal/odds_model.h"
#include "core/outcomes/shared/scores/overfit.h"
#include "core/outcomes/shared/simulated/delayed_arms.h"
#include "core/outcomes/shared/simulated/simulated_covariates.h"
#include <bit>

namespace midcourse {
namespace {

/// Turns a uniform draw into a level.
class LevelDraw {
public:
    LevelDraw() = default;
    explicit LevelDraw(const std::ranges::range auto& shares) {
        std::partial_sum(shares.begin(), shares.end() - 1, std::back_inserter(ends_));
    }

    /// A drift moves every split's log odds alike.
    std::uint8_t operator()(double draw, double shift) const {
        const double place = shift == 0 ? draw : expit(logit(draw) + shift);
        // Counting has no branch for the processor to guess at.
        int level = 0;
        for (const double end : ends_)
            level += end < place ? 1 : 0;
        return static_cast<std::uint8_t>(level);
    }

private:
    ByLevel ends_;
};

std::vector<int> wholeCounts(const ByLevel& counts) {
    std::vector<int> whole(counts.size());
    std::ranges::transform(counts, whole.begin(), [](double count) { return static_cast<int>(count); });
    return whole;
}

/// Patients on a scale. A quick approximation answers, unless it falls too near the threshold to be trusted.
class LevelOutcomes : public DelayedOutcomes {
public:
    void requireWhole(const Truth& truth) const final { ordinal_.trueShares(truth[0]); }
    Data data() const override {
        Data data = counted();
        for (std::size_t arm = 0; arm < model().arms(); ++arm)
            partOf<LevelCounts>(data).counts.push_back(wholeCounts(counts_[arm]));
        return data;
    }
    std::optional<bool> meets(const Criterion& criterion) final {
        const bool ended = criterion.predicts() && std::ranges::equal(criterion.horizon, known(), std::less_equal());
        const auto met = ended ? meets(criterionOf(criterion.claim)) : meetsQuickly(criterion);
        if (!met)
            return meetsInFull(criterion, data());
        return ended ? criterion.metBy(*met ? 1 : 0) : *met;
    }
    std::unique_ptr<ArmOutcomes> ofAllArms(const Model& whole, std::vector<SimulatedOutcomes*> own) final;

    const std::array<LevelDraw, 2>& drawsAt(double truth) {
        if (truth != truth_)
            draws_ = newDraws(truth);
        truth_ = truth;
        return draws_;
    }
    void adopt(const ByLevel& first, const ByLevel& second, SimulatedCovariates::Source source) {
        counts_ = {first, second};
        source_ = source;
        forget();
    }
    ByLevel nobody() const { return ByLevel::filled(ordinal_.levels().size()); }

protected:
    explicit LevelOutcomes(const OrdinalModel& model) : DelayedOutcomes(model, model.arms()), ordinal_(model) {}

    virtual std::optional<bool> meetsQuickly(const Criterion& criterion) = 0;
    virtual std::array<LevelDraw, 2> newDraws(double truth) {
        return {LevelDraw(ordinal_.trueShares(truth)), LevelDraw(ordinal_.plannedShares())};
    }
    /// The counts have changed.
    virtual void forget() {}
    const LevelTable& counts() const { return counts_; }
    double truth() const { return *truth_; }
    SimulatedCovariates::Source source() const { return source_; }

    /// `score` is that of the claim's probability, and `doubt` the most that it may be off by.
    static std::optional<bool> settledBy(const Criterion& criterion, double score, double doubt) {
        const bool high = criterion.quantity != Quantity::PValue;
        const double needed = (high ? 1 : -1) * normalQuantile(shortOfCertain(criterion.threshold));
        if (!(std::abs(score - needed) > doubt))
            return std::nullopt;
        return ((score > needed) == high) == (criterion.comparison == Comparison::AtLeast);
    }
    static double towards(const Claim& claim, double scoreAbove) {
        return claim.side == Side::Above ? scoreAbove : -scoreAbove;
    }

private:
    void drawOutcomes(Roster& roster, const Circumstances& circumstances, Luck& luck) final {
        const auto& draws = drawsAt(circumstances.truth[0]);

        levels_.resize(roster.size());
        for (std::size_t i = 0; i < roster.size(); ++i)
            levels_[i] = draws[roster.arm[i]](luck.uniform(i),
                                              circumstances.drift == 0 ? 0 : circumstances.drift * roster.place(i));
        adopt(nobody(), nobody(), {luck.random()()});
    }
    void add(std::span<const std::uint32_t> patients, std::span<const std::uint8_t> groups) final {
        for (const std::uint32_t patient : patients)
            ++counts_[groups[patient]][levels_[patient]];
        forget();
    }

    const OrdinalModel& ordinal_;
    std::optional<double> truth_;
    std::array<LevelDraw, 2> draws_;
    std::vector<std::uint8_t> levels_;
    LevelTable counts_;
    SimulatedCovariates::Source source_;
};

/// How far the posterior's normal score may be from that of the profile likelihood, whose error this is. Unequal arms
/// skew it.
double oddsDoubt(const LevelTable& counts, double error, double score) {
    const double imbalance = std::abs(counts[0].total() - counts[1].total()) / (counts[0].total() + counts[1].total());
    return square(error) * (1 + std::abs(score)) / 16 + error * imbalance / 4;
}

class OddsOutcomes final : public LevelOutcomes {
public:
    explicit OddsOutcomes(const OddsModel& model)
        : LevelOutcomes(model), odds_(model), coefficients_(plannedCoefficients(model.trial(), model.endpoint())) {}

    std::optional<double> estimate() override {
        return fit() ? withCovariates(fit()->logOdds, true).mean
                     : ifDefined([&] { return odds_.estimateOf(data()).mean; });
    }
    Normal roughMeasure(const Prior& prior) override {
        if (!fit() && !(rankScore(counts()).information > 0))
            return mixtureMoments(normalised(prior.effect));
        return mixtureMoments(
            afterEstimate(prior.effect, fit() ? withCovariates(fit()->logOdds, false) : odds_.estimateOf(data())));
    }

private:
    // The covariates damp a shift of the scale, which tells most on an uneven one: so their cost is taken midway.
    std::array<LevelDraw, 2> newDraws(double truth) override {
        if (const auto explained = model().endpoint().adjust.explained; explained > 0)
            widening_ =
                1 / std::sqrt(informationAfterAdjusting(odds_.plannedShares(), *explained, std::log(truth) / 2));
        return LevelOutcomes::newDraws(truth);
    }
    void forget() override {
        fit_.reset();
        nearCut_.reset();
    }
    const std::optional<OddsFit>& fit() {
        if (!fit_)
            fit_.emplace(fitOdds(counts()));
        return *fit_;
    }

    /// Patients who are alike in their covariates spread over fewer levels, so each tells less of their odds ratio.
    Normal withCovariates(Normal likelihood, bool forTest) const {
        if (!model().endpoint().adjusted())
            return likelihood;
        double ties = 0;
        for (std::size_t level = 0; level < counts()[0].size(); ++level) {
            const double share = (counts()[0][level] + counts()[1][level]) / known().total();
            ties += share * square(share);
        }
        const double centre = std::log(truth());
        return Overfit(1.0 * coefficients_ / known().total(), ties)
            .ofCoefficient({std::lerp(centre, likelihood.mean, widening_), likelihood.sd * widening_}, centre, forTest);
    }

    /// The normal likelihood that has the real one's height at the cut.
    std::optional<Normal> likelihoodNear(double cut) {
        constexpr double tooNear = 0.01;
        if (nearCut_ && nearCut_->first == cut)
            return nearCut_->second;
        const auto there = fitOdds(counts(), cut);
        if (!there)
            return std::nullopt;
        Normal likelihood = fit()->logOdds;
        if (const double drop = fit()->logLikelihood - there->logLikelihood; drop > tooNear)
            likelihood.sd = std::abs(likelihood.mean - cut) / std::sqrt(2 * drop);
        return nearCut_.emplace(cut, likelihood).second;
    }

    /// As `settledBy`, for a prediction too.
    std::optional<bool> settledAt(const Criterion& criterion, double score, double doubt) {
        if (!criterion.predicts())
            return settledBy(criterion, score, doubt);
        const Normal estimate = fit() ? fit()->logOdds : odds_.estimateOf(data());
        const auto met = [&](double shift) {
            return criterion.metBy(odds_.chanceFrom(criterion.claim, estimate, score + shift, criterion.belief, known(),
                                                    criterion.horizon));
        };
        const bool low = met(-doubt);
        return low == met(doubt) ? std::optional(low) : std::nullopt;
    }

    /// The full posterior takes as long as a hundred trials, and its normal score is within 0.015 of this one even
    /// where the arms do not overlap.
    std::optional<bool> meetsBySaddlepoint(const Criterion& criterion) {
        const Claim& claim = criterion.claim;
        const auto met = [&] {
            const Tails tails = std::ranges::count(known(), 0) > 0
                                    ? mixtureTails(normalised(claim.prior->effect), std::log(claim.cut))
                                    : odds_.roughStatement(*claim.prior, data(), claim.cut);
            return settledAt(criterion, towards(claim, normalScoreAbove(tails)), 0);
        };
        return criterion.byTest() ? std::nullopt : ifDefined(met).value_or(std::nullopt);
    }

    std::optional<bool> meetsQuickly(const Criterion& criterion) override {
        const Claim& claim = criterion.claim;
        const bool byTest = criterion.byTest();
        const double cut = std::log(claim.cut);
        auto likelihood = fit() ? likelihoodNear(cut) : std::nullopt;
        // With covariates the counts' full posterior is no nearer the real one, and takes a thousand times as long.
        if (!likelihood && model().endpoint().adjusted())
            likelihood = ifDefined([&] { return odds_.estimateOf(data()); });
        if (!likelihood)
            return meetsBySaddlepoint(criterion);
        if (model().endpoint().adjusted())
            return odds_.meetsIfNormal(criterion, withCovariates(*likelihood, byTest), known());
        double score = byTest ? (likelihood->mean - cut) / likelihood->sd
                              : normalScoreAbove(mixtureTails(afterEstimate(claim.prior->effect, *likelihood), cut));
        double doubt = oddsDoubt(counts(), likelihood->sd, score);
        if (byTest && cut == 0) {
            const Score ranks = rankScore(counts());
            score = ranks.slope / std::sqrt(ranks.information);
            doubt = 0;
        } else if (byTest) {
            doubt += likelihood->sd * (1 + square(score)) / 8;
        }
        const auto met = settledAt(criterion, towards(claim, score), doubt);
        return met ? met : meetsBySaddlepoint(criterion);
    }

    const OddsModel& odds_;
    double widening_ = 1;
    int coefficients_;
    std::optional<std::optional<OddsFit>> fit_;
    std::optional<std::pair<double, Normal>> nearCut_;
};

/// The patients have covariates, and each look's model is fitted.
class RefittedOdds final : public LevelOutcomes {
public:
    RefittedOdds(const OddsModel& model, const ByLevel& shares)
        : LevelOutcomes(model), odds_(model), covariates_(model),
          control_(LatentScale::explaining({shares.begin(), shares.end()}, 1 - model.endpoint().unexplained())),
          treated_(control_) {}

    Data data() const override {
        const auto& [first, second] = counts();
        if (!cases_.rows)
            cases_ =
                covariates_.behind({std::span(first.begin(), first.end()), std::span(second.begin(), second.end())},
                                   {&treated_, &control_}, source());
        Data data = LevelOutcomes::data();
        partOf<SimulatedCases>(data) = cases_;
        return data;
    }
    std::optional<double> estimate() override {
        return ifDefined([&] { return odds_.estimateOf(data()).mean; });
    }
    Normal roughMeasure(const Prior& prior) override { return odds_.posteriorNear(prior, data(), 1); }

private:
    std::optional<bool> meetsQuickly(const Criterion& /*criterion*/) override { return std::nullopt; }
    std::array<LevelDraw, 2> newDraws(double truth) override {
        treated_ = control_.shifted(std::log(truth));
        return {LevelDraw(treated_.shares()), LevelDraw(control_.shares())};
    }
    void forget() override { cases_ = {}; }

    const OddsModel& odds_;
    SimulatedCovariates covariates_;
    LatentScale control_;
    LatentScale treated_;
    mutable SimulatedCases cases_;
};

class MeanScoreOutcomes final : public LevelOutcomes {
public:
    explicit MeanScoreOutcomes(const MeanScoreModel& model) : LevelOutcomes(model), means_(model) {}

    std::optional<double> estimate() override {
        return std::ranges::count(known(), 0) > 0 ? std::nullopt : std::optional(means_.cumulantsOf(counts()).mean);
    }
    Normal roughMeasure(const Prior& prior) override {
        const Cumulants sum = means_.cumulantsOf(means_.shapesOf(&prior, counts()));
        return {sum.mean, std::sqrt(sum.variance)};
    }

private:
    std::optional<bool> meetsQuickly(const Criterion& criterion) override {
        const Claim& claim = criterion.claim;
        if (criterion.quantity != Quantity::Posterior)
            return ifDefined([&] {
                return criterion.metBy(criterion.predicts()
                                           ? means_.chanceFrom(claim, counts(), criterion.belief, criterion.horizon)
                                           : means_.testP(claim, counts()));
            });
        const LevelTable shapes = means_.shapesOf(claim.prior, counts());
        const double score = means_.cumulantsOf(shapes).scoreAbove(claim.cut);
        // The expansion's next terms go with the kurtosis and the square of the skewness, which this bounds.
        double unevenness = 0;
        for (std::size_t arm = 0; arm < model().arms(); ++arm) {
            const ScoreMoments moments(shapes[arm], means_.scores());
            const Range range = scoresWithWeight(shapes[arm], means_.scores());
            unevenness = std::max(unevenness, square(std::max(range.high - moments.mean, moments.mean - range.low)) /
                                                  (moments.variance * moments.total));
            if (!(range.width() > 0))
                return std::nullopt;
        }
        const double needed = std::abs(normalQuantile(shortOfCertain(criterion.threshold)));
        return settledBy(criterion, towards(claim, score), 0.001 + unevenness * (1 + needed * square(needed) / 4) / 4);
    }

    const MeanScoreModel& means_;
};

class LevelArms final : public DelayedArms {
public:
    LevelArms(const Model& whole, std::vector<SimulatedOutcomes*> own) : DelayedArms(whole, std::move(own)) {}

    bool takesPeriods() const override { return false; }
    Data data() const override {
        Data data = counted();
        for (std::size_t arm = 0; arm < arms(); ++arm)
            partOf<LevelCounts>(data).counts.push_back(wholeCounts(tallies_[arm]));
        return data;
    }

private:
    void restart() override {
        DelayedArms::restart();
        tallies_.assign(arms() + judged(), own<LevelOutcomes>(0).nobody());
        draws_.resize(arms());
        for (std::size_t arm = 0; arm < arms(); ++arm)
            draws_[arm] = own<LevelOutcomes>(arm).drawsAt(truthOf(arm).truth[0])[isControl(arm) ? 1 : 0];
    }
    double valueOf(std::size_t arm, double draw, double shift) const override { return draws_[arm](draw, shift); }
    void tally(std::size_t slot, double value) override { ++tallies_[slot][static_cast<std::size_t>(value)]; }

    void handTallies(std::size_t arm, std::size_t controlSlot) override {
        own<LevelOutcomes>(arm).adopt(tallies_[arm], tallies_[controlSlot],
                                      {std::bit_cast<std::uint64_t>(drawOf(0)), arm});
    }

    std::vector<LevelDraw> draws_;
    std::vector<ByLevel> tallies_;
};

std::unique_ptr<ArmOutcomes> LevelOutcomes::ofAllArms(const Model& whole, std::vector<SimulatedOutcomes*> own) {
    return std::make_unique<LevelArms>(whole, std::move(own));
}

} // namespace

std::unique_ptr<SimulatedOutcomes> OddsModel::simulated() const {
    if (const auto shares = endpoint().adjusted() ? ifDefined([&] { return plannedShares(); }) : std::nullopt;
        shares && SimulatedCovariates(*this).needRefitting(1 - std::ranges::max(*shares)))
        return std::make_unique<RefittedOdds>(*this, *shares);
    return std::make_unique<OddsOutcomes>(*this);
}

std::unique_ptr<SimulatedOutcomes> MeanScoreModel::simulated() const {
    return std::make_unique<MeanScoreOutcomes>(*this);
}

} // namespace midcourse
