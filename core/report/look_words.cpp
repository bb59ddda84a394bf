#include "core/report/look_words.h"

#include "core/report/advice_words.h"
#include "core/trial/arms.h"
#include "core/trial/history.h"

namespace midcourse {
namespace {

const std::vector<Size>& planAt(const Model& model, const Stage& stage) {
    return (stage.asLocked ? *stage.asLocked : model.endpoint()).plan;
}

std::string usedUpText(const EndpointResults& results, std::size_t planned) {
    const auto stages = results.stages();
    const Stage& user = *std::ranges::find_if(stages, [&](const Stage& stage) { return stage.reached >= planned; });
    return "Planned look " + std::to_string(planned) + (user.planned == planned ? " was used by " : " was passed at ") +
           inQuotes(lookTitle(results.model().trial(), user.look, false)) + ", so this is an extra look";
}

} // namespace

std::string sizeSoFar(const Model& model, const Stage& stage) {
    const Wording words(model);
    const auto [evaluated, lost, plan] = attendanceOf(model, stage);
    std::string text = countText(evaluated, words.unit());
    if (!plan.empty())
        text = evaluated > plan.back().total() ? text + " (" + groupedText(plan.back().total()) + " planned)"
                                               : groupedText(evaluated) + " of " + words.counted(plan.back());
    return text + (lost > 0 ? ", and " + groupedText(lost) + " lost" : "");
}

std::string standingText(const Model& model, const Stage& stage) {
    switch (stage.kind) {
    case Stage::Kind::Interim:
        return "planned look " + std::to_string(stage.planned) + " of " + std::to_string(planAt(model, stage).size());
    case Stage::Kind::Final: return "the final analysis";
    case Stage::Kind::AfterFinal: return "data after the final analysis";
    default: return "an extra look";
    }
}

std::string progressText(const Model& model, const Stage& stage, const std::string& between) {
    const std::string size = sizeSoFar(model, stage);
    return stage.data && !model.endpoint().plan.empty() ? size + between + standingText(model, stage) : size;
}

std::string departureText(const Model& model, const Stage& stage) {
    if (stage.planned == 0)
        return "";
    const Size& planned = planAt(model, stage)[stage.planned - 1];
    const int held = model.evaluated(*stage.data).total();
    if (held == planned.total())
        return "";
    return (stage.kind == Stage::Kind::Final ? "It was" : "This is look " + std::to_string(stage.planned) + ":") +
           " planned at " + groupedText(planned.total()) + ", held at " + groupedText(held) +
           (partOf<OfOneArm>(model.endpoint()).made && model.arms() > 1 ? ", in this arm and its control." : ".");
}

std::string lostLookText(const Model& model) {
    const auto& plan = model.endpoint().plan;
    const auto stages = stagesOf(model);
    const auto last = std::find_if(stages.rbegin(), stages.rend(),
                                   [](const Stage& stage) { return stage.planned > 0 && stage.asLocked; });
    for (std::size_t look = 0; last != stages.rend() && look < last->planned && look + 1 < plan.size(); ++look)
        if (plan[look].total() > model.evaluated(*last->data).total() &&
            last->asLocked->plan[look].total() != plan[look].total())
            return "The amended plan’s look " + std::to_string(look + 1) + ", at " +
                   Wording(model).counted(plan[look]) +
                   ", cannot be held, since a locked look has had that place: list the looks already held before it.";
    return "";
}

std::string afterEnrolmentText(const Model& model, const Data& data) {
    return std::string("Once the decision “Stop enrolment” is recorded, the final analysis is ") +
           (model.outlastsEnrolment()    ? "at the planned number of events."
            : model.awaitsOutcomes(data) ? "the first look with no outcome pending."
                                         : "the next look, with all who have entered.");
}

std::string sinceEnrolmentText(const Model& model) {
    return "Enrolment has ended, and only harm rules apply until the final analysis, " +
           (model.outlastsEnrolment()
                ? "at " + Wording(model).counted(model.endpoint().plan.back()) + ". If so many will never come"
                : "which waits for the outcomes still pending. If they will never come") +
           ", count this look as the final analysis.";
}

std::string extraLookText(const EndpointResults& results) {
    const Model& model = results.model();
    const Wording words(model);
    const auto& plan = results.endpoint().plan;
    const Stage& stage = results.stage();
    const Data& data = results.data();
    if (plan.empty())
        return "The plan has no looks yet, so only harm rules apply.";
    if (stage.kind == Stage::Kind::Extra && enrolmentEndedBefore(model.trial(), stage.look))
        return sinceEnrolmentText(model);
    const std::size_t next = std::min(stage.reached, plan.size() - 1);
    const bool endIsNext = next + 1 == plan.size();
    const std::string coming = std::string(endIsNext ? "the final analysis" : "the next planned look") + " is at " +
                               words.counted(plan[next]) + ".";
    if (model.isEmpty(data))
        return "These are the results of the prior; " + coming;
    if (stage.awaited > 0)
        return "The count cannot settle planned look " + std::to_string(stage.awaited) +
               " yet, so that look waits for " + words.counted(plan[stage.awaited - 1]) + ".";
    if (stage.kind == Stage::Kind::Interim)
        return "The rule is on the count among exactly " + words.counted(planAt(model, stage)[stage.planned - 1]) +
               ", which these data leave open. Enter the count among those patients.";
    if (model.progress(data) >= plan.back().total() && model.awaitsOutcomes(data))
        return "The final analysis waits for the outcomes still pending. If they will never come, count this look as "
               "the final analysis.";
    const bool named = data.planned > 0 && static_cast<std::size_t>(*data.planned) <= stage.reached;
    const bool watchesHarm = std::ranges::count(results.endpoint().rules, Stop::Harm, &Rule::stop) > 0;
    std::string text = (named ? usedUpText(results, *data.planned) + ": " : "This is not a planned look, so ") +
                       (watchesHarm ? "only harm rules apply; " : "no rule applies here; ") + coming;
    if (const std::string lost = lostLookText(model); !lost.empty())
        text += " " + lost;
    const bool mayEndEarly =
        stage.reached > 0 && std::ranges::count(results.endpoint().rules, Stop::Enrolment, &Rule::stop) > 0;
    const bool nearlyAll = endIsNext && model.progress(data) >= 0.9 * plan.back().total();
    if (!model.awaitsOutcomes(data) && (mayEndEarly || nearlyAll))
        text += " If no more data will come, count this look as the final analysis.";
    else if (!endIsNext && !named && model.progress(data) >= 0.9 * plan[next].total())
        text += " If this look was meant as that one, count it so.";
    return text;
}

std::string earlierStopText(const EndpointResults& results) {
    const auto stages = results.stages();
    const bool watchesHarm = std::ranges::count(results.protocol().rules, Stop::Harm, &Rule::stop) > 0;
    for (std::size_t look = 0; look < results.stage().look; ++look) {
        const Stage& stage = stages[look];
        if (!stage.data || stage.look != look || (stage.kind != Stage::Kind::Interim && !watchesHarm))
            continue;
        const bool enrolmentEnded = enrolmentEndedBefore(results.model().trial(), results.stage().look).has_value();
        if (const auto guidance = results.guidanceAt(look);
            isStop(guidance) && !(guidance == Guidance::StopEnrolment && enrolmentEnded))
            return "At " + inQuotes(lookTitle(results.model().trial(), look, false)) +
                   (changesSinceLock(results.model().trial(), look).data ? " the corrected data would have given: "
                                                                         : " the advice was already: ") +
                   headlineOf(results.endpoint(), guidance) + ".";
    }
    return "";
}

} // namespace midcourse
