#include "core/design/simulation/joint_evidence.h"

#include "core/numerics/search.h"
#include "core/numerics/special.h"

namespace midcourse {

std::vector<Pairs> pairsOf(const Roster& roster, const SimulatedOutcomes& one, const SimulatedOutcomes& other) {
    std::vector<Pairs> arms(one.model().arms());
    for (std::size_t patient = 0; patient < roster.size(); ++patient) {
        const std::optional<bool> first = one.eventOf(patient);
        const std::optional<bool> second = other.eventOf(patient);
        if (first && second)
            arms[roster.arm[patient]].add(*first ? 1 : 0, *second ? 1 : 0);
    }
    return arms;
}

JointEvidence::JointEvidence(const TrialDesign& design, std::span<const std::unique_ptr<SimulatedOutcomes>> outcomes,
                             const Roster& roster, std::size_t owner, const Criterion& condition)
    : roster_(roster), outcomes_{outcomes[owner].get()},
      prediction_(*design.parts[owner].model, data_.front(), 0, condition) {
    for (const Strand& strand : prediction_.strands().subspan(1))
        outcomes_.push_back(outcomes[design.partOf({.other = &strand.model->endpoint()}, owner)].get());
    data_.resize(outcomes_.size());
}

bool JointEvidence::isFor(Criterion condition) const {
    condition.horizon = prediction_.question().horizon;
    return condition == prediction_.question();
}

// The outcomes say quickly which side of a fixed threshold a chance is on, so it is placed on a ladder of those.
Range JointEvidence::boundsOn(std::size_t strand, const Claim& statement) {
    constexpr int rungs = 15;
    constexpr double logOddsApart = 0.3;
    const auto chanceAt = [](int rung) { return expit(rung * logOddsApart); };
    const Strand& own = prediction_.strands()[strand];
    Criterion asked{prediction_.question().quantity, statement, own.belief, own.horizon, Comparison::Below};
    bool unknown = false;
    const int above = firstTrue(-rungs, rungs, [&](int rung) {
        asked.threshold = chanceAt(rung);
        const std::optional<bool> below = outcomes_[strand]->answer(asked);
        unknown = unknown || !below;
        return below.value_or(true);
    });
    if (unknown)
        return {0, 1};
    return {above > -rungs ? chanceAt(above - 1) : 0, above <= rungs ? chanceAt(above) : 1};
}

bool JointEvidence::metInFull() {
    std::vector<double> counts;
    bool onlyCounts = true;
    for (std::size_t strand = 0; strand < outcomes_.size(); ++strand) {
        if (prediction_.paired(strand))
            prediction_.tie(strand, pairsOf(roster_, *outcomes_.front(), *outcomes_[strand]));
        onlyCounts = onlyCounts && (strand == 0 || prediction_.paired(strand));
        const Strand& own = prediction_.strands()[strand];
        for (const Size& each : {own.data->n, own.data->events, own.data->pending, own.horizon})
            counts.insert(counts.end(), each.begin(), each.end());
        counts.insert(counts.end(), {1.0 * own.data->next.value_or(0), own.association.correlation,
                                     1.0 * own.association.both.value_or(-1)});
    }
    if (const auto known = known_.find(counts); known != known_.end())
        return known->second;
    const bool met = prediction_.question().metBy(prediction_.chance().value);
    constexpr std::size_t mostKept = 100'000;
    if (onlyCounts && known_.size() < mostKept)
        known_[counts] = met;
    return met;
}

std::optional<bool> JointEvidence::met() {
    try {
        for (std::size_t strand = 0; strand < outcomes_.size(); ++strand) {
            data_[strand] = outcomes_[strand]->data();
            if (strand > 0 && outcomes_[strand]->model().isEmpty(data_[strand]))
                return std::nullopt;
            prediction_.see(strand, data_[strand]);
        }
        if (const auto settled = prediction_.settled(
                [&](std::size_t strand, const Claim& statement) { return boundsOn(strand, statement); }))
            return settled;
        return metInFull();
    } catch (const NoResult&) {
        return std::nullopt;
    }
}

} // namespace midcourse
