#include "core/design/simulation/simulated_run.h"

namespace midcourse {

std::vector<std::unique_ptr<SimulatedOutcomes>> outcomesOf(const TrialDesign& design) {
    std::vector<std::unique_ptr<SimulatedOutcomes>> outcomes;
    for (const TrialDesign::Part& part : design.parts) {
        if (std::ranges::any_of(part.protocol.locks, [](const auto& lock) { return lock.second.model != nullptr; }))
            throw NoResult("The measure has been amended since a look was locked, so the trial cannot be simulated.");
        outcomes.push_back(part.model->simulated());
    }
    return outcomes;
}

std::vector<std::size_t> awaitedParts(const TrialDesign& design) {
    std::vector<std::size_t> awaited{0};
    const auto named = endpointsBehindVerdict(*design.trial, design.leader().model->endpoint());
    for (std::size_t part = 1; design.subject == 0 && part < design.parts.size(); ++part)
        if (named.contains(design.parts[part].endpoint) && !design.parts[part].model->traits().plansEvents)
            awaited.push_back(part);
    return awaited;
}

std::optional<bool> answerOfOther(const Protocol& other, SimulatedOutcomes& outcomes, const Headway& headway,
                                  const Criterion& leaf) {
    if (headway.evaluated.total() == 0)
        return std::nullopt;
    const bool borrows = other.model->endpoint().plan.empty() && !other.timetable.empty();
    return outcomes.answer(fitted(leaf, headway.evaluated, other.model->endWithoutEntrants(headway.enrolled),
                                  borrows ? other.timetable.back().size : headway.final));
}

std::optional<double> errorOf(SimulatedOutcomes& outcomes, double truth) {
    const auto estimate = outcomes.estimate();
    if (!estimate)
        return std::nullopt;
    return *estimate - (isRatio(outcomes.model().endpoint().measure) ? std::log(truth) : truth);
}

bool covers(SimulatedOutcomes& outcomes, double truth, double level) {
    const Prior* prior = outcomes.model().endpoint().priors.data();
    return std::ranges::all_of(std::array{Side::Below, Side::Above}, [&](Side side) {
        return outcomes.meets(criterionOf({side, truth, prior, false, (1 + level) / 2})) == false;
    });
}

} // namespace midcourse
