#include "core/numerics/normal_mixture.h"
#include "core/outcomes/binary/logistic/logistic_model.h"
#include "core/outcomes/shared/scores/overfit.h"
#include "core/outcomes/shared/simulated/delayed_arms.h"
#include "core/outcomes/shared/simulated/simulated_covariates.h"
#include <bit>

namespace midcourse {
namespace {

/// In a small trial the patients have covariates, and each look's model is fitted. In a large one the arms' adjusted
/// risks vary as the plain ones would in more patients, and are judged as those would be.
class AdjustedRisks final : public DelayedOutcomes {
public:
    explicit AdjustedRisks(const LogisticModel& model)
        : DelayedOutcomes(model, 2), atTruth_(model.endpoint()), own_(model.trial(), atTruth_), covariates_(model) {}

    Data data() const override {
        Data data = counted();
        data.events = {eventsAmong(sums_[0]), eventsAmong(sums_[1])};
        if (refits())
            partOf<SimulatedCases>(data) = cases();
        return data;
    }
    std::optional<bool> meets(const Criterion& criterion) override {
        if (refits() || known()[0] == 0 || known()[1] == 0)
            return meetsInFull(criterion, data());
        return own_.meetsIfNormal(criterion, asFitted(likelihoodNear(criterion.claim.cut), criterion.byTest()),
                                  known());
    }
    std::optional<double> estimate() override {
        if (refits())
            return ifDefined([&] { return model().estimateOf(data()).mean; });
        return known()[0] > 0 && known()[1] > 0 ? std::optional(asFitted(own_.estimateAt(risks(), known()), true).mean)
                                                : std::nullopt;
    }
    Normal roughMeasure(const Prior& prior) override {
        if (known()[0] == 0 || known()[1] == 0)
            throw NoResult("An arm has no estimate yet.");
        if (refits())
            return own_.posteriorNear(prior, data(), own_.noEffect());
        return mixtureMoments(own_.posteriorIfNormal(prior, asFitted(likelihoodNear(own_.noEffect()), false)));
    }
    std::unique_ptr<ArmOutcomes> ofAllArms(const Model& whole, std::vector<SimulatedOutcomes*> own) override;

    bool needsRefitting(const Truth& truth) const {
        return covariates_.needRefitting(std::min(truth[0] + truth[1], 2 - truth[0] - truth[1]) / 2);
    }
    /// With `middle`, the patients have covariates, which explain their share of the variance at that mean risk.
    void beginAt(const Truth& truth, std::optional<double> middle) {
        partOf<MiddleRisk>(atTruth_).risk = (truth[0] + truth[1]) / 2;
        const std::array risks{truth[0], truth[1]};
        if (middle && (middle != middle_ || risks != truth_)) {
            const auto scale = LatentScale::explaining(std::array{1 - *middle, *middle}, 1 - atTruth_.unexplained());
            scales_ = {scale.withShares(std::array{1 - risks[0], risks[0]}),
                       scale.withShares(std::array{1 - risks[1], risks[1]})};
        }
        truth_ = risks;
        middle_ = middle;
    }
    void adopt(std::array<double, 2> sums, SimulatedCovariates::Source source) {
        sums_ = sums;
        source_ = source;
        cases_ = {};
    }
    /// What a patient adds to the arm's sum. Unless the model is fitted, that is the true risk and the part of their
    /// luck that no covariate foretells.
    double outcomeOf(double draw, double rate, double shift) const {
        const double risk = shift == 0 ? rate : expit(logit(rate) + shift);
        return std::lerp(risk, draw > 1 - risk ? 1 : 0, refits() ? 1 : std::sqrt(atTruth_.unexplained()));
    }
    static int eventsAmong(double sum) { return static_cast<int>(std::lround(sum)); }

private:
    void drawOutcomes(Roster& roster, const Circumstances& circumstances, Luck& luck) override {
        const Truth& truth = circumstances.truth;
        beginAt(truth, needsRefitting(truth) ? std::optional((truth[0] + truth[1]) / 2) : std::nullopt);
        outcomes_.resize(roster.size());
        for (std::size_t i = 0; i < roster.size(); ++i)
            outcomes_[i] = outcomeOf(luck.uniform(i), truth[roster.arm[i]], circumstances.drift * roster.place(i));
        adopt({}, {luck.random()()});
    }
    void add(std::span<const std::uint32_t> patients, std::span<const std::uint8_t> groups) override {
        for (const std::uint32_t patient : patients)
            sums_[groups[patient]] += outcomes_[patient];
        cases_ = {};
    }

