#pragma once

#include "core/trial/days.h"
#include "core/trial/trial.h"

namespace midcourse {

/// The trial with the looks that its patient log has reached.
struct LogProposal {
    Trial trial;
    std::size_t firstFormed = 0; ///< the looks from here on are new, or formed again
    std::vector<std::string> sentences;
    bool harm = false; ///< whether a look now would advise a stop for harm
};

/// A look forms at each planned size and each check for harm that the log has passed since the last look, with the
/// patients up to that point; with `alsoNow`, one more has all of them. Looks from the log that are not locked form
/// again if it now contradicts them. Throws a Refusal that names the entry at fault.
LogProposal proposeLooks(Trial trial, Day today, bool alsoNow = false);

} // namespace midcourse
