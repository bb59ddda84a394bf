#include "core/numerics/normal_mixture.h"
#include "core/numerics/roots.h"
#include "core/numerics/special.h"
#include "core/outcomes/normal/normal_model.h"
#include "core/outcomes/shared/simulated/criterion_memo.h"
#include "core/outcomes/shared/simulated/delayed_arms.h"
#include "core/outcomes/shared/simulated/simulated_covariates.h"

namespace midcourse {
namespace {

/// A criterion's edge, as a t statistic, is tabulated at standard errors this far apart on the log scale.
constexpr double nodeStep = 0.2;

/// Measurements. Far from a criterion's tabulated edge the table answers; near it the full computation does, but for
/// predictions, which would take too long.
class NormalOutcomes : public DelayedOutcomes {
public:
    NormalOutcomes(const NormalModel& model, const PerArm<double>& sd)
        : DelayedOutcomes(model, model.arms()), normal_(model), sd_(sd) {}

    Data data() const override {
        Data data = counted();
        auto& [mean, sd] = partOf<Means>(data);
        for (std::size_t arm = 0; arm < known().size(); ++arm) {
            mean.push_back(meanOf(arm));
            sd.push_back(known()[arm] > 1 ? std::sqrt(squaresOf(arm) / (known()[arm] - 1)) : 0);
        }
        return data;
    }

    std::optional<bool> meets(const Criterion& criterion) override {
        const bool settled = criterion.predicts() && criterion.horizon.total() <= known().total();
        const auto seen = settled ? std::nullopt : comparison();
        const auto met = seen ? fromTable(criterion, *seen) : std::nullopt;
        return met ? met : meetsInFull(criterion, data());
    }

    std::optional<double> estimate() override {
        return std::ranges::count(known(), 0) > 0 ? std::nullopt : std::optional(meanOf(0) - meanOf(1));
    }

    std::unique_ptr<ArmOutcomes> ofAllArms(const Model& whole, std::vector<SimulatedOutcomes*> own) override;

    Normal roughMeasure(const Prior& prior) override {
        const auto seen = comparison();
        if (!seen)
            throw NoResult("The data show no spread yet.");
        return prior.effect.empty() ? seen->estimate : mixtureMoments(afterEstimate(prior.effect, seen->estimate));
    }

    double trueSd(std::size_t arm) const { return sd_[arm]; }
    bool separate() const { return normal_.separate(); }
    /// Of deviations from each arm's first true mean.
    void adoptSums(double effect, std::span<const PatientSums> sums) {
        effect_ = effect;
        for (std::size_t arm = 0; arm < sums.size(); ++arm) {
            sums_[arm] = sums[arm].sum;
            squares_[arm] = sums[arm].squares;
        }
    }

protected:
    struct Difference {
        Normal estimate;
        double df; ///< the least of any variance
    };
    virtual std::optional<Difference> comparison() const {
        const VarianceSources sources = varianceSources(known(), separate());
        if (!estimable(sources))
            return std::nullopt;
        return Difference{{meanOf(0) - meanOf(1), std::sqrt(estimateVariance(sources))},
                          std::ranges::min(sources, {}, &VarianceSource::df).df};
    }
    /// Data with this estimate, and `scale` times the design's standard error.
    virtual Data dataWith(const Size& size, double estimate, double scale) const {
        return normal_.plannedData(size, estimate, scale);
    }

    void drawOutcomes(Roster& roster, const Circumstances& circumstances, Luck& luck) override {
        effect_ = circumstances.truth[0];
        sums_ = squares_ = {};
        deviations_.resize(roster.size());
        for (std::size_t i = 0; i < roster.size(); ++i)
            deviations_[i] = circumstances.drift * roster.place(i) + sd_[roster.arm[i]] * luck.normal(i);
    }

    void add(std::span<const std::uint32_t> patients, std::span<const std::uint8_t> groups) override {
        for (const std::uint32_t patient : patients) {
            sums_[groups[patient]] += deviations_[patient];
            squares_[groups[patient]] += square(deviations_[patient]);
        }
    }

