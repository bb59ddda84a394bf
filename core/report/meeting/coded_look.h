#pragma once

#include "core/conduct/conduct.h"
#include "core/report/section.h"

// A look with its arms as letters. Where the plan treats the arms alike, nothing here depends on which is which.
namespace midcourse {

/// Today's order of letters, for the arms that an earlier plan had.
ArmOrder lettersAmong(const std::vector<std::string>& then, const Trial& today, const ArmOrder& letters);
/// Each arm's outcomes for one endpoint, or why they cannot be shown. Nothing before it has data.
std::optional<Section> codedOutcomes(const Trial& trial, std::size_t look, std::size_t endpoint,
                                     const ArmOrder& letters);
/// The plan's advice under each guess at which arm is the control.
Section codedAdvice(const Trial& trial, std::size_t look, const ArmOrder& letters);
/// How a reader could tell the arms apart in spite of the letters.
std::vector<std::string> whatGivesArmsAway(const Trial& trial, std::size_t look);

} // namespace midcourse
