#include "core/report/meeting/record_words.h"

#include "core/report/numbers.h"
#include "core/trial/history.h"

namespace midcourse {

void addRecord(const Trial& trial, std::size_t index, TrialVerdict& verdict) {
    const auto reported = [](const Lock& lock) {
        return (lock.results.empty() ? "" : "the data were " + lock.results.front().data + ", and ") +
               "the advice was: " + lock.advice + ".";
    };
    const Look& look = trial.looks[index];
    std::vector<std::string> since;
    if (look.locked && look.data != look.locked->data)
        since.emplace_back("corrected data");
    if (look.locked && planOf(trial) != look.locked->plan)
        since.emplace_back("an amended plan");
    if (!since.empty())
        verdict.cautions.push_back("These results use " + listText(since) +
                                   (unrecorded(trial).any() ? ", not yet on record" : "") + ". As reported on " +
                                   dateText(look.locked->date) + ", " + reported(*look.locked));
    const auto stop = stoppedBefore(trial, index);
    if (!stop)
        return;
    if (verdict.endpoints.empty())
        verdict.endpoints.emplace_back("Later data, which do not replace that decision", verdict.overall);
    else
        for (auto& entry : verdict.endpoints)
            entry.first += ", later data";
    const Look& stopped = trial.looks[*stop];
    const std::string when = stopped.decision->date.empty() ? "" : " on " + dateText(stopped.decision->date);
    verdict.overall = {"Stopped at " + inQuotes(lookTitle(trial, *stop, false)),
                       verdict.overall.tone == Tone::Harm ? Tone::Harm : Tone::Neutral,
                       "The committee decided to stop" + when +
                           (stopped.locked ? ", when " + reported(*stopped.locked) : ".")};
    verdict.endpoints.insert(verdict.endpoints.begin(), {"Decision", {"Stop", Tone::Neutral, verdict.overall.reason}});
    verdict.guidance.reset();
}

} // namespace midcourse
