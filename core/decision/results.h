#pragma once

#include "core/decision/advice.h"

namespace midcourse {

struct AnalysisOptions {
    std::optional<std::size_t> look; ///< from 0; the last one if absent
    double level = 0.95;
    bool highestDensity = false;
};

/// Each number is absent where it does not exist.
struct ConclusionResult {
    std::optional<double> posterior;
    std::optional<Chance> predictive;
    std::optional<Chance> predictiveEnrolled;
    std::optional<double> priorProbability;
    std::optional<double> bayesFactor;
    std::optional<double> bayesFactorPoint;
};

struct PriorResult {
    const Prior* prior = nullptr;
    DistributionPtr posterior; ///< null where there is no result
    DistributionPtr before;    ///< the prior as a distribution of the measure; null unless it is proper
    std::string noResult;
    std::optional<double> mean;
    std::optional<double> median;
    std::optional<double> mode;
    std::optional<Range> interval;
    std::vector<Range> highestDensity;
    std::vector<double> regions;
    std::vector<ConclusionResult> conclusions;
};

/// One endpoint at one look. The advice is worked out at once, and each prior's results when first asked for.
class EndpointResults {
public:
    EndpointResults(const Trial& trial, std::size_t endpoint, AnalysisOptions options);

    const Model& model() const { return *model_; }
    const Endpoint& endpoint() const { return model_->endpoint(); }
    const AnalysisOptions& options() const { return options_; }
    /// From the first look to the one analysed.
    std::span<const Stage> stages() const { return stages_; }
    const Stage& stage() const { return stage_; }
    const Data& data() const { return stage_.data ? *stage_.data : noData_; }
    /// True where the look has no data of this endpoint, so that earlier ones stand.
    bool carried() const { return stage_.data && stage_.look + 1 < stages_.size(); }
    const Protocol& protocol() const { return protocol_; }
    const Advice& advice() const { return advice_; }

    const PriorResult& prior(std::size_t index) const;
    /// Absent without a plan, or where the belief gives no prediction.
    std::optional<Chance> chanceAtEnd(const Claim& claim, const Belief& belief) const;

private:
    PriorResult analysePrior(const Prior& prior) const;

    std::unique_ptr<Model> model_;
    AnalysisOptions options_;
    std::vector<Stage> stages_;
    Stage stage_;
    Data noData_;
    Protocol protocol_;
    Advice advice_;
    mutable std::vector<std::optional<PriorResult>> priors_;
};

/// A whole trial at one look. It refers to the trial, which must be valid and outlive it.
struct Results {
    Results(const Trial& trial, const AnalysisOptions& options = {});

    const Trial* trial;
    std::optional<std::size_t> look; ///< absent before the first
    std::vector<EndpointResults> endpoints;
    std::optional<Guidance> guidance;
    std::size_t decisive = 0; ///< the endpoint whose guidance is the trial's
};

/// The value of `compute`, or nothing if it throws NoResult.
template <class Compute>
auto ifDefined(const Compute& compute) -> std::optional<decltype(compute())> {
    try {
        return compute();
    } catch (const NoResult&) {
        return std::nullopt;
    }
}

} // namespace midcourse
