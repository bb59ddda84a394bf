#pragma once

#include "core/decision/advice.h"

namespace midcourse {

struct AnalysisOptions {
    std::optional<std::size_t> look{}; ///< from 0; the last one if absent
    double level = 0.95;
    bool highestDensity = false;
    bool recompute = false; ///< the check of a locked look: today's numbers and advice, in place of those that it keeps
    bool forDesign = false; ///< leaves the advice empty, so that a design's figures need not wait for a prediction
};

/// Each number is absent where it does not exist.
struct ConclusionResult {
    std::optional<double> posterior; ///< a compound conclusion has none: each of its statements has its own
    std::optional<Chance> predictive;
    std::optional<Chance> predictiveEnrolled;
    std::optional<double> bayesFactor;
    std::optional<double> bayesFactorPoint;
};

struct PriorResult {
    const Prior* prior = nullptr;
    DistributionPtr posterior{}; ///< null where there is no result
    DistributionPtr before{};    ///< the prior as a distribution of the measure; null unless it is proper
    std::string noResult{};
    std::optional<double> mean{};
    std::optional<double> median{};
    std::optional<double> mode{};
    std::optional<Range> interval{};
    std::vector<Range> highestDensity{};
    std::vector<double> regions{};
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
    const Stage& stage() const { return sitting_.stage; }
    const Sitting& sitting() const { return sitting_; }
    const Data& data() const { return stage().data ? *stage().data : noData_; }
    /// True where the look has no data of this endpoint, so that earlier ones stand.
    bool carried() const { return stage().data && stage().look + 1 < stages_.size(); }
    const Protocol& protocol() const { return protocol_; }
    const Advice& advice() const { return advice_; }

    /// What the lock keeps, if the numbers are those of a locked look whose data and plan stand unchanged.
    const SeenResults* seen() const { return seen_; }
    /// What the lock of a stage keeps of this endpoint, unless its data have been corrected since.
    const SeenResults* keptAt(const Stage& stage) const;
    /// The guidance at an earlier look that had data of this endpoint.
    std::optional<Guidance> guidanceAt(std::size_t look) const;
    const PriorResult& prior(std::size_t index) const;
    /// Absent without a plan, or where the belief gives no prediction.
    std::optional<Chance> chanceAtEnd(const Claim& claim, const Belief& belief) const;

    /// Harm on any endpoint makes the primary one's verdict a no-go.
    void noteHarmElsewhere();

private:
    PriorResult analysePrior(const Prior& prior) const;
    Sitting sittingAt(std::size_t look, const Stage& stage) const;
    void showAsLocked();

    std::unique_ptr<Model> model_;
    AnalysisOptions options_;
    std::vector<Stage> stages_;
    Data noData_;
    Protocol protocol_;
    Sitting sitting_;
    Advice advice_;
    const SeenResults* seen_ = nullptr;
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

} // namespace midcourse
