#pragma once

#include "core/model/cohort.h"
#include "core/model/criterion.h"
#include "core/model/missing_assumption.h"
#include "core/model/regions.h"
#include "core/numerics/count_mass.h"
#include "core/numerics/distribution.h"
#include "core/numerics/job_caches.h"
#include "core/trial/problem.h"
#include "core/trial/trial.h"
#include <variant>

namespace midcourse {

/// Where in the data a key's numbers stand.
template <class Number>
struct DataLens {
    /// From a lambda without captures that takes the data as `auto&`.
    template <class Lens>
    explicit DataLens(Lens lens) : read(lens), edit(lens) {}

    const PerArm<Number>& (*read)(const Data&);
    PerArm<Number>& (*edit)(Data&);
};

/// One key of a look's data. The window builds its form from these.
struct DataField {
    std::string_view key;
    std::string label{};   ///< empty for a key that needs a form of its own
    std::size_t width = 1; ///< how many values: one, or one for each arm
    std::variant<std::monostate, DataLens<int>, DataLens<double>> numbers{}; ///< needed with a label
};

template <class Number, PerArm<Number> Data::* member>
DataLens<Number> commonLens() {
    return DataLens<Number>([](auto& data) -> auto& { return data.*member; });
}

/// The joint distribution of the arms' counts, as a sum of products of independent ones.
using Forecast = Mixture<std::array<CountMass, 2>>;

/// What a type of endpoint takes. A key that is not listed here is refused.
struct Traits {
    Range support;
    std::size_t planWidth = 1;   ///< numbers in a planned size
    std::size_t truthWidth = 1;  ///< numbers in a true value
    bool plansEvents = false;    ///< whether the plan counts events, not patients
    bool discrete = false;       ///< whether results are counts
    bool hasTest = true;         ///< whether `alpha` and `p_value` exist
    bool hasBoundaries = true;   ///< whether a rule can be put as a range of results, which error spending needs
    bool slowBoundaries = false; ///< whether one for each of many cuts would take longer than a simulation
    std::vector<std::string_view> endpointKeys;
    std::vector<std::string_view> priorKeys;
    std::vector<DataField> dataFields;
};

/// The frequentist reading of the data.
struct Classical {
    struct Test {
        std::string name;
        double p;
        std::string reading{}; ///< how it relates to a posterior probability, if it does
    };
    struct Interval {
        std::string name;
        Range range;
        std::string reading;
    };
    std::vector<Test> tests;
    std::vector<Interval> intervals{};
};

struct PriorCheck {
    std::optional<double> worth;      ///< in the plan's unit
    std::optional<double> weight{};   ///< the prior's share in the posterior mean
    std::optional<double> surprise{}; ///< the prior probability of data at most as likely as these
};

/// The latest interim look, from 1, that so many evaluated reach; 0 for none.
std::size_t latestReached(const std::vector<Size>& plan, int evaluated);

class SimulatedOutcomes;

/// Everything particular to one type of endpoint. It holds no state, so threads may share it: what it works out along
/// the way goes to `cache()`. It refers to its trial, which must outlive it and keep its priors meanwhile. What does
/// not exist is reported by throwing NoResult.
class Model {
public:
    Model(const Trial& trial, const Endpoint& endpoint) : trial_(trial), endpoint_(endpoint) {}
    virtual ~Model() = default;
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;

    const Trial& trial() const { return trial_; }
    const Endpoint& endpoint() const { return endpoint_; }
    std::size_t arms() const { return trial_.arms.size(); }

    // Only these may be called on a trial that has not passed validation.
    virtual Traits traits() const = 0;
    virtual void checkEndpoint(const Checker& /*check*/) const {}
    /// `forHarm` says that a harm rule uses the prior, which must then be proper or a reference prior.
    virtual void checkPrior(const Prior& prior, bool forHarm, const Checker& check) const = 0;
    virtual void checkData(const Data& data, const Checker& check) const = 0;
    virtual void checkTruth(const Truth& truth, const Checker& check) const;
    /// The same for a truth that a rule assumes.
    virtual void checkRuleTruth(const Truth& truth, const Checker& check) const { checkTruth(truth, check); }

