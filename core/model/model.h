#pragma once

#include "core/model/cohort.h"
#include "core/model/criterion.h"
#include "core/numerics/distribution.h"
#include "core/trial/problem.h"
#include "core/trial/trial.h"

namespace midcourse {

/// One entry of a look's data. The window builds its form from these.
struct DataField {
    std::string_view key;
    std::string label;     ///< empty for a key that needs a form of its own
    std::size_t width = 1; ///< how many values: one, or one for each arm
};

/// What a type of endpoint takes. A key that is not listed here is refused.
struct Traits {
    Range support;
    std::size_t planWidth = 1;  ///< numbers in a planned size
    std::size_t truthWidth = 1; ///< numbers in a true value
    bool plansEvents = false;   ///< whether the plan counts events, not patients
    bool discrete = false;      ///< whether results are counts
    bool hasTest = true;        ///< whether `alpha` and `p_value` exist
    std::vector<std::string_view> endpointKeys;
    std::vector<std::string_view> priorKeys;
    std::vector<DataField> dataFields;
};

/// The frequentist reading of the data.
struct Classical {
    struct Test {
        std::string name;
        double p;
        std::string reading; ///< how it relates to a posterior probability, if it does
    };
    struct Interval {
        std::string name;
        Range range;
        std::string reading;
    };
    std::vector<Test> tests;
    std::vector<Interval> intervals;
};

struct PriorCheck {
    std::optional<double> worth;    ///< in the plan's unit
    std::optional<double> weight;   ///< the prior's share in the posterior mean
    std::optional<double> surprise; ///< the prior probability of data at most as likely as these
};

/// Everything particular to one type of endpoint. It refers to its trial and remembers edges that it has found, so it
/// must not outlive the trial, nor be shared between threads. What does not exist is reported by throwing NoResult.
class Model {
public:
    Model(const Trial& trial, const Endpoint& endpoint) : trial_(trial), endpoint_(endpoint) {}
    virtual ~Model() = default;
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;

    const Trial& trial() const { return trial_; }
    const Endpoint& endpoint() const { return endpoint_; }
    std::size_t arms() const { return trial_.arms.size(); }

    // Only these five may be called on a trial that has not passed validation.
    virtual Traits traits() const = 0;
    virtual void checkEndpoint(const Checker& /*check*/) const {}
    /// `forHarm` says that a harm rule uses the prior, which must then be proper or a reference prior.
    virtual void checkPrior(const Prior& prior, bool forHarm, const Checker& check) const = 0;
    virtual void checkData(const Data& data, const Checker& check) const = 0;
    virtual void checkTruth(const Truth& truth, const Checker& check) const;

    // How far the trial has come, in the plan's unit.
    virtual Data noData() const = 0;
    virtual Size evaluated(const Data& data) const { return data.n; }
    /// The evaluated size once those pending have completed.
    virtual Size enrolled(const Data& data) const;
    /// The evaluated size at the end. The endpoint must have a plan.
    virtual Size finalSize(const Data& data) const;
    /// What counts towards a planned look.
    virtual int progress(const Data& data) const { return evaluated(data).total() + data.lost.total(); }
    virtual bool awaitsOutcomes(const Data& data) const { return data.pending.total() > 0; }
    virtual bool isEmpty(const Data& data) const { return evaluated(data).total() == 0; }
    /// The data as results report them: counts, means and exposure, and no patient rows.
    virtual Data summary(const Data& data) const;

    // The three questions.
    virtual DistributionPtr posterior(const Prior& prior, const Data& data) const = 0;
    virtual double pValue(const Claim& claim, const Data& data) const;
    /// The probability that `claim` is concluded at `horizon`, which is beyond the data.
    virtual Chance predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const = 0;

    /// The posterior's tails at one point, for a model that can find them without the whole posterior.
    virtual Tails statement(const Prior& prior, const Data& data, double cut) const;
    /// As `predict`, but the horizon may have been reached.
    Chance chanceOf(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const;
    Chance quantity(const Criterion& criterion, const Data& data) const;
    bool concludes(const Claim& claim, const Data& data) const;

    // The results that are possible at a size, for boundaries and operating characteristics.
    virtual int rows(const Size& /*size*/) const { return 1; }
    virtual Range extent(const Size& /*size*/, int /*row*/) const { return traits().support; }
    /// `near` is a similar boundary to start searching from, or empty.
    virtual Boundary boundary(const Size& size, const Criterion& criterion, const Boundary& near = {}) const;
    /// For counts, the quantity's attainable values just below and above the threshold, or infinities where there are
    /// none. Otherwise the threshold, twice.
    virtual Range attainable(const Size& size, const Criterion& criterion, const Boundary& region) const;
    virtual std::unique_ptr<Cohort> cohort(std::vector<Belief> beliefs) const;
    /// How many beliefs one cohort should carry to this size.
    virtual std::size_t beliefsPerCohort(const Size& /*size*/) const { return 1000; }
    /// Where these data lie among the possible results.
    virtual Span position(const Data& data) const;
    /// The truth with this value of the measure, and otherwise like `like`, which may be empty.
    virtual Truth truthWith(double value, const Truth& /*like*/) const { return {value}; }
    virtual double measureOf(const Truth& truth) const { return truth[0]; }
    /// Roughly the standard error at this size and truth, on the scale of `Unbounding`: it sets the range of curves.
    virtual double spread(const Size& size, const Truth& truth) const;

    // Extras that a type may leave out.
    virtual Classical classical(const Claim& /*claim*/, const Data& /*data*/, double /*level*/) const { return {}; }
    virtual PriorCheck priorCheck(const Prior& /*prior*/, const Data& /*data*/) const { return {}; }
    /// The data with `change` more events in one arm (fewer if negative) and the same size, if there can be such data.
    virtual std::optional<Data> withOutcomesChanged(const Data& /*data*/, std::size_t /*arm*/, int /*change*/) const {
        return std::nullopt;
    }

    Boundary everything(const Size& size) const;
    /// The results at `size` that are not in `region`.
    Boundary complement(const Size& size, const Boundary& region) const;

private:
    const Trial& trial_;
    const Endpoint& endpoint_;
};

} // namespace midcourse
