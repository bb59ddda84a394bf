#pragma once

#include "core/decision/results.h"
#include "core/report/wording.h"

// Which look this is, in words.
namespace midcourse {

/// "198 of 600 patients, and 2 lost"
std::string sizeSoFar(const Model& model, const Stage& stage);
/// "planned look 1 of 3", "an extra look"
std::string standingText(const Model& model, const Stage& stage);
/// "20 of 59 patients · planned look 1 of 2"
std::string progressText(const Model& model, const Stage& stage, const std::string& between = " · ");
/// "This is look 1, planned at 10 patients and held at 17." Empty if it was held as planned, or is no planned look.
std::string departureText(const Model& model, const Stage& stage);
/// Empty unless an amendment has put a look to come in the place of one that is locked.
std::string lostLookText(const Model& model);
/// Why only harm rules apply at this look, and what comes next.
std::string extraLookText(const EndpointResults& results);
/// Names the first earlier look that advised a stop. Empty if none did.
std::string earlierStopText(const EndpointResults& results);

/// What follows the advice to stop enrolment.
std::string afterEnrolmentText(const Model& model, const Data& data);
/// Why a look after that decision is not yet the final analysis. The endpoint must have a plan.
std::string sinceEnrolmentText(const Model& model);

} // namespace midcourse
