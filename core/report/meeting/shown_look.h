#pragma once

#include "core/report/arms/arm_words.h"

namespace midcourse {

enum class LookView {
    AsLocked, ///< as the committee saw it, if it is locked
    Revised   ///< with later corrections and amendments
};

/// The trial as it was locked at this look, where that is the one to show and differs from today's.
std::optional<Trial> lockedTrialToShow(const Trial& trial, std::optional<std::size_t> look, LookView view);

/// A look as a meeting or a report shows it. It refers to the trial, which must be valid and outlive it.
class ShownLook {
public:
    ShownLook(const Trial& trial, std::optional<std::size_t> look, LookView view);
    ShownLook(const ShownLook&) = delete;
    ShownLook& operator=(const ShownLook&) = delete;

    const TrialResults& results() const { return results_; }
    /// It also says what has changed since the lock, and whether that would change the advice.
    TrialVerdict verdict() const;

private:
    const Trial& today_;
    std::optional<Trial> locked_; ///< absent where today's trial is shown
    TrialResults results_;
};

} // namespace midcourse