    // How far the trial has come, in the plan's unit.
    virtual Data noData() const = 0;
    virtual Size evaluated(const Data& data) const { return Size(data.n); }
    /// The evaluated size once those pending have completed.
    virtual Size enrolled(const Data& data) const;
    /// Whether the trial would go on to its planned events although enrolment stopped.
    virtual bool outlastsEnrolment() const { return false; }
    /// The size at which it would end then.
    Size endWithoutEntrants(const Size& enrolled) const;
    /// Whether these are the very data of a look after the committee's decision to stop enrolment.
    bool cameAfterEnrolment(const Data& data) const;
    /// After that decision, how many had entered by it. A lag stands in for those pending where no count is given.
    int enteredInAll() const;
    /// After that decision, whether the data hold all those patients, or all the events that they will have.
    bool coversAllEntered(const Data& data) const;
    /// The evaluated size at the end. The endpoint must have a plan.
    Size finalSize(const Data& data) const;
    /// What counts towards a planned look.
    int progress(const Data& data) const { return evaluated(data).total() + data.lost.total(); }
    /// The planned look, from 1, that these data of one of the trial's looks reach; 0 for none.
    virtual std::size_t plannedBySize(const Data& data, std::size_t look) const;
    virtual bool awaitsOutcomes(const Data& data) const { return data.pending.total() > 0; }
    virtual bool isEmpty(const Data& data) const { return evaluated(data).total() == 0; }
    /// The data as results report them: counts, means and exposure, and no patient rows.
    virtual Data summary(const Data& data) const;
    /// No data, but for what in these belongs to the design and not to the evidence.
    virtual Data beforeOutcomes(const Data& /*data*/) const { return noData(); }
    /// Absent where the data count only events, or where a count of patients is itself an outcome.
    virtual std::optional<int> patientsEntered(const Data& data) const;
    /// How long after the last patient's entry the final analysis comes, where the type itself says so.
    virtual std::optional<double> finalFollowUp() const { return std::nullopt; }
    /// Under a plan of events, how many more an arm that enrols nobody can expect by the time all arms have `total`.
    virtual int eventsOnceClosed(const Data& /*data*/, std::size_t /*arm*/, int /*total*/) const { return 0; }
    /// Where the exposure at these looks is not the plan's, a model whose boundaries use it as the advice does;
    /// otherwise null. The data must outlive it.
    virtual std::unique_ptr<Model> exposedAs(std::span<const Data* const> /*looks*/) const { return nullptr; }
    /// The endpoint with what these data show (their spread, or their exposure) in place of what was planned, so that
    /// its boundaries at their size agree with the advice.
    virtual Endpoint asObserved(const Data& /*data*/) const { return endpoint_; }

    // The three questions.
    virtual DistributionPtr posterior(const Prior& prior, const Data& data) const = 0;
    virtual double pValue(const Claim& claim, const Data& data) const;
    /// The probability that a one-sided `claim` is concluded at `horizon`, which is beyond the data.
    virtual Chance predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const = 0;

