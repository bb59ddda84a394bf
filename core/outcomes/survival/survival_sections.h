#pragma once

#include "core/report/study.h"

namespace midcourse {

std::optional<Section> survivalSection(const Study& study);
/// The curves alone, for any number of arms.
Section everyArmsCurves(const Model& model, const Data& data);
std::optional<Section> hazardsSection(const Study& study);
std::optional<Section> landmarkConditionalSection(const Study& study);
/// The curves with their numbers at risk, and nothing that needs a plan or a prior.
Section kaplanMeierSection(const Patients& patients, const std::vector<std::string>& arms);

} // namespace midcourse