    bool refits() const { return middle_.has_value(); }
    const SimulatedCases& cases() const {
        if (!cases_.rows)
            cases_ = covariates_.behind(
                {std::array{known()[0] - sums_[0], sums_[0]}, std::array{known()[1] - sums_[1], sums_[1]}},
                {&scales_.front(), &scales_.back()}, source_);
        return cases_;
    }

    /// An arm with no event has a quarter of one, which keeps its log odds finite.
    std::array<double, 2> risks() const {
        const auto riskOf = [&](std::size_t arm) {
            return std::clamp(sums_[arm], 0.25, known()[arm] - 0.25) / known()[arm];
        };
        return {riskOf(0), riskOf(1)};
    }

    /// At no effect it has the height of the binomial likelihood.
    Normal likelihoodNear(double cut) const {
        constexpr double tooNear = 0.01;
        const std::array<double, 2> own = risks();
        Normal likelihood = own_.estimateAt(own, known());
        if (cut != own_.noEffect())
            return likelihood;
        const double pooled = (own[0] * known()[0] + own[1] * known()[1]) / known().total();
        double drop = 0;
        for (const std::size_t arm : {0, 1})
            drop += known()[arm] / atTruth_.unexplained() *
                    (own[arm] * std::log(own[arm] / pooled) + (1 - own[arm]) * std::log((1 - own[arm]) / (1 - pooled)));
        if (drop > tooNear)
            likelihood.sd = std::abs(likelihood.mean) / std::sqrt(2 * drop);
        return likelihood;
    }

    Normal asFitted(Normal likelihood, bool forTest) const {
        const double left = atTruth_.unexplained();
        const double risk = std::clamp((truth_[0] + truth_[1]) / 2, 0.001, 0.999);
        const Overfit overfit(covariates_.coefficients() * unevenness(risk, 1 - left) / known().total(), 1);
        const double truth = own_.estimateAt(truth_, known()).mean;
        return atTruth_.measure == Measure::OddsRatio
                   ? overfit.ofCoefficient(likelihood, truth, forTest)
                   : overfit.ofStandardised(likelihood, truth,
                                            std::sqrt(reciprocalSize(known()) / (left * risk * (1 - risk))), forTest);
    }

    Endpoint atTruth_;
    LogisticModel own_;
    SimulatedCovariates covariates_;
    std::optional<double> middle_;
    std::array<double, 2> truth_{};
    std::vector<double> outcomes_;
    std::array<double, 2> sums_{};
    std::vector<LatentScale> scales_;
    SimulatedCovariates::Source source_;
    mutable SimulatedCases cases_;
};

class AdjustedArms final : public DelayedArms {
public:
    AdjustedArms(const Model& whole, std::vector<SimulatedOutcomes*> own) : DelayedArms(whole, std::move(own)) {}

    bool takesPeriods() const override { return false; }
    Data data() const override {
        Data data = counted();
        for (std::size_t arm = 0; arm < arms(); ++arm)
            data.events.push_back(AdjustedRisks::eventsAmong(sumsOf(arm).sum));
        return data;
    }

private:
    // The arms share their controls, so all are refitted if one is.
    void restart() override {
        DelayedArms::restart();
        bool refits = false;
        double sum = truthOf(0).truth[1];
        for (std::size_t arm = 0; arm < judged(); ++arm) {
            refits = refits || own<AdjustedRisks>(arm).needsRefitting(truthOf(arm).truth);
            sum += truthOf(arm).truth[0];
        }
        for (std::size_t arm = 0; arm < judged(); ++arm)
            own<AdjustedRisks>(arm).beginAt(truthOf(arm).truth,
                                            refits ? std::optional(sum / static_cast<double>(arms())) : std::nullopt);
    }
    double valueOf(std::size_t arm, double draw, double shift) const override {
        return own<AdjustedRisks>(arm).outcomeOf(draw, truthOf(arm).truth[isControl(arm) ? 1 : 0], shift);
    }
    void handSums(std::size_t arm, std::span<const PatientSums> sums) override {
        own<AdjustedRisks>(arm).adopt({sums[0].sum, sums[1].sum}, {std::bit_cast<std::uint64_t>(drawOf(0)), arm});
    }
};

std::unique_ptr<ArmOutcomes> AdjustedRisks::ofAllArms(const Model& whole, std::vector<SimulatedOutcomes*> own) {
    return std::make_unique<AdjustedArms>(whole, std::move(own));
}

} // namespace

std::unique_ptr<SimulatedOutcomes> LogisticModel::simulated() const {
    return std::make_unique<AdjustedRisks>(*this);
}

} // namespace midcourse
