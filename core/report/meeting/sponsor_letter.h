#pragma once

#include "core/report/meeting/report.h"

namespace midcourse {

/// All that the letter is made from, so that no result, advice or minutes can reach it.
struct LetterFacts {
    std::string title;
    std::string decided; ///< year-month-day, as is the next
    std::string dataAsOf;
    Resolution resolution = Resolution::Continue;
    std::vector<std::string> armsToClose{};
    std::string words{}; ///< that the committee adds
    bool enrolmentHadEnded = false;
    bool final = false; ///< whether the look is the final analysis

    bool operator==(const LetterFacts&) const = default;
};

/// Throws a Refusal unless the committee's decision at that look is on record.
LetterFacts letterFactsOf(const Trial& trial, std::optional<std::size_t> look);
Report sponsorLetter(const LetterFacts& facts);

} // namespace midcourse
