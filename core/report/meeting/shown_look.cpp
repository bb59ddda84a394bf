#include "core/report/meeting/shown_look.h"

#include "core/model/validation.h"
#include "core/report/meeting/record_words.h"
#include "core/report/numbers.h"
#include "core/trial/history.h"

namespace midcourse {

/// A lock that is not valid was edited by hand, which the audit reports.
std::optional<Trial> lockedTrialToShow(const Trial& trial, std::optional<std::size_t> look, LookView view) {
    if (view == LookView::Revised || trial.looks.empty())
        return std::nullopt;
    const std::size_t index = look.value_or(trial.looks.size() - 1);
    if (!changesSinceLock(trial, index).any())
        return std::nullopt;
    Trial then = asLocked(trial, index);
    return validate(then).empty() ? std::optional(std::move(then)) : std::nullopt;
}

ShownLook::ShownLook(const Trial& trial, std::optional<std::size_t> look, LookView view)
    : today_(trial), locked_(lockedTrialToShow(trial, look, view)), results_(locked_ ? *locked_ : trial, {look}) {}

TrialVerdict ShownLook::verdict() const {
    TrialVerdict verdict = verdictOf(results_);
    if (results_.look)
        verdict.decision = decisionSentence(today_.looks[*results_.look]);
    if (!locked_)
        return verdict;
    const std::size_t look = *results_.look;
    const ChangesSinceLock changes = changesSinceLock(today_, look);
    verdict.cautions.insert(verdict.cautions.begin(), "Shown as it was locked on " +
                                                          dateText(today_.looks[look].locked->date) + ", without " +
                                                          changesText(changes) + " that came later.");
    // An amendment governs the looks that follow it, and so cannot contradict this one.
    if (!changes.data && !changes.stop)
        return verdict;
    if (const TrialResults now(today_, {look});
        now.ruling.guidance != results_.ruling.guidance || now.ruling.closing != results_.ruling.closing)
        verdict.conflicts.push_back("With " + changesText(changes) + ", the advice would be: " + headlineOf(now) + ".");
    return verdict;
}

} // namespace midcourse
