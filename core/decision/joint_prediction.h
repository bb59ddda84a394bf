#pragma once

#include "core/decision/companion.h"

#include <deque>

// The chance of a conclusion that rests on several endpoints.
namespace midcourse {

/// Sums over the patients of one arm who have both of two outcomes.
struct Pairs {
    double n = 0;
    std::array<double, 2> sums{};
    std::array<double, 2> squares{};
    double products = 0;

    void add(double first, double second);
};

/// How another endpoint's outcomes have gone with this one's, within the arms.
struct Association {
    int patients = 0; ///< who have both outcomes; 0 if the look does not say which outcomes are whose
    double correlation = 0;
    std::optional<int> both{}; ///< for yes/no outcomes that are known in just the same patients, those with both events
    bool nested = false;       ///< one endpoint's event includes the other's
};
/// `pairs`, by arm, stand in for the patients' rows.
Association associationOf(const Model& model, const Data& data, const Model& other, const Data& others,
                          std::span<const Pairs> pairs = {});

/// Whether this is one quantity that predicts a conclusion across endpoints.
bool predictsJointly(const Criterion& criterion);
/// Whether a rule's prediction ties two endpoints by their patients. It does so only where typed counts can say how
/// they go together, or else the advice, and its error rates, would depend on how the data were entered.
bool pairedInRules(const Trial& trial, const Endpoint& one, const Endpoint& other);

/// One endpoint of a joint prediction.
struct Strand {
    const Model* model;
    const Data* data;
    Belief belief;
    Size horizon;
    Association association{}; ///< with the first strand
};

/// Each other endpoint is predicted under its prior of the same name as the question's, or else its analysis prior.
class JointPrediction {
public:
    /// The others begin with their data at `look`, and independent. The model and all data must outlive it.
    JointPrediction(const Model& model, const Data& data, std::size_t look, Criterion question);

    const Criterion& question() const { return question_; }
    /// The model's own comes first.
    std::span<const Strand> strands() const { return strands_; }
    /// See `pairedInRules`.
    bool paired(std::size_t strand) const;

    /// Puts other data in a strand's place.
    void see(std::size_t strand, const Data& data);
    /// Ties a strand to the first, as their data or these pairs say.
    void tie(std::size_t strand, std::span<const Pairs> pairs = {});
    Chance chance() const;

    /// The chance that one of the question's statements is concluded.
    double marginOf(std::size_t strand, const Claim& statement) const;
    /// Whether a rule's threshold is met however the paired endpoints go together, if that can be told from bounds on
    /// each one-sided statement's own chance.
    std::optional<bool> settled(const std::function<Range(std::size_t strand, const Claim&)>& boundsOn) const;

private:
    Size horizonOf(const Model& model, const Data& data) const;

    Criterion question_;
    std::deque<Companion> companions_;
    std::vector<Strand> strands_;
    bool independent_ = true; ///< in a rule, every statement is so of the others
};

/// With all that the look says of how the endpoints go together. `quantity` is Predictive or PredictiveEnrolled.
Chance jointChance(const Model& model, const Data& data, std::size_t look, const Claim& claim, const Prior& prior,
                   Quantity quantity);
/// The quantity of a rule that predicts jointly. Throws NoResult if the rule turns on pairs that the look lacks.
Chance jointQuantity(const Model& model, const Data& data, std::size_t look, const Criterion& condition);

} // namespace midcourse
