#pragma once

#include "core/arms/trial_results.h"
#include "core/report/section.h"

// What a slide states, for one comparison or for several arms.
namespace midcourse {

struct Finding {
    std::string heading; ///< empty where there is nothing to state
    std::string detail{};
};

/// The probability by which the plan judges leads, and that under the analysis prior is named if it is another.
Finding certaintyFinding(const TrialResults& results, std::size_t endpoint);
Finding rulesFinding(const TrialResults& results, std::size_t endpoint);
/// These two are of the primary endpoint.
Finding endingFinding(const TrialResults& results);
std::optional<Section> endingBars(const TrialResults& results);

} // namespace midcourse