    const NormalModel& normal() const { return normal_; }
    double effect() const { return effect_; }
    double deviationOf(std::size_t patient) const { return deviations_[patient]; }

private:
    double meanOf(std::size_t arm) const {
        return known()[arm] > 0 ? sums_[arm] / known()[arm] + (arm == 0 ? effect_ : 0) : 0;
    }
    double squaresOf(std::size_t arm) const {
        return known()[arm] > 0 ? std::max(squares_[arm] - square(sums_[arm]) / known()[arm], 0.0) : 0;
    }

    /// Within this many standard errors of the cut, a prior cannot win back what the estimate has gained.
    static double monotoneReach(double df) { return std::min(1.5 * std::sqrt(df), 12.0); }

    /// The t above which the criterion's `upward` side lies. Infinite if that is out of reach.
    double edgeAt(const Criterion& criterion, const Size& size, int node, double reach) {
        const auto [edge, added] = edges_.at(criterion, size).try_emplace(node);
        if (!added)
            return edge->second;
        const double scale = std::exp(node * nodeStep);
        const double error = scale * normal_.designError(size);
        const double sign = criterion.upward() == (criterion.comparison == Comparison::AtLeast) ? 1 : -1;
        const auto excess = [&](double t) {
            const double value =
                model().quantity(criterion, dataWith(size, criterion.claim.cut + t * error, scale)).value;
            return sign * (normalQuantile(shortOfCertain(value)) - normalQuantile(shortOfCertain(criterion.threshold)));
        };
        constexpr double closeEnough = 1e-3;
        if (excess(reach) < 0)
            return edge->second = infinity;
        return edge->second = excess(-reach) >= 0 ? -infinity : findRoot(excess, {-reach, reach}, closeEnough);
    }

    double estimateVariance(const VarianceSources& sources) const {
        double variance = 0;
        for (std::size_t j = 0; j < sources.size(); ++j)
            variance +=
                (sources.size() == 1 ? squaresOf(0) + squaresOf(1) : squaresOf(j)) / sources[j].df * sources[j].factor;
        return variance;
    }

    std::optional<bool> fromTable(const Criterion& asked, const Difference& seen) {
        const double df = seen.df;
        const auto [criterion, size] = steady() ? std::pair(asked, known()) : atRoundedSizes(asked, known());
        const double t = (seen.estimate.mean - criterion.claim.cut) / seen.estimate.sd;
        const bool scaleFree = !usesEffectPrior(criterion);
        const double reach = scaleFree && !criterion.predicts() ? 1e3 : monotoneReach(df);
        if (!(std::abs(t) < reach) && !criterion.predicts())
            return std::nullopt;
        const double place = scaleFree ? 0 : std::log(seen.estimate.sd / normal_.designError(size)) / nodeStep;
        const int node = static_cast<int>(std::floor(place));
        const double low = edgeAt(criterion, size, node, reach);
        const double high = scaleFree ? low : edgeAt(criterion, size, node + 1, reach);
        const auto within = [&](double edge) { return std::clamp(edge, -reach, reach); };
        const double edge = low == high ? low : std::lerp(within(low), within(high), place - node);
        // Interpolation, rounded sizes and the arms' shares of the variance each move the edge a little.
        const double doubt = 0.1 + std::abs(within(high) - within(low)) / 4 + (separate() ? 4 / df : 0);
        if (!criterion.predicts() && std::abs(t - edge) < doubt)
            return std::nullopt;
        return (t >= edge) == criterion.upward();
    }

    const NormalModel& normal_;
    PerArm<double> sd_;
    double effect_ = 0;
    std::vector<double> deviations_; ///< from the arm's first true mean
    std::array<double, 2> sums_{};
    std::array<double, 2> squares_{};
    CriterionMemo<std::map<int, double>> edges_;
};

/// The patients have covariates, and each look's model is fitted. Their true coefficients would cancel from the fit, so
/// the patients' deviations are only what the covariates leave.
class RefittedMeans final : public NormalOutcomes {
public:
    explicit RefittedMeans(const NormalModel& model)
        : NormalOutcomes(model, PerArm<double>::filled(2, model.planningSd()[0] / std::sqrt(model.finalImbalance()))),
          covariates_(model) {}

