#include "core/outcomes/shared/scores/score_sections.h"
#include "core/report/design_sections.h"
#include "core/report/prediction_sections.h"
#include "core/report/rule_sections.h"

namespace midcourse {
namespace {

std::optional<Section> ownConclusionsSection(const Study& study) {
    auto section = conclusionsSection(study);
    // What the end needs depends on the spread of the data, and “How the trial may end” shows it with that spread.
    if (section)
        section->sentences.clear();
    return section;
}

} // namespace

std::vector<Composer> scoreSections(ScoreNotes notes) {
    const auto withNote = [](auto note, auto common) {
        return [=](const Study& study) -> std::optional<Section> {
            if (study.endpoint().plan.empty())
                return std::nullopt;
            const std::string assumption = note(study);
            auto section = common(study);
            if (section)
                section->notes.push_back(assumption);
            return section;
        };
    };
    const auto asPlanned = [&](auto common) {
        return [noted = withNote(notes.design, common)](const Study& study) {
            auto section = noted(study);
            if (!section)
                return section;
            section->subtitle += (section->subtitle.empty() ? "" : ", ") + std::string("at the planned precision");
            section->notes.emplace_back("A look is judged at the precision that its data really have, so the bars of "
                                        "“The path so far” may differ from these.");
            return section;
        };
    };
    return {
        {"path", Topic::Overview, estimatePathSection},
        {"predictive", Topic::Overview, [notes](const Study& study) { return estimateEndingSection(study, notes); }},
        {"priors", Topic::Overview, priorsWithTippingSection},
        {"conclusions", Topic::Prediction, ownConclusionsSection},
        {"boundaries", Topic::Rules, asPlanned(boundariesSection)},
        {"boundary-table", Topic::Rules, asPlanned(boundaryTableSection)},
        {"tipping", Topic::Evidence, tippingSection},
        {"scenarios", Topic::Performance, withNote(notes.scenarios, scenariosSection)}};
}

std::string designErrorText(const Study& study) {
    const Size& size = study.endpoint().plan.back();
    const Scale& scale = study.words().scale();
    return "a standard error of " + shortText(scale.factor * scoreModel(study).designError(size)) + scale.suffix +
           (isRatio(study.endpoint().measure) ? " on the log scale" : "") + " at " + study.words().counted(size);
}

std::string describeEffectPrior(const Endpoint& endpoint, const Prior& prior) {
    return prior.effect.empty() ? "Flat"
                                : mixtureText(prior.effect) + (isRatio(endpoint.measure) ? " on the log scale" : "");
}

} // namespace midcourse
