#pragma once

#include "core/design/calibration.h"
#include "core/design/sample_size.h"
#include "core/report/study.h"

// The results of the searches for a design.
namespace midcourse {

Section sampleSizeSection(const Model& model, const SizeGoal& goal, const SizeCurve& curve);
/// The plan that a calibration gives, in the sentences of a protocol.
Section calibrationSection(const Trial& trial, std::size_t endpoint, const DesignGoal& goal,
                           const Calibration& calibration);
Section tradeSection(const Model& model, const std::vector<Calibration>& designs, std::size_t chosen);
/// Two plans for one endpoint, at the first one's scenarios.
std::vector<Section> comparisonSections(const Study& first, const std::string& firstName, const Study& second,
                                        const std::string& secondName);

} // namespace midcourse
