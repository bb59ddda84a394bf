#include "core/numerics/roots.h"
#include "core/numerics/special.h"
#include "core/outcomes/normal/normal_model.h"
#include "core/outcomes/shared/simulated/criterion_memo.h"
#include "core/outcomes/shared/simulated/delayed_outcomes.h"

namespace midcourse {
namespace {

/// A criterion's edge, as a t statistic, is tabulated at standard errors this far apart on the log scale.
constexpr double nodeStep = 0.2;

/// Measurements. Far from a criterion's tabulated edge the table answers; near it the full computation does, but for
/// predictions, which would take too long.
class NormalOutcomes final : public DelayedOutcomes {
public:
    explicit NormalOutcomes(const NormalModel& model)
        : DelayedOutcomes(model, model.arms()), normal_(model), sd_(model.planningSd()) {}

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
        const VarianceSources sources = varianceSources(known(), normal_.separate());
        const auto met = estimable(sources) && !settled ? fromTable(criterion, sources) : std::nullopt;
        return met ? met : meetsInFull(criterion, data());
    }

    std::optional<double> estimate() override {
        return std::ranges::count(known(), 0) > 0 ? std::nullopt : std::optional(meanOf(0) - meanOf(1));
    }

private:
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
                model().quantity(criterion, normal_.plannedData(size, criterion.claim.cut + t * error, scale)).value;
            return sign * (normalQuantile(shortOfCertain(value)) - normalQuantile(shortOfCertain(criterion.threshold)));
        };
        constexpr double closeEnough = 1e-3;
        if (excess(reach) < 0)
            return edge->second = infinity;
        return edge->second = excess(-reach) >= 0 ? -infinity : findRoot(excess, {-reach, reach}, closeEnough);
    }

    std::optional<bool> fromTable(const Criterion& asked, const VarianceSources& sources) {
        double variance = 0;
        double df = infinity;
        for (std::size_t j = 0; j < sources.size(); ++j) {
            variance +=
                (sources.size() == 1 ? squaresOf(0) + squaresOf(1) : squaresOf(j)) / sources[j].df * sources[j].factor;
            df = std::min(df, sources[j].df);
        }
        const auto [criterion, size] =
            steady() ? std::pair(asked, known()) : CriterionMemo<bool>::rounded(asked, known());
        const double t = (meanOf(0) - meanOf(1) - criterion.claim.cut) / std::sqrt(variance);
        const bool scaleFree = !usesEffectPrior(criterion);
        const double reach = scaleFree && !criterion.predicts() ? 1e3 : monotoneReach(df);
        if (!(std::abs(t) < reach) && !criterion.predicts())
            return std::nullopt;
        const double place = scaleFree ? 0 : std::log(std::sqrt(variance) / normal_.designError(size)) / nodeStep;
        const int node = static_cast<int>(std::floor(place));
        const double low = edgeAt(criterion, size, node, reach);
        const double high = scaleFree ? low : edgeAt(criterion, size, node + 1, reach);
        const auto within = [&](double edge) { return std::clamp(edge, -reach, reach); };
        const double edge = low == high ? low : std::lerp(within(low), within(high), place - node);
        // Interpolation, rounded sizes and the arms' shares of the variance each move the edge a little.
        const double doubt = 0.1 + std::abs(within(high) - within(low)) / 4 + (sources.size() == 2 ? 4 / df : 0);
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

} // namespace

std::unique_ptr<SimulatedOutcomes> NormalModel::simulated() const {
    return std::make_unique<NormalOutcomes>(*this);
}

} // namespace midcourse
