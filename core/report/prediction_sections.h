#pragma once

#include "core/report/study.h"

namespace midcourse {

std::optional<Section> priorsSection(const Study& study);
std::optional<Section> conclusionsSection(const Study& study);
std::optional<Section> conditionalSection(const Study& study);

/// The threshold against which this quantity of this claim is read, if there is one.
std::optional<double> thresholdOn(const Study& study, Quantity quantity, const Claim& claim);

/// "How the trial may end" without its figure. `places` says where each conclusion's headline goes, and its last entry
/// where that of an inconclusive end goes.
Section endingSection(const Study& study, double inconclusive, const std::vector<double>& places);

} // namespace midcourse
