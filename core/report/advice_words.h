#pragma once

#include "core/decision/results.h"
#include "core/report/look_words.h"
#include "core/report/section.h"

namespace midcourse {

/// Advice as a committee reads it.
struct Verdict {
    std::string headline; ///< "Stop for futility"
    Tone tone = Tone::Neutral;
    std::string reason;
    bool operator==(const Verdict&) const = default;
};

struct TrialVerdict {
    Verdict overall;
    std::optional<Guidance> guidance{};
    std::vector<std::pair<std::string, Verdict>> endpoints{}; ///< by name; empty if there is only one
    std::vector<std::string> conflicts{};                     ///< what the committee must not miss
    std::vector<std::string> cautions{};
    std::string decision{}; ///< the committee's own at this look, if it is on record
    bool operator==(const TrialVerdict&) const = default;
};

/// A verdict takes the place of "is concluded" and "is not concluded".
std::string headlineOf(const Endpoint& endpoint, std::optional<Guidance> guidance,
                       std::optional<FinalVerdict> verdict = {});
Tone toneOf(const Endpoint& endpoint, std::optional<Guidance> guidance, std::optional<FinalVerdict> verdict = {});
/// "Go", "Consider", "No-go"
std::string nameOf(FinalVerdict verdict);
Tone toneOf(FinalVerdict verdict);
/// Null unless the final analysis concludes what a harm rule watches for, and not the aim.
const Conclusion* concludedHarm(const Model& model, const Advice& advice);
/// A headline and its tone, with no reason. It names a harm that is concluded.
Verdict briefVerdictOf(const Model& model, const Advice& advice);
Verdict verdictOf(const EndpointResults& results);
TrialVerdict verdictOf(const Results& results);
/// What stands beneath the headline: the reason, or a line for each endpoint, the cautions and the decision.
std::vector<std::pair<std::string, Tone>> linesOf(const TrialVerdict& verdict);
/// A sentence for each conclusion or efficacy rule that its prior meets with no data at all.
std::vector<std::string> priorWarnings(const Model& model);

} // namespace midcourse
