#pragma once

#include "core/design/arms/family_checks.h"
#include "core/report/design_tables.h"

// The design of a trial with several arms, arm by arm.
namespace midcourse {

/// A row for each arm in each world. Nothing for a trial that is one comparison.
std::optional<Section> byArmTable(const DesignFigures& figures);
Section adaptationTable(const TrialDesign& design, const AdaptationCheck& check);
std::optional<Section> driftTable(const TrialDesign& design, const AdaptationCheck& check);
Section loneCohortTable(const TrialDesign& design, const LoneCohortCheck& check);

/// Whether each arm's results and planned sizes alone settle its boundaries.
bool armsHaveBoundaries(const TrialDesign& design);
/// The first arm's table of boundaries. Where it has none, the thresholds.
Section rulesOfEachArm(const TrialDesign& design, const std::function<Section(const TrialDesign&)>& ofOne);

std::optional<Section> byArmSection(const Study& study);
std::optional<Section> armSizesSection(const Study& study);
std::optional<Section> adaptationSection(const Study& study);
std::optional<Section> driftSection(const Study& study);
std::optional<Section> loneCohortSection(const Study& study);

/// "+1.8 ± 0.1 points", or for a ratio "+12 ± 1%"
std::string biasText(const Endpoint& endpoint, const Average& bias);

} // namespace midcourse
