#include "core/report/meeting/record_words.h"

#include "core/data/kept_rows.h"
#include "core/data/log_course.h"
#include "core/report/import/cut_changes.h"
#include "core/report/meeting/record_sections.h"
#include "core/report/numbers.h"
#include "core/trial/arms.h"
#include "core/trial/history.h"

namespace midcourse {
namespace {

std::string endOfEnrolmentText(const Trial& trial, std::size_t look) {
    const auto advised = [](const std::vector<SeenResults>& results) {
        return std::ranges::count(results, spell(Guidance::StopEnrolment), &SeenResults::guidance) > 0;
    };
    const auto& lock = trial.looks[look].locked;
    const bool byRule =
        lock && (advised(lock->results) || std::ranges::any_of(lock->arms, advised, &LockedArm::results));
    return "The committee ended enrolment at " + inQuotes(lookTitle(trial, look, false)) +
           (byRule
                ? "."
                : ", where no rule advised it. The stated type I error holds only if the results did not prompt that.");
}

/// Patients go on entering between a look's cut-off and its meeting, so only dates can tell who came too late.
int enteredAfter(const Decision& decision, const Trial& trial, const Look& look) {
    const Endpoint& primary = trial.endpoints.front();
    const Data* data = look.find(primary.name);
    const auto day = dayOf(decision.date);
    if (!day || !data || !recordOf(trial, primary, *data))
        return 0;
    return static_cast<int>(std::ranges::count_if(entryDays(*data), [&](Day entry) { return entry > *day; }));
}

} // namespace

std::string changesText(const ChangesSinceLock& changes) {
    std::vector<std::string> parts;
    if (changes.data)
        parts.emplace_back("the corrected data");
    if (changes.plan)
        parts.emplace_back("the amended plan");
    if (changes.stop)
        parts.emplace_back("the committee’s decision about an earlier look");
    return listText(parts);
}

std::string decisionSentence(const Look& look) {
    if (!look.decision)
        return "";
    const std::string& date = look.decision->date;
    return "The committee’s decision at this look: " + decisionText(*look.decision) +
           (date.empty() ? "" : ", on " + dateText(date)) + ".";
}

void addRecord(const Trial& trial, std::size_t index, TrialVerdict& verdict) {
    // The record is the whole trial's, and is told of once.
    if (partOf<OfOneArm>(trial.endpoints.front()).made)
        return;
    const auto reported = [](const Lock& lock) {
        return (lock.results.empty() ? "" : "the data were " + lock.results.front().data + ", and ") +
               "the advice was: " + lock.advice + ".";
    };
    const Look& look = trial.looks[index];
    std::ranges::move(vanishedResults(trial, index), std::back_inserter(verdict.conflicts));
    if (index + 1 == trial.looks.size() && isFromLog(look))
        if (const auto later = std::ssize(trial.log) - look.data.begin()->second.imported->rows; later > 0)
            verdict.cautions.push_back("The patient log has " + countText(later, "later patient") +
                                       ", whom this look leaves out.");
    if (const ChangesSinceLock changes = changesSinceLock(trial, index); changes.any())
        verdict.cautions.push_back("These results use " + changesText(changes) +
                                   (unrecorded(trial).any() ? ", not yet on record" : "") +
                                   (changes.plan ? "; the look keeps the thresholds that it was locked with" : "") +
                                   ". As reported on " + dateText(look.locked->date) + ", " + reported(*look.locked));
    if (const std::size_t locks = std::min(lockedLooks(trial), index); locks > 0) {
        // An added endpoint is pointed out at its first look, and again whenever its rule may be the one that is met.
        const bool harmed = verdict.guidance == Guidance::StopHarm || verdict.guidance == Guidance::CloseArms;
        const auto& seen = trial.looks[harmed ? 0 : locks - 1].locked;
        for (const Endpoint& endpoint : trial.endpoints)
            if (seen && !endpoint.rules.empty() &&
                std::ranges::count(seen->plan.endpoints, endpoint.name, &Endpoint::name) == 0)
                verdict.cautions.push_back(inQuotes(endpoint.name) +
                                           " was added after results had been seen. If they prompted it, its rule is "
                                           "met by chance more often than the design says.");
    }
    if (const auto ended = enrolmentEndedBefore(trial, index)) {
        verdict.cautions.push_back(endOfEnrolmentText(trial, *ended));
        if (const int late = enteredAfter(*trial.looks[*ended].decision, trial, trial.looks[index]); late > 0)
            verdict.cautions.push_back(countText(late, "patient has", "patients have") +
                                       " entered since that decision. Check that the trial no longer enrols.");
    }
    const auto stop = stoppedBefore(trial, index);
    if (!stop)
        return;
    const Look& stopped = trial.looks[*stop];
    if (trial.endpoints.front().stopsFor(Stop::Enrolment))
        verdict.cautions.emplace_back("If only enrolment stopped, change that decision to “Stop enrolment”, which "
                                      "leads to a final analysis.");
    const std::string when = stopped.decision->date.empty() ? "" : " on " + dateText(stopped.decision->date);
    const std::string decided =
        "The committee decided to stop" + when + (stopped.locked ? ", when " + reported(*stopped.locked) : ".");
    verdict.overall = {"Stopped at " + inQuotes(lookTitle(trial, *stop, false)),
                       verdict.overall.tone == Tone::Harm ? Tone::Harm : Tone::Neutral,
                       verdict.endpoints.empty() ? decided + " " + verdict.overall.reason : decided};
    for (auto& entry : verdict.endpoints)
        entry.second.headline = "Later data";
    if (!verdict.endpoints.empty())
        verdict.endpoints.insert(verdict.endpoints.begin(), {"Decision", {"Stop", Tone::Neutral, decided}});
    verdict.guidance.reset();
}

} // namespace midcourse
