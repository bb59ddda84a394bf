#pragma once

#include "core/outcomes/shared/scores/score_model.h"
#include "core/report/study.h"

namespace midcourse {

/// Null for another family's endpoint.
inline const ScoreModel* scoreModel(const Study& study) {
    return dynamic_cast<const ScoreModel*>(&study.model());
}

std::optional<Section> estimatePathSection(const Study& study);
std::optional<Section> estimateEndingSection(const Study& study);
std::optional<Section> tippingSection(const Study& study);
std::optional<Section> priorsWithTippingSection(const Study& study);

std::optional<Section> survivalSection(const Study& study);
std::optional<Section> hazardsSection(const Study& study);
std::optional<Section> landmarkConditionalSection(const Study& study);
/// The curves with their numbers at risk, and nothing that needs a plan or a prior.
Section kaplanMeierSection(const Patients& patients, const std::vector<std::string>& arms);

} // namespace midcourse
