#pragma once

#include "core/model/model.h"
#include "core/outcomes/shared/scores/score_keys.h"

namespace midcourse {

/// An endpoint whose design follows an estimate that is normal on the line: the log of a ratio, or else the measure.
class ScoreModel : public Model {
public:
    ScoreModel(const Trial& trial, const Endpoint& endpoint);

    void checkEndpoint(const Checker& check) const override;
    void checkPrior(const Prior& prior, bool forHarm, const Checker& check) const override;
    void checkTruth(const Truth& truth, const Checker& check) const override;
    Range extent(const Size& /*size*/, int /*row*/) const override { return support_; }
    std::unique_ptr<Cohort> cohort(std::vector<Belief> beliefs) const override;
    double valueAtEdge(const Criterion& own, const Claim& test, const Size& size, const Data& like) const override;
    Endpoint asObserved(const Data& data) const override;
    Span position(const Data& data) const override;
    double spread(const Size& size, const Truth& truth) const override;
    PriorCheck priorCheck(const Prior& prior, const Data& data) const override;
    std::vector<std::string> covariateRemarks(const Data& data) const override;

    /// The ends of the support become infinite.
    double toLine(double value) const;
    double fromLine(double position) const;

    /// How the estimate may stand at `horizon`.
    virtual NormalMixture finalEstimate(const Data& data, const Belief& belief, const Size& horizon) const;
    /// Whether the size of a look decides its standard error, so that interim looks have boundaries to draw.
    virtual bool sizeFixesError() const { return true; }
    /// The standard error that the design assumes at this size. Throws NoResult if the plan does not say.
    virtual double designError(const Size& size) const;
    /// The standard error times the root of the size, from the plan or else the data: the yardstick of a prior's worth.
    std::optional<double> unitSd(const Data& data) const;

    /// The chance of a one-sided claim at `horizon`, if information grows with each arm's patients. `score` is the
    /// normal score of the claim's real probability, or of one less its p-value; infinite if it is not known.
    double chanceFrom(const Claim& claim, Normal estimate, double score, const Belief& belief, const Size& size,
                      const Size& horizon) const;
    NormalMixture posteriorIfNormal(const Prior& prior, Normal likelihood) const;
    /// The posterior as one normal on the line, placed so that it gives the statement at this cut its real probability.
    Normal posteriorNear(const Prior& prior, const Data& data, double cut) const;
    /// A criterion on a one-sided claim, where the likelihood is this normal one.
    bool meetsIfNormal(const Criterion& criterion, Normal likelihood, const Size& size) const;

protected:
    /// `predict`, by `chanceFrom` of a model that maps the priors onto the line as these data do.
    Chance predictFromScore(const ScoreModel& mapping, const Claim& claim, const Data& data, const Belief& belief,
                            const Size& horizon) const;
    Boundary leafBoundary(const Size& size, const Criterion& criterion, const Boundary& near) const override;
    Range support() const { return support_; }
    /// The standard error times the root of the size where `unit_sd` is absent.
    virtual double usualUnitSd() const = 0;
    /// The design's standard error if enrolment ends at this size and follow-up is then completed.
    virtual double completedError(const Size& size) const { return designError(size); }
    /// The prior on the line; empty if it is flat.
    virtual NormalMixture effectOf(const Prior& prior) const { return prior.effect; }
    /// What is believed of the effect on the line, after an estimate if there is one.
    NormalMixture effectUnder(const Belief& belief, std::optional<Normal> estimate) const;
    /// The estimate, on the line, at which `claim` is just concluded when the standard error is known.
    double criticalEstimate(const Claim& claim, double error) const;
    /// The final estimate, when the effect is distributed so.
    static NormalMixture estimateLater(NormalMixture effect, std::optional<Normal> now, double finalError);
    /// `predict` where the standard errors are known.
    Chance predictKnown(const Claim& claim, std::optional<Normal> now, const Belief& belief, double finalError) const;
    /// The z test and its interval.
    Classical waldReading(const Claim& claim, const Data& data, double level) const;
    /// Where an edge of a boundary lies for a walk with a known standard error and this effect.
    virtual double walkEdge(const Size& size, double edge, double drift, Normal effect) const;
    /// Whether that depends on the effect.
    virtual bool edgesMove() const { return false; }

private:
    friend class ScoreCohort;
    double predictiveEdge(const Size& size, const Criterion& criterion) const;
    Boundary predictingCompound(const Size& size, const Criterion& criterion) const;

    bool logarithmic_;
    Range support_;
};

/// The endpoint's own plan, or else the primary one's.
const std::vector<Size>& planFollowedBy(const Trial& trial, const Endpoint& endpoint);
/// The sum of the reciprocals of the arms' sizes.
double reciprocalSize(const Size& size);

} // namespace midcourse