    /// The posterior's tails at one point, for a model that can find them without the whole posterior.
    virtual Tails statement(const Prior& prior, const Data& data, double cut) const;
    /// The likelihood at one value of the measure over the marginal likelihood, given the prior's distributions of the
    /// measure before and after the data. Absent where it has no finite value.
    virtual std::optional<double> pointBayesFactor(const Prior& prior, const Data& data, double value,
                                                   const Distribution& before, const Distribution& after) const;
    /// As `predict`, for a junction or an equivalence. By default the final results are taken to lie along one line.
    virtual Chance predictCompound(const Claim& claim, const Data& data, const Belief& belief,
                                   const Size& horizon) const;
    /// With the final results put in order and given standard normal ranks, those that conclude a claim. `error` is
    /// raised to that of any simulation behind them.
    Boundary concludingRanks(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon,
                             double& error) const;
    /// For any claim of this endpoint alone. The horizon may have been reached.
    Chance chanceOf(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const;
    /// Of a criterion that is no junction.
    Chance quantity(const Criterion& criterion, const Data& data) const;
    /// Of a statement, under this prior.
    double probability(Claim statement, const Prior& prior, const Data& data) const;
    bool meets(const Criterion& criterion, const Data& data) const;
    bool concludes(const Claim& claim, const Data& data) const;

    // The results that are possible at a size, for boundaries and operating characteristics.
    virtual int rows(const Size& /*size*/) const { return 1; }
    virtual Range extent(const Size& /*size*/, int /*row*/) const { return traits().support; }
    /// `near` is a similar boundary to start searching from, or empty.
    Boundary boundary(const Size& size, const Criterion& criterion, const Boundary& near = {}) const;
    /// For counts, the part of the boundary that lies in these rows and columns.
    virtual Boundary boundaryWithin(const Size& size, const Criterion& criterion, Range rows, Range columns) const;
    /// For counts, the quantity's attainable values just below and above the threshold, or infinities where there are
    /// none. Otherwise the threshold, twice.
    virtual Range attainable(const Size& size, const Criterion& criterion, const Boundary& region) const;
    virtual std::unique_ptr<Cohort> cohort(std::vector<Belief> beliefs) const;
    /// For an estimate, the quantity of `own` on data of this size that just meet `test`. They have the spread of
    /// `like`, or the planned one if that shows none.
    virtual double valueAtEdge(const Criterion& own, const Claim& test, const Size& size, const Data& like) const;
    /// Whether there is no cohort, or it only approximates the trial that the advice runs.
    virtual bool needsSimulation() const { return false; }
    /// The outcomes of simulated patients. See core/model/simulated_outcomes.h.
    virtual std::unique_ptr<SimulatedOutcomes> simulated() const = 0;
    /// Whether results depend on how long each patient has been followed, and not only on how many are evaluated.
    virtual bool followsInTime() const { return false; }
    /// Whether, all the same, every patient has had the same follow-up by the final analysis.
    virtual bool followsAllAlike() const { return false; }
    /// Whether a true value is all that `predict` needs before there are data.
    virtual bool truthIsWhole() const { return true; }
    /// Where a result is one binomial count, its rate under this truth.
    virtual std::optional<double> binomialRate(const Truth& /*truth*/) const { return std::nullopt; }
    /// How many beliefs one cohort should carry to this size.
    virtual std::size_t beliefsPerCohort(const Size& /*size*/) const { return 1000; }
    /// For counts, makes `data` the data of one possible result, and leaves alone what that does not decide.
    virtual void place(Data& data, const Size& size, int row, int column) const;
    /// Where these data lie among the possible results.
    virtual Span position(const Data& data) const;
    /// The truth with this value of the measure, and otherwise like `like`, which may be empty.
    virtual Truth truthWith(double value, const Truth& /*like*/) const { return {value}; }
    virtual double measureOf(const Truth& truth) const { return truth[0]; }
    /// Roughly the standard error at this size and truth, on the scale of `Unbounding`: it sets the range of curves.
    virtual double spread(const Size& size, const Truth& truth) const;

    // Extras that a type may leave out.
    virtual Classical classical(const Claim& /*claim*/, const Data& /*data*/, double /*level*/) const { return {}; }
    /// The estimate with no prior, and its standard error; for a ratio, of its log. Throws NoResult if there is none.
    virtual Normal estimateOf(const Data& data) const;
    /// What an adjusted analysis makes of missing, constant and collinear covariates, in sentences.
    virtual std::vector<std::string> covariateRemarks(const Data& /*data*/) const { return {}; }
    /// Where the measure is one rate, the posterior of its odds; otherwise null.
    virtual DistributionPtr oddsPosterior(const Prior& /*prior*/, const Data& /*data*/) const { return nullptr; }
    /// A prior whose curve shows its meaning better than its own does, and the words that say how it differs.
    virtual std::pair<Prior, std::string> asDrawn(const Prior& prior) const { return {prior, ""}; }
    virtual PriorCheck priorCheck(const Prior& /*prior*/, const Data& /*data*/) const { return {}; }
    /// The data with `change` more events in one arm (fewer if negative) and the same size, if there can be such data.
    virtual std::optional<Data> withOutcomesChanged(const Data& /*data*/, std::size_t /*arm*/, int /*change*/) const {
        return std::nullopt;
    }

    /// For each patient whom the look keeps, a number that is high where they raise their arm's part in the measure;
    /// absent without a result. Empty if the data keep no patients.
    virtual std::vector<std::optional<double>> influences(const Data& data) const;
    /// For one yes/no count, the prior of its rate if that is one Beta.
    virtual std::optional<Beta> plainRatePrior(const Prior& /*prior*/) const { return std::nullopt; }

    /// For a yes/no outcome, the events among `more` patients yet to be evaluated in each arm.
    virtual Forecast forecast(const Data& data, const Belief& belief, std::array<int, 2> more) const;

    ResultSpace space(const Size& size) const;
    Boundary everything(const Size& size) const { return space(size).whole; }
    /// The results at `size` that are not in `region`.
    Boundary complement(const Size& size, const Boundary& region) const { return space(size).outside(region); }

protected:
    /// Of a criterion that is no junction, and for an estimate also no probability or test of an equivalence.
    virtual Boundary leafBoundary(const Size& size, const Criterion& criterion, const Boundary& near) const;
    /// This model's cache of one kind, in the job and on the thread that ask.
    template <class Cache>
    Cache& cache() const {
        return jobCaches().of<Cache>(cacheOwner_);
    }
    /// The same value with a prior that lasts as long as the caches do, so that they may keep it and compare addresses.
    const Prior* lasting(const Prior* prior) const;
    Claim lasting(Claim claim) const;
    Belief lasting(const Belief& belief) const { return {lasting(belief.prior), belief.truth}; }

private:
    CacheOwner cacheOwner_;
    const Trial& trial_;
    const Endpoint& endpoint_;
};

} // namespace midcourse
