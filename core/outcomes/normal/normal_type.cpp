#include "core/files/json_keys.h"
#include "core/outcomes/normal/normal_model.h"
#include "core/outcomes/normal/normal_rows.h"
#include "core/outcomes/normal/several_means.h"
#include "core/outcomes/shared/plan_words.h"
#include "core/outcomes/shared/scores/score_sections.h"
#include "core/outcomes/shared/scores/score_starters.h"
#include "core/outcomes/types.h"
#include "core/trial/arms.h"

namespace midcourse {
namespace {

template <std::size_t arms>
Endpoint means(const Intent& intent) {
    Endpoint endpoint = withEffectPriors(intent, typeNamed("normal"), arms == 1 ? Measure::Mean : Measure::Difference,
                                         Size::filled(arms, intent.size), {.name = "Reference", .note = vagueNote});
    if (arms == 2)
        partOf<NormalPlan>(endpoint).variances = Variances::Separate;
    return finished(std::move(endpoint), intent);
}

constexpr FurtherQuestion spreadQuestion{
    FurtherQuestion::Positive, "Standard deviation expected", 11,
    [](Endpoint& endpoint, double sd) { partOf<NormalPlan>(endpoint).planningSd = {sd}; }};

std::vector<std::string> normalAssumptions(const Model& model) {
    const auto& plan = partOf<NormalPlan>(model.endpoint());
    std::vector<std::string> words{"a standard deviation of " + plannedNumbers(plan.planningSd)};
    if (hasControl(model.trial()))
        words.emplace_back(plan.variances != Variances::Separate ? "a common variance" : "separate variances");
    return words;
}

void poolVariances(Trial& trial, std::size_t index) {
    Endpoint& endpoint = trial.endpoints[index];
    auto& [variances, planned] = partOf<NormalPlan>(endpoint);
    variances = Variances::Common;
    if (planned.size() > 1)
        planned = {std::ranges::max(planned)};
}

std::string describeMeanPrior(const Endpoint& endpoint, const Prior& prior) {
    return prior.effect.empty() ? "Flat, variance unknown" : describeEffectPrior(endpoint, prior);
}

std::string describeMeans(const Model& model, const Data& data) {
    if (model.isEmpty(data))
        return Wording(model).counted(model.evaluated(data));
    return armByArm(model, data, [&](std::size_t arm) { return severalMeans.describe(data, arm); });
}

std::string normalMethod(const Model& model) {
    if (model.endpoint().adjusted())
        return "Outcomes follow a linear model with normal errors. The covariates’ coefficients and the variance have "
               "their reference priors, and are integrated out.";
    return "Outcomes are normal, with a variance that is estimated from the data under its reference prior.";
}

std::string normalPredictionNote(const Study& /*study*/) {
    return "The chances allow for the standard deviation changing too, so the edges shown are typical ones.";
}

std::string normalDesignNote(const Study& study) {
    const PerArm<double> sd = dynamic_cast<const NormalModel&>(study.model()).planningSd();
    return "The design assumes a standard deviation of " + shortText(sd[0]) +
           (study.endpoint().adjusted() ? " after adjustment" : "") +
           (sd.size() == 2 && sd[1] != sd[0] ? " against " + shortText(sd[1]) : "") +
           (partOf<NormalPlan>(study.endpoint()).planningSd.empty() ? ", from the first look, as the plan gives none."
                                                                    : ".");
}

} // namespace

OutcomeType normalType() {
    constexpr const char* title = "A measurement";
    constexpr const char* example = "such as blood pressure or a score";
    return {.name = "normal",
            .parts = {partForm<NormalPlan>(), partForm<Means>()},
            .families = {{1,
                          {Measure::Mean},
                          modelOf<NormalModel>,
                          {title, example, "Mean to beat", "Mean hoped for", "Patients", false, 0, 5, 40},
                          means<1>,
                          spreadQuestion},
                         {2,
                          {Measure::Difference},
                          modelOf<NormalModel>,
                          {title, example, "Difference to beat", "Difference hoped for", "Patients in each arm", false,
                           0, 5, 80},
                          means<2>,
                          spreadQuestion}},
            .words = {.prior = describeMeanPrior,
                      .data = describeMeans,
                      .method = normalMethod,
                      .assumptions = normalAssumptions},
            .sections = [] { return scoreSections({normalPredictionNote, normalDesignNote}); },
            .rows = &normalRows,
            .severalArms = &severalMeans,
            .followAdjustment = poolVariances};
}

} // namespace midcourse
