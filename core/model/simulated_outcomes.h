#pragma once

#include "core/model/model.h"
#include "core/numerics/random.h"

#include <span>

// What a type of outcome gives the trial simulator.
namespace midcourse {

/// The patients of one simulated trial, in order of entry.
struct Roster {
    std::vector<std::uint8_t> arm;
    std::vector<double> entry;
    std::vector<double> stay; ///< the time from entry until the patient is lost; empty if nobody is

    std::size_t size() const { return entry.size(); }
    double stayOf(std::size_t patient) const { return stay.empty() ? infinity : stay[patient]; }
    /// From 0 for the first patient to 1 for the last.
    double place(std::size_t patient) const { return size() > 1 ? 1.0 * patient / (size() - 1) : 0; }
};

/// The arm of each patient in turn, so that every one of these sizes is passed through, evenly.
std::vector<std::uint8_t> allocationOrder(std::span<const Size> sizes);

/// What is true of one endpoint in a simulated trial.
struct Circumstances {
    Truth truth;
    double drift = 0;
    double onset = 0;
    double delay = 0;
    bool steady = true; ///< every trial has the same sizes at its looks
};

/// One draw for each patient, which other endpoints' draws may be tied to. A high one is an event, a high value or a
/// long time.
class Luck {
public:
    Luck(Random random, std::span<const double> tied) : random_(random), tied_(tied) {}

    double uniform(std::size_t patient) { return tied_.empty() ? random_.uniform() : tied_[patient]; }
    double normal(std::size_t patient);
    double exponential(std::size_t patient) {
        return tied_.empty() ? random_.exponential() : -std::log1p(-tied_[patient]);
    }
    /// For whatever else is left to chance.
    Random& random() { return random_; }

private:
    Random random_;
    std::span<const double> tied_;
};

/// How far an endpoint has come, as `Model::evaluated`, `enrolled` and `finalSize` would say.
struct Headway {
    Size evaluated;
    Size enrolled;
    Size final;
};

class ArmOutcomes;

/// One endpoint's outcomes in one simulated trial after another, on one thread. It may remember what it has worked out,
/// but no answer may depend on the trials before.
class SimulatedOutcomes {
public:
    virtual ~SimulatedOutcomes() = default;

    /// Where the roster stands for events, and knows of no patients, throws what it would take to place them.
    virtual void requirePatients() const {}
    /// The first arm's patients for each of the second's, where the plan counts both together.
    virtual double allocationRatio() const { return 1; }
    /// Throws if a design cannot be judged at this truth.
    virtual void requireWhole(const Truth& /*truth*/) const {}
    /// A truth drawn from a proper prior; what the prior does not speak of is as in `like`.
    virtual Truth drawTruth(const Prior& prior, const Truth& like, Random& random);

    /// Begins a trial. The roster outlives it; an adaptive allocation writes the arms into it.
    virtual void draw(Roster& roster, const Circumstances& circumstances, Luck& luck) = 0;
    /// When this total is reached, in the plan's unit or in patients. Infinite if it never is.
    virtual double timeOfSize(int total) = 0;
    virtual double timeOfPatients(int total) { return timeOfSize(total); }
    /// When the final analysis falls if only so many patients enter.
    virtual double timeOfEnd(std::size_t entered) = 0;

    /// Cuts the data at a time no earlier than the last. The rest speaks of that cut.
    virtual Headway observe(double time, std::size_t entered) = 0;
    virtual Data data() const = 0;
    /// Of a plain yes/no outcome, whether a patient of the roster has had the event. Nothing while that is not known.
    virtual std::optional<bool> eventOf(std::size_t /*patient*/) const { return std::nullopt; }
    /// For any criterion that is no junction. Nothing where the quantity does not exist.
    std::optional<bool> answer(const Criterion& criterion);
    /// The same where its claim is one-sided, or else if `meetsAnyClaim`.
    virtual std::optional<bool> meets(const Criterion& criterion) = 0;
    virtual bool meetsAnyClaim() const { return false; }
    /// The plain estimate; for a ratio, its log.
    virtual std::optional<double> estimate() = 0;

    // For a trial with several arms.
    /// The outcomes of all arms of `whole`. `own` has those of each judged arm's own trial, of which this is the first.
    virtual std::unique_ptr<ArmOutcomes> ofAllArms(const Model& whole, std::vector<SimulatedOutcomes*> own);
    /// The posterior of the measure as one normal; for a ratio, of its log.
    virtual Normal roughMeasure(const Prior& prior);
    const Model& model() const { return model_; }

protected:
    explicit SimulatedOutcomes(const Model& model) : model_(model) {}
    /// By the very computation of a real look.
    std::optional<bool> meetsInFull(const Criterion& criterion, const Data& data) const;

private:
    const Model& model_;
    std::map<const Prior*, std::vector<double>> quantiles_;
};

/// The chance that a claim is concluded, for a posterior that is nearly normal. `judged` is that of the claim's prior
/// (or of a flat one, for a test), `believed` what the future comes from, and `error` the standard error of the data
/// still to come. `cut` is on the same scale.
double normalPrediction(const Claim& claim, double cut, Normal judged, Normal believed, double error);

} // namespace midcourse
