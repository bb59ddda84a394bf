#include "core/files/json_keys.h"
#include "core/outcomes/estimate/estimate_model.h"
#include "core/outcomes/shared/plan_words.h"
#include "core/outcomes/shared/scores/score_sections.h"
#include "core/outcomes/shared/scores/score_starters.h"
#include "core/outcomes/types.h"
#include "core/trial/arms.h"

namespace midcourse {
namespace {

template <Measure measure>
Endpoint estimateStarter(const Intent& intent) {
    Endpoint endpoint =
        withEffectPriors(intent, typeNamed("estimate"), measure, {intent.size}, {.name = "Flat", .note = vagueNote});
    if (isRatio(measure))
        endpoint.parts = {EstimatePlan{CountedUnit::Events}, ScorePlan{2}};
    return finished(std::move(endpoint), intent);
}

std::vector<std::string> estimateAssumptions(const Model& model) {
    const auto sd = partOf<ScorePlan>(model.endpoint()).unitSd;
    return {"a standard error of " + (sd ? shortText(*sd, 5) : notGiven) +
            " divided by the square root of the number of " + (model.traits().plansEvents ? "events" : "patients")};
}

constexpr FurtherQuestion errorQuestion{FurtherQuestion::Positive, "Standard error × √patients", 24,
                                        [](Endpoint& endpoint, double sd) { partOf<ScorePlan>(endpoint).unitSd = sd; }};

constexpr SeveralArms severalEstimates{[](const Data& data, std::size_t arm) {
    const auto& [estimate, se] = partOf<ReportedEstimate>(data);
    std::string size = data.n[arm] > 0 ? "a size of " + groupedText(data.n[arm]) : "";
    if (se[arm] == 0)
        return size;
    return shortText(estimate[arm], 4) + " (SE " + shortText(se[arm]) + ")" + (data.n.size() > 1 ? ", " + size : "");
}};

std::string describeEstimate(const Model& model, const Data& data) {
    if (isJudgedByArm(model.trial()))
        return armByArm(model, data, [&](std::size_t arm) { return severalEstimates.describe(data, arm); });
    const auto& [estimate, se] = partOf<ReportedEstimate>(data);
    return shortText(estimate[0], 4) + " (standard error " + shortText(se[0]) +
           (isRatio(model.endpoint().measure) ? " on the log scale)" : ")") +
           (data.n.total() > 0 ? " from " + Wording(model).counted(model.evaluated(data)) : "");
}

std::string estimateMethod(const Model& /*model*/) {
    return "The estimate is taken to be normal about the true effect (a ratio on its log scale), with information "
           "in proportion to the size.";
}

std::string estimatePredictionNote(const Study& /*study*/) {
    return "The standard error is taken to shrink with the root of the size.";
}

std::string estimateDesignNote(const Study& study) {
    return "The design assumes " + designErrorText(study) + ".";
}

} // namespace

OutcomeType estimateType() {
    OutcomeType type{.name = "estimate",
                     .parts = {partForm<EstimatePlan>(), partForm<ScorePlan>(), partForm<ReportedEstimate>()},
                     .words = {.prior = describeEffectPrior,
                               .data = describeEstimate,
                               .method = estimateMethod,
                               .assumptions = estimateAssumptions},
                     .sections = [] { return scoreSections({estimatePredictionNote, estimateDesignNote}); },
                     .severalArms = &severalEstimates};
    for (const std::size_t arms : {1, 2}) {
        type.families.push_back({arms,
                                 {Measure::Difference},
                                 modelOf<EstimateModel>,
                                 {"A difference from your own model", "such as an adjusted mean difference",
                                  "Difference to beat", "Difference hoped for", "Patients in all", false, 0, 5, 200},
                                 estimateStarter<Measure::Difference>,
                                 errorQuestion});
        type.families.push_back({arms,
                                 {Measure::Ratio},
                                 modelOf<EstimateModel>,
                                 {"A ratio from your own model", "such as an adjusted hazard ratio", "Ratio to beat",
                                  "Ratio hoped for", "Events in all", false, 1, 0.7, 330},
                                 estimateStarter<Measure::Ratio>});
    }
    return type;
}

} // namespace midcourse
