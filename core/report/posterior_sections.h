#pragma once

#include "core/report/study.h"

namespace midcourse {

std::optional<Section> posteriorSection(const Study& study);
std::optional<Section> cumulativeSection(const Study& study);
std::optional<Section> estimatesSection(const Study& study);
std::optional<Section> regionsSection(const Study& study);
std::optional<Section> priorCheckSection(const Study& study);

/// The prior alone, on the measure's scale.
Section priorSection(const Model& model, const Prior& prior);

} // namespace midcourse
