#include "core/outcomes/shared/scores/continuous_sections.h"

#include "core/outcomes/normal/normal_model.h"
#include "core/outcomes/survival/landmark_model.h"
#include "core/report/catalogue.h"
#include "core/report/design_sections.h"
#include "core/report/prediction_sections.h"
#include "core/report/rule_sections.h"

namespace midcourse {
namespace {

bool isLandmark(const Endpoint& endpoint) {
    return endpoint.type == EndpointType::Survival && endpoint.measure != Measure::HazardRatio;
}

std::string describeWeibull(const WeibullPrior& prior) {
    return "survival " + shortText(100 * prior.survival) + "% worth " + shortText(prior.events) +
           (prior.events == 1 ? " event" : " events");
}

std::string describeOwnPrior(const Endpoint& endpoint, const Prior& prior) {
    if (isLandmark(endpoint)) {
        const auto& arms = prior.continuous.weibull;
        if (arms.empty())
            return "Weibull, uniform survival";
        return "Weibull, " + describeWeibull(arms.front()) +
               (arms.front() == arms.back() ? "" : " against " + describeWeibull(arms.back()));
    }
    if (endpoint.type == EndpointType::Normal && prior.effect.empty())
        return "Flat, variance unknown";
    if (endpoint.type != EndpointType::Estimate && endpoint.type != EndpointType::Survival)
        return "";
    return prior.effect.empty() ? "Flat" : priorFormula(prior) + (isRatio(endpoint.measure) ? " on the log" : "");
}

std::string describeOwnData(const Model& model, const Data& data) {
    const EndpointType type = model.endpoint().type;
    if (type == EndpointType::Estimate && !model.isEmpty(data))
        return shortText(*data.continuous.estimate, 4) + " (standard error " + shortText(*data.continuous.se) +
               (isRatio(model.endpoint().measure) ? " on the log)" : ")") +
               (data.n[0] > 0 ? " from " + Wording(model).counted(data.n) : "");
    if (type != EndpointType::Survival && (type != EndpointType::Normal || model.isEmpty(data)))
        return "";
    const Data totals = model.summary(data);
    std::string text;
    for (std::size_t arm = 0; arm < model.arms(); ++arm)
        text += (arm > 0 ? " against " : "") +
                (type == EndpointType::Survival ? countText(totals.events[arm], "event")
                                                : "mean " + shortText(totals.continuous.mean[arm], 4) + " (SD " +
                                                      shortText(totals.continuous.sd[arm]) + ")") +
                " in " + groupedText(totals.n[arm]);
    if (data.pending.total() > 0)
        text += ", " + groupedText(data.pending.total()) + " pending";
    return data.lost.total() > 0 ? text + ", " + groupedText(data.lost.total()) + " lost" : text;
}

/// What boundaries and operating characteristics take for granted. Throws NoResult if the plan does not say.
std::string designAssumption(const Study& study, const ScoreModel& model) {
    const Size& size = study.endpoint().plan.back();
    const std::string error = "a standard error of " +
                              shortText(study.words().scale().factor * model.designError(size)) +
                              study.words().scale().suffix + (isRatio(study.endpoint().measure) ? " on the log" : "") +
                              " at " + study.words().counted(size);
    if (const auto* normal = dynamic_cast<const NormalModel*>(&model)) {
        const PerArm<double> sd = normal->planningSd();
        return "The design assumes a standard deviation of " + shortText(sd[0]) +
               (sd.size() == 2 && sd[1] != sd[0] ? " against " + shortText(sd[1]) : "") +
               (study.endpoint().continuous.planningSd.empty() ? ", from the first look, as the plan gives none."
                                                               : ".");
    }
    if (isLandmark(study.endpoint()))
        return "The design is an approximation: a normal estimate with " + error +
               ", and everyone at a look followed to the landmark. The advice uses the Weibull model.";
    if (study.endpoint().type == EndpointType::Survival)
        return "The design is an approximation: a normal estimate with " + error +
               ". The advice uses Cox’s likelihood.";
    return "The design assumes " + error + ".";
}

template <auto common>
std::optional<Section> withAssumption(const Study& study) {
    const ScoreModel* model = scoreModel(study);
    if (!model || study.endpoint().plan.empty())
        return std::nullopt;
    const std::string assumption = designAssumption(study, *model);
    auto section = common(study);
    if (section)
        section->notes.push_back(assumption);
    return section;
}

std::optional<Section> ownConclusionsSection(const Study& study) {
    auto section = scoreModel(study) ? conclusionsSection(study) : std::nullopt;
    // What the end needs depends on the spread of the data, and “How the trial may end” shows it with that spread.
    if (section)
        section->sentences.clear();
    return section;
}

} // namespace

FamilySections continuousSections() {
    return {{{"path", Topic::Overview, estimatePathSection},
             {"predictive", Topic::Overview, estimateEndingSection},
             {"priors", Topic::Overview, priorsWithTippingSection},
             {"survival", Topic::Estimates, survivalSection},
             {"conclusions", Topic::Prediction, ownConclusionsSection},
             {"conditional", Topic::Prediction, landmarkConditionalSection},
             {"boundaries", Topic::Rules, withAssumption<boundariesSection>},
             {"boundary-table", Topic::Rules, withAssumption<boundaryTableSection>},
             {"tipping", Topic::Evidence, tippingSection},
             {"hazards", Topic::Evidence, hazardsSection},
             {"scenarios", Topic::Performance, withAssumption<scenariosSection>}},
            describeOwnPrior,
            describeOwnData};
}

} // namespace midcourse
