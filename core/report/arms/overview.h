#pragma once

#include "core/arms/trial_results.h"
#include "core/report/section.h"

namespace midcourse {

/// Whether there is more than one comparison or endpoint, so that the whole trial needs a view of its own.
bool hasOverview(const Trial& trial);
/// One endpoint, with a row for each arm that is judged. Without `curves` it spares their cost.
Section overviewSection(const TrialResults& results, std::size_t endpoint, bool curves = true);
inline constexpr const char* everyArmsDataId = "all-arms-data";
/// Every arm's data in one figure, such as their Kaplan–Meier curves. Nothing if the type has none, or has no data.
std::optional<Section> everyArmsDataSection(const TrialResults& results, std::size_t endpoint);
/// The aim in a few words that suit every arm: "Better than Placebo".
std::string claimTitle(const Trial& trial, const EndpointResults& results, const Claim& aim);
/// "whole-trial", and for later endpoints "whole-trial-2" and so on.
std::string overviewId(std::size_t endpoint);

} // namespace midcourse
