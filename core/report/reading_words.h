#pragma once

#include "core/decision/results.h"

// What the data say to a rule or a conclusion, in sentences.
namespace midcourse {

/// "The chance of concluding “Effective” at 59 patients is 93.9%; the futility rule applies below 5% (13 or fewer of
/// 20)." A compound rule has a clause for each condition.
std::string readingText(const EndpointResults& results, std::size_t rule);
/// The prior under which a rule, or else the final analysis, judges the probability of the aim. There must be an aim.
std::size_t decidingPrior(const EndpointResults& results, const Claim& aim);
/// The rule that is met, or else nearest to being met.
std::optional<std::size_t> tellingRule(const Advice& advice, bool mustApply);
/// The endpoints whose results meet the rule that stops the trial, which may be others than the one that has the rule.
std::vector<std::string> causesOfStop(const EndpointResults& results);
/// Each statement behind the aim and the no-go against what it needs, and every conclusion that is met.
std::string finalReason(const EndpointResults& results);
/// Which endpoints the final analysis waits for.
std::string awaitedText(const EndpointResults& results);

} // namespace midcourse