    Data data() const override {
        Data data = NormalOutcomes::data();
        partOf<SimulatedFit>(data).fit = fit();
        return data;
    }
    std::optional<bool> meets(const Criterion& criterion) override {
        return fit() || known().total() == 0 ? NormalOutcomes::meets(criterion) : std::nullopt;
    }
    std::optional<double> estimate() override { return fit() ? std::optional(fit()->estimate) : std::nullopt; }

    void adoptPatients(const std::vector<double>& first, const std::vector<double>& second) {
        byArm_ = {first, second};
        fit_.reset();
    }

private:
    void drawOutcomes(Roster& roster, const Circumstances& circumstances, Luck& luck) override {
        NormalOutcomes::drawOutcomes(roster, circumstances, luck);
        adoptPatients({}, {});
    }
    void add(std::span<const std::uint32_t> patients, std::span<const std::uint8_t> groups) override {
        NormalOutcomes::add(patients, groups);
        for (const std::uint32_t patient : patients)
            byArm_[groups[patient]].push_back(deviationOf(patient));
        fit_.reset();
    }

    const std::optional<LinearFit>& fit() const {
        if (fit_)
            return *fit_;
        RegressionRows rows = covariates_.begin(known().total());
        for (const int arm : {0, 1})
            for (const double deviation : byArm_[arm])
                covariates_.addUnrelated(rows, arm, deviation + (arm == 0 ? effect() : 0), deviation);
        return fit_.emplace(rows.arm.empty() ? std::nullopt : ifDefined([&] { return linearRegression(rows); }));
    }
    std::optional<Difference> comparison() const override {
        return fit() ? std::optional(Difference{{fit()->estimate, fit()->error}, 1.0 * fit()->df}) : std::nullopt;
    }
    Data dataWith(const Size& size, double estimate, double scale) const override {
        Data data = NormalOutcomes::dataWith(size, estimate, scale);
        const double error = scale * normal().designError(size);
        partOf<SimulatedFit>(data).fit = {estimate, error, std::max(size.total() - 2 - covariates_.coefficients(), 1),
                                          error / std::sqrt(reciprocalSize(size) * normal().imbalanceAt(size.total()))};
        return data;
    }

    SimulatedCovariates covariates_;
    std::array<std::vector<double>, 2> byArm_; ///< the deviations that are known
    mutable std::optional<std::optional<LinearFit>> fit_;
};

/// The control's true mean is 0.
class NormalArms : public DelayedArms {
public:
    NormalArms(const Model& whole, std::vector<SimulatedOutcomes*> own) : DelayedArms(whole, std::move(own)) {}

    Data data() const override {
        Data data = counted();
        auto& [mean, sd] = partOf<Means>(data);
        for (std::size_t arm = 0; arm < arms(); ++arm) {
            mean.push_back(meanOf(arm));
            sd.push_back(evaluated()[arm] > 1 ? std::sqrt(squaresOf(arm) / (evaluated()[arm] - 1)) : 0);
        }
        return data;
    }

    bool roughValues(std::size_t prior, std::span<NearlyNormal> values) override {
        if (!whole().endpoint().priors[prior].effect.empty())
            return DelayedArms::roughValues(prior, values);
        constexpr int fewest = 6;
        if (std::ranges::min(evaluated()) < (pools() ? 2 : fewest))
            return false;
        double pooled = 0;
        for (std::size_t arm = 0; arm < arms(); ++arm)
            pooled += squaresOf(arm) / pooledDf();
        for (std::size_t arm = 0; arm < arms(); ++arm) {
            const double n = evaluated()[arm];
            // Or else the moments of Student's t.
            values[arm] = pools() ? NearlyNormal{meanOf(arm), std::sqrt(pooled / n)}
                                  : NearlyNormal{meanOf(arm), std::sqrt(squaresOf(arm) / (n - 3) / n), 0, 6 / (n - 1)};
        }
        return true;
    }

