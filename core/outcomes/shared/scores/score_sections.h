#pragma once

#include "core/outcomes/shared/scores/score_model.h"
#include "core/report/catalogue.h"

namespace midcourse {

/// What a type says beneath the sections that all estimates share.
struct ScoreNotes {
    /// How the end is predicted.
    std::string (*prediction)(const Study&);
    /// What boundaries and operating characteristics take for granted. Throws NoResult if the plan does not say.
    std::string (*design)(const Study&);
    /// What the scenarios' figures take for granted, where that is something else.
    std::string (*scenarios)(const Study&) = design;
};
/// For a type whose models are all ScoreModels.
std::vector<Composer> scoreSections(ScoreNotes notes);

/// "a standard error of 0.11 on the log scale at 330 events"
std::string designErrorText(const Study& study);
/// "Normal(0, SD 2) on the log scale", or "Flat"
std::string describeEffectPrior(const Endpoint& endpoint, const Prior& prior);

inline const ScoreModel& scoreModel(const Study& study) {
    return dynamic_cast<const ScoreModel&>(study.model());
}

std::optional<Section> estimatePathSection(const Study& study);
std::optional<Section> estimateEndingSection(const Study& study, ScoreNotes notes);
std::optional<Section> tippingSection(const Study& study);
std::optional<Section> priorsWithTippingSection(const Study& study);

} // namespace midcourse