    /// A variance that the arms share is averaged over, by Gauss's three nodes on the log of its precision.
    std::optional<BestChances> roughBest(std::size_t prior, Side side) override {
        if (!pools() || !whole().endpoint().priors[prior].effect.empty())
            return DelayedArms::roughBest(prior, side);
        std::array<NearlyNormal, limits::arms> values;
        if (!roughValues(prior, values))
            return std::nullopt;
        const double half = pooledDf() / 2;
        BestChances best{PerArm<double>::filled(arms()), 0.003 + 10 / square(half)};
        for (const double node : {-1, 0, 1}) {
            const double logPrecision = digamma(half) - std::log(half) + node * std::sqrt(3 * trigamma(half));
            auto given = values;
            for (NearlyNormal& value : given)
                value.sd *= std::exp(-logPrecision / 2);
            const auto chances = roughChancesOfBest(std::span(given).first(arms()), side);
            if (!chances)
                return std::nullopt;
            for (std::size_t arm = 0; arm < arms(); ++arm)
                best.chances[arm] += (*chances)[arm] * (node == 0 ? 4 : 1) / 6;
        }
        return best;
    }

private:
    bool pools() const { return judged() < arms() && !own<NormalOutcomes>(0).separate(); }
    double pooledDf() const { return evaluated().total() - static_cast<double>(arms()); }
    double trueSd(std::size_t arm) const { return own<NormalOutcomes>(arm).trueSd(isControl(arm) ? 1 : 0); }
    double meanOf(std::size_t arm) const {
        const PatientSums& sums = sumsOf(arm);
        return sums.known > 0 ? sums.sum / sums.known + (isControl(arm) ? 0 : truthOf(arm).truth[0]) : 0;
    }
    double squaresOf(std::size_t arm) const {
        const PatientSums& sums = sumsOf(arm);
        return sums.known > 0 ? std::max(sums.squares - square(sums.sum) / sums.known, 0.0) : 0;
    }

    double valueOf(std::size_t arm, double draw, double shift) const override {
        return shift + trueSd(arm) * normalQuantile(draw);
    }
    PatientSums drawSums(std::size_t arm, int count, Random& random) const override {
        Random stream(random(), 0, 0);
        const double score = count > 0 ? stream.normal() : 0;
        return {.known = count,
                .sum = trueSd(arm) * std::sqrt(count) * score,
                .squares = square(trueSd(arm)) * (square(score) + stream.chiSquare(count - 1))};
    }
    void handSums(std::size_t arm, std::span<const PatientSums> sums) override {
        own<NormalOutcomes>(arm).adoptSums(truthOf(arm).truth[0], sums);
    }
};

/// The arms are ranked by their fitted comparisons.
class RefittedArms final : public NormalArms {
public:
    using NormalArms::NormalArms;

    bool takesPeriods() const override { return false; }
    bool roughValues(std::size_t prior, std::span<NearlyNormal> values) override {
        // NOLINTNEXTLINE(bugprone-parent-virtual-call): the sums are not those of the fit
        return ArmOutcomes::roughValues(prior, values);
    }
    std::optional<BestChances> roughBest(std::size_t prior, Side side) override {
        // NOLINTNEXTLINE(bugprone-parent-virtual-call)
        return ArmOutcomes::roughBest(prior, side);
    }

private:
    void restart() override {
        DelayedArms::restart();
        bySlot_.assign(arms() + judged(), {});
    }
    void tally(std::size_t slot, double value) override { bySlot_[slot].push_back(value); }
    void handTallies(std::size_t arm, std::size_t controlSlot) override {
        if (auto* refitted = dynamic_cast<RefittedMeans*>(&own(arm)))
            refitted->adoptPatients(bySlot_[arm], bySlot_[controlSlot]);
    }

    std::vector<std::vector<double>> bySlot_;
};

std::unique_ptr<ArmOutcomes> NormalOutcomes::ofAllArms(const Model& whole, std::vector<SimulatedOutcomes*> own) {
    if (std::ranges::any_of(own,
                            [](const SimulatedOutcomes* each) { return dynamic_cast<const RefittedMeans*>(each); }))
        return std::make_unique<RefittedArms>(whole, std::move(own));
    return std::make_unique<NormalArms>(whole, std::move(own));
}

} // namespace

std::unique_ptr<SimulatedOutcomes> NormalModel::simulated() const {
    if (needsRefitting())
        return std::make_unique<RefittedMeans>(*this);
    return std::make_unique<NormalOutcomes>(*this, planningSd());
}

} // namespace midcourse
